// The hooks. Each calls the function that was there.

/** A hook that is not reached for this many frames has been replaced. */
var LOST_HOOK_FRAMES = 300;

var hasFailed = false;
var framesSince = { updateScene: 0, renderScene: 0 };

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
        warnOnce('Framestamp has stopped blending, as it does not know this scene (' + error + '). ' +
            'Turn off the plugin that rebuilds the map, or Framestamp.');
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

/**
 * @param {() => unknown} original
 * @param {object} self
 * @returns {unknown}
 */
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
