// Framestamp.js, part of framestamp. MIT or Apache-2.0, at your choice.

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
 * @help
 * MV moves the game 60 times a second, whatever the monitor does, so on most
 * monitors the map judders. This plugin times each frame by the monitor, and
 * draws everything part of the way between its last two places: the map,
 * characters, balloons, animations, parallax, weather, pictures, shake, zoom.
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
 * It needs MV 1.3.5 or later. On any other engine it writes one line to the
 * console (F8) and does nothing.
 */

(function () {
    'use strict';

    var obstacle = findObstacle();
    if (obstacle) {
        console.warn('Framestamp is off: ' + obstacle + '.');
        return;
    }

    /** @returns {string} Why the plugin cannot work here, or nothing. */
    function findObstacle() {
        if (typeof Utils === 'undefined' || Utils.RPGMAKER_NAME !== 'MV') {
            return 'this is not RPG Maker MV';
        }
        if (!/^4\./.test(PIXI.VERSION) || !SceneManager._getTimeInMsWithoutMobileSafari) {
            return 'it does not know this version of MV, or of its PIXI library';
        }
        return Utils.isMobileSafari() ? 'MV has no fixed timestep in mobile Safari' : '';
    }

    /** @returns {string} */
    function readScrolling() {
        var typed = PluginManager.parameters('Framestamp').Scrolling || '';
        var choice = typed.toLowerCase().replace(/[\s-]/g, '') || 'auto';
        if (/^(auto|subpixel|wholepixels)$/.test(choice)) {
            return choice;
        }
        console.warn('Framestamp: Scrolling is "' + typed + '", not auto, sub-pixel or whole pixels. Using auto.');
        return 'auto';
    }

    var scrolling = readScrolling();

    // ---- Time. A tick is one update of the game; a stamp is an animation frame's timestamp, in ms.

    /** A stamp further than this from its prediction is a late frame, not noise. */
    var NOISE_MS = 1.5;
    /** The most frames that the filter averages. */
    var MEMORY = 60;
    /** MV drops what a frame takes beyond this. */
    var LONGEST_FRAME_MS = 250;
    /** Within this part of a tick from its edge, noise would decide whether the tick runs. */
    var NEAR_EDGE = 0.01;

    var filter = { stamp: 0, time: 0, period: 0, frames: 0 };
    var display = { period: 1000 / 60, isFast: false };
    /** How far into the next tick the phase must be for a tick to run. */
    var edge = 0;
    /** The part of the phase that is kept out of MV's accumulator, in ticks. */
    var carry = 0;
    /** What MV's clock reads during this frame. */
    var frameTime = NaN;
    var isInFrame = false;
    var ownStamp = NaN;

    /**
     * A plugin that wraps `update` may drop its argument. Then a callback of our own gets the stamp.
     * @param {unknown} argument
     * @returns {number}
     */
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

    /**
     * Fits a line to recent stamps, which browsers round to 0.1 ms or worse (an alpha-beta filter).
     * @param {number} stamp
     * @returns {number} The time since the last frame.
     */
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

    /**
     * Two thresholds, so that the look does not flicker on a display near either.
     * @param {number} delta
     */
    function watchDisplay(delta) {
        display.period += (Math.min(delta, 20) - display.period) / 30;
        display.isFast = display.period < (display.isFast ? 16.4 : 15.8);
    }

    /**
     * At 60 Hz the phase stands still, and if it stands on the edge MV runs 2, 0, 1, 2, 0 ticks.
     * So the edge steps aside. The phase is untouched, and so are speed and motion.
     * @param {number} phase
     * @returns {number}
     */
    function countTicks(phase) {
        if (Math.abs(phase - edge - Math.round(phase - edge)) < NEAR_EDGE) {
            edge = edge ? 0 : 3 * NEAR_EDGE;
        }
        return Math.max(Math.floor(phase - edge), 0);
    }

    /**
     * Picks the clock reading at which MV's own loop runs the right ticks.
     * @param {number} stamp
     */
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

    // ---- After each tick: where things are, and how far they came. Kept on sprites, which are never saved.

    /** Nothing in MV walks or scrolls this far in a tick, even in fast-forward. */
    var JUMP_TILES = 2;
    /** Far above the error of arithmetic, and far below what can be seen. */
    var TINY = 1e-6;

    var tick = 0;
    /** @type {object[]} Game objects that `locate` moved in this tick. */
    var located = [];
    /** @type {object[]} Game objects whose place was set outright in this tick. */
    var placed = [];
    /** @type {object[]} */
    var placedBefore = [];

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
     * @param {unknown} [source] What the sprite shows. Another source is a cut too.
     * @returns {Track}
     */
    function record(sprite, values, isCut, source) {
        var last = sprite._framestamp;
        var before = last && !isCut && last.tick === tick - 1 && last.source === source ? last.values : values;
        var steps = values.map(function (value, i) {
            return value - before[i];
        });
        sprite._framestamp = { tick: tick, source: source, values: values, steps: steps };
        return sprite._framestamp;
    }

    /**
     * Catches the jumps that scripts make by writing to a position.
     * @param {Track} track
     */
    function cutIfFar(track) {
        if (Math.abs(track.steps[0]) > JUMP_TILES * $gameMap.tileWidth() ||
            Math.abs(track.steps[1]) > JUMP_TILES * $gameMap.tileHeight()) {
            track.steps[0] = 0;
            track.steps[1] = 0;
        }
    }

    /**
     * @param {Sprite} sprite
     * @param {number} x In pixels from the map's corner.
     * @param {number} y
     * @param {boolean} isCut
     */
    function recordOnMap(sprite, x, y, isCut) {
        var track = record(sprite, [x, y], isCut);
        if ($gameMap.isLoopHorizontal()) {
            track.steps[0] = shortWay(track.steps[0], $gameMap.width() * $gameMap.tileWidth());
        }
        if ($gameMap.isLoopVertical()) {
            track.steps[1] = shortWay(track.steps[1], $gameMap.height() * $gameMap.tileHeight());
        }
        cutIfFar(track);
    }

    /**
     * @param {number} step
     * @param {number} lap
     * @returns {number}
     */
    function shortWay(step, lap) {
        return step - Math.round(step / lap) * lap;
    }

    /**
     * @param {number} value
     * @returns {number} What `Math.round` takes from it.
     */
    function fraction(value) {
        return value - Math.round(value);
    }

    /**
     * Starts from the sprite, which other plugins may have moved, and puts back what MV rounded off.
     * @param {Sprite} sprite
     * @param {Character} character
     * @param {Point} camera
     */
    function recordCharacter(sprite, character, camera) {
        var width = $gameMap.tileWidth();
        var height = $gameMap.tileHeight();
        var x = fraction(character.scrolledX() * width + width / 2);
        var y = fraction(character.scrolledY() * height + height - character.shiftY() - character.jumpHeight());
        var isCut = hasJumped(character) || (character === $gamePlayer.vehicle() && hasJumped($gamePlayer));
        recordOnMap(sprite, camera.x + Number(sprite.x) + x, camera.y + Number(sprite.y) + y, isCut);
    }

    /** @param {MapSpriteset} spriteset */
    function recordMap(spriteset) {
        var camera = spriteset._tilemap.origin;
        var isCut = hasJumped($gameMap) || hasJumped($gamePlayer);
        recordOnMap(spriteset._tilemap, camera.x, camera.y, isCut);
        var parallax = spriteset._parallax;
        cutIfFar(record(parallax, [parallax.origin.x, parallax.origin.y], isCut, parallax.bitmap));

        var layers = tileLayers(spriteset._tilemap);
        spriteset._tilemap.children.forEach(function (sprite) {
            var character = sprite === spriteset._shadowSprite ? $gameMap.airship() : sprite._character;
            if (character instanceof Game_CharacterBase) {
                recordCharacter(sprite, character, camera);
            } else if (sprite.visible && layers.indexOf(sprite) < 0 && !isAttachment(sprite)) {
                recordOnMap(sprite, camera.x + Number(sprite.x), camera.y + Number(sprite.y), sprite === spriteset._destinationSprite);
            }
        });
        spriteset._weather._sprites.forEach(function (drop) {
            // A drop only fades, until it is reborn elsewhere.
            var isReborn = drop.alpha > (drop._framestampAlpha || 0);
            drop._framestampAlpha = drop.alpha;
            recordOnMap(drop, camera.x + drop.x, camera.y + drop.y, isReborn);
        });
    }

    /** @param {Sprite} sprite */
    function recordPicture(sprite) {
        var picture = sprite.picture && sprite.picture();
        if (!picture) {
            return;
        }
        var x = Number(sprite.x) + (picture.x() - Math.floor(picture.x()));
        var y = Number(sprite.y) + (picture.y() - Math.floor(picture.y()));
        var last = sprite._framestampPicture || { origin: picture.origin(), duration: 0 };
        sprite._framestampPicture = { origin: picture.origin(), duration: picture._duration };
        var values = [x, y, sprite.scale.x, sprite.scale.y, sprite.rotation, sprite.alpha];
        var track = record(sprite, values, last.origin !== picture.origin(), picture);
        track.steps[4] = shortWay(track.steps[4], 2 * Math.PI);
        // A move of several frames is motion at any speed.
        if (picture._duration <= 0 && last.duration <= 0) {
            cutIfFar(track);
        }
    }

    function recordTick() {
        tick++;
        var spriteset = currentSpriteset();
        if (spriteset) {
            record(spriteset, [$gameScreen.zoomScale(), $gameScreen.shake()], hasJumped($gameScreen));
            spriteset._pictureContainer.children.forEach(recordPicture);
            if (spriteset instanceof Spriteset_Map) {
                recordMap(spriteset);
            }
        }
    }

    /** @returns {Spriteset | undefined} */
    function currentSpriteset() {
        var spriteset = SceneManager.isCurrentSceneStarted() ? SceneManager._scene._spriteset : undefined;
        return spriteset instanceof Spriteset_Base ? spriteset : undefined;
    }

    /**
     * @param {Tilemap} tilemap
     * @returns {Sprite[]} The tiles below the characters, and those above them.
     */
    function tileLayers(tilemap) {
        return [tilemap.lowerZLayer || tilemap._lowerLayer, tilemap.upperZLayer || tilemap._upperLayer];
    }

    /**
     * @param {Sprite} sprite
     * @returns {boolean}
     */
    function isAttachment(sprite) {
        return sprite instanceof Sprite_Balloon || sprite instanceof Sprite_Animation;
    }

    // ---- While a frame is drawn: sprites are moved back along their last step, and then restored.

    /** Whole pixels ignore a drift of the blend up to this, in ticks. */
    var HYSTERESIS = 0.02;
    /** A change from one frame to the next that is too large to be noise. */
    var SUDDEN = 0.005;
    /** At 60, 90, 120, 144, 180 and 240 Hz, every blend is a whole number of twelfths from the last. */
    var BLEND_STEPS = 12;

    var isSubPixel = false;
    /** How far behind the last tick this frame is, in ticks. */
    var lag = 0;
    var heldBlend = 0;
    var lastBlend = 0;
    /** @type {Array<() => void>} */
    var undo = [];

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
     * @param {Sprite} sprite
     * @returns {Track | undefined}
     */
    function currentTrack(sprite) {
        return sprite._framestamp && sprite._framestamp.tick === tick ? sprite._framestamp : undefined;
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
     * What stands still is put on a whole pixel, so that it is crisp. What moves is rounded
     * finely, so that characters in a row tie exactly, and MV draws them in the same order.
     * @param {number} position
     * @param {number} step
     * @returns {number}
     */
    function snap(position, step) {
        var parts = isSubPixel && Math.abs(step) > TINY ? 1024 : 1;
        return Math.round((position + TINY) * parts) / parts;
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
     * @param {Track} track
     * @param {Track} camera
     * @param {number} axis
     * @returns {number}
     */
    function onScreen(track, camera, axis) {
        if (Math.abs(track.steps[axis] - camera.steps[axis]) < TINY) {
            // Two roundings would make the character that the camera follows tremble.
            return -snap(camera.values[axis] - track.values[axis], 0);
        }
        return shown(track, axis) - shown(camera, axis);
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

    /**
     * @param {Spriteset} spriteset
     * @param {Track} track
     */
    function blendScreen(spriteset, track) {
        var zoom = track.values[0];
        var zoomX = -$gameScreen.zoomX();
        var zoomY = -$gameScreen.zoomY();
        var x = spriteset.x - Math.round(zoomX * (zoom - 1)) - Math.round(track.values[1]);
        var y = spriteset.y - Math.round(zoomY * (zoom - 1));
        var newZoom = blended(track, 0);
        x += snap(zoomX * (newZoom - 1), track.steps[0]) + shown(track, 1);
        y += snap(zoomY * (newZoom - 1), track.steps[0]);
        overridePoint(spriteset.position, x, y);
        nudge(spriteset.scale, newZoom - zoom, newZoom - zoom);
    }

    /** @param {Sprite} sprite */
    function blendPicture(sprite) {
        var track = currentTrack(sprite);
        if (!track) {
            return;
        }
        // At rest a picture stays where MV floors it.
        var x = track.steps[0] ? shown(track, 0) : sprite.x;
        var y = track.steps[1] ? shown(track, 1) : sprite.y;
        overridePoint(sprite.position, x, y);
        overridePoint(sprite.scale, blended(track, 2), blended(track, 3));
        override(sprite, 'rotation', blended(track, 4));
        override(sprite, 'alpha', Math.min(blended(track, 5), 1));
    }

    /**
     * @param {Sprite} sprite
     * @returns {Sprite[]} The sprite, its balloon, and the animations that follow it.
     */
    function withAttachments(sprite) {
        var animations = (sprite._animationSprites || []).filter(function (animation) {
            var isOnWholeScreen = animation._animation.position === 3;
            return !isOnWholeScreen && animation.parent === sprite.parent;
        });
        return [sprite].concat(sprite._balloonSprite || [], animations);
    }

    /**
     * @param {MapSpriteset} spriteset
     * @param {Track} camera
     */
    function blendMap(spriteset, camera) {
        spriteset._tilemap.children.concat(spriteset._weather._sprites).forEach(function (sprite) {
            var track = currentTrack(sprite);
            if (!track) {
                return;
            }
            var x = onScreen(track, camera, 0) - sprite.x;
            var y = onScreen(track, camera, 1) - sprite.y;
            withAttachments(sprite).forEach(function (part) {
                nudge(part.position, x, y);
                if (isSubPixel && needsSoftening(spriteset, part)) {
                    soften(part);
                }
            });
        });
        scrollLayers(spriteset, spriteset._tilemap, tileLayers(spriteset._tilemap), camera);

        var parallax = spriteset._parallax;
        var track = currentTrack(parallax);
        if (track && parallax.bitmap && $gameMap.parallaxName()) {
            scrollLayers(spriteset, parallax, [parallax], track);
            if (isSubPixel) {
                widen(parallax);
            }
        }
    }

    function blendFrame() {
        var spriteset = currentSpriteset();
        var screen = spriteset && currentTrack(spriteset);
        // If MV's clock is not ours, another plugin has replaced the loop, and the phase is unknown.
        if (!spriteset || !screen || SceneManager._currentTime !== frameTime) {
            return;
        }
        isSubPixel = scrolling === 'auto' ? display.isFast : scrolling === 'subpixel';
        var blend = SceneManager._accumulator / SceneManager._deltaTime + carry;
        lag = 1 - (isSubPixel ? blend : steadyBlend(blend));
        blendScreen(spriteset, screen);
        spriteset._pictureContainer.children.forEach(blendPicture);
        if (spriteset instanceof Spriteset_Map) {
            blendMap(spriteset, /** @type {Track} */ (spriteset._tilemap._framestamp));
        }
    }

    function restoreFrame() {
        undo.reverse().forEach(function (step) {
            step();
        });
        undo = [];
    }

    // ---- Drawing between pixels. Tiles shifted one by one show seams, so a layer is drawn flat, then shifted.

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

    /** @type {ShiftFilter[]} One for each layer that a frame shifts. */
    var shiftFilters = [];
    /** @type {HTMLCanvasElement[]} Two for each, since reusing one within a frame makes the browser copy it. */
    var scratchCanvases = [];
    var layersShifted = 0;

    /**
     * MV scrolls by the whole part. The rest is shifted in screen pixels, so zoomed art stays sharp.
     * @param {Spriteset} spriteset
     * @param {{origin: Point}} scroller
     * @param {Sprite[]} layers
     * @param {Track} track
     */
    function scrollLayers(spriteset, scroller, layers, track) {
        var x = shown(track, 0);
        var y = shown(track, 1);
        overridePoint(scroller.origin, Math.round(x), Math.round(y));
        var scale = spriteset.scale;
        if (!isSubPixel || !scale.x || !scale.y) {
            return;
        }
        var shiftX = fraction(spriteset.x - fraction(x) * scale.x);
        var shiftY = fraction(spriteset.y - fraction(y) * scale.y);
        layers.forEach(function (layer) {
            nudge(layer.pivot, fraction(x) + shiftX / scale.x, fraction(y) + shiftY / scale.y);
            if (!shiftX && !shiftY) {
                return;
            }
            if (Graphics.isWebGL()) {
                shiftInWebGL(layer, shiftX, shiftY);
            } else {
                nudge(layer.pivot, -MARGIN / scale.x, -MARGIN / scale.y);
                shiftInCanvas(layer, shiftX - MARGIN, shiftY - MARGIN);
            }
            layersShifted++;
        });
    }

    /**
     * The parallax ends at the screen's edge, where a shift would uncover a dark line.
     * @param {Parallax} parallax
     */
    function widen(parallax) {
        nudge(parallax.position, -MARGIN, -MARGIN);
        nudge(parallax.origin, -MARGIN, -MARGIN);
        override(parallax, '_width', parallax._width + 2 * MARGIN);
        override(parallax, '_height', parallax._height + 2 * MARGIN);
    }

    /**
     * @param {Sprite} layer
     * @param {number} x
     * @param {number} y
     */
    function shiftInWebGL(layer, x, y) {
        var shifter = shiftFilters[layersShifted] || new PIXI.Filter(SHIFT_SHADER, COPY_SHADER);
        shiftFilters[layersShifted] = shifter;
        shifter.padding = MARGIN;
        shifter.uniforms.shift = [x, y];
        override(layer, 'filterArea', new PIXI.Rectangle(0, 0, Graphics.width, Graphics.height));
        override(layer, 'filters', (layer.filters || []).concat(shifter));
    }

    /**
     * @param {Sprite} layer
     * @param {number} x
     * @param {number} y
     */
    function shiftInCanvas(layer, x, y) {
        var flat = scratchCanvas(2 * layersShifted);
        var shifted = scratchCanvas(2 * layersShifted + 1);
        var drawLayer = layer.renderCanvas;
        override(layer, 'renderCanvas', function (renderer) {
            var screen = renderer.context;
            // PIXI remembers one blend mode for both contexts, so each is left in the normal one.
            renderer.setBlendMode(PIXI.BLEND_MODES.NORMAL);
            renderer.context = clear(flat);
            drawLayer.call(layer, renderer);
            renderer.setBlendMode(PIXI.BLEND_MODES.NORMAL);
            renderer.context = screen;
            addShifted(clear(shifted), flat, x, y);
            screen.setTransform(1, 0, 0, 1, 0, 0);
            screen.globalAlpha = 1;
            screen.drawImage(shifted, 0, 0);
        });
    }

    /**
     * Adds up weighted copies at the whole pixels around. Without a GPU, Chromium's own
     * smoothing takes four times as long, and moves in steps of 1/16 pixel.
     * @param {CanvasRenderingContext2D} context
     * @param {HTMLCanvasElement} picture
     * @param {number} x
     * @param {number} y
     */
    function addShifted(context, picture, x, y) {
        var left = Math.floor(x);
        var top = Math.floor(y);
        // In 255ths that add up exactly, so that opaque tiles stay opaque.
        var right = Math.round((x - left) * 255);
        var bottom = Math.round((y - top) * 255);
        var corner = Math.round(right * bottom / 255);
        context.globalCompositeOperation = 'lighter';
        [255 - right - bottom + corner, right - corner, bottom - corner, corner].forEach(function (weight, i) {
            if (weight > 0) {
                context.globalAlpha = weight / 255;
                context.drawImage(picture, left + i % 2, top + Math.floor(i / 2));
            }
        });
    }

    /**
     * @param {number} index
     * @returns {HTMLCanvasElement}
     */
    function scratchCanvas(index) {
        var width = Graphics.width + 2 * MARGIN;
        var height = Graphics.height + 2 * MARGIN;
        var canvas = scratchCanvases[index];
        if (!canvas || canvas.width !== width || canvas.height !== height) {
            scratchCanvases[index] = makeCanvas(width, height);
        }
        return scratchCanvases[index];
    }

    /**
     * @param {number} width
     * @param {number} height
     * @returns {HTMLCanvasElement}
     */
    function makeCanvas(width, height) {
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
     * Softening costs time, so a sprite that is far off the screen goes without.
     * @param {Spriteset} spriteset
     * @param {Sprite} sprite
     * @returns {boolean}
     */
    function needsSoftening(spriteset, sprite) {
        var x = spriteset.x + sprite.x;
        var y = spriteset.y + sprite.y;
        var reach = Math.max(sprite.width, sprite.height, $gameMap.tileWidth());
        var isNear = x > -reach && x < Graphics.width + reach && y > -reach && y < Graphics.height + reach;
        return isNear && spriteset.scale.x === 1 && Math.abs(fraction(x)) + Math.abs(fraction(y)) > TINY;
    }

    /**
     * Lets a sprite be drawn between pixels, as the tiles under it are.
     * @param {Sprite} sprite
     */
    function soften(sprite) {
        if (!sprite.visible || Math.abs(sprite.scale.x) !== 1) {
            return;
        }
        sprite.children.forEach(soften);
        if (!sprite.bitmap || !sprite.texture.valid) {
            return;
        }
        if (Graphics.isWebGL()) {
            softenInWebGL(sprite);
        } else {
            softenInCanvas(sprite);
        }
    }

    /**
     * A canvas would blend in the next frame of the sprite's sheet, so its own frame is copied out.
     * @param {Sprite} sprite
     */
    function softenInCanvas(sprite) {
        var frame = sprite.texture.frame;
        var copy = sprite._framestampCopy;
        if (!copy || copy.frame.width !== frame.width || copy.frame.height !== frame.height) {
            copy = new PIXI.Texture(new PIXI.BaseTexture(makeCanvas(frame.width, frame.height), PIXI.SCALE_MODES.LINEAR));
            sprite._framestampCopy = copy;
        }
        clear(copy.baseTexture.source).drawImage(sprite.texture.baseTexture.source, -frame.x, -frame.y);
        override(sprite, '_texture', copy);
    }

    /** @param {Sprite} sprite */
    function softenInWebGL(sprite) {
        // Only MV's renderer for pictures keeps the next frame of the sheet out.
        override(sprite, '_isPicture', true);
        var texture = sprite.texture.baseTexture;
        if (texture.scaleMode === PIXI.SCALE_MODES.NEAREST) {
            setScaleMode(texture, PIXI.SCALE_MODES.LINEAR);
            undo.push(function () {
                setScaleMode(texture, PIXI.SCALE_MODES.NEAREST);
            });
        }
    }

    /**
     * @param {BaseTexture} texture
     * @param {number} mode
     */
    function setScaleMode(texture, mode) {
        texture.scaleMode = mode;
        // PIXI reads the mode only when it uploads a texture.
        var renderer = Graphics._renderer;
        var uploaded = texture._glTextures[renderer.CONTEXT_UID];
        if (uploaded) {
            renderer.bindTexture(texture, 0, true);
            uploaded[mode === PIXI.SCALE_MODES.LINEAR ? 'enableLinearScaling' : 'enableNearestScaling']();
        }
    }

    // ---- The hooks. Each calls the function that was there.

    var hasFailed = false;

    /**
     * Another plugin may have rebuilt the scene. That must cost the player smoothness, not the game.
     * @param {() => void} work
     */
    function attempt(work) {
        if (hasFailed) {
            return;
        }
        try {
            work();
        } catch (error) {
            hasFailed = true;
            restoreFrame();
            console.warn('Framestamp has stopped blending, as it does not know this scene: ' + error);
        }
    }

    /**
     * @param {any} owner
     * @param {string} name
     * @param {(original: () => unknown, self: object, args: IArguments) => unknown} around
     */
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

    wrap(SceneManager, 'update', function (original, _self, args) {
        planFrame(takeStamp(args[0]));
        isInFrame = true;
        try {
            return original();
        } finally {
            isInFrame = false;
        }
    });

    wrap(SceneManager, '_getTimeInMsWithoutMobileSafari', function (original) {
        var now = original();
        return isInFrame ? frameTime : now;
    });

    // Not `Game_Map.update`, which fast-forward runs twice in a tick.
    wrap(SceneManager, 'updateScene', function (original) {
        var result = original();
        attempt(recordTick);
        placedBefore = placed;
        placed = [];
        located = [];
        return result;
    });

    wrap(SceneManager, 'renderScene', function (original) {
        try {
            layersShifted = 0;
            attempt(blendFrame);
            return original();
        } finally {
            restoreFrame();
        }
    });

    wrap(Game_CharacterBase.prototype, 'locate', function (original, self) {
        located.push(self);
        return original();
    });

    /**
     * @param {() => unknown} original
     * @param {object} self
     * @returns {unknown}
     */
    function notePlacement(original, self) {
        placed.push(self);
        return original();
    }

    wrap(Game_CharacterBase.prototype, 'setPosition', notePlacement);
    wrap(Game_Map.prototype, 'setDisplayPos', notePlacement);
    wrap(Game_Screen.prototype, 'setZoom', notePlacement);
    wrap(Game_Screen.prototype, 'clearZoom', notePlacement);
})();
