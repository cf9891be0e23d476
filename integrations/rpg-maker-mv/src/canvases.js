// Canvases, and textures made of them.

/**
 * @param {number} width
 * @param {number} height
 * @param {HTMLCanvasElement | undefined} spare Used if it fits.
 * @returns {HTMLCanvasElement}
 */
function canvasOfSize(width, height, spare) {
    if (spare && spare.width === width && spare.height === height) {
        return spare;
    }
    var canvas = document.createElement('canvas');
    canvas.width = width;
    canvas.height = height;
    return canvas;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @returns {CanvasRenderingContext2D}
 */
function clear(canvas) {
    var context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
    context.setTransform(1, 0, 0, 1, 0, 0);
    context.clearRect(0, 0, canvas.width, canvas.height);
    return context;
}

/**
 * Weights are in 255ths that add up exactly, so that what is opaque stays opaque.
 * @param {CanvasRenderingContext2D} context
 * @param {Array<[picture: HTMLCanvasElement, weight: number, x: number, y: number]>} copies
 */
function addCopies(context, copies) {
    context.globalCompositeOperation = 'lighter';
    copies.forEach(function (copy) {
        if (copy[1] > 0) {
            context.globalAlpha = copy[1] / 255;
            context.drawImage(copy[0], copy[2], copy[3]);
        }
    });
}

/**
 * @param {HTMLCanvasElement} canvas Freshly painted.
 * @param {number} resolution
 * @param {Texture | undefined} last
 * @returns {BaseTexture}
 */
function smoothBase(canvas, resolution, last) {
    if (!last || last.baseTexture.source !== canvas || last.baseTexture.resolution !== resolution) {
        return new PIXI.BaseTexture(canvas, PIXI.SCALE_MODES.LINEAR, resolution);
    }
    last.baseTexture.update();
    return last.baseTexture;
}

/**
 * @param {Rectangle} frame What the sprite shows now. Its anchor goes by this.
 * @param {BaseTexture} base Shown whole, with its corner at `x`, `y` from the frame's.
 * @param {number} x
 * @param {number} y
 * @param {Texture | undefined} spare
 * @returns {Texture}
 */
function textureAround(frame, base, x, y, spare) {
    var whole = new PIXI.Rectangle(0, 0, base.width, base.height);
    var texture = spare && spare.baseTexture === base ? spare : new PIXI.Texture(base, whole);
    texture.orig = new PIXI.Rectangle(0, 0, frame.width, frame.height);
    texture.trim = new PIXI.Rectangle(x, y, base.width, base.height);
    return texture;
}
