// Runs in the page: short scenes on the test map, and films of them.
'use strict';

check.acts = (() => {
    const { game, display, testMap } = check;

    const walk = (key) => {
        Input._currentState = { [key]: true };
    };
    const showEvent = (x, y) => {
        $gameMap.event(1).setImage('check-blue', 0);
        $gameMap.event(1).locate(x, y);
    };
    const showPicture = (x) => $gameScreen.showPicture(1, 'check-spot', 0, x, 20, 100, 100, 255, 0);

    // `at` holds what happens before each tick. In the ticks of `cuts` nothing may be blended.
    // The player starts at `x`, 6 and walks right, unless `keys` says otherwise.
    const ACTS = {
        'the player wraps': { x: 11, at: { 1: () => showEvent(1, 5) } },
        'the camera wraps': { x: 2, at: { 1: () => showEvent(4, 5) } },
        'a wrap leftward': { x: 4, keys: 'left', at: { 1: () => showEvent(3, 5) } },
        'a walk upward': { keys: 'up', at: { 1: () => testMap.putUpperTile(8, 4) }, ticks: 28 },
        'a diagonal walk': { keys: 'none', at: { 1: () => showEvent(8, 5), 2: () => $gamePlayer.moveDiagonally(6, 8) }, ticks: 20 },
        'a walking event': { at: { 1: () => showEvent(8, 5), 4: () => $gameMap.event(1).moveStraight(4) } },
        'a tile as an event': {
            at: {
                1: () => {
                    showEvent(8, 5);
                    $gameMap.event(1).setTileImage(testMap.TILE_WITH_NEIGHBOURS);
                },
            },
        },
        'a jump': { at: { 1: () => showEvent(8, 7), 4: () => $gameMap.event(1).jump(1, 0) }, slack: 0.5 },
        'a transfer': { at: { 10: () => $gamePlayer.reserveTransfer(testMap.GROUND_MAP, 7, 7, 6, 2) } },
        'a locate of the player': { at: { 1: () => showEvent(8, 5), 8: () => $gamePlayer.locate(7, 6) }, cuts: [8] },
        'a locate of an event': { keys: 'none', at: { 1: () => showEvent(8, 5), 8: () => showEvent(7, 5) }, cuts: [8], ticks: 12 },
        'a balloon': { at: { 3: () => $gamePlayer.requestBalloon(1) } },
        'an animation': {
            at: {
                1: () => $gameMap.event(1).locate(8, 6),
                3: () => $gameMap.event(1).requestAnimation(testMap.animationId),
            },
        },
        'a shadow': {
            at: {
                1: () => {
                    $gamePlayer._vehicleType = 'airship';
                    $gamePlayer.setTransparent(true);
                    $gameMap.airship().setImage('check-green', 0);
                    $gameMap.airship().setLocation($gameMap.mapId(), 6, 6);
                    Object.assign($gameMap.airship(), { _driving: true, _altitude: 48 });
                },
            },
        },
        'a reused picture': {
            keys: 'none',
            at: {
                1: () => showPicture(60),
                2: () => $gameScreen.movePicture(1, 0, 160, 20, 100, 100, 255, 0, 20),
                12: () => showPicture(70),
            },
            cuts: [12],
        },
        'a parallax': { map: testMap.PARALLAX_MAP, at: { 1: () => testMap.putUpperTile(8, 5) } },
        'a tint': { at: { 1: () => showEvent(8, 5), 2: () => $gameScreen.startTint([-4, 0, 0, 0], 0) } },
        // These two stretch the wave, or uncover the screen's edge.
        'a zoom': {
            at: { 1: () => testMap.putUpperTile(7, 5), 2: () => $gameScreen.startZoom(140, 100, 1.5, 25) },
            ignore: ['ground'],
            slack: 1.2,
        },
        'a shake': { at: { 1: () => showEvent(8, 5), 2: () => $gameScreen.startShake(5, 6, 30) }, ignore: ['ground', 'roughness'] },
        'the menu': {
            at: { 1: () => showEvent(8, 5), 10: () => SceneManager.push(Scene_Menu), 16: () => SceneManager.pop() },
        },
        'fast-forward': {
            at: {
                1: () => showEvent(9, 5),
                8: () => {
                    SceneManager._scene.isFastForward = () => true;
                },
            },
            ticks: 24,
        },
    };

    /** Films an act at 144 Hz. With `onlyTicks`, only the first frame of each tick is measured. */
    async function film(name, onlyTicks) {
        const { map = testMap.GROUND_MAP, x = 6, keys = 'right', at, ticks = 32, cuts = [], ignore = [], slack = 0 } = ACTS[name];
        display.hz = 144;
        game.isDrawing = false;
        await testMap.enter(map, x, 6);
        game.isDrawing = true;
        const scenes = [];
        game.beforeTick = (tick) => {
            scenes[tick] = SceneManager._scene;
            walk(tick > 1 && SceneManager._scene instanceof Scene_Map ? keys : 'none');
            at[tick]?.();
        };
        const frames = [];
        while (game.ticks < ticks) {
            await game.frame();
            const tick = game.ticks;
            if (tick > 0 && SceneManager.isCurrentSceneStarted() && !(onlyTicks && frames.at(-1)?.tick === tick)) {
                const isCut = cuts.includes(tick) || scenes[tick] !== scenes[tick - 1] || !(scenes[tick] instanceof Scene_Map);
                const blend = isCut ? 1 : SceneManager._accumulator / SceneManager._deltaTime;
                frames.push({ tick, blend, isOnMap: scenes[tick] instanceof Scene_Map, ...testMap.measure() });
            }
        }
        return { frames, ignore, slack };
    }

    function run(seconds, afterFrame = () => {}) {
        for (let i = 0; i < seconds * display.hz; i++) {
            display.refresh();
            afterFrame();
        }
    }

    /** Walks right. Returns the ground's place in each frame from each phase, and the ticks in a second. */
    async function filmWalk(hz, phases) {
        display.hz = hz;
        game.isDrawing = false;
        await testMap.enter(testMap.GRAINY_MAP, 6, 6);
        game.beforeTick = () => walk('right');
        const films = phases.map((phase) => {
            game.isDrawing = false;
            run(1);
            SceneManager._accumulator = phase * SceneManager._deltaTime;
            // A stall of whole refreshes, of which MV counts 250 ms: 15 ticks, so the phase stays.
            display.time += (Math.ceil(0.3 * hz) * 1000) / hz;
            game.isDrawing = true;
            const places = [];
            run(150 / hz, () => places.push(testMap.measureGround().ground[0]));
            return places;
        });
        game.isDrawing = false;
        const start = { ticks: game.ticks, time: display.time };
        run(40);
        return { films, ticksPerSecond: (1000 * (game.ticks - start.ticks)) / (display.time - start.time) };
    }

    return { names: Object.keys(ACTS), film, filmWalk };
})();
