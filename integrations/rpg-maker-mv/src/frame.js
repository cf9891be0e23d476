// Before a frame is drawn: sprites are moved back along their last step.

/** Whole pixels ignore a drift of the blend up to this, in ticks. */
var HYSTERESIS = 0.02;
/** A change from one frame to the next that is too large to be noise. */
var SUDDEN = 0.005;
/** At 60, 90, 120, 144, 180 and 240 Hz, every blend is a whole number of twelfths from the last. */
var BLEND_STEPS = 12;

/**
 * Noise in the blend would flip the rounding of whatever is near half a pixel.
 * @param {number} blend
 * @returns {number}
 */
function steadyBlend(blend) {
    var drift = shortWay(blend - heldBlend, 1 / BLEND_STEPS);
    // A sudden change is followed at once. Held, it could leave the drift just under its limit.
    var isSudden = Math.abs(shortWay(blend - lastBlend, 1 / BLEND_STEPS)) > SUDDEN;
    heldBlend = isSudden || Math.abs(drift) > HYSTERESIS ? blend : blend - drift;
    lastBlend = blend;
    return Math.min(heldBlend, 1);
}

/**
 * @param {Track} track
 * @param {number} i
 * @returns {number}
 */
function blended(track, i) {
    return track.values[i] - lag * track.steps[i];
}

/**
 * What stands still is put on a whole pixel, so that it is crisp.
 * @param {number} position
 * @param {number} step
 * @returns {number}
 */
function snap(position, step) {
    return isSubPixel && !isZero(step) ? tidy(position) : Math.round(position + TINY);
}

/**
 * @param {Track} track
 * @param {number} axis
 * @returns {number}
 */
function shown(track, axis) {
    return snap(blended(track, axis), track.steps[axis]);
}

/**
 * @param {Leader} leader
 * @param {number} axis
 * @returns {number} Its place on the screen in this frame.
 */
function onScreen(leader, axis) {
    var track = leader.track;
    if (!track) {
        return 0;
    }
    if (isZero(track.steps[axis] - camera.steps[axis])) {
        // Two roundings would make the character that the camera follows tremble.
        return -snap(camera.values[axis] - track.values[axis], 0);
    }
    return shown(track, axis) - shown(camera, axis);
}

/**
 * @param {SpriteNode} node
 * @param {SpriteNode} parent
 */
function blendPlace(node, parent) {
    var sprite = node.sprite;
    node.isDisplaced = parent.isDisplaced;
    AXES.forEach(function (axis) {
        var motion = node.motions[axis];
        var offset = node.pinnedTo ? onScreen(node.pinnedTo, axis) - node.pinnedTo.drawn[axis] : localOffset(motion, axis, parent);
        node.offset[axis] = parent.offset[axis] + offset * parent.scale[axis];
        // At rest a picture stays where MV floors it.
        var nudged = offset + (motion.leader || motion.freeStep ? node.floored[axis] : 0);
        if (!isZero(nudged)) {
            override(sprite.position, axis ? 'y' : 'x', tidy(Number(along(sprite.position, axis)) + nudged));
        }
        node.isDisplaced = node.isDisplaced || !isZero(nudged) || isMoving(motion, axis);
    });
}

/** @param {SpriteNode} node */
function blendLook(node) {
    var sprite = node.sprite;
    var track = sprite._framestamp;
    if (sprite instanceof Sprite_Picture && track && track.tick === tick) {
        overridePoint(sprite.scale, blended(track, 0), blended(track, 1));
        override(sprite, 'rotation', blended(track, 2));
        override(sprite, 'alpha', Math.min(blended(track, 3), 1));
    } else if (isZooming && (node.scaleSteps[0] || node.scaleSteps[1])) {
        // This takes in the sprites that undo the zoom for themselves.
        nudge(sprite.scale, -lag * node.scaleSteps[0], -lag * node.scaleSteps[1]);
        node.isDisplaced = true;
    }
}

/**
 * Shake and zoom.
 * @param {SpriteNode} node
 */
function blendScreen(node) {
    var track = /** @type {Track} */ (node.sprite._framestamp);
    if (track.steps[0] || track.steps[1]) {
        overridePoint(node.sprite.position, shown(track, 0), shown(track, 1));
        node.isDisplaced = true;
    }
}

/**
 * @param {SpriteNode} node
 * @param {SpriteNode} parent
 */
function locateOnScreen(node, parent) {
    var sprite = node.sprite;
    AXES.forEach(function (axis) {
        var scale = along(sprite.scale, axis);
        var local = along(sprite.position, axis) - along(sprite.pivot, axis) * scale;
        node.screen[axis] = parent.screen[axis] + local * parent.screenScale[axis];
        node.screenScale[axis] = parent.screenScale[axis] * scale;
    });
}

/**
 * Moves a sprite's picture, by local pixels, once its place on the screen is known.
 * @param {SpriteNode} node
 * @param {number[]} offset
 */
function slide(node, offset) {
    nudge(node.sprite.pivot, -offset[0], -offset[1]);
    AXES.forEach(function (axis) {
        node.screen[axis] += offset[axis] * node.screenScale[axis];
    });
}

/**
 * @param {SpriteNode} node
 * @param {Spriteset} spriteset
 */
function blendNode(node, spriteset) {
    var sprite = node.sprite;
    var parent = /** @type {SpriteNode} */ (node.parent);
    node.isFlat = parent.isFlat;
    blendPlace(node, parent);
    blendLook(node);
    if (sprite === spriteset) {
        blendScreen(node);
    }
    locateOnScreen(node, parent);

    var painting = movingPainting(sprite);
    if (sprite === spriteset._tilemap) {
        scrollTiles(node, spriteset._tilemap);
    } else if (painting) {
        crossFade(node, painting);
    } else if (node.scrolls && sprite.tilePosition) {
        scrollPattern(node, node.scrolls);
    } else {
        if (node.scrolls) {
            scrollFrame(node, node.scrolls);
        }
        if (isSubPixel && node.isDisplaced && !node.isFlat && hasPicture(sprite)) {
            soften(node);
        }
    }
}

function blendFrame() {
    var spriteset = currentSpriteset();
    if (!canBlend() || !spriteset || !spriteset._framestamp || spriteset._framestamp.tick !== tick) {
        return;
    }
    isSubPixel = scrolling === 'auto' ? display.isFast : scrolling === 'subpixel';
    var blend = SceneManager._accumulator / SceneManager._deltaTime + carry;
    lag = 1 - (isSubPixel ? blend : steadyBlend(blend));
    layersShifted = 0;
    for (var i = 0; i < nodes.length; i++) {
        blendNode(nodes[i], spriteset);
    }
}
