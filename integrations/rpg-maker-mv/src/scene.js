// After each tick: a node for each sprite of the scene.

/** @type {SpriteNode[]} The scene's visible sprites, each after its parent. */
var nodes = [];
var isZooming = false;

/**
 * @param {Sprite} sprite
 * @returns {SpriteNode}
 */
function makeNode(sprite) {
    return {
        sprite: sprite, tick: NaN, parent: null, children: [], pinnedTo: null, probes: [], probeMatches: 0,
        motions: AXES.map(makeMotion), scrolls: null, floored: [0, 0], scale: [1, 1], localScale: [1, 1], scaleSteps: [0, 0],
        offset: [0, 0], screen: [0, 0], screenScale: [1, 1], isDisplaced: false, isFlat: false
    };
}

/**
 * Notes a picture's look, and what MV floors off its place.
 * @param {SpriteNode} node
 * @param {Picture} picture
 * @returns {Habits}
 */
function recordPicture(node, picture) {
    var sprite = node.sprite;
    var last = sprite._framestampPicture;
    var isNew = !last || last.picture !== picture || last.origin !== picture.origin();
    var track = record(sprite, [sprite.scale.x, sprite.scale.y, sprite.rotation, sprite.alpha], isNew);
    track.steps[2] = shortWay(track.steps[2], 2 * Math.PI);
    sprite._framestampPicture = { picture: picture, origin: picture.origin(), duration: picture._duration };
    node.floored = [picture.x() - Math.floor(picture.x()), picture.y() - Math.floor(picture.y())];
    if (!last || isNew) {
        return { reach: 0 };
    }
    // A move of several frames is motion at any speed.
    return { reach: picture._duration > 0 || last.duration > 0 ? Infinity : JUMP_TILES * tileSize(0) };
}

/**
 * @param {SpriteNode} node
 * @param {Spriteset} spriteset
 * @param {boolean} isInSpriteset
 * @returns {Habits} What is known of the way in which a sprite moves.
 */
function habitsOf(node, spriteset, isInSpriteset) {
    var sprite = node.sprite;
    var picture = sprite instanceof Sprite_Picture && sprite.picture();
    if (picture) {
        return recordPicture(node, picture);
    }
    var isDrop = sprite.parent === spriteset._weather;
    // A drop only fades, until it is reborn elsewhere.
    var isReborn = isDrop && sprite.alpha > (sprite._framestampAlpha || 0);
    if (isDrop) {
        sprite._framestampAlpha = sprite.alpha;
    }
    // While the map is still, windows and gauges have nothing to keep up with.
    var isLeftAlone = !isInSpriteset && !camera.steps[0] && !camera.steps[1];
    var isCut = isCameraCut || isReborn || isLeftAlone || sprite === spriteset._destinationSprite;
    var isOnMap = isDrop || (sprite.parent === spriteset._tilemap && !sprite.tilePosition && !(sprite instanceof Sprite_Animation));
    return { reach: isCut ? 0 : undefined, isOnMap: isOnMap };
}

/**
 * A layer may stand still while its picture scrolls: by its origin, or by the frame that it shows of a larger one.
 * @param {SpriteNode} node
 */
function recordScroll(node) {
    var sprite = node.sprite;
    var frame = sprite.texture.frame;
    var local = [-frame.x, -frame.y];
    /** @type {Habits} */
    var habits = { reach: isCameraCut ? 0 : undefined };
    if (sprite.tilePosition) {
        local = sprite.origin ? [-sprite.origin.x, -sprite.origin.y] : [sprite.tilePosition.x, sprite.tilePosition.y];
        habits.reach = isCameraCut ? 0 : JUMP_TILES * tileSize(0);
        habits.pattern = [frame.width * sprite.tileScale.x, frame.height * sprite.tileScale.y];
    }
    var scrolls = node.scrolls || AXES.map(makeMotion);
    node.scrolls = scrolls;
    AXES.forEach(function (axis) {
        follow(scrolls[axis], axis, node, local[axis], habits);
    });
}

/**
 * Some plugins make their sprites anew in each tick. Such a sprite takes over the node of the one that it replaces.
 * @param {Sprite} sprite
 * @param {SpriteNode | undefined} predecessor
 * @returns {SpriteNode}
 */
function nodeOf(sprite, predecessor) {
    var node = sprite._framestampNode;
    if (!node && predecessor && !predecessor.sprite.parent && predecessor.sprite.constructor === sprite.constructor) {
        node = predecessor;
        node.sprite._framestampNode = undefined;
        node.sprite = sprite;
    }
    sprite._framestampNode = node && node.tick === tick - 1 ? node : makeNode(sprite);
    return sprite._framestampNode;
}

/**
 * @param {SpriteNode} node
 * @param {SpriteNode} parent
 * @param {Spriteset} spriteset
 * @param {Context} context
 */
function recordNode(node, parent, spriteset, context) {
    var sprite = node.sprite;
    var isRigid = context.isRigid || sprite === spriteset;
    var habits = isRigid ? {} : habitsOf(node, spriteset, context.isInSpriteset);
    var leader = sprite._framestampLeader;
    node.parent = parent;
    node.pinnedTo = leader && leader !== ground && leader.tick === tick ? leader : null;
    AXES.forEach(function (axis) {
        var scale = Number(along(sprite.scale, axis));
        var local = Number(along(sprite.position, axis)) - along(sprite.pivot, axis) * scale + node.floored[axis];
        var motion = node.motions[axis];
        var isKnown = node.tick === tick - 1 && scale * node.localScale[axis] > 0;
        node.scaleSteps[axis] = isKnown ? scale - node.localScale[axis] : 0;
        node.localScale[axis] = scale;
        node.scale[axis] = parent.scale[axis] * scale;
        if (node.pinnedTo) {
            motion.place = local;
            motion.step = node.pinnedTo.drawnSteps[axis];
        } else if (!isRigid) {
            follow(motion, axis, parent, local, habits);
        }
    });
    node.tick = tick;
    // Most events have no picture.
    var isBlank = node.pinnedTo && sprite.children.length === 0 && !hasPicture(sprite);
    if (sprite.visible && sprite.alpha > 0 && node.scale[0] && node.scale[1] && !isBlank) {
        nodes.push(node);
        recordContents(node, spriteset, context);
    }
}

/**
 * @param {SpriteNode} node
 * @param {Spriteset} spriteset
 * @param {Context} context
 */
function recordContents(node, spriteset, context) {
    var sprite = node.sprite;
    if (ground !== SCREEN) {
        recordProbes(node);
        recordPainting(sprite);
    }
    if (!context.isRigid && hasPicture(sprite) && (sprite.tilePosition || coversScreen(sprite, node.localScale))) {
        recordScroll(node);
    } else {
        node.scrolls = null;
    }
    if (sprite.children.length > 0 && !sprite.rotation) {
        recordChildren(node, spriteset, {
            // The parts of a window, and the cells of an animation, change their look as they move.
            isRigid: context.isRigid || sprite instanceof Window || sprite instanceof Sprite_Animation,
            isInSpriteset: context.isInSpriteset || sprite === spriteset
        });
    }
}

/**
 * @param {SpriteNode} parent
 * @param {Spriteset} spriteset
 * @param {Context} context
 */
function recordChildren(parent, spriteset, context) {
    var predecessors = parent.children;
    parent.children = childrenToBlend(parent.sprite, spriteset).map(function (sprite, i) {
        var node = nodeOf(sprite, predecessors[i]);
        recordNode(node, parent, spriteset, context);
        return node;
    });
}

/**
 * @param {Sprite} sprite
 * @param {Spriteset} spriteset
 * @returns {Sprite[]}
 */
function childrenToBlend(sprite, spriteset) {
    if (ground === SCREEN && (sprite === spriteset || sprite === spriteset.parent)) {
        // In a battle there is no map to keep up with.
        return [sprite === spriteset ? spriteset._pictureContainer : spriteset];
    }
    if (!(sprite instanceof Tilemap)) {
        return sprite.children;
    }
    var layers = tileLayers(sprite);
    return sprite.children.filter(function (child) {
        return layers.indexOf(child) < 0;
    });
}

function recordTick() {
    var spriteset = currentSpriteset();
    nodes = [];
    walkers = [];
    tileLikePlaces = {};
    laps = [0, 0];
    camera = AT_REST;
    ground = SCREEN;
    isCameraCut = false;
    unblendable = '';
    if (!spriteset || isTurnedOff(spriteset)) {
        return;
    }
    if (spriteset instanceof Spriteset_Map) {
        recordMap(spriteset);
    }
    var zoom = scaleOnScreen(spriteset._tilemap || spriteset);
    isZooming = recordScreen(spriteset, zoom);
    var scene = SceneManager._scene;
    var root = nodeOf(scene, undefined);
    root.tick = tick;
    root.scale = [1 / zoom[0], 1 / zoom[1]];
    recordChildren(root, spriteset, { isRigid: false, isInSpriteset: false });
}
