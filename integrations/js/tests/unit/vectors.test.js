// The vectors are shared with the Rust library.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';
import { FixedStep } from '../../dist/fixed-step.js';
import { Interval } from '../../dist/index.js';

function cases(kind) {
    const text = fs.readFileSync(new URL('../../../../tests/vectors.txt', import.meta.url), 'utf8');
    const blocks = text.replaceAll('\r', '').replace(/^#.*\n/gm, '').trim().split('\n\n');
    const found = blocks.map((block) => block.split('\n').map((line) => line.split(' '))).filter(([head]) => head[0] === kind);
    assert.ok(found.length > 0);
    return found;
}

test('the accumulator gives the shared results', () => {
    for (const [[, hz, scale], ...rows] of cases('step')) {
        const step = new FixedStep(1000 / hz);
        step.timeScale = Number(scale);
        for (const [, delta, ticks, blend] of rows) {
            assert.equal(step.advance(Number(delta)), Number(ticks), `${hz} Hz, ${delta} ms`);
            assert.ok(Math.abs(step.blend - blend) < 1e-6, `${hz} Hz, ${delta} ms: ${step.blend}`);
        }
    }
});

test('the timer gives the shared results', () => {
    for (const [[, period, start, missed], ...rows] of cases('interval')) {
        const timer = new Interval(Number(period), { startMs: Number(start), missed });
        for (const [verb, now, firings] of rows) {
            if (verb === 'reset') {
                timer.reset(Number(now));
            } else {
                assert.equal(timer.poll(Number(now)), Number(firings), `${period} ms, at ${now}`);
            }
        }
    }
});

test('a timer without a start begins at its first poll', () => {
    const timer = new Interval(100);
    assert.deepEqual([5030, 5129, 5130, 5430].map((now) => timer.poll(now)), [0, 0, 1, 3]);
});
