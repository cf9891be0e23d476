'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const vm = require('node:vm');
const { startGame } = require('./stand-in');
const { cameraOf } = require('./stand-in/plugins');

function walking(options) {
    const game = startGame({ scrolling: 'sub-pixel', ...options });
    game.onTick = () => game.walk(3);
    return game;
}

const isAsMVDraws = (frames) => frames.every((frame) => frame.camera === (3 * frame.ticks) % 960);

/** Runs code as if it were in another plugin's file. */
const inFile = (name, code, game) => vm.compileFunction(code, ['game'], { filename: `http://localhost/js/plugins/${name}.js` })(game);

function assertSaysOnce(game, pattern) {
    assert.equal(game.warnings.length, 1, game.warnings.join());
    assert.match(game.warnings[0], pattern);
}

const LOOPS = {
    'a tick in each frame': 'game.SceneManager.updateMain = function () { this.updateScene(); this.renderScene(); };',
    'a clock of its own': `game.SceneManager.updateMain = function () {
        this._accumulator += game.time - this._currentTime;
        this._currentTime = game.time;
        for (; this._accumulator >= 1000 / 60; this._accumulator -= 1000 / 60) this.updateScene();
        this.renderScene();
    };`,
    'an update that leaves ours out': `game.SceneManager.update = function () {
        this.updateMain();
        game.requestAnimationFrame(() => this.update());
    };`,
};

for (const [name, code] of Object.entries(LOOPS)) {
    test(`under a loop with ${name} nothing is blended, and the plugin to turn off is named`, () => {
        const game = walking();
        inFile('Other%20Loop', code, game);
        assert.ok(isAsMVDraws(game.run(20)));
        assertSaysOnce(game, /Other Loop has replaced MV's game loop. Turn that plugin off/);
    });
}

test('blending comes back with MV\'s loop', () => {
    const game = walking();
    const updateMain = game.SceneManager.updateMain;
    inFile('Option', LOOPS['a tick in each frame'], game);
    game.run(20);
    game.SceneManager.updateMain = updateMain;
    assert.ok(!isAsMVDraws(game.run(20)));
});

test('a later plugin that replaces renderScene is reported', () => {
    const game = walking();
    game.SceneManager.renderScene = () => {};
    game.run(400);
    assertSaysOnce(game, /Put Framestamp last/);
});

test('the switch turns blending off, and on again', () => {
    const game = walking({ offSwitch: ' 12' });
    game.switches = [12];
    assert.ok(isAsMVDraws(game.run(30)));
    game.switches = [11];
    assert.ok(!isAsMVDraws(game.run(30)));
    assertSaysOnce(game, /switch 12/);
});

test('a switch that is no number is named, and blending goes on', () => {
    const game = walking({ offSwitch: 'Cutscene' });
    assert.ok(!isAsMVDraws(game.run(30)));
    assertSaysOnce(game, /"Cutscene"/);
});

test('a map\'s note turns blending off, however it is typed', () => {
    for (const note of ['<Framestamp: off>', '<fog>\r\n<framestamp:OFF>', '< Framestamp off >']) {
        const game = walking();
        game.$dataMap.note = note;
        assert.ok(isAsMVDraws(game.run(30)));
        assertSaysOnce(game, /map 7/);
    }
});

/** Each takes where the effect is on the screen. */
const UNBLENDABLE = {
    shapes: (holder, x) => Object.assign(holder, { graphicsData: [{ shape: { x, y: 0 } }] }),
    filter: (holder, x) => Object.assign(holder, { filters: [{ uniforms: { centre: [x, 0] } }] }),
};

for (const [name, draw] of Object.entries(UNBLENDABLE)) {
    const plugin = (placeOf) => (game, spriteset) => {
        game.holder = spriteset.add(new game.Container());
        return () => draw(game.holder, placeOf(game));
    };

    test(`with ${name} that follows the map, MV draws until that is hidden`, () => {
        const game = walking({ plugins: [plugin((engine) => 300 - cameraOf(engine))] });
        game.run(12);
        assert.ok(isAsMVDraws(game.run(30)));
        game.holder.visible = false;
        assert.ok(!isAsMVDraws(game.run(30)));
        assertSaysOnce(game, new RegExp(`${name} follow the map.*Turn`));
    });

    test(`${name} with a motion of its own leaves blending on`, () => {
        const game = walking({ plugins: [plugin((engine) => engine.ticks)] });
        game.run(12);
        assert.ok(!isAsMVDraws(game.run(30)));
        assert.deepEqual(game.warnings, []);
    });
}

test('while a plugin draws a screenful into a texture in each tick, MV draws', () => {
    const draw = 'new game.PIXI.WebGLRenderer().render({}, { width: 816, height: 624 });';
    const game = walking({ plugins: [(engine) => () => (engine.ticks === 2 || engine.isLit) && inFile('Lights', draw, engine)] });
    assert.ok(!isAsMVDraws(game.run(30).slice(10)));
    game.isLit = true;
    game.run(10);
    assert.ok(isAsMVDraws(game.run(30)));
    game.isLit = false;
    assert.ok(!isAsMVDraws(game.run(200)));
    assertSaysOnce(game, /Lights draws into a texture/);
});

test('under a plugin that rebuilds the scene it logs one line, and the game goes on', () => {
    const game = startGame({ scrolling: 'sub-pixel' });
    game.onTick = () => game.walk(3);
    game.run(50);
    delete game.event.shiftY;
    assert.ok(game.run(50).every((frame) => frame.camera === 3 * frame.ticks));
    assert.equal(game.warnings.length, 1);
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
