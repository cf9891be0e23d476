// Bitmaps that are painted anew in each tick, such as a mask of lights.

/** The most that a mask is moved, in pixels. Its edges are stretched this far. */
var MASK_MARGIN = 16;

/**
 * Keeps the last two pictures of a bitmap that is about as large as the screen.
 * @param {Sprite} sprite
 */
function recordPainting(sprite) {
    var bitmap = sprite.bitmap;
    if (!bitmap || sprite.tilePosition || !hasPicture(sprite) || screensOf(sprite) < 1 / 2 || screensOf(sprite) > 4) {
        return;
    }
    var painting = bitmap._framestampPainting;
    if (!painting || painting.seenAt < tick - 1) {
        // Most bitmaps are painted once, and never need a copy.
        bitmap._framestampPainting = { seenAt: tick, paintedAt: NaN, strokes: bitmap._framestampStrokes, copies: [], margin: 0 };
        return;
    }
    painting.seenAt = tick;
    if (painting.strokes === bitmap._framestampStrokes) {
        return;
    }
    var isLight = sprite.blendMode !== PIXI.BLEND_MODES.NORMAL && coversScreen(sprite, scaleOnScreen(sprite));
    var spare = painting.copies[1];
    painting.margin = isLight ? MASK_MARGIN : 0;
    painting.strokes = bitmap._framestampStrokes;
    painting.paintedAt = tick;
    painting.copies = [copyWithMargin(sprite.texture, painting.margin, spare)].concat(painting.copies.slice(0, 1));
}

/**
 * @param {Texture} texture
 * @param {number} margin Filled with the pixels of the nearest edge.
 * @param {HTMLCanvasElement | undefined} spare
 * @returns {HTMLCanvasElement}
 */
function copyWithMargin(texture, margin, spare) {
    var frame = texture.frame;
    var source = texture.baseTexture.source;
    var canvas = canvasOfSize(frame.width + 2 * margin, frame.height + 2 * margin, spare);
    var context = clear(canvas);
    // Runs of a source's pixels, and of the copy's: the first edge, the whole, the last edge.
    var spans = [[frame.x, frame.width], [frame.y, frame.height]].map(function (span) {
        return [[span[0], 1, 0, margin], [span[0], span[1], margin, span[1]], [span[0] + span[1] - 1, 1, margin + span[1], margin]];
    });
    context.imageSmoothingEnabled = false;
    spans[0].forEach(function (x) {
        spans[1].forEach(function (y) {
            context.drawImage(source, x[0], y[0], x[1], y[1], x[2], y[2], x[3], y[3]);
        });
    });
    return canvas;
}

/**
 * @param {Sprite} sprite
 * @returns {Painting | undefined} Its last two pictures, if what they show may have moved.
 */
function movingPainting(sprite) {
    var painting = sprite.bitmap ? sprite.bitmap._framestampPainting : undefined;
    if (!painting || painting.paintedAt !== tick || painting.copies.length < 2 || isCameraCut) {
        return undefined;
    }
    var isSameSize = painting.copies[0].width === painting.copies[1].width && painting.copies[0].height === painting.copies[1].height;
    return isSameSize && (camera.steps[0] || camera.steps[1] || walkers.length > 0) ? painting : undefined;
}

/**
 * Fades from the last tick's picture to this one's, which moves a soft shape as well as sliding it would.
 * A mask of lights also slides with the map, so that the edges of fixed lights stay sharp.
 * @param {SpriteNode} node
 * @param {Painting} painting
 */
function crossFade(node, painting) {
    var sprite = node.sprite;
    var now = painting.copies[0];
    var margin = painting.margin;
    var aligned = [0, 0];
    if (margin && !node.motions[0].step && !node.motions[1].step) {
        slide(node, AXES.map(function (axis) {
            var step = ground.drawnSteps[axis] / node.scale[axis];
            aligned[axis] = Math.min(Math.max(Math.round(step), -margin), margin);
            return tidy((onScreen(ground, axis) - ground.drawn[axis]) / node.scale[axis] + lag * (step - aligned[axis]));
        }));
        unfloor(node);
    }
    drawWith(sprite, function () {
        var last = painting.texture;
        var canvas = canvasOfSize(now.width, now.height, last && last.baseTexture.source);
        var weight = Math.round(Math.min(Math.max(lag, 0), 1) * 255);
        addCopies(clear(canvas), [[now, 255 - weight, 0, 0], [painting.copies[1], weight, aligned[0], aligned[1]]]);
        painting.texture = textureAround(sprite.texture.frame, smoothBase(canvas, 1, last), -margin, -margin, last);
        return painting.texture;
    });
}
