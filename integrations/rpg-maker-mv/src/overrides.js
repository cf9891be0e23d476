// Changes to sprites that last until the frame is drawn.

/** @type {Array<() => void>} */
var undo = [];

var isSubPixel = false;
/** How far behind the last tick this frame is, in ticks. */
var lag = 0;
var heldBlend = 0;
var lastBlend = 0;
/**
 * Sets a property until the frame is drawn.
 * @template T
 * @template {keyof T} K
 * @param {T} owner
 * @param {K} key
 * @param {T[K]} value
 */
function override(owner, key, value) {
    var original = owner[key];
    if (value !== original) {
        owner[key] = value;
        undo.push(function () {
            owner[key] = original;
        });
    }
}

/**
 * @param {Point} point
 * @param {number} x
 * @param {number} y
 */
function overridePoint(point, x, y) {
    override(point, 'x', x);
    override(point, 'y', y);
}

/**
 * Plugin commands often leave numbers as text, which MV gets by with.
 * @param {Point} point
 * @param {number} x
 * @param {number} y
 */
function nudge(point, x, y) {
    overridePoint(point, Number(point.x) + x, Number(point.y) + y);
}

function restoreFrame() {
    undo.reverse().forEach(function (step) {
        step();
    });
    undo = [];
}

/**
 * Swaps the texture no sooner than the draw call, since a window sets its frames just before.
 * @param {Sprite} sprite
 * @param {() => Texture} makeTexture
 */
function drawWith(sprite, makeTexture) {
    /** @type {'_renderWebGL' | '_renderCanvas'} */
    var name = Graphics.isWebGL() ? '_renderWebGL' : '_renderCanvas';
    var draw = sprite[name];
    override(sprite, name, function (renderer) {
        sprite[name] = draw;
        if (hasPicture(sprite)) {
            override(sprite, '_texture', makeTexture());
            // PIXI keeps a sprite's corners until this changes.
            sprite._textureID = -1;
            undo.push(function () {
                sprite._textureID = -1;
            });
        }
        draw.call(sprite, renderer);
    });
}
