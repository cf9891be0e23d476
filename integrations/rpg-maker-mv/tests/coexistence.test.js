'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { startGame } = require('./stand-in');

const withoutNotes = (key, value) => (key.startsWith('_framestamp') ? undefined : value);

function move(game, tick) {
    game.walk(0.7);
    game.event.x += 1.3;
    game.$gameScreen.shakeX = tick % 7;
    game.$gameScreen.zoom = 1 + (tick % 20 > 9 ? tick / 500 : 0);
    game.$gameScreen.picture.left += 0.4;
}

/** All that each tick can see: the game's state, and the sprites. */
function statesSeenByTicks(options) {
    const game = startGame(options);
    const states = [];
    game.$gameScreen.showPicture(0);
    game.onTick = (tick) => {
        states.push(JSON.stringify([game.$gameMap, game.$gameScreen, game.$gamePlayer, game.event]));
        states.push(JSON.stringify(game.SceneManager._scene, withoutNotes));
        move(game, tick);
    };
    game.run(250);
    return states.slice(0, 200);
}

for (const options of [{ scrolling: 'sub-pixel' }, { scrolling: 'sub-pixel', isWebGL: true }, { scrolling: 'whole pixels' }]) {
    test(`no tick sees anything blended, with ${JSON.stringify(options)}`, () => {
        assert.deepEqual(statesSeenByTicks(options), statesSeenByTicks({ hasPlugin: false }));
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

test('nothing is blended under a plugin that replaces the loop', () => {
    const game = startGame({ scrolling: 'sub-pixel' });
    game.onTick = () => game.walk(3);
    game.SceneManager.updateMain = () => {
        game.SceneManager.updateScene();
        game.SceneManager.renderScene();
    };
    assert.deepEqual(game.run(4).map((frame) => frame.camera), [3, 6, 9, 12]);
});

test('under a plugin that rebuilds the scene it logs one line, and the game goes on', () => {
    const game = startGame({ scrolling: 'sub-pixel' });
    game.onTick = () => game.walk(3);
    game.run(50);
    delete game.SceneManager._scene._spriteset._pictureContainer;
    assert.ok(game.run(50).every((frame) => frame.camera === 3 * frame.ticks));
    assert.equal(game.warnings.length, 1);
});

test('a zoom that a plugin command left as text is a number', () => {
    const game = startGame({ scrolling: 'sub-pixel' });
    game.$gameScreen.setZoom('2');
    assert.equal(game.run(10).at(-1).zoom, 2);
});

const UNKNOWN = {
    'MZ': (game) => Object.assign(game.Utils, { RPGMAKER_NAME: 'MZ' }),
    'a page without the engine': (game) => delete game.Utils,
    'another PIXI': (game) => Object.assign(game.PIXI, { VERSION: '5.3.12' }),
    'a loop without a clock': (game) => delete game.SceneManager._getTimeInMsWithoutMobileSafari,
    'mobile Safari': (game) => Object.assign(game.Utils, { isMobileSafari: () => true }),
};

for (const [name, change] of Object.entries(UNKNOWN)) {
    test(`on ${name} it logs one line and does nothing`, () => {
        let before;
        const game = startGame({
            prepare(engine) {
                change(engine);
                before = { ...engine.SceneManager };
            },
        });
        assert.equal(game.warnings.length, 1);
        assert.deepEqual(game.SceneManager, before);
    });
}

test('the parameter is read however it is typed, and a wrong one is named', () => {
    for (const [scrolling, isWhole, warnings] of [[' Whole Pixels ', true, 0], ['', false, 0], ['crisp', false, 1]]) {
        const game = startGame({ scrolling });
        game.onTick = () => game.walk(3);
        game.run(50);
        assert.equal(game.run(20).every((frame) => Number.isInteger(frame.camera)), isWhole);
        assert.equal(game.warnings.filter((line) => line.includes(`"${scrolling}"`)).length, warnings);
    }
});
