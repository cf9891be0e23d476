'use strict';

const js = require('@eslint/js');
const globals = require('globals');

const ENGINE = [
    'Bitmap', 'DataManager', 'Game_CharacterBase', 'Game_Map', 'Game_Screen', 'Graphics', 'ImageManager', 'Input', 'JsonEx',
    'PIXI', 'PluginManager', 'SceneManager', 'Scene_Base', 'Scene_Map', 'Scene_Menu', 'Sprite_Animation', 'Sprite_Balloon',
    'Sprite_Character', 'Sprite_Picture', 'Spriteset_Base', 'Spriteset_Map', 'Tilemap', 'Utils', '$dataMap', '$gameSwitches',
    '$dataAnimations', '$dataTilesets', '$gameMap', '$gameMessage', '$gameParty', '$gamePlayer',
    '$gameScreen', '$gameSystem',
];
const inGame = { ...globals.browser, ...Object.fromEntries(ENGINE.map((name) => [name, 'readonly'])) };

module.exports = [
    // The parts of src share one scope, so they are linted together, as Framestamp.js.
    { ignores: ['src'] },
    js.configs.recommended,
    { rules: { curly: 'error', eqeqeq: 'error', 'no-shadow': 'error' } },
    { files: ['Framestamp.js'], languageOptions: { ecmaVersion: 5, sourceType: 'script', globals: inGame } },
    { files: ['*.config.js', 'build.js', 'tests/**'], languageOptions: { sourceType: 'commonjs', globals: globals.node } },
    {
        files: ['tests/game/**'],
        languageOptions: { globals: { ...inGame, check: 'readonly', $dataMap: 'writable', $dataCommonEvents: 'writable' } },
    },
];
