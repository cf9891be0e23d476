// Drawing between pixels. Tiles shifted one by one show seams, so a layer is drawn flat, then shifted.

/** How far a flat layer reaches beyond the screen, in pixels. */
var MARGIN = 2;
var SHIFT_SHADER = [
    'attribute vec2 aVertexPosition;',
    'attribute vec2 aTextureCoord;',
    'uniform mat3 projectionMatrix;',
    'uniform vec2 shift;',
    'varying vec2 vTextureCoord;',
    'void main(void) {',
    '    gl_Position = vec4((projectionMatrix * vec3(aVertexPosition + shift, 1.0)).xy, 0.0, 1.0);',
    '    vTextureCoord = aTextureCoord;',
    '}'
].join('\n');
var COPY_SHADER = [
    'varying vec2 vTextureCoord;',
    'uniform sampler2D uSampler;',
    'void main(void) {',
    '    gl_FragColor = texture2D(uSampler, vTextureCoord);',
    '}'
].join('\n');

/** @type {Filter[]} One for each layer that a frame shifts. */
var shiftFilters = [];
/** @type {HTMLCanvasElement[]} Two for each, since reusing one within a frame makes the browser copy it. */
var scratchCanvases = [];
var layersShifted = 0;

/**
 * Draws a layer and its children on whole pixels of the screen, and shifts the result by the rest.
 * @param {SpriteNode} node
 * @param {number[]} corner Where its art begins, locally. With that on a whole pixel, a zoom of 1.5 does not shimmer.
 */
function drawFlat(node, corner) {
    var layer = node.sprite;
    var shift = AXES.map(function (axis) {
        return fraction(node.screen[axis] + corner[axis] * node.screenScale[axis]);
    });
    var isShifted = !shift.every(isZero);
    var margin = isShifted && !Graphics.isWebGL() ? MARGIN : 0;
    slide(node, AXES.map(function (axis) {
        // A hair past the pixel, in case another plugin floors the place.
        var hair = node.screenScale[axis] === 1 ? 0 : TINY;
        return (margin + hair - shift[axis]) / node.screenScale[axis];
    }));
    if (!isShifted) {
        return;
    }
    var blendMode = layer.blendMode || PIXI.BLEND_MODES.NORMAL;
    if (layer.blendMode) {
        override(layer, 'blendMode', PIXI.BLEND_MODES.NORMAL);
    }
    (Graphics.isWebGL() ? shiftInWebGL : shiftInCanvas)(layer, shift[0] - margin, shift[1] - margin, blendMode);
    node.isFlat = true;
    layersShifted++;
}

/**
 * @param {Sprite} layer
 * @param {number} x
 * @param {number} y
 * @param {number} blendMode
 */
function shiftInWebGL(layer, x, y, blendMode) {
    var shifter = shiftFilters[layersShifted] || new PIXI.Filter(SHIFT_SHADER, COPY_SHADER);
    shiftFilters[layersShifted] = shifter;
    shifter.padding = MARGIN;
    shifter.blendMode = blendMode;
    shifter.uniforms.shift = [x, y];
    override(layer, 'filterArea', new PIXI.Rectangle(0, 0, Graphics.width, Graphics.height));
    override(layer, 'filters', (layer.filters || []).concat(shifter));
}

/**
 * @param {Sprite} layer
 * @param {number} x
 * @param {number} y
 * @param {number} blendMode
 */
function shiftInCanvas(layer, x, y, blendMode) {
    var flat = scratchCanvas(2 * layersShifted);
    var shifted = scratchCanvas(2 * layersShifted + 1);
    var drawLayer = layer.renderCanvas;
    override(layer, 'renderCanvas', function (renderer) {
        if (!layer.visible || !layer.renderable) {
            return;
        }
        var screen = renderer.context;
        // PIXI remembers one blend mode for both contexts, so each is left in the normal one.
        renderer.setBlendMode(PIXI.BLEND_MODES.NORMAL);
        renderer.context = clear(flat);
        renderer.context.imageSmoothingEnabled = screen.imageSmoothingEnabled;
        drawLayer.call(layer, renderer);
        renderer.setBlendMode(PIXI.BLEND_MODES.NORMAL);
        screen.imageSmoothingEnabled = renderer.context.imageSmoothingEnabled;
        renderer.context = screen;
        addShifted(clear(shifted), flat, x, y);
        screen.setTransform(1, 0, 0, 1, 0, 0);
        screen.globalAlpha = 1;
        renderer.setBlendMode(blendMode);
        screen.drawImage(shifted, 0, 0);
    });
}

/**
 * Adds up copies at the whole pixels around. Without a GPU, Chromium's own
 * smoothing takes four times as long, and moves in steps of 1/16 pixel.
 * @param {CanvasRenderingContext2D} context
 * @param {HTMLCanvasElement} picture
 * @param {number} x
 * @param {number} y
 */
function addShifted(context, picture, x, y) {
    var left = Math.floor(x);
    var top = Math.floor(y);
    var right = Math.round((x - left) * 255);
    var bottom = Math.round((y - top) * 255);
    var corner = Math.round(right * bottom / 255);
    addCopies(context, [
        [picture, 255 - right - bottom + corner, left, top],
        [picture, right - corner, left + 1, top],
        [picture, bottom - corner, left, top + 1],
        [picture, corner, left + 1, top + 1]
    ]);
}

/**
 * @param {number} index
 * @returns {HTMLCanvasElement}
 */
function scratchCanvas(index) {
    scratchCanvases[index] = canvasOfSize(Graphics.width + 2 * MARGIN, Graphics.height + 2 * MARGIN, scratchCanvases[index]);
    return scratchCanvases[index];
}

/**
 * Some plugins floor every sprite's place on the screen.
 * @param {SpriteNode} node
 */
function unfloor(node) {
    var sprite = node.sprite;
    var update = sprite.updateTransform;
    override(sprite, 'updateTransform', function () {
        update.call(sprite);
        var world = sprite.worldTransform;
        if (Math.abs(world.tx - node.screen[0]) < 1 && Math.abs(world.ty - node.screen[1]) < 1) {
            world.tx = node.screen[0];
            world.ty = node.screen[1];
        }
    });
}

/**
 * @param {SpriteNode} node
 * @returns {boolean}
 */
function isNearScreen(node) {
    var frame = node.sprite.texture.frame;
    var reach = Math.max(frame.width, frame.height) * (Math.abs(node.screenScale[0]) + Math.abs(node.screenScale[1]));
    return node.screen[0] > -reach && node.screen[0] < Graphics.width + reach &&
        node.screen[1] > -reach && node.screen[1] < Graphics.height + reach;
}

/**
 * Lets a sprite be drawn between pixels, as the tiles under it are, in the cheapest way that keeps it sharp.
 * @param {SpriteNode} node
 */
function soften(node) {
    if (node.screen.every(isWhole) || !isNearScreen(node)) {
        return;
    }
    var sprite = node.sprite;
    var base = sprite.texture.baseTexture;
    var scale = tidy(Math.max(Math.abs(node.screenScale[0]), Math.abs(node.screenScale[1]), 1));
    // A scale that changes would need a new copy in each frame.
    var zoom = isZooming || node.scaleSteps[0] ? Math.ceil(scale) : scale;
    if (base.scaleMode !== PIXI.SCALE_MODES.LINEAR) {
        if (node.scrolls || !base.source || screensOf(sprite) * zoom * zoom > 1 / 2) {
            drawFlat(node, [0, 0]);
        } else if (Graphics.isWebGL() || sprite.tint === 0xffffff) {
            // On a canvas PIXI keeps a tinted copy of its own.
            drawWith(sprite, copyFrame.bind(null, sprite, zoom, mayAbut(node) ? 0 : 1));
        }
    }
    unfloor(node);
}

/**
 * Two soft edges that meet let the ground show through.
 * @param {SpriteNode} node
 * @returns {boolean} False for a character that has no other right beside it.
 */
function mayAbut(node) {
    if (!node.pinnedTo) {
        return true;
    }
    var x = node.pinnedTo.drawn[0];
    var y = node.pinnedTo.drawn[1];
    var frame = node.sprite.texture.frame;
    return [[x - frame.width, y], [x + frame.width, y], [x, y - frame.height], [x, y + frame.height]].some(function (place) {
        return tileLikePlaces[place.join()];
    });
}

/**
 * Smoothing would blend in the next frame of a sheet, and blur zoomed art. So the frame is copied out, and enlarged.
 * @param {Sprite} sprite
 * @param {number} zoom
 * @param {number} border Clear pixels round it, without which its outline snaps to whole pixels.
 * @returns {Texture}
 */
function copyFrame(sprite, zoom, border) {
    var texture = sprite.texture;
    var frame = texture.frame;
    var source = texture.baseTexture.source;
    // A sprite's tint is painted without a bitmap, so then the copy lasts for a tick.
    var strokes = sprite.bitmap && sprite.bitmap.baseTexture === texture.baseTexture ? sprite.bitmap._framestampStrokes : -tick;
    var key = [frame.x, frame.y, frame.width, frame.height, zoom, border, strokes].join();
    var last = sprite._framestampCopy;
    if (last && last.key === key) {
        return last.texture;
    }
    var spare = last && last.texture;
    var width = frame.width * zoom;
    var height = frame.height * zoom;
    var canvas = canvasOfSize(Math.ceil(width) + 2 * border, Math.ceil(height) + 2 * border, spare && spare.baseTexture.source);
    var context = clear(canvas);
    context.imageSmoothingEnabled = false;
    context.drawImage(source, frame.x, frame.y, frame.width, frame.height, border, border, width, height);
    var corner = texture.trim || { x: 0, y: 0 };
    var copy = textureAround(texture.orig, smoothBase(canvas, zoom, spare), corner.x - border / zoom, corner.y - border / zoom, spare);
    sprite._framestampCopy = { key: key, source: source, texture: copy };
    return copy;
}
