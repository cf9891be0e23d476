'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { startGame, steps, rmsErrorMs } = require('./stand-in');
const { Canvas } = require('./stand-in/drawing');
const { WAYS, cameraOf, fog, sprite, floorEverything, zoomBy } = require('./stand-in/plugins');

/** The pixels that the camera, the player and an event each move in a tick. */
const WALKS = {
    'a walk': [3, 3, 0],
    'a dash past a walker': [6, 6, 1.5],
    'a slow walk at the edge of the map': [0, 0.75, -0.375],
    'a diagonal walk': [2.1213, 2.1213, 3],
    'a camera that lags': [2.3, 3, 0],
};

const SETUPS = [{}, { hz: 60, isWebGL: true }, { isFloored: true }, { isFloored: true, scrolling: 'whole pixels' }];

/** Rests, walks, and rests again. */
function film([camera, player, event], options) {
    const game = startGame({ scrolling: 'sub-pixel', ...options });
    game.onTick = (tick) => {
        if (tick > 5 && tick < 24) {
            game.$gameMap.x += camera;
            game.$gamePlayer.x += player;
            game.event.x += event;
        }
    };
    game.run(game.hz / 12 - 2);
    const frames = game.run(game.hz * 0.4);
    assert.deepEqual(game.warnings, []);
    return frames;
}

const underWay = (frames) => frames.filter((frame) => frame.ticks > 7 && frame.ticks < 24);

function slip(frames, against) {
    const gaps = frames.map((frame) => frame.it - frame[against]);
    return Math.max(...gaps) - Math.min(...gaps);
}

for (const [against, ways] of Object.entries(WAYS)) {
    for (const [name, way] of Object.entries(ways)) {
        test(`${name} keeps still against the ${against}`, () => {
            for (const [walk, speeds] of Object.entries(WALKS)) {
                // MV's own rounding is all that the control may show.
                assert.ok(slip(film(speeds, { plugins: [way], hasPlugin: false }), against) <= 1, `the control, in ${walk}`);
                for (const { isFloored, ...options } of SETUPS) {
                    const frames = film(speeds, { ...options, plugins: isFloored ? [floorEverything, way] : [way] });
                    // Until a slow walker has come a pixel, nothing shows what follows it.
                    const found = slip(speeds.every(Number.isInteger) ? frames : underWay(frames), against);
                    // A mask that only fades keeps the rounding with which it was painted.
                    const limit = (options.scrolling ? 1 : 0.05) + (isFloored && name.endsWith('mask that covers') ? 1 : 0);
                    assert.ok(found <= limit, `${found} px in ${walk}, with ${JSON.stringify({ isFloored, ...options })}`);
                }
            }
        });
    }
}

for (const isWebGL of [false, true]) {
    const renderer = isWebGL ? 'WebGL' : 'a canvas';

    test(`under a plugin that floors every sprite, characters keep to their tiles, with ${renderer}`, () => {
        for (const speed of [3, 2.1213]) {
            const frames = film([speed, speed, 0], { isWebGL, plugins: [floorEverything] });
            assert.ok(slip(frames.map((frame) => ({ ...frame, it: frame.event })), 'lowerTiles') < 0.02);
            assert.ok(rmsErrorMs(underWay(frames), 'event', -speed) < 0.05);
        }
    });

    test(`under a plugin's zoom, characters and layers keep to their tiles and stay sharp, with ${renderer}`, () => {
        const atEvent = (game, spriteset) => sprite(game, spriteset._tilemap, () => spriteset.event.x);
        for (const zoom of [1.5, 2]) {
            for (const way of [atEvent, ...Object.values(WAYS.lowerTiles).slice(0, 3)]) {
                const frames = film(WALKS['a walk'], { isWebGL, plugins: [zoomBy(() => zoom), way] });
                assert.ok(slip(underWay(frames), 'lowerTiles') < 0.02, `${way} at ${zoom}`);
                assert.ok(frames.every((frame) => !frame.marks.some((mark) => mark.isBlurred)));
            }
        }
    });

    test(`fog that drifts, lags or wraps glides, and covers the screen, with ${renderer}`, () => {
        const drifts = [[(game) => cameraOf(game) + 0.4 * game.ticks, -3.4], [(game) => cameraOf(game) / 2, -1.5]];
        for (const [originOf, speed] of drifts) {
            const frames = film(WALKS['a walk'], { isWebGL, plugins: [(game, spriteset) => fog(game, spriteset, () => originOf(game) % 64, 64)] });
            const moves = steps(underWay(frames), 'it').map((move) => move - 64 * Math.round(move / 64));
            assert.ok(moves.every((move) => Math.abs(move - speed / 2.4) < 0.02), String(moves));
            assert.ok(frames.every((frame) => frame.itEdge <= 0));
        }
    });
}

test('a layer that is shifted by a filter keeps its blend mode', () => {
    const frames = film(WALKS['a walk'], { isWebGL: true, plugins: [(game, spriteset) => fog(game, spriteset, () => cameraOf(game))] });
    assert.ok(frames.every((frame) => frame.marks.find((mark) => mark.name === 'it').blendMode === 1));
});

test('a plugin\'s zoom glides, and leaves pictures at their size', () => {
    const game = startGame({ scrolling: 'sub-pixel', plugins: [zoomBy((tick) => 1 + tick / 100)] });
    game.$gameScreen.showPicture(700);
    game.run(30);
    const frames = game.run(100);
    assert.ok(rmsErrorMs(frames, 'zoom', 1 / 100) < 0.05);
    assert.ok(frames.every((frame) => Math.abs(frame.picture * frame.zoom - 700) < 0.05));
});

test('a plugin\'s zoom that is set once is not blended', () => {
    const frames = film(WALKS['a walk'], { plugins: [zoomBy((tick) => (tick < 20 ? 1 : 2))] });
    assert.deepEqual([...new Set(frames.map((frame) => frame.zoom))], [1, 2]);
});

test('a fixed light keeps one sharp edge, where a fade alone would show two', () => {
    const frames = film(WALKS['a walk'], { plugins: [WAYS.lowerTiles['a lamp in a mask that multiplies']] });
    assert.ok(frames.every((frame) => new Set(frame.marks.filter((mark) => mark.name === 'lamp').map((mark) => mark.x)).size === 1));
});

test('a label jumps with its character, while the camera glides on', () => {
    const locator = (game, spriteset) => () => {
        if (game.ticks === 15) {
            game.event.locate(456);
            spriteset.update(game);
        }
    };
    for (const speeds of [WALKS['a walk'], WALKS['a dash past a walker']]) {
        const frames = film(speeds, { plugins: [locator, WAYS.event['a label in the spriteset']] });
        assert.ok(steps(frames, 'event').some((step) => step > 20));
        assert.ok(slip(frames, 'event') < 0.05);
    }
});

test('a label stays with its character across the seam of a looping map', () => {
    const frames = film([36, 36, 0], { plugins: [WAYS.event['a label in the spriteset']] });
    assert.ok(frames.some((frame, i) => frame.event - frames[i - 1]?.event > 900));
    assert.ok(slip(frames.filter((frame) => frame.event < 800), 'event') < 0.05);
});

test('a cursor that hops is only ever seen at its places', () => {
    const cursor = (game, spriteset) => sprite(game, spriteset, () => 36 * Math.floor(game.ticks / 10));
    assert.ok(film(WALKS['a walk'], { plugins: [cursor] }).every((frame) => frame.it % 36 === 0));
});

test('a missile of a plugin glides', () => {
    const missile = (game, spriteset) => sprite(game, spriteset._tilemap, () => 11 * game.ticks - cameraOf(game));
    assert.ok(rmsErrorMs(underWay(film(WALKS['a walk'], { plugins: [missile] })), 'it', 8) < 0.05);
});

test('what a frame copies of an overlay does not grow with the overlay', () => {
    const copied = (side) => {
        const overlay = (game, { _tilemap }) => sprite(game, _tilemap, () => -cameraOf(game), new game.Bitmap(side, side));
        Canvas.copiedPixels = 0;
        film(WALKS['a walk'], { plugins: [overlay] });
        return Canvas.copiedPixels;
    };
    assert.equal(copied(4000), copied(1000));
});

test('a character\'s outline is soft, unless another stands right beside it', () => {
    for (const [airshipX, hasBorder] of [[456, false], [504, true]]) {
        const frames = film(WALKS['a walk'], { prepare: (game) => Object.assign(game.$gameMap.airship(), { x: airshipX }) });
        const marks = frames.flatMap((frame) => frame.marks).filter((mark) => mark.name === 'event' && mark.isSoft);
        assert.deepEqual([...new Set(marks.map((mark) => mark.hasBorder))], [hasBorder]);
    }
});
