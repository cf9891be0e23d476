// When ticks run. A tick is one update of the game; a stamp is an animation frame's timestamp, in ms.

/** A stamp further than this from its prediction is a late frame, not noise. */
var NOISE_MS = 1.5;
/** The most frames that the filter averages. */
var MEMORY = 60;
/** MV drops what a frame takes beyond this. */
var LONGEST_FRAME_MS = 250;
/** Within this part of a tick from its edge, noise would decide whether the tick runs. */
var NEAR_EDGE = 0.01;

var filter = { stamp: 0, time: 0, period: 0, frames: 0 };
var display = { period: 1000 / 60, isFast: false };
/** How far into the next tick the phase must be for a tick to run. */
var edge = 0;
/** The part of the phase that is kept out of MV's accumulator, in ticks. */
var carry = 0;
/** What MV's clock reads during this frame. */
var frameTime = NaN;
var isInFrame = false;
var ownStamp = NaN;

/**
 * A plugin that wraps `update` may drop its argument. Then a callback of our own gets the stamp.
 * @param {unknown} argument
 * @returns {number}
 */
function takeStamp(argument) {
    if (typeof argument === 'number') {
        return argument;
    }
    var stamp = ownStamp || performance.now();
    ownStamp = NaN;
    requestAnimationFrame(function (next) {
        ownStamp = next;
    });
    return stamp;
}

/**
 * Fits a line to recent stamps, which browsers round to 0.1 ms or worse (an alpha-beta filter).
 * @param {number} stamp
 * @returns {number} The time since the last frame.
 */
function smoothDelta(stamp) {
    var before = filter.time;
    var error = stamp - (before + filter.period);
    if (Math.abs(error) > NOISE_MS) {
        // One late frame leaves the period alone. Several in a row mean another rate.
        filter.frames = Math.floor(filter.frames / 2);
        filter.time = stamp;
        if (filter.frames < 2) {
            filter.period = stamp - filter.stamp;
        }
    } else {
        var n = Math.min(Math.max(filter.frames, 1) + 1, MEMORY);
        filter.frames = n;
        filter.time = before + filter.period + error * (4 * n - 2) / (n * (n + 1));
        filter.period += error * 6 / (n * (n + 1));
    }
    filter.stamp = stamp;
    return Math.max(filter.time - before, 0);
}

/**
 * Two thresholds, so that the look does not flicker on a display near either.
 * @param {number} delta
 */
function watchDisplay(delta) {
    display.period += (Math.min(delta, 20) - display.period) / 30;
    display.isFast = display.period < (display.isFast ? 16.4 : 15.8);
}

/**
 * At 60 Hz the phase stands still, and if it stands on the edge MV runs 2, 0, 1, 2, 0 ticks.
 * So the edge steps aside. The phase is untouched, and so are speed and motion.
 * @param {number} phase
 * @returns {number}
 */
function countTicks(phase) {
    if (Math.abs(phase - edge - Math.round(phase - edge)) < NEAR_EDGE) {
        edge = edge ? 0 : 3 * NEAR_EDGE;
    }
    return Math.max(Math.floor(phase - edge), 0);
}

/**
 * Picks the clock reading at which MV's own loop runs the right ticks.
 * @param {number} stamp
 */
function planFrame(stamp) {
    if (SceneManager._currentTime !== frameTime) {
        // MV has set its clock itself: it has just started, or resumed.
        filter.time = SceneManager._currentTime;
        carry = 0;
    }
    var delta = Math.min(smoothDelta(stamp), LONGEST_FRAME_MS);
    watchDisplay(delta);
    var tickMs = SceneManager._deltaTime * 1000;
    var held = SceneManager._accumulator / SceneManager._deltaTime;
    var phase = held + carry + delta / tickMs;
    var ticks = countTicks(phase);
    var rest = Math.min(Math.max(phase - ticks, NEAR_EDGE), 1 - NEAR_EDGE);
    carry = phase - ticks - rest;
    frameTime = SceneManager._currentTime + (ticks + rest - held) * tickMs;
}
