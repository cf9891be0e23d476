// Loading this makes cocos2d-js's `schedule` keep time, and evens out its deltas.
import { smoothDeltas } from './delta.js';
import type { Engine, Globals } from './engine.js';
import { findTimerPrototype, keepTime } from './timers.js';

function warn(reason: string): void {
    console.warn(`framestamp is off: ${reason}.`);
}

function install(cc: Engine, globals: Globals): void {
    const timer = /^Cocos2d-JS v3\./.test(cc.ENGINE_VERSION ?? '') ? findTimerPrototype(cc) : undefined;
    if (!timer?.trigger || !timer.initWithCallback) {
        warn(`it needs cocos2d-js 3.17, not ${cc.ENGINE_VERSION}`);
        return;
    }
    keepTime(cc, timer, smoothDeltas(cc, globals));
}

/** CCBoot.js loads the rest of the engine later, and then starts the loop. */
function installAtBoot(cc: Engine, globals: Globals): void {
    const { _runMainLoop } = cc.game;
    cc.game._runMainLoop = function () {
        this._runMainLoop = _runMainLoop;
        install(cc, globals);
        this._runMainLoop();
    };
}

function start(globals: Globals): void {
    const { cc } = globals;
    if (!cc?.game) {
        warn('load it after CCBoot.js, or list it in jsList');
    } else if (!cc._framestamp && !cc.sys?.isNative) {
        cc._framestamp = true;
        (cc.director ? install : installAtBoot)(cc, globals);
    }
}

start(typeof window === 'undefined' ? {} : window as Globals);
