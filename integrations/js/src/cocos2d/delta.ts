import { StampFilter } from '../stamp-filter.js';
import type { Engine, Globals } from './engine.js';

/** In debug mode the engine takes a longer frame for a breakpoint, and counts it as 1/60 s. */
const BREAKPOINT_S = 0.2;

/**
 * Takes the director's delta from the animation frame's stamp, in place of `Date.now()`.
 * Returns a function that tells whether this frame is the first since the game was paused.
 */
export function smoothDeltas(cc: Engine, globals: Globals): () => boolean {
    const filter = new StampFilter();
    /** There is none with a frame rate for which the engine uses `setTimeout`, or in `cc.game.step()`. */
    let stamp: number | undefined;
    /** The director's clock after the last frame that had a stamp. It differs once the engine has reset it. */
    let lastUpdate = NaN;
    let willResume = false;
    let hasResumed = false;

    function catchStamps(): void {
        const request = globals.requestAnimFrame;
        if (!request) {
            return;
        }
        globals.requestAnimFrame = (callback) => request.call(globals, (frameStamp) => {
            stamp = frameStamp;
            try {
                callback(frameStamp);
            } finally {
                stamp = undefined;
            }
        });
    }

    const { _setAnimFrame, _runMainLoop } = cc.game;
    catchStamps();
    cc.game._setAnimFrame = function () {
        _setAnimFrame.call(this);
        catchStamps();
    };
    cc.game._runMainLoop = function () {
        willResume = true;
        _runMainLoop.call(this);
    };

    const { calculateDeltaTime } = cc.Director.prototype;
    cc.Director.prototype.calculateDeltaTime = function () {
        const followsLastFrame = this._lastUpdate === lastUpdate && !this._nextDeltaTimeZero;
        hasResumed = willResume;
        willResume = false;
        calculateDeltaTime.call(this);
        if (stamp === undefined) {
            lastUpdate = NaN;
            return;
        }
        const delta = filter.next(stamp) / 1000;
        stamp = undefined;
        lastUpdate = this._lastUpdate;
        if (followsLastFrame) {
            this._deltaTime = cc.game.config.debugMode > 0 && delta > BREAKPOINT_S ? 1 / 60 : delta;
        }
    };
    return () => hasResumed;
}
