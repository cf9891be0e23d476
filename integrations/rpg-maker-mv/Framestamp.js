// Framestamp.js, part of framestamp. MIT or Apache-2.0, at your choice.
// Made by `npm run build` from the files in src, which have the comments and types.

/*:
 * @plugindesc Smooth motion on every monitor, at the same game speed.
 * @author The framestamp project
 *
 * @param Scrolling
 * @desc Sub-pixel is smoothest, whole pixels are crisp. Auto takes sub-pixel above 60 Hz.
 * @type select
 * @option auto
 * @option sub-pixel
 * @option whole pixels
 * @default auto
 *
 * @param Off Switch
 * @desc While this game switch is ON, nothing is blended.
 * @type switch
 * @default 0
 *
 * @help
 * MV moves the game 60 times a second, whatever the monitor does, so on most
 * monitors the map judders. This plugin times each frame by the monitor, and
 * draws everything part of the way between its last two places: the map,
 * characters, pictures, and the layers, labels and lights of other plugins.
 *
 * Keep the file's name, and put it last in the list of plugins. It has no
 * plugin commands. Game speed, events, saves and play time do not change, so
 * it can be added to a finished game, and taken out again.
 *
 * Scrolling
 *   sub-pixel     The smoothest. Art is a little softer while it moves.
 *   whole pixels  Art stays crisp. Above 60 Hz a slight tremble remains.
 *   auto          Sub-pixel above 60 Hz, and otherwise whole pixels.
 *
 * To have one map drawn as MV draws it, put this in the map's note:
 *   <Framestamp: off>
 * For a part of the game, turn on the switch that you chose as Off Switch.
 *
 * It needs MV 1.3.5 or later. Whenever it does nothing, it says why in the
 * console (F8).
 */

(function () {
    'use strict';

    // The parameters, and whether this engine will do.

    var warnings = [];
    var clockName = findClock();

    function warnOnce(line) {
        if (warnings.indexOf(line) < 0) {
            warnings.push(line);
            console.warn(line);
        }
    }

    function findClock() {
        return ['_getTimeInMsWithoutMobileSafari', '_getTimeInMs'].filter(function (name) {
            return typeof SceneManager !== 'undefined' && name in SceneManager;
        })[0];
    }

    function findObstacle() {
        if (typeof Utils === 'undefined' || Utils.RPGMAKER_NAME !== 'MV') {
            return 'this is not RPG Maker MV. Turn Framestamp off';
        }
        if (!/^4\./.test(PIXI.VERSION) || !clockName) {
            return 'it needs the core scripts of MV 1.3.5 or later, with PIXI 4. Update them, or turn Framestamp off';
        }
        return Utils.isMobileSafari() ? 'MV has no fixed timestep in mobile Safari. Other browsers are not affected' : '';
    }

    function readScrolling() {
        var typed = PluginManager.parameters('Framestamp').Scrolling || '';
        var choice = typed.toLowerCase().replace(/[\s-]/g, '') || 'auto';
        if (/^(auto|subpixel|wholepixels)$/.test(choice)) {
            return choice;
        }
        warnOnce('Framestamp: Scrolling is "' + typed + '", not auto, sub-pixel or whole pixels. Using auto.');
        return 'auto';
    }

    function readOffSwitch() {
        var typed = PluginManager.parameters('Framestamp')['Off Switch'] || '';
        if (/^\s*\d*\s*$/.test(typed)) {
            return Number(typed);
        }
        warnOnce('Framestamp: Off Switch is "' + typed + '", not the number of a switch. Using none.');
        return 0;
    }

    var scrolling = readScrolling();
    var offSwitch = readOffSwitch();

    // Rounding, and its errors.

    var TINY = 1e-6;
    var AXES = [0, 1];

    function along(point, axis) {
        return axis ? point.y : point.x;
    }

    function shortWay(step, lap) {
        return lap ? step - Math.round(step / lap) * lap : step;
    }

    function fraction(value) {
        return value - Math.round(value);
    }

    function isZero(value) {
        return Math.abs(value) < TINY;
    }

    function isWhole(value) {
        return isZero(fraction(value));
    }

    function unround(drawn, exact) {
        if (Math.abs(exact - drawn) < 1 + TINY) {
            return exact;
        }
        return isWhole(drawn) ? drawn + fraction(exact) : drawn;
    }

    function tidy(position) {
        return Math.round((position + TINY) * 1024) / 1024;
    }

    // When ticks run. A tick is one update of the game; a stamp is an animation frame's timestamp, in ms.

    var NOISE_MS = 1.5;
    var MEMORY = 60;
    var LONGEST_FRAME_MS = 250;
    var NEAR_EDGE = 0.01;

    var filter = { stamp: 0, time: 0, period: 0, frames: 0 };
    var display = { period: 1000 / 60, isFast: false };
    var edge = 0;
    var carry = 0;
    var frameTime = NaN;
    var isInFrame = false;
    var ownStamp = NaN;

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

    function watchDisplay(delta) {
        display.period += (Math.min(delta, 20) - display.period) / 30;
        display.isFast = display.period < (display.isFast ? 16.4 : 15.8);
    }

    function countTicks(phase) {
        if (Math.abs(phase - edge - Math.round(phase - edge)) < NEAR_EDGE) {
            edge = edge ? 0 : 3 * NEAR_EDGE;
        }
        return Math.max(Math.floor(phase - edge), 0);
    }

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

    // Questions about a sprite.

    function currentSpriteset() {
        var spriteset = SceneManager.isCurrentSceneStarted() ? SceneManager._scene._spriteset : undefined;
        return spriteset instanceof Spriteset_Base ? spriteset : undefined;
    }

    function tileLayers(tilemap) {
        return tilemap.children.filter(function (child) {
            return child === tilemap._lowerLayer || child === tilemap._upperLayer || child instanceof PIXI.tilemap.ZLayer;
        });
    }

    function hasPicture(sprite) {
        return Boolean(sprite.texture && sprite.anchor && sprite.texture.valid && sprite.bitmap !== null);
    }

    function coversScreen(sprite, scale) {
        var frame = sprite.texture.frame;
        var width = sprite.tilePosition ? sprite._width : frame.width;
        var height = sprite.tilePosition ? sprite._height : frame.height;
        return width * scale[0] > Graphics.width - 1 && height * scale[1] > Graphics.height - 1;
    }

    function screensOf(sprite) {
        return sprite.texture.frame.width * sprite.texture.frame.height / (Graphics.width * Graphics.height);
    }

    function scaleOnScreen(sprite) {
        if (!sprite) {
            return [1, 1];
        }
        var outer = scaleOnScreen(sprite.parent);
        return [outer[0] * sprite.scale.x, outer[1] * sprite.scale.y];
    }

    // After each tick: how far the camera and the characters came. Notes are kept on sprites, which are never saved.

    var JUMP_TILES = 2;
    var tick = 0;
    var located = [];
    var placed = [];
    var placedBefore = [];

    var AT_REST = { tick: 0, values: [0, 0], steps: [0, 0] };
    var SCREEN = makeLeader();
    var camera = AT_REST;
    var isCameraCut = false;
    var ground = SCREEN;
    var walkers = [];
    var tileLikePlaces = {};
    var laps = [0, 0];

    function hasJumped(subject) {
        return located.indexOf(subject) >= 0 || (placed.indexOf(subject) >= 0 && placedBefore.indexOf(subject) < 0);
    }

    function record(sprite, values, isCut) {
        var last = sprite._framestamp;
        var before = last && !isCut && last.tick === tick - 1 ? last.values : values;
        var steps = values.map(function (value, i) {
            return value - before[i];
        });
        sprite._framestamp = { tick: tick, values: values, steps: steps };
        return sprite._framestamp;
    }

    function tileSize(axis) {
        return axis ? $gameMap.tileHeight() : $gameMap.tileWidth();
    }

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

    function makeLeader() {
        return { tick: NaN, track: null, exact: [0, 0], drawn: [0, 0], steps: [0, 0], drawnSteps: [0, 0] };
    }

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

    function recordCamera(tilemap) {
        var origin = tilemap.origin;
        var place = [unround(origin.x, $gameMap._displayX * tileSize(0)), unround(origin.y, $gameMap._displayY * tileSize(1))];
        laps[0] = $gameMap.isLoopHorizontal() ? $gameMap.width() * tileSize(0) : 0;
        laps[1] = $gameMap.isLoopVertical() ? $gameMap.height() * tileSize(1) : 0;
        camera = recordOnMap(tilemap, place, hasJumped($gameMap) || hasJumped($gamePlayer));
        ground = recordLeader(tilemap, AT_REST, [-origin.x, -origin.y]);
        isCameraCut = !isZero(camera.steps[0] + ground.steps[0]) || !isZero(camera.steps[1] + ground.steps[1]);
    }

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

    function attachmentsOf(sprite) {
        var animations = (sprite._animationSprites || []).filter(function (animation) {
            var isOnWholeScreen = animation._animation.position === 3;
            return !isOnWholeScreen && animation.parent === sprite.parent;
        });
        return animations.concat(sprite._balloonSprite || []);
    }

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

    // What any other sprite keeps still against, found from its steps alone.
    // Lengths are in the map's pixels, but for those called local, which are in the parent sprite's.

    function makeMotion() {
        return { local: NaN, place: 0, step: 0, leader: null, rounding: 0, drift: 0, freeStep: 0, hasStrayed: false };
    }

    function isSameStep(leader, axis, step) {
        return isZero(step - leader.steps[axis]) || isZero(step - leader.drawnSteps[axis]);
    }

    function keepsUp(leader, axis, step, drift) {
        var miss = step - leader.steps[axis];
        return isSameStep(leader, axis, step) || (isWhole(step) && !isWhole(miss) && Math.abs(drift + miss) < 1 + TINY);
    }

    function findLeader(motion, axis) {
        if (isZero(motion.step)) {
            return SCREEN;
        }
        if (isSameStep(ground, axis, motion.step)) {
            return ground;
        }
        var matches = walkers.filter(function (walker) {
            return isSameStep(walker, axis, motion.step);
        });
        matches.sort(function (a, b) {
            return Math.abs(a.exact[axis] - motion.place) - Math.abs(b.exact[axis] - motion.place);
        });
        return matches[0] || (keepsUp(ground, axis, motion.step, 0) ? ground : undefined);
    }

    function attach(motion, axis, leader, step) {
        var leaderBefore = leader.exact[axis] - leader.steps[axis];
        motion.leader = leader;
        motion.rounding = isWhole(motion.place - step - leaderBefore) ? 0 : fraction(leaderBefore);
        motion.drift = step - leader.steps[axis];
    }

    function follow(motion, axis, parent, local, habits) {
        var scale = parent.scale[axis];
        var isNew = isNaN(motion.local);
        var ownStep = isNew ? 0 : shortWay((local - motion.local) * scale, laps[axis]);
        if (habits.pattern && Math.abs(ownStep) > tileSize(axis) / 2) {
            ownStep = shortWay(ownStep, habits.pattern[axis] * scale);
        }
        var hadStrayed = motion.hasStrayed;
        var leader = motion.leader && (motion.leader === SCREEN || motion.leader.tick === tick) ? motion.leader : null;
        motion.local = local;
        motion.place = parent.motions[axis].place + local * scale;
        motion.step = parent.motions[axis].step + ownStep;
        motion.freeStep = 0;
        motion.hasStrayed = false;
        if (leader && keepsUp(leader, axis, motion.step, motion.drift)) {
            motion.drift += motion.step - leader.steps[axis];
            return;
        }
        motion.leader = null;
        if (!isNew && isZero(ownStep)) {
            return;
        }
        var found = isNew ? undefined : findLeader(motion, axis);
        if (found) {
            attach(motion, axis, found, motion.step);
            return;
        }

        // Steps in a row are motion. So is a first step that the camera's could explain. Any other is a jump.
        var reach = hadStrayed ? JUMP_TILES * tileSize(axis) : Math.abs(camera.steps[axis]);
        var stray = leader ? motion.step - leader.steps[axis] : ownStep;
        motion.hasStrayed = !isNew;
        if (!isNew && Math.abs(stray) <= (habits.reach === undefined ? reach : habits.reach)) {
            motion.freeStep = ownStep / scale;
            return;
        }
        var home = leader || (habits.isOnMap && camera.steps[axis] ? ground : null);
        if (home) {
            attach(motion, axis, home, home.steps[axis]);
        }
    }

    function isMoving(motion, axis) {
        return !isZero(motion.leader ? motion.leader.steps[axis] : motion.freeStep);
    }

    function localOffset(motion, axis, parent) {
        if (motion.leader) {
            var offset = onScreen(motion.leader, axis) - motion.leader.exact[axis] + motion.rounding - motion.drift;
            return (offset - parent.offset[axis]) / parent.scale[axis];
        }
        return motion.freeStep && snap(motion.local - lag * motion.freeStep, motion.freeStep) - motion.local;
    }

    // After each tick: a node for each sprite of the scene.

    var nodes = [];
    var isZooming = false;

    function makeNode(sprite) {
        return {
            sprite: sprite, tick: NaN, parent: null, children: [], pinnedTo: null, probes: [], probeMatches: 0,
            motions: AXES.map(makeMotion), scrolls: null, floored: [0, 0], scale: [1, 1], localScale: [1, 1], scaleSteps: [0, 0],
            offset: [0, 0], screen: [0, 0], screenScale: [1, 1], isDisplaced: false, isFlat: false
        };
    }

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

    function recordScroll(node) {
        var sprite = node.sprite;
        var frame = sprite.texture.frame;
        var local = [-frame.x, -frame.y];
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

    function recordChildren(parent, spriteset, context) {
        var predecessors = parent.children;
        parent.children = childrenToBlend(parent.sprite, spriteset).map(function (sprite, i) {
            var node = nodeOf(sprite, predecessors[i]);
            recordNode(node, parent, spriteset, context);
            return node;
        });
    }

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

    // Changes to sprites that last until the frame is drawn.

    var undo = [];

    var isSubPixel = false;
    var lag = 0;
    var heldBlend = 0;
    var lastBlend = 0;
    function override(owner, key, value) {
        var original = owner[key];
        if (value !== original) {
            owner[key] = value;
            undo.push(function () {
                owner[key] = original;
            });
        }
    }

    function overridePoint(point, x, y) {
        override(point, 'x', x);
        override(point, 'y', y);
    }

    function nudge(point, x, y) {
        overridePoint(point, Number(point.x) + x, Number(point.y) + y);
    }

    function restoreFrame() {
        undo.reverse().forEach(function (step) {
            step();
        });
        undo = [];
    }

    function drawWith(sprite, makeTexture) {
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

    // Canvases, and textures made of them.

    function canvasOfSize(width, height, spare) {
        if (spare && spare.width === width && spare.height === height) {
            return spare;
        }
        var canvas = document.createElement('canvas');
        canvas.width = width;
        canvas.height = height;
        return canvas;
    }

    function clear(canvas) {
        var context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
        context.setTransform(1, 0, 0, 1, 0, 0);
        context.clearRect(0, 0, canvas.width, canvas.height);
        return context;
    }

    function addCopies(context, copies) {
        context.globalCompositeOperation = 'lighter';
        copies.forEach(function (copy) {
            if (copy[1] > 0) {
                context.globalAlpha = copy[1] / 255;
                context.drawImage(copy[0], copy[2], copy[3]);
            }
        });
    }

    function smoothBase(canvas, resolution, last) {
        if (!last || last.baseTexture.source !== canvas || last.baseTexture.resolution !== resolution) {
            return new PIXI.BaseTexture(canvas, PIXI.SCALE_MODES.LINEAR, resolution);
        }
        last.baseTexture.update();
        return last.baseTexture;
    }

    function textureAround(frame, base, x, y, spare) {
        var whole = new PIXI.Rectangle(0, 0, base.width, base.height);
        var texture = spare && spare.baseTexture === base ? spare : new PIXI.Texture(base, whole);
        texture.orig = new PIXI.Rectangle(0, 0, frame.width, frame.height);
        texture.trim = new PIXI.Rectangle(x, y, base.width, base.height);
        return texture;
    }

    // Before a frame is drawn: sprites are moved back along their last step.

    var HYSTERESIS = 0.02;
    var SUDDEN = 0.005;
    var BLEND_STEPS = 12;

    function steadyBlend(blend) {
        var drift = shortWay(blend - heldBlend, 1 / BLEND_STEPS);
        // A sudden change is followed at once. Held, it could leave the drift just under its limit.
        var isSudden = Math.abs(shortWay(blend - lastBlend, 1 / BLEND_STEPS)) > SUDDEN;
        heldBlend = isSudden || Math.abs(drift) > HYSTERESIS ? blend : blend - drift;
        lastBlend = blend;
        return Math.min(heldBlend, 1);
    }

    function blended(track, i) {
        return track.values[i] - lag * track.steps[i];
    }

    function snap(position, step) {
        return isSubPixel && !isZero(step) ? tidy(position) : Math.round(position + TINY);
    }

    function shown(track, axis) {
        return snap(blended(track, axis), track.steps[axis]);
    }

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

    function blendScreen(node) {
        var track = /** @type {Track} */ (node.sprite._framestamp);
        if (track.steps[0] || track.steps[1]) {
            overridePoint(node.sprite.position, shown(track, 0), shown(track, 1));
            node.isDisplaced = true;
        }
    }

    function locateOnScreen(node, parent) {
        var sprite = node.sprite;
        AXES.forEach(function (axis) {
            var scale = along(sprite.scale, axis);
            var local = along(sprite.position, axis) - along(sprite.pivot, axis) * scale;
            node.screen[axis] = parent.screen[axis] + local * parent.screenScale[axis];
            node.screenScale[axis] = parent.screenScale[axis] * scale;
        });
    }

    function slide(node, offset) {
        nudge(node.sprite.pivot, -offset[0], -offset[1]);
        AXES.forEach(function (axis) {
            node.screen[axis] += offset[axis] * node.screenScale[axis];
        });
    }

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

    // Layers that stand still while their pictures scroll.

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

    // Bitmaps that are painted anew in each tick, such as a mask of lights.

    var MASK_MARGIN = 16;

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

    function movingPainting(sprite) {
        var painting = sprite.bitmap ? sprite.bitmap._framestampPainting : undefined;
        if (!painting || painting.paintedAt !== tick || painting.copies.length < 2 || isCameraCut) {
            return undefined;
        }
        var isSameSize = painting.copies[0].width === painting.copies[1].width && painting.copies[0].height === painting.copies[1].height;
        return isSameSize && (camera.steps[0] || camera.steps[1] || walkers.length > 0) ? painting : undefined;
    }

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

    // Drawing between pixels. Tiles shifted one by one show seams, so a layer is drawn flat, then shifted.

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

    var shiftFilters = [];
    var scratchCanvases = [];
    var layersShifted = 0;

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

    function shiftInWebGL(layer, x, y, blendMode) {
        var shifter = shiftFilters[layersShifted] || new PIXI.Filter(SHIFT_SHADER, COPY_SHADER);
        shiftFilters[layersShifted] = shifter;
        shifter.padding = MARGIN;
        shifter.blendMode = blendMode;
        shifter.uniforms.shift = [x, y];
        override(layer, 'filterArea', new PIXI.Rectangle(0, 0, Graphics.width, Graphics.height));
        override(layer, 'filters', (layer.filters || []).concat(shifter));
    }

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

    function scratchCanvas(index) {
        scratchCanvases[index] = canvasOfSize(Graphics.width + 2 * MARGIN, Graphics.height + 2 * MARGIN, scratchCanvases[index]);
        return scratchCanvases[index];
    }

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

    function isNearScreen(node) {
        var frame = node.sprite.texture.frame;
        var reach = Math.max(frame.width, frame.height) * (Math.abs(node.screenScale[0]) + Math.abs(node.screenScale[1]));
        return node.screen[0] > -reach && node.screen[0] < Graphics.width + reach &&
            node.screen[1] > -reach && node.screen[1] < Graphics.height + reach;
    }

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

    // When to leave the frame to MV.

    var HABIT_TICKS = 3;
    var TEXTURE_PAUSE_TICKS = 60;

    var unblendable = '';
    var textureDrawing = { tick: -Infinity, ticks: 0, plugin: '' };

    function isTurnedOff(spriteset) {
        if (offSwitch && $gameSwitches.value(offSwitch)) {
            warnOnce('Framestamp is not blending: switch ' + offSwitch + ', its Off Switch, is on.');
            return true;
        }
        if (spriteset instanceof Spriteset_Map && $dataMap && /<\s*framestamp\s*:?\s*off\s*>/i.test($dataMap.note)) {
            warnOnce('Framestamp is not blending: the note of map ' + $gameMap.mapId() + ' turns it off.');
            return true;
        }
        return false;
    }

    function probesOf(sprite) {
        var values = (sprite.graphicsData || []).map(function (data) {
            return data.shape.points || data.shape;
        });
        (sprite._filters || []).forEach(function (effect) {
            Object.keys(effect.uniforms || {}).forEach(function (name) {
                values.push(effect.uniforms[name]);
            });
        });
        var numbers = [];
        values.forEach(function (value) {
            numbers.push(value, value && value.x, value && value.y, value && value[0], value && value[1]);
        });
        return numbers.map(function (value) {
            return typeof value === 'number' ? value : NaN;
        });
    }

    function recordProbes(node) {
        if (!node.sprite.graphicsData && !node.sprite._filters) {
            return;
        }
        var before = node.probes;
        node.probes = probesOf(node.sprite);
        if (node.probes.length < before.length) {
            node.probeMatches = 0;
        }
        var steps = ground.drawnSteps.filter(Boolean).map(Math.abs);
        if (steps.length > 0 && node.probeMatches < HABIT_TICKS) {
            var isMatch = node.probes.some(function (value, i) {
                return steps.some(function (step) {
                    return isZero(Math.abs(value - before[i]) - step);
                });
            });
            node.probeMatches = isMatch ? node.probeMatches + 1 : 0;
        }
        if (node.probeMatches >= HABIT_TICKS) {
            unblendable = 'another plugin makes ' + (node.sprite.graphicsData ? 'shapes' : 'a filter') + ' follow the map';
        }
    }

    function noteDrawing(target) {
        if (!target || target.width * target.height < Graphics.width * Graphics.height / 2 || textureDrawing.tick === tick) {
            return;
        }
        var goesOn = textureDrawing.tick === tick - 1 || isDrawingToTexture();
        textureDrawing.ticks = goesOn ? textureDrawing.ticks + 1 : 1;
        textureDrawing.tick = tick;
        if (textureDrawing.ticks === HABIT_TICKS) {
            textureDrawing.plugin = callingPlugin();
        }
    }

    function isDrawingToTexture() {
        return textureDrawing.ticks >= HABIT_TICKS && tick - textureDrawing.tick < TEXTURE_PAUSE_TICKS;
    }

    function callingPlugin() {
        var files = String(new Error().stack).match(/[/\\]plugins[/\\][^:?\n]+\.js/g) || [];
        var names = files.map(function (file) {
            return file.slice('/plugins/'.length, -'.js'.length).replace(/%20/g, ' ');
        });
        return names.filter(function (name) {
            return name !== 'Framestamp';
        })[0] || 'another plugin';
    }

    var isLoopReplaced = false;

    function canBlend() {
        // If MV's clock is not ours, another plugin runs the loop, and the phase is unknown.
        if (SceneManager._currentTime !== frameTime) {
            if (!isLoopReplaced) {
                warnOnce('Framestamp is not blending: ' + callingPlugin() + ' has replaced MV\'s game loop. ' +
                    'Turn that plugin off, or the option of it that does so.');
            }
            isLoopReplaced = true;
            return false;
        }
        var isLightInTexture = ground !== SCREEN && isDrawingToTexture();
        var reason = isLightInTexture ? textureDrawing.plugin + ' draws into a texture in every tick' : unblendable;
        if (reason) {
            warnOnce('Framestamp is not blending while ' + reason + ', which would shake. Turn that effect off to get blending back.');
        }
        return !reason;
    }

    // The hooks. Each calls the function that was there.

    var LOST_HOOK_FRAMES = 300;

    var hasFailed = false;
    var framesSince = { updateScene: 0, renderScene: 0 };

    function attempt(work) {
        if (hasFailed) {
            return;
        }
        try {
            work();
        } catch (error) {
            hasFailed = true;
            restoreFrame();
            warnOnce('Framestamp has stopped blending, as it does not know this scene (' + error + '). ' +
                'Turn off the plugin that rebuilds the map, or Framestamp.');
        }
    }

    function wrap(owner, name, around) {
        var original = owner[name];
        owner[name] = function () {
            var self = this;
            var args = arguments;
            return around(function () {
                return original.apply(self, args);
            }, self, args);
        };
    }

    function notePlacement(original, self) {
        placed.push(self);
        return original();
    }

    function hookLoop() {
        wrap(SceneManager, 'update', function (original, _self, args) {
            if (Math.max(framesSince.updateScene++, framesSince.renderScene++) === LOST_HOOK_FRAMES) {
                warnOnce('Framestamp is not blending: another plugin has replaced MV\'s updateScene or renderScene. Put Framestamp last in the list.');
            }
            planFrame(takeStamp(args[0]));
            isInFrame = true;
            try {
                return original();
            } finally {
                isInFrame = false;
            }
        });

        wrap(SceneManager, String(clockName), function (original) {
            var now = original();
            return isInFrame ? frameTime : now;
        });

        // Not `Game_Map.update`, which fast-forward runs twice in a tick.
        wrap(SceneManager, 'updateScene', function (original) {
            var result = original();
            framesSince.updateScene = 0;
            tick++;
            // Under another plugin's loop the notes would cost time, and never be used.
            if (SceneManager._currentTime === frameTime) {
                attempt(recordTick);
            }
            placedBefore = placed;
            placed = [];
            located = [];
            return result;
        });

        wrap(SceneManager, 'renderScene', function (original) {
            framesSince.renderScene = 0;
            try {
                attempt(blendFrame);
                return original();
            } finally {
                restoreFrame();
            }
        });
    }

    function hookDrawing() {
        [PIXI.WebGLRenderer, PIXI.CanvasRenderer].forEach(function (renderer) {
            wrap(renderer.prototype, 'render', function (original, _self, args) {
                noteDrawing(args[1]);
                return original();
            });
        });

        wrap(Bitmap.prototype, '_setDirty', function (original, self) {
            var bitmap = /** @type {Bitmap} */ (self);
            bitmap._framestampStrokes = (bitmap._framestampStrokes || 0) + 1;
            return original();
        });
    }

    function hookJumps() {
        wrap(Game_CharacterBase.prototype, 'locate', function (original, self) {
            located.push(self);
            return original();
        });

        wrap(Game_CharacterBase.prototype, 'setPosition', notePlacement);
        wrap(Game_Map.prototype, 'setDisplayPos', notePlacement);
        wrap(Game_Screen.prototype, 'setZoom', notePlacement);
        wrap(Game_Screen.prototype, 'clearZoom', notePlacement);
    }

    var obstacle = findObstacle();
    if (obstacle) {
        warnOnce('Framestamp is off: ' + obstacle + '.');
    } else {
        hookLoop();
        hookDrawing();
        hookJumps();
    }
})();
