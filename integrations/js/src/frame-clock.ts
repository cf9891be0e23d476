import { StampFilter } from './stamp-filter.js';

/** Frames may come this share faster than the cap, so that a cap of 60 passes every frame of a 60.1 Hz display. */
const SLACK = 0.02;
/** The slack while they do. It is wider, so that a rate at the limit does not flicker between two shares. */
const WIDE_SLACK = 0.03;

/** Turns stamps into even deltas, and picks the frames to draw under a cap. */
export class FrameClock {
    /** 0 for no cap. */
    maxFps = 0;
    private readonly filter = new StampFilter();
    /** The time since the last frame that was drawn. */
    private elapsed = 0;
    /** How early a frame may be because others were late, as with noisy stamps. */
    private credit = Infinity;
    private slack = SLACK;

    /** The last stamp, smoothed. */
    get time(): number {
        return this.filter.time;
    }

    /** The least time between frames, in ms. */
    get capMs(): number {
        return this.maxFps > 0 ? 1000 / this.maxFps : 0;
    }

    /** Returns the time since the last frame that was drawn, or `null` to skip this one. */
    next(stamp: number): number | null {
        const isFirst = Number.isNaN(this.time);
        const delta = this.elapsed + this.filter.next(stamp);
        if (isFirst || this.admit(delta)) {
            this.elapsed = 0;
            return delta;
        }
        this.elapsed = delta;
        return null;
    }

    private admit(delta: number): boolean {
        const { period } = this.filter;
        const spare = delta - this.capMs + this.slack * Math.min(this.capMs, 8 * period);
        // Credit that added up to a refresh would mix short frames with long ones.
        const credit = Math.min(this.credit, period / 4);
        if (spare + credit < 0) {
            return false;
        }
        this.credit = spare < period / 2 ? credit + spare : credit;
        this.slack = delta < this.capMs ? WIDE_SLACK : SLACK;
        return true;
    }
}
