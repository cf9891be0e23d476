import type { Engine, Timer } from './engine.js';

/** Games write such intervals to mean "every frame", so those timers still fire once a frame at most. */
const EVERY_FRAME_S = 0.016;
/** A longer frame is a stall, after which a timer fires once. */
const STALL_S = 1;
/** 100 ms is just six frames at 60 Hz. A head start keeps noise from making that five or seven. */
const HEAD_START_S = 0.0005;
const TINY_S = 1e-9;

interface CarryingTimer extends Timer {
    /** How late the last firing was. It is kept out of `_elapsed`, which the callback is given as its `dt`. */
    _framestampCarry?: number;
    /** The interval, while `_interval` is 0 to make the engine fire. */
    _framestampInterval?: number;
}

/** The engine does not export its timer class. */
export function findTimerPrototype(cc: Engine): Timer | undefined {
    const scheduler = new cc.Scheduler();
    scheduler.schedule(() => undefined, { __instanceId: 'framestamp' }, 1, 0, 0, false);
    const timer = scheduler._arrayForTimers?.[0].timers[0];
    return timer && Object.getPrototypeOf(timer);
}

/** Makes timers keep the time by which each firing was late. The engine still does the firing and the counting. */
export function keepTime(cc: Engine, prototype: CarryingTimer, hasResumed: () => boolean): void {
    const { initWithCallback, update, trigger } = prototype;
    let updating: Timer | undefined;
    let wasReused = false;

    function timeToFiring(timer: CarryingTimer): number {
        const due = timer._useDelay ? timer._delay : timer._interval - (timer._framestampCarry ?? HEAD_START_S);
        return Math.max(due - timer._elapsed, 0);
    }

    /** Fires once at most. */
    function advance(timer: CarryingTimer, dt: number): void {
        const late = dt - timeToFiring(timer);
        if (late >= 0 && dt > 0 && !timer._useDelay && timer._interval > 0) {
            timer._framestampCarry = late % timer._interval;
            timer._framestampInterval = timer._interval;
            timer._interval = 0;
        }
        update.call(timer, dt);
    }

    function catchesUp(timer: Timer, dt: number): boolean {
        const stall = STALL_S * Math.max(timer._scheduler?.getTimeScale() ?? 1, 1);
        return timer._interval >= EVERY_FRAME_S && dt <= stall && !hasResumed();
    }

    /** A callback may cancel or pause its timer, and the engine may at once reuse it for another. */
    function stillRuns(timer: CarryingTimer): boolean {
        const { _scheduler, _target } = timer;
        if (!_scheduler || !_target || wasReused) {
            return false;
        }
        return !_scheduler.isTargetPaused(_target) && !cc.director.isPaused() && !cc.game.isPaused();
    }

    prototype.initWithCallback = function (...args) {
        this._framestampCarry = undefined;
        wasReused ||= this === updating;
        return initWithCallback.apply(this, args);
    };

    prototype.trigger = function () {
        this._interval = this._framestampInterval ?? this._interval;
        this._framestampInterval = undefined;
        trigger.call(this);
    };

    function updateTimer(timer: CarryingTimer, dt: number): void {
        updating = timer;
        wasReused = false;
        let left = dt;
        while (catchesUp(timer, dt) && left >= timeToFiring(timer) + timer._interval) {
            const part = timeToFiring(timer) + TINY_S;
            advance(timer, part);
            left -= part;
            if (!stillRuns(timer)) {
                return;
            }
        }
        advance(timer, left);
    }

    prototype.update = function (dt) {
        if (this._elapsed === -1) {
            update.call(this, dt);
        } else {
            updateTimer(this, dt);
        }
    };
}
