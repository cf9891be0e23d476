// Runs small Phaser games on virtual time, and notes where their cameras draw things.
check.start = async ({ scene, plugin = true, renderer = 'CANVAS', config, ...display }) => {
    check.display.reset(display);
    const game = new Phaser.Game({
        type: Phaser[renderer],
        width: 96,
        height: 64,
        banner: false,
        audio: { noAudio: true },
        physics: { default: 'arcade' },
        plugins: { global: plugin ? [{ key: 'framestamp', plugin: window.FramestampPlugin, start: true }] : [] },
        scene,
        ...config,
    });
    await check.display.until(() => game.isRunning);
    return game;
};

check.stop = (game) => {
    game.destroy(true);
    check.display.run(100);
};

check.box = (scene, x, y) => scene.physics.add.existing(scene.add.rectangle(x, y, 8, 8, 0xffffff));

/**
 * `create` returns a function that reads numbers from the scene. The result has them for each frame, as `drawn`
 * while the camera draws, and as the `game` has them afterwards.
 */
check.film = async ({ create, update, ms = 2000, warmUpMs = 1000, ...options }) => {
    let read;
    let drawn;
    const game = await check.start({ ...options, scene: { create() { read = create(this); }, update(...args) { update?.(this, ...args); } } });
    const { render } = game.renderer;
    game.renderer.render = function (...args) {
        drawn = read();
        render.apply(this, args);
    };
    const frames = [];
    const start = check.display.time + warmUpMs;
    game.events.on('postrender', () => check.display.time > start && frames.push({ time: check.display.time, drawn, game: read() }));
    check.display.run(warmUpMs + ms);
    const played = [...frames];
    check.stop(game);
    return played;
};

/** Where the white box is across the canvas on each frame, from its pixels. */
check.findBox = (canvas) => {
    const context = Object.assign(document.createElement('canvas'), { width: canvas.width, height: canvas.height }).getContext('2d');
    context.drawImage(canvas, 0, 0);
    const { data } = context.getImageData(0, canvas.height / 2, canvas.width, 1);
    let weight = 0;
    let moment = 0;
    for (let x = 0; x < canvas.width; x++) {
        weight += data[4 * x];
        moment += data[4 * x] * x;
    }
    return moment / weight;
};
