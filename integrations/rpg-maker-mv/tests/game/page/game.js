// Runs in the page: starts the game, and steps it a frame at a time.
'use strict';

check.game = {
    /** Updates of a started scene, which unlike frames do not depend on how long files take to load. */
    ticks: 0,
    beforeTick: () => {},
    isDrawing: true,
    /** If set, is given a function that draws the frame, to call as often as it likes. */
    draw: null,

    async boot() {
        SceneManager.catchException = (error) => {
            throw error;
        };
        // MV skips frames after one that took long in real time.
        Graphics._maxSkip = 0;
        this.hookTicks();
        this.hookDrawing();
        // The first frame of a real start is late.
        check.display.time += 300;
        await this.until(() => SceneManager.isCurrentSceneStarted() && !SceneManager.isSceneChanging(), 'the game did not start');
    },

    hookTicks() {
        const updateScene = SceneManager.updateScene;
        SceneManager.updateScene = () => {
            const scene = SceneManager._scene;
            if (scene && !scene._isCounted) {
                const update = scene.update;
                scene._isCounted = true;
                scene.update = () => {
                    this.beforeTick(++this.ticks);
                    update.call(scene);
                };
            }
            updateScene.call(SceneManager);
        };
    },

    hookDrawing() {
        const renderer = Graphics._renderer;
        const render = renderer.render;
        renderer.render = (stage, ...rest) => {
            if (this.draw && rest.length === 0) {
                this.draw(() => render.call(renderer, stage));
            } else if (this.isDrawing || rest.length > 0) {
                render.call(renderer, stage, ...rest);
            } else {
                // This sorts the sprites, which decides the order of their updates.
                stage.children.forEach((child) => child.updateTransform());
            }
        };
    },

    readPixels() {
        this.reader ??= new OffscreenCanvas(Graphics.width, Graphics.height).getContext('2d', { willReadFrequently: true });
        this.reader.drawImage(Graphics._canvas, 0, 0);
        return this.reader.getImageData(0, 0, Graphics.width, Graphics.height).data;
    },

    async frame() {
        const isLoading = () => !ImageManager.isReady() || (SceneManager._scene instanceof Scene_Map && !$dataMap);
        const deadline = Date.now() + 30000;
        while (isLoading()) {
            if (Date.now() > deadline) {
                throw new Error('an image or a map of the game did not load');
            }
            await new Promise((resolve) => setTimeout(resolve, 2));
        }
        check.display.refresh();
    },

    async until(isDone, complaint) {
        const deadline = Date.now() + 60000;
        while (!isDone()) {
            if (Date.now() > deadline) {
                throw new Error(complaint);
            }
            await new Promise((resolve) => setTimeout(resolve));
            await this.frame();
        }
    },

    /** Starts a new game, and returns after the first tick on its map. */
    async startNew(prepare) {
        this.beforeTick = () => {};
        Input.clear();
        const old = SceneManager._scene;
        SceneManager.goto(Scene_Base);
        await this.until(() => SceneManager._scene !== old, 'the scene did not end');
        Math.random = check.seededRandom(2);
        DataManager.setupNewGame();
        prepare();
        // One tick at most in a frame, so that the caller gets control back right after the first.
        const hz = check.display.hz;
        check.display.hz = 144;
        SceneManager.goto(Scene_Map);
        await this.until(() => SceneManager._scene instanceof Scene_Map && SceneManager.isCurrentSceneStarted(), 'the map did not start');
        check.display.hz = hz;
        this.ticks = 0;
    },

    /** Presses keys at random on the game's own maps. Returns what a save would hold. */
    async play(ticks) {
        this.isDrawing = false;
        check.display.hz = 144;
        await this.startNew(() => {});
        const random = check.seededRandom(3);
        const keys = ['left', 'right', 'right', 'up', 'down', 'down', 'ok', 'ok', 'escape'];
        const playtime = $gameSystem.playtime();
        this.beforeTick = (tick) => {
            if (tick % 40 === 0) {
                const key = keys[Math.floor(random() * keys.length)];
                Input._currentState = { [key]: true, shift: random() < 0.3 };
            }
        };
        while (this.ticks < ticks) {
            await this.frame();
        }
        return { save: JsonEx.stringify(DataManager.makeSaveContents()), playtime: $gameSystem.playtime() - playtime };
    },
};
