/** A stamp further than this from its prediction is a late frame or another rate, not rounding. */
const TOLERANCE_MS = 1.5;
/** The most frames that are averaged. */
const MEMORY = 90;
/** More frames in a row than this that each miss a refresh are a slower rate. */
const MAX_MISSES = 2;

/** Fits a line to recent stamps, which browsers round to 0.1 ms or worse: an alpha-beta filter. */
export class StampFilter {
    /** The last stamp, smoothed. It is within the tolerance of that stamp, so it cannot drift. */
    time = NaN;
    /** The time between refreshes, or 0 until there were two. */
    period = 0;
    private stamp = NaN;
    private samples = 0;
    private misses = 0;

    /** Returns the smoothed time since the last stamp: 0 for the first, and for one that goes back. */
    next(stamp: number): number {
        const before = this.time;
        if (stamp === this.stamp) {
            return 0;
        }
        if (stamp > this.stamp) {
            this.fit(stamp);
        } else {
            this.time = stamp;
        }
        this.stamp = stamp;
        return this.time > before ? this.time - before : 0;
    }

    private fit(stamp: number): void {
        const refreshes = this.countRefreshes(stamp);
        const predicted = this.time + refreshes * this.period;
        const error = stamp - predicted;
        if (this.samples > 0 && Math.abs(error) <= TOLERANCE_MS) {
            const n = this.samples = Math.min(this.samples + 1, MEMORY);
            this.time = predicted + error * (4 * n - 2) / (n * (n + 1));
            this.period += error * 6 / (n * (n + 1) * refreshes);
        } else {
            // One late frame leaves the period alone. Several mean another rate.
            this.samples >>= 1;
            this.time = stamp;
            if (this.samples < 2) {
                this.period = stamp - this.stamp;
                this.samples = 2;
            }
        }
    }

    private countRefreshes(stamp: number): number {
        const refreshes = this.period > 0 ? Math.round((stamp - this.time) / this.period) : 1;
        this.misses = refreshes > 1 ? this.misses + 1 : 0;
        return refreshes > 1 && this.misses <= MAX_MISSES ? refreshes : 1;
    }
}
