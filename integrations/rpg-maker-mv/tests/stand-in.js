// The least that the plugin needs of an engine: a fixed-timestep loop, a looping map, and sprites that
// round as MV's do. Nothing is drawn: each frame is a note of where things were while it was rendered.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const vm = require('node:vm');

const PLUGIN = fs.readFileSync(path.join(__dirname, '../Framestamp.js'), 'utf8');
const TILE = 48;
const MAP_TILES = 20;
const LAP = TILE * MAP_TILES;
const NEAREST = 1;

const wrapped = (x) => ((x % LAP) + LAP) % LAP;

class BaseTexture {
    _glTextures = {};

    constructor(source, scaleMode) {
        this.source = source;
        this.scaleMode = scaleMode;
    }
}

class Texture {
    valid = true;
    frame = { x: 0, y: 0, width: TILE, height: TILE };

    constructor(baseTexture) {
        this.baseTexture = baseTexture;
    }
}

class Sprite {
    position = { x: 0, y: 0 };
    pivot = { x: 0, y: 0 };
    origin = { x: 0, y: 0 };
    scale = { x: 1, y: 1 };
    rotation = 0;
    alpha = 1;
    visible = true;
    children = [];
    filters = null;
    filterArea = null;
    bitmap = {};
    width = TILE;
    height = TILE;
    _texture = new Texture(new BaseTexture(makeCanvas(), NEAREST));
    _isPicture = false;
    _width = 816;
    _height = 624;

    get x() {
        return this.position.x;
    }

    get y() {
        return this.position.y;
    }

    get texture() {
        return this._texture;
    }

    add(child = new Sprite()) {
        Object.defineProperty(child, 'parent', { value: this });
        this.children.push(child);
        return child;
    }

    renderCanvas() {}
}

/** Keeps the mean place of what was drawn on it, weighted by opacity. */
function makeContext() {
    return {
        shift: 0,
        globalAlpha: 1,
        setTransform() {},
        clearRect() {
            this.shift = 0;
        },
        drawImage(canvas, x) {
            this.shift += this.globalAlpha * (canvas.getContext().shift + x);
        },
    };
}

function makeCanvas() {
    const context = makeContext();
    return { getContext: () => context };
}

/** Classes are made anew for each game, because the plugin wraps their methods. Lengths are in pixels. */
function makeState() {
    class Game_Map {
        x = 0;
        parallaxX = 0;
        width = () => MAP_TILES;
        height = () => MAP_TILES;
        tileWidth = () => TILE;
        tileHeight = () => TILE;
        isLoopHorizontal = () => true;
        isLoopVertical = () => false;
        parallaxName = () => 'sky';

        setDisplayPos(x) {
            this.x = wrapped(x);
        }
    }
    const $gameMap = new Game_Map();

    class Game_CharacterBase {
        x = 408;
        scrolledX = () => wrapped(this.x - $gameMap.x) / TILE;
        scrolledY = () => 5;
        shiftY = () => 0;
        jumpHeight = () => 0;
        vehicle = () => null;

        setPosition(x) {
            this.x = x;
        }

        locate(x) {
            this.setPosition(x);
        }
    }

    class Game_Screen {
        zoom = 1;
        shakeX = 0;
        picture = null;
        zoomScale = () => this.zoom;
        zoomX = () => 100;
        zoomY = () => 0;
        shake = () => this.shakeX;

        setZoom(zoom) {
            this.zoom = zoom;
        }

        clearZoom() {
            this.zoom = 1;
        }

        showPicture(left) {
            const picture = { left, _duration: 0, x: () => picture.left, y: () => 0, origin: () => 0 };
            this.picture = picture;
        }
    }

    const airship = new Game_CharacterBase();
    $gameMap.airship = () => airship;
    return {
        Game_Map, Game_CharacterBase, Game_Screen, $gameMap,
        $gameScreen: new Game_Screen(), $gamePlayer: new Game_CharacterBase(), event: new Game_CharacterBase(),
    };
}

class Sprite_Balloon extends Sprite {}
class Sprite_Animation extends Sprite {}
class Spriteset_Base extends Sprite {}

class Spriteset_Map extends Spriteset_Base {
    constructor(game) {
        super();
        const tilemap = this.add();
        this._tilemap = tilemap;
        this._parallax = this.add();
        this._pictureContainer = this.add();
        this._weather = { _sprites: [new Sprite()] };
        tilemap._lowerLayer = tilemap.add();
        tilemap._upperLayer = tilemap.add();
        this._shadowSprite = tilemap.add();
        this._destinationSprite = tilemap.add();
        this.player = Object.assign(tilemap.add(), { _character: game.$gamePlayer });
        this.event = Object.assign(tilemap.add(), { _character: game.event });
        this.event._balloonSprite = tilemap.add(new Sprite_Balloon());
        this.event._animationSprites = [1, 3].map((position) => Object.assign(tilemap.add(new Sprite_Animation()), { _animation: { position } }));
        this.foreign = tilemap.add();
        this.picture = Object.assign(this._pictureContainer.add(), { picture: () => game.$gameScreen.picture });
    }

    update({ $gameMap, $gameScreen, $gamePlayer, event, drop, destination }) {
        const screenX = (character) => Math.round(character.scrolledX() * TILE + TILE / 2);
        this._tilemap.origin.x = $gameMap.x;
        this._parallax.origin.x = $gameMap.parallaxX;
        this.player.position.x = screenX($gamePlayer);
        for (const sprite of [this.event, this.event._balloonSprite, this.event._animationSprites[0], this.foreign]) {
            sprite.position.x = screenX(event);
        }
        this._shadowSprite.position.x = screenX($gameMap.airship());
        this._destinationSprite.position.x = destination - $gameMap.x;
        this._weather._sprites[0].position.x = drop.x - $gameMap.x;
        this._weather._sprites[0].alpha = drop.alpha;
        this.picture.position.x = Math.floor($gameScreen.picture?.x() ?? 0);
        this.scale = { x: $gameScreen.zoom, y: $gameScreen.zoom };
        this.position.x = Math.round($gameScreen.zoomX() * (1 - $gameScreen.zoom)) + Math.round($gameScreen.shakeX);
    }
}

/** A layer lands on whole pixels of the screen, unless it is drawn flat and shifted. Returns how far it has scrolled. */
function scrollOf(spriteset, scroller, layer, renderer) {
    renderer.context.clearRect();
    layer.renderCanvas(renderer);
    const shift = layer.filters?.[0].uniforms.shift[0] ?? renderer.context.shift;
    const corner = spriteset.x + spriteset.scale.x * (scroller.x - layer.pivot.x);
    return Math.floor(scroller.origin.x) + (spriteset.x - Math.round(corner) - shift) / spriteset.scale.x;
}

function photograph(spriteset, renderer) {
    return {
        camera: scrollOf(spriteset, spriteset._tilemap, spriteset._tilemap._lowerLayer, renderer),
        upperTiles: scrollOf(spriteset, spriteset._tilemap, spriteset._tilemap._upperLayer, renderer),
        parallax: scrollOf(spriteset, spriteset._parallax, spriteset._parallax, renderer),
        player: spriteset.player.x,
        event: spriteset.event.x,
        isEventSoft: spriteset.event.texture.baseTexture.scaleMode !== NEAREST,
        balloon: spriteset.event._balloonSprite.x,
        animation: spriteset.event._animationSprites[0].x,
        screenAnimation: spriteset.event._animationSprites[1].x,
        foreign: spriteset.foreign.x,
        shadow: spriteset._shadowSprite.x,
        destination: spriteset._destinationSprite.x,
        drop: spriteset._weather._sprites[0].x,
        picture: spriteset.picture.x,
        screen: spriteset.x,
        zoom: spriteset.scale.x,
    };
}

function makeSceneManager(game) {
    return {
        _deltaTime: 1 / 60,
        _accumulator: 0,
        _currentTime: 0,
        _scene: { _spriteset: new Spriteset_Map(game) },
        isCurrentSceneStarted: () => true,
        _getTimeInMsWithoutMobileSafari: () => game.performance.now(),

        update() {
            this.updateMain();
            game.requestAnimationFrame((stamp) => this.update(stamp));
        },

        updateMain() {
            const now = this._getTimeInMsWithoutMobileSafari();
            this._accumulator += Math.min(now - this._currentTime, 250) / 1000;
            this._currentTime = now;
            for (; this._accumulator >= this._deltaTime; this._accumulator -= this._deltaTime) {
                this.updateScene();
            }
            this.renderScene();
        },

        updateScene() {
            game.ticks++;
            game.onTick(game.ticks);
            this._scene._spriteset.update(game);
        },

        renderScene() {
            game.frames.push({ time: game.time, ticks: game.ticks, ...photograph(this._scene._spriteset, game.Graphics._renderer) });
        },
    };
}

/** `prepare` may change the engine before the plugin loads. Without `scrolling`, the parameter is missing. */
function startGame({ hz = 144, scrolling, hasPlugin = true, isWebGL = false, prepare = () => {} } = {}) {
    let seed = 1;
    const noise = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
    let callbacks = [];
    const game = {
        ...makeState(), Sprite_Balloon, Sprite_Animation, Spriteset_Base, Spriteset_Map,
        hz, time: 0, ticks: 0, frames: [], warnings: [], drop: { x: 0, alpha: 1 }, destination: 0, onTick() {},
        console: { warn: (line) => game.warnings.push(line) },
        document: { createElement: makeCanvas },
        performance: { now: () => game.time + 2 * noise() },
        requestAnimationFrame: (callback) => callbacks.push(callback),
        Utils: { RPGMAKER_NAME: 'MV', isMobileSafari: () => false },
        PluginManager: { parameters: () => ({ Scrolling: scrolling }) },
        Graphics: { width: 816, height: 624, isWebGL: () => isWebGL, _renderer: { context: makeContext(), setBlendMode() {} } },
        PIXI: {
            VERSION: '4.5.4',
            BLEND_MODES: { NORMAL: 0 },
            SCALE_MODES: { LINEAR: 0, NEAREST },
            BaseTexture,
            Texture,
            Rectangle: class {},
            Filter: class {
                uniforms = {};
            },
        },

        /** Returns the frames that were drawn. Stamps are rounded up or down to 0.1 ms at random, as Chromium's are. */
        run(count) {
            const first = game.frames.length;
            for (let i = 0; i < count; i++) {
                game.time += 1000 / game.hz;
                const stamp = Math.floor(game.time * 10 + noise()) / 10;
                const due = callbacks;
                callbacks = [];
                due.forEach((callback) => callback(stamp));
            }
            return game.frames.slice(first);
        },

        /** Moves the player, and the camera with it. */
        walk(pixels) {
            game.$gamePlayer.x = wrapped(game.$gamePlayer.x + pixels);
            game.$gameMap.x = wrapped(game.$gameMap.x + pixels);
            game.$gameMap.parallaxX += pixels / 2;
        },
    };
    game.SceneManager = makeSceneManager(game);
    prepare(game);
    if (hasPlugin) {
        // The engine's globals are passed as parameters, which are far faster than those of a new context.
        vm.compileFunction(PLUGIN, Object.keys(game), { filename: 'Framestamp.js' })(...Object.values(game));
    }
    game.requestAnimationFrame((stamp) => game.SceneManager.update(stamp));
    return game;
}

/** How far `key` moved in each frame, the short way round the map. */
function steps(frames, key) {
    return frames.slice(1).map((frame, i) => wrapped(frame[key] - frames[i][key] + LAP / 2) - LAP / 2);
}

/** The animation error of a thing that moves `speed` pixels a tick. */
function rmsErrorMs(frames, key, speed) {
    const errors = steps(frames, key).map((step, i) => (step / speed) * (1000 / 60) - (frames[i + 1].time - frames[i].time));
    return Math.hypot(...errors) / Math.sqrt(errors.length);
}

module.exports = { startGame, steps, rmsErrorMs };
