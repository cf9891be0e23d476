// Prints what the Phaser plugin adds to a frame at 144 Hz, with many bodies that each have a label.
import { launch, open, scriptTags } from '../browser/browser.js';

const browser = await launch();
const page = await open(browser, scriptTags('tests/node_modules/phaser3/dist/phaser.js', 'scripts/framestamp-phaser.js', 'tests/browser/page/phaser-game.js'));

const measure = (settings) => page.evaluate(async ({ count, plugin }) => {
    const pairs = [];
    const scene = {
        create() {
            for (let index = 0; index < count; index++) {
                const box = check.box(this, 40, 30);
                box.body.setVelocity(200 * check.display.random(), 100).setBounce(1).setCollideWorldBounds(true);
                pairs.push([box, this.add.rectangle(0, 0, 4, 4, 0xff0000)]);
            }
        },
        update: () => pairs.forEach(([box, label]) => label.setPosition(box.x, box.y - 8)),
    };
    const game = await check.start({ hz: 144, plugin, scene });
    check.display.run(1000);
    // The page's own clocks are virtual.
    const start = new Date();
    check.display.run(2000);
    const ms = (new Date() - start) / 288;
    check.stop(game);
    return ms.toFixed(2);
}, settings);

for (const count of [100, 1000]) {
    console.log(`${count} bodies: ${await measure({ count, plugin: false })} ms a frame, and ${await measure({ count, plugin: true })} with the plugin`);
}
await browser.close();
