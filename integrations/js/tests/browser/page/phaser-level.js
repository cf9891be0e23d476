// A level with collisions, pooled shots, a wrap, a camera and aiming, played by a script.

/** Returns each frame's delta and ticks, and its whole state as text. With `replay`, Phaser gets those frames instead. */
check.playLevel = async ({ ticks, replay, ...options }) => {
    const random = new Phaser.Math.RandomDataGenerator(['level']);
    const tally = { ticks: 0, hits: 0, follows: 0 };
    let level;

    function create() {
        const { physics } = this;
        physics.world.setBounds(0, 0, 400, 200).gravity.set(0, 500);
        const walls = [[200, 200, 500, 20], [100, 150, 60, 8], [300, 130, 80, 8]].map((place) => physics.add.existing(this.add.rectangle(...place), true));
        const player = check.box(this, 50, 100);
        const crates = Array.from({ length: 8 }, (_, index) => check.box(this, 30 + 45 * index, 20));
        crates.forEach((crate) => crate.body.setBounce(0.8).setCollideWorldBounds(true).setVelocityX(60).setAngularVelocity(100));
        const shots = Array.from({ length: 3 }, () => check.box(this, 0, -50));
        shots.forEach((shot) => shot.body.setAllowGravity(false).setEnable(false));
        physics.add.collider([player, ...crates], walls);
        physics.add.collider(crates, crates);
        physics.add.collider(player, crates);
        physics.add.overlap(shots, crates, (shot, crate) => {
            shot.body.enable = false;
            crate.body.setVelocityY(-200);
            tally.hits++;
        });
        const camera = this.cameras.main.startFollow(player, false, 0.2, 0.2).setDeadzone(10, 10).setBounds(0, 0, 400, 200);
        camera.on('followupdate', () => tally.follows++);
        physics.world.on('worldstep', () => tally.ticks++);
        level = { world: physics.world, player, crates, shots, camera, label: this.add.rectangle(0, 0, 4, 4) };
    }

    function update() {
        const { world, player, shots, camera, label } = level;
        label.setPosition(player.x, player.y - 10);
        world.wrap(player);
        if (random.frac() < 0.03) {
            player.body.setVelocity(random.between(-200, 200), player.body.blocked.down ? -300 : player.body.velocity.y);
        }
        if (random.frac() < 0.03) {
            const aim = camera.getWorldPoint(random.between(0, 96), random.between(0, 64));
            const shot = random.pick(shots);
            shot.body.setEnable(true).reset(label.x, label.y);
            this.physics.moveTo(shot, aim.x, aim.y, 300);
        }
    }

    function readState() {
        const { player, crates, shots, camera, label } = level;
        const objects = [player, label, ...crates, ...shots].map(({ x, y, rotation, body }) => [x, y, rotation, body?.position, body?.velocity]);
        return JSON.stringify([tally, objects, camera.scrollX, camera.scrollY, camera.worldView, camera.midPoint, camera.deadzone]);
    }

    const game = await check.start({ ...options, plugin: !replay, scene: { create, update } });
    const frames = [];
    let counted = 0;
    game.events.on('postrender', (_renderer, _time, delta) => {
        frames.push({ delta, ticks: tally.ticks - counted, state: readState() });
        counted = tally.ticks;
    });
    for (const frame of replay ?? []) {
        level.world._elapsed = (frame.ticks + 0.5) * 1000 / 60 - frame.delta;
        game.step(0, frame.delta);
    }
    while (tally.ticks < ticks) {
        check.display.frame(check.display.random() < 0.02 ? 7 : 1);
    }
    const played = { frames: [...frames], hits: tally.hits };
    check.stop(game);
    return played;
};
