import { check, checkOptions, checkPositive, checkTime } from './check.js';
import { FixedStep, STALL_MS } from './fixed-step.js';
import { FrameClock } from './frame-clock.js';

export interface GameLoopOptions {
    /** Updates of the game in a second. The default is 60. */
    tickHz?: number;
    /** The most frames to draw in a second. The default, 0, is no cap. */
    maxFps?: number;
    /** Is given a header and then a line for each frame, for `framestamp replay`. `console.log` will do. */
    log?: (line: string) => void;
}

/** What one frame has to do. */
export interface Frame {
    /** How many times to update the game. */
    ticks: number;
    /** Where to draw between the state before the last tick and the state after it. At least 0, and below 1. */
    blend: number;
    /** The milliseconds since the last frame, smoothed. A stall counts as 250. The time scale is not applied. */
    delta: number;
}

/** A fixed-timestep loop that is timed by the stamps of animation frames. */
export class GameLoop {
    /** The time that one tick stands for, in milliseconds. */
    readonly tickMs: number;
    private readonly clock = new FrameClock();
    private readonly step: FixedStep;
    private readonly log?: (line: string) => void;

    constructor(options: GameLoopOptions = {}) {
        checkOptions(options, ['tickHz', 'maxFps', 'log']);
        const { tickHz = 60, maxFps = 0, log } = options;
        check(log === undefined || typeof log === 'function', 'log', 'a function', log);
        this.tickMs = 1000 / checkPositive('tickHz', tickHz);
        this.step = new FixedStep(this.tickMs);
        this.maxFps = maxFps;
        this.log = log;
        log?.('now_ms,ticks,animation_ms');
    }

    /** The cap, or 0. It is met in whole refreshes, so 60 gives 48 frames a second at 144 Hz. */
    get maxFps(): number {
        return this.clock.maxFps;
    }

    set maxFps(fps: number) {
        check(typeof fps === 'number' && fps >= 0, 'maxFps', 'a number above 0, or 0 for no cap', fps);
        this.clock.maxFps = fps;
        // The frames of a very low cap are no stalls.
        this.step.maxDeltaMs = Math.max(STALL_MS, 2 * this.clock.capMs);
    }

    /** How fast game time passes: 1 at first, and 0 for a pause, in which the blend holds still. */
    get timeScale(): number {
        return this.step.timeScale;
    }

    set timeScale(scale: number) {
        check(typeof scale === 'number' && scale >= 0 && scale <= 1000, 'timeScale', 'a number from 0 to 1000', scale);
        this.step.timeScale = scale;
    }

    /** The milliseconds that have passed in the game. It follows the time scale, and leaves out stalls. */
    get gameTime(): number {
        return this.step.gameTime;
    }

    /** Takes the argument of a `requestAnimationFrame` callback. Returns `null` for a frame to skip under the cap. */
    frame(stampMs: number): Frame | null {
        const delta = this.clock.next(checkTime('stampMs', stampMs));
        if (delta === null) {
            return null;
        }
        const ticks = this.step.advance(delta);
        const { blend, totalTicks, maxDeltaMs } = this.step;
        this.log?.(`${stampMs.toFixed(3)},${ticks},${((totalTicks + blend) * this.tickMs).toFixed(3)}`);
        return { ticks, blend, delta: Math.min(delta, maxDeltaMs) };
    }
}
