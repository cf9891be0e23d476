'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { startGame, makeScene, steps, rmsErrorMs } = require('./stand-in');

/** Returns the frames of ticks 21 to 60 or so, at 144 Hz. */
function film(onTick, options) {
    const game = startGame({ scrolling: 'sub-pixel', ...options });
    game.$gameScreen.showPicture(0);
    game.onTick = (tick) => onTick(game, tick);
    game.run(50);
    const frames = game.run(100);
    assert.deepEqual(game.warnings, []);
    return frames;
}

function assertGlides(frames, key, speed) {
    const error = rmsErrorMs(frames, key, speed);
    assert.ok(error < 0.05, `${key} is ${error} ms off`);
}

/** The places at which something was seen, in order. */
const places = (frames, place) => [...new Set(frames.map((frame) => Math.round(place(frame) * 50) / 50))];

for (const isWebGL of [false, true]) {
    test(`the map and all on it glide together, with ${isWebGL ? 'WebGL' : 'a canvas'}`, () => {
        const frames = film((game) => game.walk(3), { isWebGL });
        assertGlides(frames, 'camera', 3);
        assertGlides(frames, 'upperTiles', 3);
        assertGlides(frames, 'parallax', 1.5);
        for (const key of ['event', 'balloon', 'animation', 'shadow', 'destination', 'drop', 'foreign']) {
            assertGlides(frames, key, -3);
        }
        assert.deepEqual(places(frames, (frame) => frame.player), [432]);
        assert.deepEqual(places(frames, (frame) => frame.screenAnimation), [0]);
    });

    test(`zoom and shake glide, and the map under them, with ${isWebGL ? 'WebGL' : 'a canvas'}`, () => {
        const frames = film((game, tick) => {
            game.walk(3);
            game.$gameScreen.setZoom(1 + tick / 64);
            game.$gameScreen.shakeX += 0.7;
        }, { isWebGL });
        assertGlides(frames, 'zoom', 1 / 64);
        assertGlides(frames, 'screen', 0.7 - 100 / 64);
        assertGlides(frames, 'camera', 3);
    });
}

test('what the engine rounds off is put back', () => {
    const frames = film((game) => {
        game.event.x += 0.375;
        game.$gameMap.airship().x += 0.75;
        game.$gameScreen.picture.left += 0.3;
    });
    assertGlides(frames, 'event', 0.375);
    assertGlides(frames, 'balloon', 0.375);
    assertGlides(frames, 'shadow', 0.75);
    assertGlides(frames, 'picture', 0.3);
});

test('in whole pixels a standing event keeps to its tile, and the player to the screen', () => {
    const frames = film((game, tick) => {
        game.$gamePlayer.x += tick === 1 ? 0.5 : 0;
        game.walk(0.75);
    }, { scrolling: 'whole pixels' });
    assert.deepEqual(places(frames, (frame) => frame.event + frame.camera), [432]);
    assert.deepEqual(places(frames, (frame) => frame.player), [432]);
});

test('at rest everything is on whole pixels, and crisp', () => {
    const frames = film((game, tick) => game.walk(tick < 30 ? 0.7 : 0));
    assert.ok(frames.some((frame) => frame.isEventSoft));
    const { camera, event, isEventSoft } = frames.at(-1);
    assert.deepEqual({ camera, event, isEventSoft }, { camera: 20, event: 412, isEventSoft: false });
});

for (const speed of [24, -24]) {
    test(`a looping map is crossed the short way, at ${speed} px a tick`, () => {
        const frames = film((game) => game.walk(speed));
        assert.ok(frames.some((frame, i) => Math.abs(frame.camera - frames[i - 1]?.camera) > 900));
        assertGlides(frames, 'camera', speed);
        assert.deepEqual(places(frames, (frame) => frame.player), [432]);
    });
}

test('two updates in a tick glide at twice the speed', () => {
    assertGlides(film((game) => [3, 3].forEach(game.walk)), 'camera', 6);
});

test('a camera that a plugin places on every tick glides', () => {
    assertGlides(film((game, tick) => game.$gameMap.setDisplayPos(2 * tick)), 'camera', 2);
});

test('a fast move of a picture glides', () => {
    const frames = film(({ $gameScreen: { picture } }, tick) => Object.assign(picture, { left: 150 * tick, _duration: 100 - tick }));
    assertGlides(frames, 'picture', 150);
});

const CUTS = {
    'a locate': ['event', (game) => game.event.locate(456)],
    'a position set once': ['event', (game) => game.event.setPosition(456)],
    'a far position written by a script': ['event', (game) => Object.assign(game.event, { x: 600 })],
    'a camera placed once': ['camera', (game) => game.$gameMap.setDisplayPos(48)],
    'a reused picture': ['picture', (game) => game.$gameScreen.showPicture(20)],
    'a picture sent far in one frame': ['picture', (game) => Object.assign(game.$gameScreen.picture, { left: 500 })],
    'a new destination': ['destination', (game) => Object.assign(game, { destination: 448 })],
    'a reborn raindrop': ['drop', (game) => Object.assign(game, { drop: { x: 430, alpha: 2 } })],
    'a zoom set once': ['zoom', (game) => game.$gameScreen.setZoom(2)],
    'a new scene': ['camera', (game) => {
        game.walk(48);
        game.SceneManager._scene = makeScene(game);
    }],
};

for (const [name, [key, cut]] of Object.entries(CUTS)) {
    test(`${name} is not blended`, () => {
        const frames = film((game, tick) => tick === 30 && cut(game));
        assert.equal(places(frames, (frame) => frame[key]).length, 2);
    });
}

test('a locate on every tick is never blended', () => {
    const frames = film((game, tick) => game.event.locate(tick % 2 ? 408 : 456));
    assert.deepEqual(places(frames, (frame) => frame.event).sort(), [432, 480]);
});

test('a located event keeps to its tile while the camera glides on', () => {
    const frames = film((game, tick) => {
        game.walk(3);
        if (tick === 30) {
            game.event.locate(456);
        }
    });
    assert.deepEqual(places(frames, (frame) => frame.event + frame.camera), [432, 480]);
    assert.ok(steps(frames, 'camera').every((step) => step > 1.2 && step < 1.3));
});
