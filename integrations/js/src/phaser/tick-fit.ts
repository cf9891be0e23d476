import { TINY, type History } from './history.js';
import type { WorldClock } from './world-clock.js';

/** Motion of which more than this, against a tick's, comes with time is taken to come with time alone. */
const MAX_DRIFT = 0.75;

/**
 * Finds how much of a value's motion comes with ticks, by comparing frames that had more and fewer of them.
 * That catches what is worked out from a body and is no plain copy: a rounded place, parallax, an orbit.
 * For a tween it finds nothing.
 */
export class TickFit {
    /** The motion in a tick, or 0 until two ticks in a row agree on it. */
    step = 0;
    private lastEstimate = 0;

    /** The value is set `lag` frames after the ticks. */
    constructor(private readonly lag: number) {}

    update(changes: History, clock: WorldClock): void {
        if (clock.ticks.at(this.lag) === 0) {
            return;
        }
        const estimate = this.estimate(changes, clock);
        const ratio = estimate / this.lastEstimate;
        this.step = ratio > 0.4 && ratio < 2.5 ? estimate : 0;
        this.lastEstimate = estimate;
    }

    offset(clock: WorldClock): number {
        return this.step * (clock.blend - 1 + this.lag * clock.ticks.at(0));
    }

    private estimate(changes: History, clock: WorldClock): number {
        const age = Math.abs(changes.at(0)) > TINY ? clock.findContrast(this.lag) : 0;
        if (age === 0) {
            return 0;
        }
        const speedGap = changes.at(0) / clock.deltas.at(0) - changes.at(age) / clock.deltas.at(age);
        const step = speedGap / (clock.density(0, this.lag) - clock.density(age, this.lag));
        const drift = changes.at(0) - step * clock.ticks.at(this.lag);
        return Math.abs(drift) < MAX_DRIFT * Math.abs(step) ? step : 0;
    }
}
