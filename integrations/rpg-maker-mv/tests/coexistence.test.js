'use strict';

const assert = require('node:assert/strict');
const fs = require('node:fs');
const path = require('node:path');
const { test } = require('node:test');
const { build } = require('../build');
const { startGame, rmsErrorMs } = require('./stand-in');
const { WAYS } = require('./stand-in/plugins');

const read = (name) => fs.readFileSync(path.join(__dirname, '..', name), 'utf8').replaceAll('\r', '');

/** Leaves out the plugin's notes, and what the engine works out anew for each frame. */
function withoutNotes(key, value) {
    return key.startsWith('_framestamp') || key === 'worldTransform' || (value?.parent && value.parent.tiles === value) ? undefined : value;
}

function move(game, tick) {
    game.walk(0.7);
    game.event.x += 1.3;
    game.$gameScreen.shakeX = tick % 7;
    game.$gameScreen.zoom = 1 + (tick % 20 > 9 ? tick / 500 : 0);
    game.$gameScreen.picture.left += 0.4;
}

/** All that each tick can see: the game's state, and the sprites. */
function statesSeenByTicks(options) {
    const game = startGame({ ...options, plugins: Object.values(WAYS).flatMap(Object.values) });
    const states = [];
    game.$gameScreen.showPicture(0);
    game.onTick = (tick) => {
        states.push(JSON.stringify([game.$gameMap, game.$gameScreen, game.$gamePlayer, game.event]));
        states.push(JSON.stringify(game.SceneManager._scene, withoutNotes));
        move(game, tick);
    };
    game.run(60);
    return states.slice(0, 48);
}

for (const options of [{ scrolling: 'sub-pixel' }, { scrolling: 'sub-pixel', isWebGL: true }, { scrolling: 'whole pixels' }]) {
    test(`no tick sees anything blended, with ${JSON.stringify(options)}`, () => {
        assert.deepEqual(statesSeenByTicks(options), statesSeenByTicks({ ...options, hasPlugin: false }));
    });
}

test('sprites are restored when drawing throws', () => {
    const game = startGame({ scrolling: 'sub-pixel' });
    game.onTick = () => game.walk(3);
    game.run(50);
    game.Graphics._renderer = null;
    assert.throws(() => game.run(1), { name: 'TypeError' });
    assert.equal(game.SceneManager._scene._spriteset._tilemap.origin.x, game.$gameMap.x);
});

test('every hook calls the function that was there, and passes on its arguments and result', () => {
    const hooks = (game) => [
        ...['update', 'updateScene', 'renderScene', '_getTimeInMsWithoutMobileSafari'].map((name) => [game.SceneManager, name]),
        ...['locate', 'setPosition'].map((name) => [game.Game_CharacterBase.prototype, name]),
        ...['setZoom', 'clearZoom'].map((name) => [game.Game_Screen.prototype, name]),
        [game.Game_Map.prototype, 'setDisplayPos'],
        [game.Bitmap.prototype, '_setDirty'],
        ...[game.PIXI.CanvasRenderer, game.PIXI.WebGLRenderer].map((renderer) => [renderer.prototype, 'render']),
    ];
    function echo(...args) {
        return [this, ...args];
    }
    const game = startGame({ prepare: (engine) => hooks(engine).forEach(([owner, name]) => Object.assign(owner, { [name]: echo })) });
    for (const [owner, name] of hooks(game)) {
        assert.notEqual(owner[name], echo);
        assert.deepEqual(owner[name](1, 2), [owner, 1, 2]);
    }
});

test('a zoom that a plugin command left as text is a number', () => {
    const game = startGame({ scrolling: 'sub-pixel' });
    game.$gameScreen.setZoom('2');
    assert.equal(game.run(10).at(-1).zoom, 2);
});

test('the parameter is read however it is typed, and a wrong one is named', () => {
    for (const [scrolling, isWhole, warnings] of [[' Whole Pixels ', true, 0], ['', false, 0], ['crisp', false, 1]]) {
        const game = startGame({ scrolling });
        game.onTick = () => game.walk(3);
        game.run(50);
        assert.equal(game.run(20).every((frame) => Number.isInteger(frame.camera)), isWhole);
        assert.equal(game.warnings.filter((line) => line.includes(`"${scrolling}"`)).length, warnings);
    }
});

test('an engine whose clock is _getTimeInMs is timed and blended too', () => {
    const game = startGame({ scrolling: 'sub-pixel', clock: '_getTimeInMs' });
    game.onTick = () => game.walk(3);
    game.run(50);
    assert.ok(rmsErrorMs(game.run(100), 'camera', 3) < 0.05);
    assert.deepEqual(game.warnings, []);
});

test('the README\'s entry for plugins.js holds the plugin\'s parameters and their defaults', () => {
    const entry = JSON.parse(read('README.md').match(/<!-- snippet: rpg-maker -->\s*```json([^`]*)/)[1]);
    const parameters = [...read('Framestamp.js').matchAll(/@param ([A-Z].*?)\n[^]*?@default (.*)/g)].map((match) => match.slice(1));
    assert.deepEqual(entry, { name: 'Framestamp', status: true, description: '', parameters: Object.fromEntries(parameters) });
});

test('Framestamp.js is what `npm run build` makes of src', () => {
    assert.equal(read('Framestamp.js'), build());
});
