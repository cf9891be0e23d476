'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const { startGame, steps, rmsErrorMs } = require('./stand-in');

const PHASES = Array.from({ length: 12 }, (_, i) => i / 12).concat(0.001, 0.01, 0.99, 0.999);

/** Walks at 3 px a tick, after a first frame of over 250 ms, which leaves the phase as it was. */
function walking(options, phase = 0) {
    const game = startGame(options);
    game.onTick = () => game.walk(3);
    game.SceneManager._accumulator = phase / 60;
    game.time = 300;
    game.run(30);
    return game;
}

const distinct = (values) => [...new Set(values)];

test('the control: without the plugin the engine judders', () => {
    assert.ok(rmsErrorMs(walking({ hz: 144, hasPlugin: false }).run(600), 'camera', 3) > 8);
    const game = walking({ hz: 60, hasPlugin: false });
    // The clock's noise then falls on either side of a tick's edge.
    game.SceneManager._accumulator = 0;
    game.SceneManager._currentTime = game.time + 1;
    assert.ok(rmsErrorMs(game.run(600), 'camera', 3) > 5);
});

for (const hz of [30, 59.94, 60, 75, 120, 144, 165, 240]) {
    test(`sub-pixel scrolling is even at ${hz} Hz from any phase`, () => {
        for (const phase of PHASES) {
            const error = rmsErrorMs(walking({ hz, scrolling: 'sub-pixel' }, phase).run(150), 'camera', 3);
            assert.ok(error < 0.03, `${error} ms from phase ${phase}`);
        }
    });

    test(`the game runs 60 ticks a second at ${hz} Hz`, () => {
        const frames = walking({ hz }).run(20 * hz);
        const due = (frames.at(-1).time - frames[0].time) * 0.06;
        assert.ok(Math.abs(frames.at(-1).ticks - frames[0].ticks - due) < 1.1);
    });
}

test('whole pixels move the same in every frame at 60 Hz, from any phase', () => {
    for (const phase of PHASES) {
        assert.deepEqual(distinct(steps(walking({ hz: 60 }, phase).run(300), 'camera')), [3], `from phase ${phase}`);
    }
});

test('whole pixels keep one rhythm at 120 Hz, where every other frame is on a half', () => {
    const moves = steps(walking({ hz: 120, scrolling: 'whole pixels' }).run(600), 'camera');
    assert.deepEqual(distinct(moves.slice(1).map((move, i) => move + moves[i])), [3]);
});

test('a phase on the edge of a tick still runs one tick a frame', () => {
    assert.deepEqual(distinct(steps(walking({ hz: 60 }).run(600), 'ticks')), [1]);
});

test('at 59.94 Hz the phase crosses the edge once in 1,000 frames, without chatter', () => {
    const irregular = steps(walking({ hz: 59.94 }, 0.5).run(3000), 'ticks').filter((ticks) => ticks !== 1);
    assert.deepEqual(irregular, [2, 2, 2]);
});

test('a missed refresh is made up at once', () => {
    const game = walking({ hz: 144, scrolling: 'sub-pixel' });
    const frames = game.run(100);
    game.time += 1000 / 144;
    assert.ok(rmsErrorMs(frames.concat(game.run(100)), 'camera', 3) < 0.03);
});

test('a stall costs 250 ms of game time, as it does without the plugin', () => {
    const game = walking({ hz: 60, scrolling: 'sub-pixel' }, 0.5);
    game.time += 5000;
    game.run(1);
    assert.deepEqual(steps(game.frames.slice(-2), 'ticks'), [15]);
    assert.ok(rmsErrorMs(game.run(100), 'camera', 3) < 0.03);
});

test('the time before a resume is not caught up', () => {
    const game = walking({ hz: 60 });
    const ticks = game.ticks;
    game.time += 5000;
    game.SceneManager._currentTime = game.SceneManager._getTimeInMsWithoutMobileSafari();
    game.SceneManager._accumulator = 0;
    game.run(1);
    assert.ok(game.ticks - ticks <= 1);
});

for (const [from, to] of [[60, 144], [144, 60], [144, 165]]) {
    test(`a move from ${from} Hz to ${to} Hz settles in half a second`, () => {
        const game = walking({ hz: from, scrolling: 'sub-pixel' });
        game.run(200);
        game.hz = to;
        game.run(to / 2);
        assert.ok(rmsErrorMs(game.run(100), 'camera', 3) < 0.05);
    });
}

test('auto scrolls below a pixel only above 60 Hz', () => {
    const game = walking({ hz: 60 });
    for (const [hz, isWhole] of [[60, true], [75, false], [144, false], [59.94, true], [30, true]]) {
        game.hz = hz;
        game.run(150);
        assert.equal(game.run(50).every((frame) => Number.isInteger(frame.camera)), isWhole, `at ${hz} Hz`);
    }
});

test('stamps are found when a later plugin drops the argument of update', () => {
    const game = walking({ hz: 144, scrolling: 'sub-pixel' });
    const update = game.SceneManager.update;
    game.SceneManager.update = () => update.call(game.SceneManager);
    game.run(100);
    assert.ok(rmsErrorMs(game.run(300), 'camera', 3) < 0.03);
});
