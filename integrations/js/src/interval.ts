import { check, checkOptions, checkPositive, checkTime } from './check.js';

/** Half a nanosecond: rounding in a sum of deltas must not put a firing off by a frame. */
const TINY_MS = 5e-7;

export interface IntervalOptions {
    /** The timer is first due one period after this. The default is the time of the first poll. */
    startMs?: number;
    /** When several periods have passed, fire once for each (the default), or once only. Both keep the phase. */
    missed?: 'catch-up' | 'skip';
}

/** A timer that is polled once a frame and keeps its overshoot, so that it never drifts. */
export class Interval {
    private readonly periodMs: number;
    private readonly skips: boolean;
    private startMs?: number;
    /** Periods that have been fired or skipped. */
    private passed = 0;

    constructor(periodMs: number, options: IntervalOptions = {}) {
        this.periodMs = checkPositive('periodMs', periodMs);
        checkOptions(options, ['startMs', 'missed']);
        const { startMs, missed = 'catch-up' } = options;
        check(missed === 'catch-up' || missed === 'skip', 'missed', '"catch-up" or "skip"', missed);
        this.skips = missed === 'skip';
        this.startMs = startMs === undefined ? startMs : checkTime('startMs', startMs);
    }

    /** How many times to fire now. A clock that goes backwards fires nothing twice. */
    poll(nowMs: number): number {
        checkTime('nowMs', nowMs);
        this.startMs ??= nowMs;
        const passed = Math.floor((nowMs - this.startMs + TINY_MS) / this.periodMs);
        const due = Math.max(passed - this.passed, 0);
        this.passed += due;
        return this.skips ? Math.min(due, 1) : due;
    }

    /** Starts again, so that it is next due one period after `nowMs`. */
    reset(nowMs: number): void {
        this.startMs = checkTime('nowMs', nowMs);
        this.passed = 0;
    }
}
