import { TickEdge } from './tick-edge.js';

/** A longer frame is a stall: catching up on all of it would make the next frame longer still. */
export const STALL_MS = 250;
const BELOW_ONE = 1 - Number.EPSILON;

/** The accumulator: turns deltas into whole ticks and a blend. */
export class FixedStep {
    maxDeltaMs = STALL_MS;
    timeScale = 1;
    gameTime = 0;
    totalTicks = 0;
    blend = 0;
    private phase = 0;
    private readonly edge = new TickEdge();

    constructor(readonly tickMs: number) {}

    /** Returns the ticks to run. */
    advance(deltaMs: number): number {
        const passed = Math.min(deltaMs, this.maxDeltaMs) * this.timeScale;
        if (passed === 0) {
            return 0;
        }
        this.gameTime += passed;
        this.phase += passed / this.tickMs;
        const ticks = Math.max(Math.floor(this.phase - this.edge.shift(this.phase, this.tickMs)), 0);
        this.phase -= ticks;
        this.totalTicks += ticks;
        this.blend = Math.min(Math.max(this.phase, 0), BELOW_ONE);
        return ticks;
    }
}
