/** More than the noise in a smoothed stamp, and less than can be seen. */
const MARGIN_MS = 0.15;
/** The margin's limit for very short ticks, in ticks. */
const MAX_MARGIN = 0.1;

/**
 * Where frames fall on the edge between two ticks, as at 60 Hz they can for minutes, noise makes a loop run
 * 2, 0, 1, 2, 0 ticks. So the edge steps a little away from the frames. Time is untouched, and so is speed.
 */
export class TickEdge {
    private side = -1;

    /** Returns how far past a whole number `phase` must be for that tick to run. Both are in ticks. */
    shift(phase: number, tickMs: number): number {
        const margin = Math.min(MARGIN_MS / tickMs, MAX_MARGIN);
        const past = phase - Math.round(phase);
        if (Math.abs(past) < 3 * margin) {
            this.side = past >= this.side * margin ? -1 : 1;
        }
        return this.side * margin;
    }
}
