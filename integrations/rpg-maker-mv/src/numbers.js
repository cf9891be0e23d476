// Rounding, and its errors.

/** Far above the error of arithmetic, and far below what can be seen. */
var TINY = 1e-6;
/** Pairs hold x, then y. An axis is an index into them. */
var AXES = [0, 1];

/**
 * @param {Point} point
 * @param {number} axis
 * @returns {number}
 */
function along(point, axis) {
    return axis ? point.y : point.x;
}

/**
 * @param {number} step
 * @param {number} lap 0 if there is no way round.
 * @returns {number}
 */
function shortWay(step, lap) {
    return lap ? step - Math.round(step / lap) * lap : step;
}

/**
 * @param {number} value
 * @returns {number} What `Math.round` takes from it.
 */
function fraction(value) {
    return value - Math.round(value);
}

/**
 * @param {number} value
 * @returns {boolean}
 */
function isZero(value) {
    return Math.abs(value) < TINY;
}

/**
 * @param {number} value
 * @returns {boolean}
 */
function isWhole(value) {
    return isZero(fraction(value));
}

/**
 * Puts back what was rounded off, by MV or by a plugin. Other plugins may also have moved the thing.
 * @param {number} drawn
 * @param {number} exact Where the game's state puts it.
 * @returns {number}
 */
function unround(drawn, exact) {
    if (Math.abs(exact - drawn) < 1 + TINY) {
        return exact;
    }
    return isWhole(drawn) ? drawn + fraction(exact) : drawn;
}

/**
 * Rounds finely, so that characters in a row tie exactly, and no error of arithmetic is floored to a pixel.
 * @param {number} position
 * @returns {number}
 */
function tidy(position) {
    return Math.round((position + TINY) * 1024) / 1024;
}
