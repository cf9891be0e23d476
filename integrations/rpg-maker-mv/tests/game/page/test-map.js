// Runs in the page: a looping map that can be measured from pixels, and the measuring.
// Its ground is a red wave along each axis. The player is green, and one other thing is blue.
'use strict';

check.testMap = (() => {
    const TILE = 48;
    const SIDE = 12;
    const GRAINY_MAP = 997;
    const GROUND_MAP = 998;
    const PARALLAX_MAP = 999;
    const GROUND_TILES = { [GRAINY_MAP]: 256, [GROUND_MAP]: 1536, [PARALLAX_MAP]: 0 };
    const UPPER_TILE = 1;
    const TILE_WITH_NEIGHBOURS = 513;

    // A smooth wave shows seams, but its 8 bits give its place to only 0.1 px. Grain averages that rounding out.
    const waves = (isGrainy) => (bitmap) => {
        const wave = (i) => 60 * Math.sin((2 * Math.PI * i) / TILE);
        const random = check.seededRandom(4);
        for (let y = 0; y < TILE; y++) {
            for (let x = 0; x < TILE; x++) {
                const red = 128 + wave(x) + (isGrainy ? 120 * (random() - 0.5) : wave(y));
                bitmap.fillRect(x, y, 1, 1, `rgb(${Math.round(red)},0,0)`);
            }
        }
    };

    const spots = (color, cell) => (bitmap) => {
        for (let y = cell / 2; y < bitmap.height; y += cell) {
            for (let x = cell / 2; x < bitmap.width; x += cell) {
                bitmap.fillRect(x - 8, y - 8, 16, 16, color);
            }
        }
    };

    /** A blue spot between two green tiles, which must not bleed into it. */
    function neighbours(bitmap) {
        bitmap.fillAll('#0f0');
        bitmap.clearRect(TILE, 0, TILE, TILE);
        bitmap.fillRect(1.5 * TILE - 8, TILE / 2 - 8, 16, 16, '#00f');
    }

    const ART = {
        'check-neighbours': [3 * TILE, TILE, neighbours],
        '!check-waves': [TILE, TILE, waves(false)],
        'check-grain': [TILE, TILE, waves(true)],
        'check-green': [12 * TILE, 8 * TILE, spots('#0f0', TILE)],
        'check-blue': [12 * TILE, 8 * TILE, spots('#00f', TILE)],
        'check-spot': [TILE, TILE, spots('#00f', TILE)],
        'check-cell': [192, 192, spots('#00f', 192)],
        Balloon: [8 * TILE, TILE, spots('#00f', TILE)],
        Shadow1: [TILE, TILE, spots('#00f', TILE)],
    };

    function installArt() {
        const bitmaps = {};
        const loadBitmap = ImageManager.loadBitmap;
        ImageManager.loadBitmap = function (folder, name, hue, smooth) {
            if (!Object.hasOwn(ART, name)) {
                return loadBitmap.call(this, folder, name, hue, smooth);
            }
            const key = folder + name;
            if (!bitmaps[key]) {
                const [width, height, draw] = ART[name];
                bitmaps[key] = new Bitmap(width, height);
                bitmaps[key].smooth = smooth;
                draw(bitmaps[key]);
                // Tiles on a canvas are copied from the bitmap's image.
                bitmaps[key]._image = bitmaps[key].canvas;
            }
            return bitmaps[key];
        };
    }

    function makeMap(id, tilesetId) {
        const data = new Array(SIDE * SIDE * 6).fill(0).fill(GROUND_TILES[id], 0, SIDE * SIDE);
        const image = { tileId: 0, characterName: '', characterIndex: 0, direction: 2, pattern: 1 };
        const page = {
            conditions: {}, image, list: [{ code: 0 }], moveRoute: { list: [] },
            moveType: 0, moveSpeed: 4, moveFrequency: 5, priorityType: 1, through: true, trigger: 0,
        };
        return {
            width: SIDE, height: SIDE, scrollType: 3, tilesetId, data, note: '', displayName: '', encounterList: [], encounterStep: 30,
            parallaxName: id === PARALLAX_MAP ? '!check-waves' : '', parallaxLoopX: true, parallaxLoopY: true, parallaxSx: 2, parallaxSy: 0,
            events: [null, { id: 1, name: '', note: '', x: 0, y: 0, pages: [page] }],
        };
    }

    function install() {
        installArt();
        const flags = new Array(8192).fill(0).fill(0x10, 0, UPPER_TILE + 1);
        const tilesetNames = ['', '', '', '', '!check-waves', 'check-blue', 'check-grain', 'check-neighbours', ''];
        const tilesetId = $dataTilesets.push({ flags, tilesetNames, mode: 1, note: '', meta: {} }) - 1;
        const frames = new Array(20).fill([[0, 0, 0, 100, 0, 0, 255, 0]]);
        const animation = { animation1Name: 'check-cell', animation2Name: '', position: 0, frames, timings: [] };
        check.testMap.animationId = $dataAnimations.push(animation) - 1;
        $dataCommonEvents = [null];
        DataManager.loadMapData = (id) => {
            $dataMap = makeMap(id, tilesetId);
            DataManager.onLoad($dataMap);
        };
    }

    async function enter(id, x, y) {
        await check.game.startNew(() => {
            $gameParty.members().forEach((actor) => actor.setCharacterImage('check-green', 0));
            $gamePlayer.hideFollowers();
            $gamePlayer.setTransparent(false);
            $gamePlayer.reserveTransfer(id, x, y, 6, 2);
        });
    }

    function putUpperTile(x, y) {
        $dataMap.data[(2 * SIDE + y) * SIDE + x] = UPPER_TILE;
        const tilemap = SceneManager._scene._spriteset._tilemap;
        tilemap.refresh();
        tilemap._needsRepaint = true;
    }

    /** The red along one axis, averaged over a strip at the screen's edge, where nothing else is drawn. */
    function profile(pixels, length, indexOf) {
        return Array.from({ length }, (_, along) => {
            let sum = 0;
            for (let across = 0; across < 16; across++) {
                sum += pixels[4 * indexOf(along, across)];
            }
            return sum / 16;
        });
    }

    /** How far the wave has scrolled, in pixels, modulo a tile. */
    function scrolled(reds) {
        const sum = (wave) => reds.reduce((total, red, i) => total + red * wave((2 * Math.PI * i) / TILE), 0);
        return (Math.atan2(sum(Math.cos), sum(Math.sin)) * TILE) / (2 * Math.PI);
    }

    /** The sharpest bend in a wave. A seam is a kink. */
    function roughness(reds) {
        return Math.max(...reds.slice(2).map((red, i) => Math.abs(red - 2 * reds[i + 1] + reds[i])));
    }

    function centre(pixels, channel) {
        let mass = 0;
        let x = 0;
        let y = 0;
        for (let i = 0; i < pixels.length / 4; i++) {
            const weight = pixels[4 * i + channel];
            mass += weight;
            x += weight * (i % Graphics.width);
            y += weight * Math.floor(i / Graphics.width);
        }
        return mass > 0 ? [x / mass, y / mass] : null;
    }

    function measureGround(pixels = check.game.readPixels()) {
        const { width, height } = Graphics;
        const row = profile(pixels, width, (x, y) => (height - 1 - y) * width + x);
        const column = profile(pixels, height, (y, x) => y * width + x);
        return { ground: [scrolled(row), scrolled(column)], roughness: Math.max(roughness(row), roughness(column)) };
    }

    function measure() {
        const pixels = check.game.readPixels();
        return { ...measureGround(pixels), green: centre(pixels, 1), blue: centre(pixels, 2) };
    }

    return { GRAINY_MAP, GROUND_MAP, PARALLAX_MAP, TILE_WITH_NEIGHBOURS, install, enter, putUpperTile, measureGround, measure };
})();
