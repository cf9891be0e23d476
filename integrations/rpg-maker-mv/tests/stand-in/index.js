// The least that the plugin needs of an engine: a fixed-timestep loop, a looping map, and sprites that round as MV's do.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const vm = require('node:vm');
const { makeDrawing } = require('./drawing');

const PLUGIN = fs.readFileSync(path.join(__dirname, '../../Framestamp.js'), 'utf8');
const TILE = 48;
const MAP_TILES = 20;
const LAP = TILE * MAP_TILES;

const wrapped = (x) => ((x % LAP) + LAP) % LAP;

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
        mapId = () => 7;
        displayX = () => this.x / TILE;
        _displayY = 0;

        get _displayX() {
            return this.x / TILE;
        }

        setDisplayPos(x) {
            this.x = wrapped(x);
        }
    }
    const $gameMap = new Game_Map();

    class Game_CharacterBase {
        x = 408;
        scrolledX = () => wrapped(this.x - $gameMap.x) / TILE;
        screenX = () => Math.round(this.scrolledX() * TILE + TILE / 2);
        scrolledY = () => -1;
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

function makeSprites({ Container, Sprite, TilingSprite, Tilemap }) {
    class Sprite_Animation extends Sprite {}
    class Sprite_Character extends Sprite {}
    class Sprite_Picture extends Sprite {}
    class Spriteset_Base extends Container {}

    class Spriteset_Map extends Spriteset_Base {
        constructor(game) {
            super();
            this._parallax = this.add(new TilingSprite('sky'));
            const tilemap = this.add(new Tilemap());
            this._tilemap = tilemap;
            this._weather = this.add(new Container());
            this._pictureContainer = this.add(new Container());
            this._shadowSprite = tilemap.add(new Sprite('shadow'));
            this._destinationSprite = tilemap.add(new Sprite('destination'));
            this.drop = this._weather.add(new Sprite('drop'));
            this.player = Object.assign(tilemap.add(new Sprite_Character('player')), { _character: game.$gamePlayer });
            this.event = Object.assign(tilemap.add(new Sprite_Character('event')), { _character: game.event });
            this.event._balloonSprite = tilemap.add(new Sprite('balloon'));
            this.event._animationSprites = [['animation', 1], ['screenAnimation', 3]].map(([name, position]) =>
                Object.assign(tilemap.add(new Sprite_Animation(name)), { _animation: { position } }));
            this.foreign = tilemap.add(new Sprite('foreign'));
            this.picture = Object.assign(this._pictureContainer.add(new Sprite_Picture('picture')), { picture: () => game.$gameScreen.picture });
            this.picture.bitmap.baseTexture.scaleMode = game.PIXI.SCALE_MODES.LINEAR;
        }

        update({ $gameMap, $gameScreen, $gamePlayer, event, drop, destination }) {
            this._tilemap.origin.x = $gameMap.displayX() * TILE;
            this._parallax.origin.x = $gameMap.parallaxX;
            this.player.x = $gamePlayer.screenX();
            for (const sprite of [this.event, this.event._balloonSprite, this.event._animationSprites[0], this.foreign]) {
                sprite.x = event.screenX();
            }
            this._shadowSprite.x = $gameMap.airship().screenX();
            this._destinationSprite.x = destination - $gameMap.x;
            this.drop.x = drop.x - $gameMap.x;
            this.drop.alpha = drop.alpha;
            this.picture.x = Math.floor($gameScreen.picture?.x() ?? 0);
            this.scale = { x: $gameScreen.zoom, y: $gameScreen.zoom };
            this.x = Math.round($gameScreen.zoomX() * (1 - $gameScreen.zoom)) + Math.round($gameScreen.shakeX);
        }
    }
    return { Sprite_Animation, Sprite_Character, Sprite_Picture, Spriteset_Base, Spriteset_Map };
}

function makeScene(game) {
    const scene = new game.Container();
    scene._spriteset = scene.add(new game.Spriteset_Map(game));
    return scene;
}

/** Draws the scene. Returns where each mark landed, in the spriteset's own pixels. */
function photograph(scene, renderer) {
    renderer.render(scene);
    const spriteset = scene._spriteset;
    const { marks } = renderer.context;
    const places = {};
    for (const { name, x, weight } of marks) {
        places[name] = (places[name] ?? 0) + (weight * (x - spriteset.x)) / spriteset.scale.x;
    }
    return {
        ...places, marks,
        camera: 0 - places.lowerTiles, upperTiles: 0 - places.upperTiles, parallax: 0 - places.sky,
        isEventSoft: marks.find((mark) => mark.name === 'event').isSoft,
        screen: spriteset.x,
        zoom: spriteset.worldTransform.a,
    };
}

function makeSceneManager(game, clock) {
    return {
        _deltaTime: 1 / 60,
        _accumulator: 0,
        _currentTime: 0,
        _scene: makeScene(game),
        isCurrentSceneStarted: () => true,
        [clock]: () => game.performance.now(),

        update() {
            this.updateMain();
            game.requestAnimationFrame((stamp) => this.update(stamp));
        },

        updateMain() {
            const now = this[clock]();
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
            game.plugins.forEach((update) => update?.());
        },

        renderScene() {
            game.frames.push({ time: game.time, ticks: game.ticks, ...photograph(this._scene, game.Graphics._renderer) });
        },
    };
}

/**
 * `prepare` may change the engine before the plugin loads. Without `scrolling`, the parameter is missing.
 * `plugins` are those of other authors: each sets itself up, and may return what it does after each tick.
 */
function startGame({
    hz = 144, scrolling, offSwitch, hasPlugin = true, isWebGL = false, clock = '_getTimeInMsWithoutMobileSafari', prepare = () => {}, plugins = [],
} = {}) {
    const drawing = makeDrawing(isWebGL);
    let seed = 1;
    const noise = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
    let callbacks = [];
    const game = {
        ...makeState(), ...drawing, ...makeSprites(drawing),
        hz, time: 0, ticks: 0, frames: [], warnings: [], switches: [], drop: { x: 400, alpha: 1 }, destination: 400, onTick() {},
        console: { warn: (line) => game.warnings.push(line) },
        performance: { now: () => game.time + 2 * noise() },
        requestAnimationFrame: (callback) => callbacks.push(callback),
        Utils: { RPGMAKER_NAME: 'MV', isMobileSafari: () => false },
        PluginManager: { parameters: () => ({ 'Scrolling': scrolling, 'Off Switch': offSwitch }) },
        $dataMap: { note: '' },
        $gameSwitches: { value: (id) => game.switches.includes(id) },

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
    game.SceneManager = makeSceneManager(game, clock);
    game.plugins = plugins.map((plugin) => plugin(game, game.SceneManager._scene._spriteset));
    prepare(game);
    if (hasPlugin) {
        // The engine's globals are passed as parameters, which are far faster than those of a new context.
        vm.compileFunction(PLUGIN, Object.keys(game), { filename: 'js/plugins/Framestamp.js' })(...Object.values(game));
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

module.exports = { startGame, makeScene, steps, rmsErrorMs };
