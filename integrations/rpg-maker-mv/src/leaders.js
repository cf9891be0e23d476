// After each tick: how far the camera and the characters came. Notes are kept on sprites, which are never saved.

/** Nothing in MV walks or scrolls this far in a tick, even in fast-forward. */
var JUMP_TILES = 2;
var tick = 0;
/** @type {object[]} Game objects that `locate` moved in this tick. */
var located = [];
/** @type {object[]} Game objects whose place was set outright in this tick. */
var placed = [];
/** @type {object[]} */
var placedBefore = [];

/** @type {Track} */
var AT_REST = { tick: 0, values: [0, 0], steps: [0, 0] };
var SCREEN = makeLeader();
var camera = AT_REST;
var isCameraCut = false;
var ground = SCREEN;
/** @type {Leader[]} The characters that moved on the map in this tick. */
var walkers = [];
/** @type {Record<string, boolean>} Where events are drawn that may be parts of a larger thing, as "x,y". */
var tileLikePlaces = {};
/** The map's size in pixels along each axis on which it loops, or 0. */
var laps = [0, 0];

/**
 * A place that is set on every tick is motion: camera plugins and MV's encounter zoom work so.
 * @param {object} subject
 * @returns {boolean}
 */
function hasJumped(subject) {
    return located.indexOf(subject) >= 0 || (placed.indexOf(subject) >= 0 && placedBefore.indexOf(subject) < 0);
}

/**
 * @param {Sprite} sprite
 * @param {number[]} values
 * @param {boolean} isCut Whether the values are unrelated to the last tick's.
 * @returns {Track}
 */
function record(sprite, values, isCut) {
    var last = sprite._framestamp;
    var before = last && !isCut && last.tick === tick - 1 ? last.values : values;
    var steps = values.map(function (value, i) {
        return value - before[i];
    });
    sprite._framestamp = { tick: tick, values: values, steps: steps };
    return sprite._framestamp;
}

/**
 * @param {number} axis
 * @returns {number}
 */
function tileSize(axis) {
    return axis ? $gameMap.tileHeight() : $gameMap.tileWidth();
}

/**
 * @param {Sprite} sprite
 * @param {number[]} place In pixels from the map's corner.
 * @param {boolean} isCut
 * @returns {Track}
 */
function recordOnMap(sprite, place, isCut) {
    var track = record(sprite, place, isCut);
    var steps = AXES.map(function (axis) {
        return shortWay(track.steps[axis], laps[axis]);
    });
    // Scripts jump by writing to a position.
    var isFar = AXES.some(function (axis) {
        return Math.abs(steps[axis]) > JUMP_TILES * tileSize(axis);
    });
    track.steps = isFar ? [0, 0] : steps;
    return track;
}

/** @returns {Leader} */
function makeLeader() {
    return { tick: NaN, track: null, exact: [0, 0], drawn: [0, 0], steps: [0, 0], drawnSteps: [0, 0] };
}

/**
 * @param {Sprite} sprite
 * @param {Track} track
 * @param {number[]} drawn Its place on the screen, as MV has it.
 * @returns {Leader}
 */
function recordLeader(sprite, track, drawn) {
    var leader = sprite._framestampLeader || makeLeader();
    var isKnown = leader.tick === tick - 1;
    AXES.forEach(function (axis) {
        var exact = track.values[axis] - camera.values[axis];
        leader.steps[axis] = isKnown ? shortWay(exact - leader.exact[axis], laps[axis]) : 0;
        leader.drawnSteps[axis] = isKnown ? shortWay(drawn[axis] - leader.drawn[axis], laps[axis]) : 0;
        leader.exact[axis] = exact;
    });
    leader.tick = tick;
    leader.track = track;
    leader.drawn = drawn;
    sprite._framestampLeader = leader;
    return leader;
}

/** @param {TilemapSprite} tilemap */
function recordCamera(tilemap) {
    var origin = tilemap.origin;
    var place = [unround(origin.x, $gameMap._displayX * tileSize(0)), unround(origin.y, $gameMap._displayY * tileSize(1))];
    laps[0] = $gameMap.isLoopHorizontal() ? $gameMap.width() * tileSize(0) : 0;
    laps[1] = $gameMap.isLoopVertical() ? $gameMap.height() * tileSize(1) : 0;
    camera = recordOnMap(tilemap, place, hasJumped($gameMap) || hasJumped($gamePlayer));
    ground = recordLeader(tilemap, AT_REST, [-origin.x, -origin.y]);
    isCameraCut = !isZero(camera.steps[0] + ground.steps[0]) || !isZero(camera.steps[1] + ground.steps[1]);
}

/**
 * @param {Sprite} sprite
 * @param {Character} character
 */
function recordCharacter(sprite, character) {
    var drawn = [Number(sprite.x), Number(sprite.y)];
    var x = unround(drawn[0], (character.scrolledX() + 0.5) * tileSize(0));
    var y = unround(drawn[1], (character.scrolledY() + 1) * tileSize(1) - character.shiftY() - character.jumpHeight());
    var isCut = hasJumped(character) || (character === $gamePlayer.vehicle() && hasJumped($gamePlayer));
    var track = recordOnMap(sprite, [camera.values[0] + x, camera.values[1] + y], isCut);
    var leader = recordLeader(sprite, track, drawn);
    if (!isZero(leader.steps[0] - ground.steps[0]) || !isZero(leader.steps[1] - ground.steps[1])) {
        walkers.push(leader);
    }
    if (character !== $gamePlayer && sprite.visible && hasPicture(sprite)) {
        tileLikePlaces[drawn.join()] = true;
    }
    attachmentsOf(sprite).forEach(function (attachment) {
        attachment._framestampLeader = leader;
    });
}

/**
 * @param {Sprite} sprite
 * @returns {Sprite[]} Its balloon, and the animations that follow it.
 */
function attachmentsOf(sprite) {
    /** @type {Sprite[]} */
    var animations = (sprite._animationSprites || []).filter(function (animation) {
        var isOnWholeScreen = animation._animation.position === 3;
        return !isOnWholeScreen && animation.parent === sprite.parent;
    });
    return animations.concat(sprite._balloonSprite || []);
}

/** @param {MapSpriteset} spriteset */
function recordMap(spriteset) {
    recordCamera(spriteset._tilemap);
    spriteset._tilemap.children.forEach(function (sprite) {
        if (sprite === spriteset._shadowSprite) {
            recordCharacter(sprite, $gameMap.airship());
        } else if (sprite instanceof Sprite_Character && sprite._character instanceof Game_CharacterBase) {
            recordCharacter(sprite, sprite._character);
        }
    });
}

/**
 * @param {Spriteset} spriteset
 * @param {number[]} zoom The map's scale on the screen, whichever plugin set it.
 * @returns {boolean} Whether a zoom is under way.
 */
function recordScreen(spriteset, zoom) {
    var growth = $gameScreen.zoomScale() - 1;
    var x = $gameScreen.shake() - $gameScreen.zoomX() * growth;
    var y = -$gameScreen.zoomY() * growth;
    var isPlacedByMV = Math.abs(spriteset.x - x) <= 1 && Math.abs(spriteset.y - y) <= 1;
    var place = isPlacedByMV ? [x, y] : [Number(spriteset.x), Number(spriteset.y)];
    var last = spriteset._framestamp;
    var track = record(spriteset, place.concat(zoom, growth), hasJumped($gameScreen));
    // Another plugin's first change of the zoom may be its only one.
    var isSudden = Boolean(track.steps[2] && !track.steps[4] && last && !last.steps[2]);
    if (isSudden) {
        track.steps[0] = 0;
        track.steps[1] = 0;
    }
    return !isSudden && !isZero(track.steps[2]);
}
