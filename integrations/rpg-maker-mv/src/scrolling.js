// Layers that stand still while their pictures scroll.

/**
 * MV scrolls by the whole part. The rest is shifted in screen pixels, so zoomed art stays sharp.
 * @param {SpriteNode} node
 * @param {TilemapSprite} tilemap
 */
function scrollTiles(node, tilemap) {
    var scroll = [shown(camera, 0), shown(camera, 1)];
    overridePoint(tilemap.origin, Math.round(scroll[0]), Math.round(scroll[1]));
    if (isSubPixel) {
        tileLayers(tilemap).forEach(function (layer) {
            var layerNode = makeNode(layer);
            layerNode.screen = node.screen.slice();
            layerNode.screenScale = node.screenScale;
            slide(layerNode, [-fraction(scroll[0]), -fraction(scroll[1])]);
            drawFlat(layerNode, AXES.map(function (axis) {
                return camera.steps[axis] && -Math.round(scroll[axis]);
            }));
        });
    }
}

/**
 * @param {SpriteNode} node A parallax, a fog or the like.
 * @param {Motion[]} scrolls
 */
function scrollPattern(node, scrolls) {
    var sprite = node.sprite;
    var offsets = AXES.map(function (axis) {
        return localOffset(scrolls[axis], axis, node);
    });
    var isScrolling = scrolls.map(isMoving);
    if (offsets.every(isZero) && !isScrolling.some(Boolean) && !node.isDisplaced) {
        return;
    }
    var scroll = AXES.map(function (axis) {
        var exact = tidy(scrolls[axis].local + offsets[axis]);
        return isScrolling[axis] || !sprite.origin ? exact : Math.round(exact);
    });
    // A layer ends at the screen's edge, where a shift would uncover a line.
    var margin = isSubPixel && coversScreen(sprite, node.screenScale) ? MARGIN : 0;
    var sign = sprite.origin ? -1 : 1;
    overridePoint(sprite.origin || sprite.tilePosition, sign * (Math.round(scroll[0]) + margin), sign * (Math.round(scroll[1]) + margin));
    if (margin) {
        override(sprite, '_width', sprite._width + 2 * margin);
        override(sprite, '_height', sprite._height + 2 * margin);
        nudge(sprite.pivot, margin * (1 - 2 * sprite.anchor.x), margin * (1 - 2 * sprite.anchor.y));
        slide(node, scroll.map(fraction));
    }
    if (isSubPixel) {
        drawFlat(node, AXES.map(function (axis) {
            return isScrolling[axis] ? Math.round(scroll[axis]) + margin : 0;
        }));
    }
}

/**
 * @param {SpriteNode} node A sprite that shows a screenful of a larger picture.
 * @param {Motion[]} scrolls
 */
function scrollFrame(node, scrolls) {
    var offsets = AXES.map(function (axis) {
        return tidy(localOffset(scrolls[axis], axis, node));
    });
    if (offsets.every(isZero)) {
        return;
    }
    var frame = node.sprite.texture.frame;
    var base = node.sprite.texture.baseTexture;
    var uncropped = textureAround(frame, base, -frame.x, -frame.y, node.sprite._framestampTexture);
    node.sprite._framestampTexture = uncropped;
    slide(node, offsets);
    node.isDisplaced = true;
    drawWith(node.sprite, function () {
        return uncropped;
    });
}
