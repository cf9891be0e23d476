// When to leave the frame to MV.

/** Something that happens in this many ticks in a row is no accident. */
var HABIT_TICKS = 3;
/** Drawing into a texture counts until it has paused for this many ticks. */
var TEXTURE_PAUSE_TICKS = 60;

/** What, in this tick, follows the map in a way that cannot be blended. */
var unblendable = '';
var textureDrawing = { tick: -Infinity, ticks: 0, plugin: '' };

/**
 * @param {Spriteset} spriteset
 * @returns {boolean} Whether the author has turned blending off.
 */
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

/**
 * @param {Sprite} sprite
 * @returns {number[]} Coordinates that no sprite's place holds: those of its shapes, and its filters' settings.
 */
function probesOf(sprite) {
    /** @type {any[]} */
    var values = (sprite.graphicsData || []).map(function (data) {
        return data.shape.points || data.shape;
    });
    (sprite._filters || []).forEach(function (effect) {
        Object.keys(effect.uniforms || {}).forEach(function (name) {
            values.push(effect.uniforms[name]);
        });
    });
    /** @type {unknown[]} */
    var numbers = [];
    values.forEach(function (value) {
        numbers.push(value, value && value.x, value && value.y, value && value[0], value && value[1]);
    });
    return numbers.map(function (value) {
        return typeof value === 'number' ? value : NaN;
    });
}

/** @param {SpriteNode} node */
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

/** @param {{width: number, height: number} | undefined} target */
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

/** @returns {boolean} */
function isDrawingToTexture() {
    return textureDrawing.ticks >= HABIT_TICKS && tick - textureDrawing.tick < TEXTURE_PAUSE_TICKS;
}

/** @returns {string} The name of the nearest other plugin among the callers, for a message. */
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

/** @returns {boolean} */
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
