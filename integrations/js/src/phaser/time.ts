import { FrameClock } from '../frame-clock.js';
import type { TimeStep, Tweens } from './engine.js';
import type { Overrides } from './overrides.js';

/** Phaser's default for `tweens.setFps`. */
const TWEEN_FPS = 240;

/** Gives the game's loop smoothed stamps, and meets `fps.limit` in whole refreshes. */
export function smoothLoop(loop: TimeStep, hooks: Overrides): void {
    const clock = new FrameClock();
    const { step } = loop;
    let delta = 1000 / loop.targetFps;

    function onFrame(stamp: number): void {
        const isFirst = Number.isNaN(clock.time);
        clock.maxFps = loop.hasFpsLimit ? loop.fpsLimit : 0;
        const measured = clock.next(stamp);
        if (measured === null) {
            return;
        }
        // As in Phaser's own loop, a frame slower than `fps.min` is a stall, and counts as a usual one.
        const isStall = measured > 1000 / loop.minFps + clock.capMs;
        if (!isFirst && !isStall) {
            delta = measured;
        }
        step.call(loop, clock.time);
    }

    hooks.set(loop, 'step', onFrame);
    hooks.set(loop, 'stepLimitFPS', onFrame);
    hooks.set(loop, 'smoothStep', true);
    hooks.set(loop, 'smoothDelta', () => delta);
    rebind(loop);
}

/** A running loop holds on to the step function that it started with. */
export function rebind(loop: TimeStep): void {
    loop.raf.callback = (loop.hasFpsLimit ? loop.stepLimitFPS : loop.step).bind(loop);
}

/** Tweens read `Date.now()`, in whole milliseconds and at whatever moment the frame's code runs. */
export function smoothTweens(tweens: Tweens, frame: { delta: number }, hooks: Overrides): void {
    const { getDelta } = tweens;
    hooks.set(tweens, 'getDelta', (isForced?: boolean) => {
        const own = getDelta.call(tweens, isForced);
        const isThrottled = tweens.gap > 1000 / TWEEN_FPS;
        return isForced || isThrottled ? own : frame.delta;
    });
}
