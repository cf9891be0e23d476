import { HISTORY, TINY, type History } from './history.js';
import type { WorldClock } from './world-clock.js';

/** Two frames differ if their ticks per millisecond do by this share. */
const CONTRAST = 0.25;
/** The most motion that may come with time, and the most that may be unexplained, against that of a tick. */
const MAX_DRIFT = 0.75;
const MAX_RESIDUAL = 0.4;

/**
 * Finds how much of a value's motion comes with ticks, by comparing frames that had more and fewer of them.
 * That catches what is worked out from a body and is no plain copy: a rounded place, parallax, an orbit.
 * For a tween it finds nothing.
 */
export class TickFit {
    /** The motion in a tick. */
    private step = 0;

    /** The value is set `lag` frames after the ticks. */
    constructor(private readonly changes: History, private readonly lag: number) {}

    /** Returns what to add to the value in order to draw it. */
    update(clock: WorldClock): number {
        if (clock.ticks.at(this.lag) > 0) {
            this.step = Math.abs(this.changes.at(0)) > TINY ? this.estimate(clock) : 0;
        }
        return this.step * (clock.blend - 1 + this.lag * clock.ticks.at(0));
    }

    private estimate(clock: WorldClock): number {
        const { changes, lag } = this;
        const speed = (age: number): number => changes.at(age) / clock.deltas.at(age);
        const density = (age: number): number => clock.ticks.at(age + lag) / clock.deltas.at(age);
        const differs = (age: number): boolean => Math.abs(density(age) - density(0)) > CONTRAST * density(0);

        // The latest frame that differs from this one, and the latest before it that does not.
        let unlike = 1;
        while (unlike + lag < HISTORY && !differs(unlike)) {
            unlike++;
        }
        let alike = unlike;
        while (alike + lag < HISTORY && differs(alike)) {
            alike++;
        }
        if (alike + lag >= HISTORY) {
            return 0;
        }

        const step = (speed(0) - speed(unlike)) / (density(0) - density(unlike));
        const drift = speed(0) - step * density(0);
        for (let age = 1; age <= alike; age++) {
            const residual = (speed(age) - drift - step * density(age)) * clock.deltas.at(age);
            const rounding = Number.isInteger(changes.at(age)) && changes.at(age) !== 0 ? 1 : 0;
            if (Math.abs(residual) > MAX_RESIDUAL * Math.abs(step) + rounding) {
                return 0;
            }
        }
        return Math.abs(drift * clock.deltas.at(0)) < MAX_DRIFT * Math.abs(step) ? step : 0;
    }
}
