import assert from 'node:assert/strict';
import test from 'node:test';
import { GameLoop, Interval } from '../../dist/index.js';

const RATES = [59.94, 60, 60.05, 61.2, 65, 72, 74.97, 75, 85, 90, 100, 119.88, 120, 122.4, 125, 143.86, 144, 165, 180, 200, 239.76, 240];
const PHASES = Array.from({ length: 12 }, (_, index) => 1000 + index * 1.437);

function randomFrom(seed) {
    let state = seed;
    return () => (state = state * 48271 % 2147483647) / 2147483647;
}

const refreshes = (hz, seconds, start = 1000) => Array.from({ length: hz * seconds }, (_, index) => start + index * 1000 / hz);
const roundTo = (grain) => (time) => Math.floor(time / grain) * grain;

/** Returns the frames that were drawn, each with its true `time`, the true `gap` before it, and the game time that it `moved`. */
function play(times, toStamp, options) {
    const loop = new GameLoop(options);
    const frames = [];
    let last = { time: times[0], blend: 0 };
    for (const time of times) {
        const frame = loop.frame(toStamp(time));
        if (frame) {
            last = { ...frame, time, gap: time - last.time, moved: (frame.ticks + frame.blend - last.blend) * loop.tickMs };
            frames.push(last);
        }
    }
    return frames;
}

const after = (time, frames) => frames.filter((frame) => frame.time > time);
const judders = (frames) => frames.filter(({ moved, gap }) => Math.abs(moved - gap) > 0.1 * gap).length;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const rmsError = (frames) => Math.sqrt(sum(frames.map(({ moved, gap }) => (moved - gap) ** 2)) / frames.length);
const rates = (frames) => [...new Set(frames.map(({ gap }) => Number((1000 / gap).toFixed(3))))];

for (const grain of [0.1, 1]) {
    for (const maxFps of [0, 60]) {
        test(`with stamps rounded to ${grain} ms and a cap of ${maxFps}, frames are even and keep time`, () => {
            for (const hz of RATES) {
                for (const start of PHASES) {
                    const frames = after(start + 1000, play(refreshes(hz, 20, start), roundTo(grain), { maxFps }));
                    const speed = sum(frames.map(({ moved }) => moved)) / sum(frames.map(({ gap }) => gap));
                    const where = `${hz} Hz from ${start}`;
                    assert.equal(judders(frames), 0, where);
                    assert.ok(Math.abs(speed - 1) < 0.001, `${where}: speed ${speed}`);
                    assert.equal(rates(frames).length, 1, `${where}: rates ${rates(frames)}`);
                    assert.ok(frames.every(({ blend }) => blend >= 0 && blend < 1), where);
                }
            }
        });
    }
}

test('control: moving by the rounded stamps judders', () => {
    const stamps = refreshes(240, 2).map(roundTo(1));
    assert.ok(judders(stamps.slice(1).map((stamp, index) => ({ moved: stamp - stamps[index], gap: 1000 / 240 }))) > 50);
});

test('the cap is the fastest whole share of the display that fits', () => {
    const cases = [[59.94, 60, 60], [60.5, 60, 60.5], [75, 60, 37.5], [120, 60, 60], [144, 60, 48], [165, 60, 55], [60, 30, 30], [60, 144, 60], [60, 2, 2]];
    for (const [hz, maxFps, fps] of cases) {
        const frames = after(2000, play(refreshes(hz, 5), roundTo(1), { maxFps }));
        assert.ok(frames.every(({ gap }) => Math.abs(1000 / gap - fps) < 0.1), `${hz} Hz, cap ${maxFps}: ${rates(frames)}`);
        assert.equal(judders(frames), 0);
    }
});

test('at no rate does the cap flicker between two shares', () => {
    for (let hz = 55; hz < 250; hz += 0.13) {
        const frames = after(2000, play(refreshes(hz, 10), roundTo(1), { maxFps: 60 }));
        const changes = frames.slice(1).filter(({ gap }, index) => Math.abs(gap - frames[index].gap) > 1).length;
        assert.ok(changes <= 2, `${hz} Hz: ${changes} changes`);
    }
});

test("a cap at the display's rate drops no frames of a noisy clock", () => {
    const random = randomFrom(1);
    const frames = after(2000, play(refreshes(60, 30), (time) => time + 3 * random(), { maxFps: 60 }));
    assert.deepEqual(rates(frames), [60]);
});

test('at 60 Hz every frame runs one tick, wherever the frames fall in it', () => {
    for (const grain of [0.1, 1]) {
        for (let shift = 0; shift < 17; shift += 0.02) {
            const frames = after(5000, play([960 - shift, ...refreshes(60, 8)], roundTo(grain)));
            assert.ok(frames.every(({ ticks }) => ticks === 1), `${shift} ms`);
        }
    }
});

test('at 59.94 Hz the extra tick comes alone', () => {
    for (const grain of [0.1, 1]) {
        const frames = after(3000, play(refreshes(59.94, 120), roundTo(grain)));
        assert.deepEqual(frames.map(({ ticks }) => ticks).filter((ticks) => ticks !== 1), Array(7).fill(2));
    }
});

test('it follows a change of rate within half a second', () => {
    const common = [60, 75, 120, 144, 165, 240];
    for (const [from, to] of common.flatMap((one) => common.map((other) => [one, other]))) {
        for (const maxFps of [0, 60]) {
            const frames = after(4500, play([...refreshes(from, 3), ...refreshes(to, 3, 4000)], roundTo(1), { maxFps }));
            assert.equal(judders(frames), 0, `${from} to ${to} Hz`);
            assert.equal(rates(frames).length, 1, `${from} to ${to} Hz`);
        }
    }
});

test('missed refreshes are stepped over without judder', () => {
    for (const hz of [60, 144, 240]) {
        const random = randomFrom(7);
        assert.equal(judders(after(2000, play(refreshes(hz, 20).filter(() => random() > 0.1), roundTo(1)))), 0, `${hz} Hz`);
    }
});

test('frames that keep to no rate move by their own stamps', () => {
    const random = randomFrom(5);
    let time = 0;
    const frames = play(Array.from({ length: 3000 }, () => time += 7 + 18 * random()), roundTo(0.1));
    assert.ok(rmsError(frames) < 0.15, `${rmsError(frames)} ms`);
});

test('a hidden tab is a stall, after which frames are even at once', () => {
    const [stall, ...rest] = after(60000, play([...refreshes(144, 2), ...refreshes(144, 2, 63003)], roundTo(1)));
    assert.deepEqual([stall.delta, stall.ticks], [250, 15]);
    assert.equal(judders(rest), 0);
});

test('a stamp that repeats or goes back moves nothing', () => {
    const frames = play([100, 120, 120, 40, 60], (time) => time);
    assert.deepEqual(frames.map(({ delta }) => delta), [0, 20, 0, 0, 20]);
});

test('a pause holds the blend and the game time', () => {
    const loop = new GameLoop({ tickHz: 50 });
    loop.frame(0);
    loop.frame(25);
    loop.timeScale = 0;
    assert.deepEqual(loop.frame(50), { ticks: 0, blend: 0.25, delta: 25 });
    assert.equal(loop.gameTime, 25);
});

test('the log has a header, and a row for each frame that is drawn', () => {
    const lines = [];
    play([0, 25, 50, 75, 100], (time) => time, { tickHz: 50, maxFps: 20, log: (line) => lines.push(line) });
    assert.deepEqual(lines, ['now_ms,ticks,animation_ms', '0.000,0,0.000', '50.000,2,50.000', '100.000,3,100.000']);
});

test('bad input throws an error that names it', () => {
    for (const tickHz of [0, -1, NaN, Infinity, '60', null]) {
        assert.throws(() => new GameLoop({ tickHz }), /tickHz must be/);
    }
    assert.throws(() => new GameLoop({ maxFps: '60' }), /maxFps must be .*, not "60"/);
    assert.throws(() => new GameLoop({ maxFPS: 60 }), /one of tickHz, maxFps, log, not "maxFPS"/);
    assert.throws(() => new GameLoop({ log: true }), /log must be/);
    assert.throws(() => new GameLoop(60), /options must be/);
    assert.throws(() => new GameLoop().frame(), /stampMs must be/);
    assert.throws(() => Object.assign(new GameLoop(), { timeScale: -1 }), /timeScale must be/);
    assert.throws(() => new Interval(0), /periodMs must be/);
    assert.throws(() => new Interval(100, { missed: 'drop' }), /missed must be/);
    assert.throws(() => new Interval(100).poll(NaN), /nowMs must be/);
});
