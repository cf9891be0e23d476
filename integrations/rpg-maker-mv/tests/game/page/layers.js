// Runs in the page: walks on one of the game's own maps, and films each layer of the scene by itself.
'use strict';

check.layers = (() => {
    const { game, display, tracking } = check;
    const WALK_TICKS = 8;

    /** Lets the map's events set up its layers and lights. They may not take the player elsewhere. */
    async function enter({ map, x, y }) {
        game.isDrawing = false;
        display.hz = 60;
        await game.startNew(() => {
            $gamePlayer.reserveTransfer(map, x, y, 2, 2);
            $gamePlayer.reserveTransfer = () => {};
            $gamePlayer.canMove = () => false;
        });
        SceneManager.push = () => {};
        const goto = SceneManager.goto;
        SceneManager.goto = () => {};
        game.beforeTick = (tick) => {
            Input._currentState = { ok: tick % 8 < 4 };
        };
        while (game.ticks < 120) {
            await game.frame();
        }
        SceneManager.goto = goto;
    }

    /** Stops all that would change a patch's look: events, walking legs, water, flicker. */
    function freeze() {
        $gameMap._interpreter.clear();
        $gameMap.updateInterpreter = () => {};
        $gameMessage.clear();
        $gameScreen.clearTone();
        $gameScreen.clearShake();
        $gamePlayer.canMove = () => true;
        Object.assign($gamePlayer, { _moveRouteForcing: false, _through: true, _directionFix: true });
        $gamePlayer.setTransparent(false);
        $gamePlayer.hideFollowers();
        $gamePlayer.startMapEvent = () => {};
        $gamePlayer.executeEncounter = () => false;
        for (const character of [$gamePlayer, ...$gameMap.events()]) {
            Object.assign(character, { pattern: () => 1, updateSelfMovement() {}, refreshBushDepth() {}, start() {} });
        }
        Object.defineProperty(SceneManager._scene._spriteset._tilemap, 'animationFrame', { get: () => 0, set() {} });
        Math.random = () => 0.5;
    }

    function nameOf(sprite, spriteset) {
        const tilemap = spriteset._tilemap;
        if ([tilemap._lowerLayer, tilemap._upperLayer, tilemap.lowerZLayer, tilemap.upperZLayer].includes(sprite)) {
            return 'tiles';
        }
        if (sprite instanceof Sprite_Character) {
            return sprite._character === $gamePlayer ? 'player' : 'events';
        }
        const file = sprite.bitmap?._url?.match(/[^/]*$/)[0] ?? '';
        return sprite === spriteset._parallax ? 'parallax' : `${sprite.constructor.name} ${decodeURIComponent(file)}`.trim();
    }

    /** The scene's sprites by the name of their layer, from the bottom up. */
    function findLayers() {
        const scene = SceneManager._scene;
        const spriteset = scene._spriteset;
        const holders = [scene, spriteset, spriteset._baseSprite, spriteset._tilemap, spriteset._pictureContainer];
        const leaves = (sprite) => (holders.includes(sprite) ? sprite.children.flatMap(leaves) : [sprite]);
        return Map.groupBy(leaves(scene).filter((sprite) => sprite.visible && sprite.renderable), (sprite) => nameOf(sprite, spriteset));
    }

    const multiplies = (sprite) => sprite.blendMode === PIXI.BLEND_MODES.MULTIPLY || sprite.children?.some(multiplies);

    /** Runs a frame, in which each layer that is wanted is drawn alone and handed to `see`. */
    async function photograph(isWanted, see) {
        const renderer = Graphics._renderer;
        game.draw = (render) => {
            const layers = findLayers();
            const all = [...layers.values()].flat();
            // Eight bits of a faint fog would not show a fraction of a pixel.
            all.filter((sprite) => sprite.tilePosition && sprite.alpha > 0).forEach((sprite) => Object.assign(sprite, { alpha: 1 }));
            for (const [name, sprites] of [...layers].filter(([layer]) => isWanted(layer))) {
                all.forEach((sprite) => Object.assign(sprite, { renderable: sprites.includes(sprite) }));
                renderer.backgroundColor = sprites.some(multiplies) ? 0xffffff : 0x404040;
                render();
                see(name, { pixels: game.readPixels(), width: Graphics.width, height: Graphics.height }, sprites);
            }
            all.forEach((sprite) => Object.assign(sprite, { renderable: true }));
        };
        await game.frame();
        game.draw = null;
    }

    /** Sets the direction itself, since plugins remap keys. */
    function steer(direction) {
        game.beforeTick = () => {};
        Input.clear();
        for (const name of ['dir4', 'dir8']) {
            Object.defineProperty(Input, name, { value: direction, configurable: true });
        }
    }

    async function rest(ticks) {
        steer(0);
        for (const end = game.ticks + ticks; game.ticks < end;) {
            await game.frame();
        }
    }

    function chooseBoxes(image, zoom, axis) {
        const inset = [16 * zoom, 16 * zoom].with(axis, (8 * WALK_TICKS + 16) * zoom).map(Math.ceil);
        const player = [$gamePlayer.screenX() * zoom, ($gamePlayer.screenY() - 18) * zoom];
        // A light that the player carries would spoil any patch that it comes near.
        const end = player.with(axis, player[axis] + 6 * WALK_TICKS * zoom);
        const isClearOfPlayer = (x, y) => [player, end].every((place) => Math.hypot(x - place[0], y - place[1]) > 130 * zoom);
        return [...tracking.around(image, player), ...tracking.choose(image, 4, inset, isClearOfPlayer)];
    }

    /** The nearest tile from which the camera can follow a walk, right or down. */
    function startNear(x, y) {
        const sizes = [$gameMap.width(), $gameMap.height()];
        const screen = [$gameMap.screenTileX(), $gameMap.screenTileY()];
        const axis = sizes[0] - screen[0] >= sizes[1] - screen[1] ? 0 : 1;
        const edge = Math.ceil(screen[axis] / 2);
        const tile = [x, y];
        return { axis, tile: tile.with(axis, Math.max(Math.min(tile[axis], sizes[axis] - edge - 3), edge)) };
    }

    /** Films from rest. `boxes` holds each layer's patches, as an earlier film chose them. */
    async function film({ x, y }, { hz, isDashing }, boxes) {
        const spriteset = SceneManager._scene._spriteset;
        const zoom = spriteset.scale.x;
        const { axis, tile } = startNear(x, y);
        display.hz = 60;
        await rest(16);
        $gamePlayer.locate(...tile);
        $gamePlayer.setMoveSpeed(isDashing ? 5 : 4);
        $gamePlayer.isDashing = () => false;
        display.hz = hz;
        await rest(20);
        SceneManager._accumulator = 0.37 * SceneManager._deltaTime;

        // WebGL's first drawing of the tiles is incomplete.
        await photograph((name) => name === 'tiles', () => {});
        const layers = {};
        await photograph((name) => !boxes || boxes[name]?.length, (name, image, sprites) => {
            const patches = (boxes?.[name] ?? chooseBoxes(image, zoom, axis)).map((box) => tracking.patchAt(image, box));
            layers[name] = { isPattern: Boolean(sprites[0].tilePosition), patches, films: patches.map(() => []) };
        });
        const start = [$gameMap.displayX(), $gameMap.displayY()][axis];
        const frames = [];
        steer(axis ? 2 : 6);
        for (const first = game.ticks; game.ticks < first + WALK_TICKS;) {
            await photograph((name) => layers[name]?.patches.length, (name, image) => {
                layers[name].patches.forEach((patch, i) => layers[name].films[i].push(tracking.follow(patch, image, Math.ceil(13 * zoom))));
            });
            const scrolled = [$gameMap.displayX(), $gameMap.displayY()][axis] - start;
            frames.push({ tick: game.ticks - first, camera: scrolled * $gameMap.tileWidth() * zoom });
        }
        for (const layer of Object.values(layers)) {
            layer.patches = layer.patches.map((patch) => patch.box);
        }
        return { zoom, axis, frames, layers };
    }

    return { enter, freeze, film };
})();
