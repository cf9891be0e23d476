// The plugin in both real Phasers, on virtual time.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { launch, open, scriptTags } from './browser.js';

const browser = await launch();
after(() => browser.close());

const range = (values) => Math.max(...values) - Math.min(...values);
const drawn = (frames, name) => frames.map((frame) => frame.drawn[name]);
const gap = (frames, one, other) => frames.map((frame) => frame.drawn[one] - frame.drawn[other]);

/** The share of frames in which something that should move at `speed` pixels a second is off by over a tenth. */
function judder(frames, name, speed) {
    const speeds = frames.slice(1).map((frame, index) => 1000 * (frame.drawn[name] - frames[index].drawn[name]) / (frame.time - frames[index].time));
    assert.ok(speeds.length > 20);
    return speeds.filter((seen) => !(Math.abs(seen / speed - 1) <= 0.1)).length / speeds.length;
}

for (const phaser of ['phaser3', 'phaser4']) {
    describe(phaser, () => {
        let page;
        before(async () => {
            const own = ['phaser-game.js', 'phaser-level.js'].map((name) => `tests/browser/page/${name}`);
            page = await open(browser, scriptTags(`tests/node_modules/${phaser}/dist/phaser.js`, 'scripts/framestamp-phaser.js', ...own));
        });
        after(() => page.close());

        const filmWalk = (settings) => page.evaluate((options) => check.film({
            ...options,
            create(scene) {
                const player = check.box(scene, 0, 0);
                player.body.setVelocityX(180).setAngularVelocity(400);
                const camera = scene.cameras.main.startFollow(player, false, options.lerp);
                const tweened = scene.add.rectangle(0, 0, 4, 4);
                scene.tweens.add({ targets: tweened, x: 1800, duration: 10000 });
                return () => ({ player: player.x, angle: player.angle, camera: camera.scrollX, tweened: tweened.x });
            },
        }), settings);

        test('bodies, cameras and tweens move evenly at every rate, with and without a cap', async () => {
            for (const hz of [59.94, 60, 75, 120, 144, 240]) {
                for (const [limit, grain] of [[0, 0.1], [0, 1], [60, 1]]) {
                    const frames = await filmWalk({ hz, grain, config: { fps: { limit } } });
                    for (const name of ['player', 'camera', 'tweened']) {
                        assert.equal(judder(frames, name, 180), 0, `${name} at ${hz} Hz, limit ${limit}, rounded to ${grain}`);
                    }
                    assert.ok(Math.abs(frames.length / 2 - hz / (limit ? Math.ceil(hz / limit) : 1)) <= 1, `${hz} Hz: ${frames.length} frames`);
                }
            }
        });

        test('control: without the plugin they judder', async () => {
            assert.equal(judder(await filmWalk({ hz: 144, plugin: false }), 'camera', 180), 1);
        });

        test('a camera with lerp is even, and an angle turns the short way', async () => {
            const frames = await filmWalk({ hz: 144, lerp: 0.1 });
            assert.equal(judder(frames, 'camera', 180), 0);
            const turns = frames.slice(1).map((frame, index) => (frame.drawn.angle - frames[index].drawn.angle + 360) % 360);
            assert.ok(range(turns) < 0.1, `${range(turns)} degrees`);
        });

        test('at 60 Hz every frame has one tick', async () => {
            const frames = await filmWalk({ hz: 60, grain: 1 });
            assert.ok(frames.slice(1).every((frame, index) => Math.abs(frame.game.player - frames[index].game.player - 3) < 1e-6));
        });

        for (const renderer of ['CANVAS', 'WEBGL']) {
            test(`${renderer} draws the blended places`, async () => {
                const film = (plugin) => page.evaluate(async (options) => {
                    const game = await check.start({ ...options, hz: 144, scene: { create() {
                        const player = check.box(this, 0, 0).setVisible(false);
                        player.body.setVelocityX(360);
                        this.cameras.main.startFollow(player);
                        // A texture with clear edges shows parts of a pixel without antialiasing.
                        const texture = this.textures.createCanvas('mark', 8, 8);
                        texture.context.fillStyle = 'white';
                        texture.context.fillRect(2, 0, 4, 8);
                        texture.refresh();
                        this.add.image(115, 0, 'mark');
                    } } });
                    check.display.run(220);
                    const frames = Array.from({ length: 28 }, () => {
                        check.display.frame();
                        return { time: check.display.time, drawn: { mark: check.findBox(game.canvas) } };
                    });
                    check.stop(game);
                    return frames;
                }, { renderer, plugin });
                assert.equal(judder(await film(true), 'mark', -360), 0);
                assert.equal(judder(await film(false), 'mark', -360), 1);
            });
        }

        const filmAttached = (settings) => page.evaluate((options) => {
            let place;
            return check.film({
                ...options,
                update: () => place(),
                create(scene) {
                    const player = check.box(scene, 200, 50);
                    scene.physics.world.setBounds(100, 0, 300, 100);
                    player.body.setVelocityX(187).setGravityY(600).setBounce(1).setCollideWorldBounds(true);
                    const [label, late, byBody, shadow, child] = Array.from({ length: 5 }, () => scene.add.rectangle(0, 90, 4, 4));
                    scene.add.container(0, 0, [child]);
                    const shield = check.box(scene, 0, 0);
                    const bar = scene.add.graphics();
                    scene.events.on('postupdate', () => late.setPosition(player.x, player.y));
                    place = () => {
                        label.setPosition(player.x, player.y - 10);
                        byBody.setPosition(player.body.center.x, player.body.center.y);
                        shadow.x = child.x = shield.x = player.x;
                        bar.clear().fillStyle(0xff0000).fillRect(player.x - 5, 40, 10, 2);
                        scene.cameras.main.scrollX = player.x - 48;
                    };
                    return () => ({
                        x: player.x, y: player.y, label: label.x, labelY: label.y, late: late.x, lateY: late.y, byBody: byBody.x,
                        shadow: shadow.x, shadowY: shadow.y, child: child.x, shield: shield.x,
                        bar: bar.commandBuffer.at(-4), camera: scene.cameras.main.scrollX,
                    });
                },
            });
        }, settings);

        test('what the game places on a bouncing body does not shake against it', async () => {
            for (const [hz, limit] of [[59.94, 0], [75, 0], [120, 0], [144, 0], [144, 60], [240, 0]]) {
                const frames = await filmAttached({ hz, config: { fps: { limit } }, warmUpMs: 1200, ms: 4000 });
                for (const [name, leader] of [...['label', 'late', 'byBody', 'shadow', 'child', 'shield', 'bar', 'camera'].map((name) => [name, 'x']), ['labelY', 'y'], ['lateY', 'y']]) {
                    assert.ok(range(gap(frames, name, leader)) < 0.01, `${name} at ${hz} Hz, limit ${limit}: ${range(gap(frames, name, leader))} px`);
                }
                assert.equal(range(drawn(frames, 'shadowY')), 0);
            }
        });

        test('control: without the plugin a label shakes by a tick of motion', async () => {
            assert.ok(range(gap(await filmAttached({ hz: 144, plugin: false }), 'label', 'x')) > 3);
        });

        test('a rounded place, a bobbing one, parallax, and a label in another scene keep to their body', async () => {
            for (const [hz, limit] of [[75, 0], [120, 0], [144, 0], [144, 60]]) {
                const frames = await page.evaluate((options) => {
                    let place;
                    return check.film({
                        ...options,
                        update: (_scene, time) => place(time),
                        create(scene) {
                            const player = check.box(scene, 0, 0);
                            player.body.setVelocityX(500);
                            const camera = scene.cameras.main.startFollow(player);
                            const [rounded, bobbing] = [0, 1].map(() => scene.add.rectangle(0, 0, 4, 4));
                            const sky = scene.add.tileSprite(0, 0, 8, 8, '__WHITE').setScrollFactor(0);
                            let label;
                            scene.scene.add('labels', { create() { label = this.add.rectangle(0, 0, 4, 4); } }, true);
                            let bob = 0;
                            place = (time) => {
                                rounded.x = Math.round(player.x);
                                bob = 3 * Math.sin(time / 200);
                                bobbing.x = player.x + bob;
                                sky.tilePositionX = camera.scrollX / 2;
                                label?.setX(player.x);
                            };
                            // The last camera to draw is the labels'. The player's has no target while it draws.
                            let playerAsDrawn;
                            return () => {
                                if (!camera._follow) {
                                    playerAsDrawn = { x: player.x, rounded: rounded.x, bobbing: bobbing.x - bob, sky: sky.tilePositionX };
                                }
                                return { ...playerAsDrawn, label: label?.x };
                            };
                        },
                    });
                }, { hz, config: { fps: { limit } } });
                for (const [name, most] of [['rounded', 2.5], ['bobbing', 0.5], ['label', 0.01]]) {
                    assert.ok(range(gap(frames, name, 'x')) < most, `${name} at ${hz} Hz, limit ${limit}: ${range(gap(frames, name, 'x'))} px`);
                }
                assert.equal(judder(frames, 'sky', 250), 0);
            }
        });

        test('what moves on every frame, or only once, is drawn where the game has it', async () => {
            for (const [hz, limit] of [[60, 0], [75, 0], [144, 0], [144, 60]]) {
                const frames = await page.evaluate((options) => {
                    let place;
                    return check.film({
                        ...options,
                        update: (_scene, _time, delta) => place(delta),
                        create(scene) {
                            check.box(scene, 0, 0).body.setVelocityX(120);
                            const [eased, timed, hopping] = [0, 1, 2].map(() => scene.add.rectangle(0, 0, 4, 4));
                            scene.tweens.add({ targets: eased, x: 200, duration: 500, ease: 'Sine.inOut', yoyo: true, repeat: -1 });
                            scene.time.addEvent({ delay: 130, loop: true, callback: () => hopping.x += 2.5 });
                            place = (delta) => timed.x += 0.1 * delta;
                            return () => ({ eased: eased.x, timed: timed.x, hopping: hopping.x });
                        },
                    });
                }, { hz, config: { fps: { limit } } });
                for (const name of ['eased', 'timed', 'hopping']) {
                    const worst = Math.max(...frames.map((frame) => Math.abs(frame.drawn[name] - frame.game[name])));
                    assert.ok(worst < 0.5, `${name} at ${hz} Hz, limit ${limit}: ${worst} px`);
                }
            }
        });

        test('a camera follows a read-only point, and bodies rest on tiles and on a moving platform', async () => {
            for (const hz of [60, 144]) {
                const frames = await page.evaluate((options) => check.film({
                    ...options,
                    create(scene) {
                        const map = scene.make.tilemap({ data: [Array(100).fill(0)], tileWidth: 4, tileHeight: 4 });
                        const floor = map.createLayer(0, map.addTilesetImage('__WHITE'), 0, 50).setCollision(0);
                        const [walker, platform, rider] = [[4, 40], [0, 20], [0, 10]].map(([x, y]) => check.box(scene, x, y));
                        walker.body.setVelocityX(120).setGravityY(900);
                        platform.body.setVelocityX(90).setImmovable();
                        rider.body.setGravityY(900);
                        scene.physics.add.collider(walker, floor);
                        scene.physics.add.collider(rider, platform);
                        const camera = scene.cameras.main.startFollow({ get x() { return walker.x; }, y: 0 });
                        return () => ({ camera: camera.scrollX, walkerY: walker.y, rider: rider.x, riderY: rider.y });
                    },
                }), { hz });
                assert.equal(judder(frames, 'camera', 120), 0);
                assert.equal(judder(frames, 'rider', 90), 0);
                assert.ok(range(drawn(frames, 'walkerY')) + range(drawn(frames, 'riderY')) < 1e-6);
            }
        });

        test('with whole pixels, a followed body is as still on the screen as without the plugin', async (context) => {
            const shake = async (settings) => range(await page.evaluate(async (options) => {
                const game = await check.start({ ...options, hz: 144, config: { pixelArt: true }, scene: { create() {
                    const player = this.physics.add.image(0.3, 0, '__WHITE').setVelocityX(187);
                    this.cameras.main.startFollow(player, true);
                } } });
                check.display.run(100);
                const places = Array.from({ length: 40 }, () => {
                    check.display.frame();
                    return check.findBox(game.canvas);
                });
                check.stop(game);
                return places;
            }, settings));
            for (const renderer of ['CANVAS', 'WEBGL']) {
                const [blended, plain] = [await shake({ renderer }), await shake({ renderer, plugin: false })];
                context.diagnostic(`${renderer}: ${blended} px, and ${plain} without`);
                assert.ok(blended <= plain);
            }
        });

        test('a wrong place in the config, or an option, is an error that names it', async () => {
            await assert.rejects(page.evaluate(() => new window.FramestampPlugin({ sys: {} })), /plugins.global/);
            await assert.rejects(page.evaluate(() => new window.FramestampPlugin({ game: {} }).init({ maxFps: 60 })), /no option "maxFps"/);
        });

        test('a teleport, a wrap, a reused body and a new scene are not blended', async () => {
            for (const jump of ['setPosition', 'nudge', 'reset', 'wrap', 'reuse', 'inTick', 'restart']) {
                for (let frame = 0; frame < 5; frame++) {
                    const [landing] = await page.evaluate(async (options) => {
                        let count = 0;
                        let jumps;
                        let hasJumped = false;
                        const frames = await check.film({
                            hz: 144, warmUpMs: 0, ms: 400,
                            update(scene) {
                                if (++count === 30 + options.frame) {
                                    jumps[options.jump](scene);
                                    hasJumped ||= options.jump !== 'inTick' && options.jump !== 'restart';
                                }
                            },
                            create(scene) {
                                hasJumped = count > 0;
                                const box = check.box(scene, 100, 0);
                                box.body.setVelocityX(300);
                                jumps = {
                                    setPosition: () => box.setPosition(700, 0),
                                    nudge: () => box.x -= 10,
                                    reset: () => box.body.reset(box.x + 7, 0),
                                    wrap: () => scene.physics.world.wrap(box),
                                    reuse() {
                                        box.body.setEnable(false).setEnable(true).reset(20, 0);
                                        box.body.setVelocityX(-300);
                                    },
                                    inTick: () => scene.physics.world.once('worldstep', () => {
                                        box.body.x = 900;
                                        hasJumped = true;
                                    }),
                                    restart: () => scene.scene.restart(),
                                };
                                return () => ({ x: box.x, hasJumped });
                            },
                        });
                        return frames.filter(({ game }) => game.hasJumped);
                    }, { jump, frame });
                    assert.equal(landing.drawn.x, landing.game.x, `${jump}, on frame ${frame}`);
                }
            }
        });

        test('a paused world or scene comes to rest where the game has it, and slow motion is even', async () => {
            const film = (act) => page.evaluate((name) => check.film({
                hz: 144,
                create(scene) {
                    const box = check.box(scene, 0, 0);
                    box.body.setVelocityX(300);
                    const acts = { world: () => scene.physics.pause(), scene: () => scene.scene.pause(), slow: () => scene.physics.world.timeScale = 5 };
                    scene.time.delayedCall(505, acts[name]);
                    return () => ({ x: box.x });
                },
            }), act);
            for (const act of ['world', 'scene']) {
                assert.ok((await film(act)).every((frame) => frame.drawn.x === frame.game.x && frame.game.x > 100), act);
            }
            assert.equal(judder(await film('slow'), 'x', 60), 0);
        });

        test('a hidden tab adds no time, and the plugin can be stopped and started', async () => {
            const { moved, stopped, started } = await page.evaluate(async () => {
                let box;
                const game = await check.start({ hz: 144, config: { fps: { limit: 60 } }, scene: { create() { box = check.box(this, 0, 0); box.body.setVelocityX(60); } } });
                check.display.run(500);
                const { x } = box;
                check.display.frame(5000);
                const result = { moved: box.x - x };
                for (const [name, verb] of [['stopped', 'stop'], ['started', 'start']]) {
                    game.plugins[verb]('framestamp');
                    const first = game.loop.frame;
                    check.display.run(1000);
                    result[name] = game.loop.frame - first;
                }
                check.stop(game);
                return result;
            });
            assert.ok(moved <= 2, `${moved} px`);
            // Phaser's own limiter counts the frames that it skips.
            assert.equal(stopped, 144);
            assert.ok(Math.abs(started - 48) <= 1, `${started} frames`);
        });

        test('through 10,000 ticks the state equals that of a game without the plugin on the same ticks', async () => {
            const { ticks, hits, firstDifference } = await page.evaluate(async () => {
                const blended = await check.playLevel({ hz: 144, ticks: 10000 });
                const plain = await check.playLevel({ ticks: 0, replay: blended.frames });
                const index = blended.frames.findIndex(({ state }, at) => state !== plain.frames[at].state);
                return { ticks: plain.frames.reduce((sum, frame) => sum + frame.ticks, 0), hits: plain.hits, firstDifference: index < 0 ? null : [index, blended.frames[index], plain.frames[index]] };
            });
            assert.equal(firstDifference, null);
            assert.ok(ticks >= 10000 && hits > 20, `${ticks} ticks, ${hits} hits`);
        });
    });
}
