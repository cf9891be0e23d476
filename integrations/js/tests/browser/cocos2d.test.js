// The cocos2d-js script on virtual time: in the engine if COCOS2D names its folder, and otherwise in a stand-in.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { launch, open, scriptTags, snippet } from './browser.js';

const ENGINE = process.env.COCOS2D;
const SCRIPT = 'scripts/framestamp-cocos2d.js';
const browser = await launch();
after(() => browser.close());

async function load({ jsList = [], tags = [] }) {
    const config = { engineDir: 'engine', modules: ['core'], debugMode: 0, frameRate: 60, id: 'game', renderMode: 1, jsList };
    const boot = ENGINE ? 'engine/CCBoot.js' : 'tests/browser/page/cocos2d-stand-in.js';
    const html = `<canvas id="game" width="64" height="64"></canvas><script>document.ccConfig = ${JSON.stringify(config)}</script>`;
    return open(browser, html + scriptTags(boot, ...tags), { engine: ENGINE });
}

async function start(scripts) {
    const page = await load(scripts);
    await page.evaluate(async () => {
        await new Promise((resolve) => {
            cc.game.onStart = resolve;
            cc.game.run();
        });
        const scheduler = cc.director.getScheduler();
        const target = { __instanceId: 'test' };

        /** Starts a timer. Its firings have the `dt` that it was given, and the ms `at` which it fired. */
        check.schedule = ({ interval, repeat = cc.REPEAT_FOREVER, delay = 0, onFiring, ...display }) => {
            scheduler.unscheduleAllForTarget(target);
            check.display.reset(display);
            check.display.run(1000);
            const firings = [];
            const callback = (dt) => {
                firings.push({ dt, at: check.display.time - began });
                onFiring?.({ scheduler, target, callback });
            };
            scheduler.schedule(callback, target, interval, repeat, delay, false);
            // The engine starts a timer's clock on the next frame.
            const began = check.display.time + 1000 / check.display.hz;
            check.display.frame();
            return { firings, scheduler, target, callback, began };
        };
    });
    return page;
}

const cured = await start({ jsList: [SCRIPT] });
const plain = await start({});

/** How many firings of a 100 ms timer are missing after 16 s. Under load, a frame takes up to 300 ms. */
const countMissing = (page, settings) => page.evaluate(({ hasLoad, ...display }) => {
    const { firings, began } = check.schedule({ interval: 0.1, ...display });
    while (check.display.time < began + 16000) {
        check.display.frame(hasLoad ? Math.ceil(check.display.random() ** 4 * 0.3 * display.hz) : 1);
    }
    return Math.floor((check.display.time - began) / 100) - firings.length;
}, settings);

test('a 100 ms timer keeps time, and without the script it does not', async (context) => {
    for (const settings of [{ hz: 60 }, { hz: 59.94, grain: 1 }, { hz: 144 }, { hz: 60, hasLoad: true }, { hz: 144, hasLoad: true }]) {
        const [left, lost] = [await countMissing(cured, settings), await countMissing(plain, settings)];
        context.diagnostic(`${JSON.stringify(settings)}: ${left} missing, and ${lost} without the script`);
        assert.ok(Math.abs(left) <= 1 && lost > 3);
    }
});

test('it works from a script tag before the engine has loaded, and when it is loaded twice', async () => {
    const page = await start({ tags: [SCRIPT], jsList: [SCRIPT] });
    assert.ok(Math.abs(await countMissing(page, { hz: 144 })) <= 1);
});

test('at 60 Hz it fires on every sixth frame', async () => {
    const firings = await cured.evaluate(() => {
        const timer = check.schedule({ interval: 0.1, grain: 1 });
        check.display.run(5000);
        return timer.firings;
    });
    assert.deepEqual(firings.map(({ at }) => Math.round(at)), Array.from({ length: 50 }, (_, index) => 100 * (index + 1)));
});

test('deltas are even, and without the script they are not', async () => {
    const worstError = (page) => page.evaluate(() => {
        const { firings } = check.schedule({ interval: 0, hz: 144, grain: 1 });
        check.display.run(1000);
        return Math.max(...firings.map(({ dt }) => Math.abs(dt * 144 - 1)));
    });
    assert.ok(await worstError(cured) < 0.02);
    assert.ok(await worstError(plain) > 0.1);
});

test("a callback's deltas add up to the time that passed", async () => {
    const firings = await cured.evaluate(() => {
        const timer = check.schedule({ interval: 0.07 });
        [1, 9, 2, 20, 1, 1, 4, 13, 5].forEach(check.display.frame);
        return timer.firings;
    });
    assert.equal(firings.length, 13);
    assert.ok(Math.abs(firings.reduce((sum, { dt }) => sum + 1000 * dt, 0) - firings.at(-1).at) < 0.5);
});

test('delays and repeats count as before, in one long frame too', async () => {
    for (const [settings, times] of [[{ interval: 0.1, repeat: 2, delay: 0.255 }, [255, 355, 455]], [{ interval: 0, repeat: 0, delay: 0.31 }, [310]]]) {
        const [even, long] = await cured.evaluate((options) => [() => check.display.run(900), () => check.display.frame(130)].map((play) => {
            const { firings } = check.schedule({ ...options, hz: 144 });
            play();
            return firings;
        }), settings);
        assert.equal(even.length, times.length);
        assert.equal(long.length, times.length);
        assert.ok(even.every(({ at }, index) => at > times[index] - 1 && at < times[index] + 7), JSON.stringify(even));
    }
});

test('pauses and the time scale act as before', async () => {
    const counts = await cured.evaluate(() => {
        const { firings, scheduler, target } = check.schedule({ interval: 0.1, hz: 144 });
        const acts = [
            () => undefined,
            () => scheduler.pauseTarget(target),
            () => scheduler.resumeTarget(target),
            () => cc.director.pause(),
            () => cc.director.resume(),
            () => scheduler.setTimeScale(0),
            () => scheduler.setTimeScale(0.5),
            () => scheduler.setTimeScale(20),
            () => scheduler.setTimeScale(1),
        ];
        check.display.run(25);
        return acts.map((act) => {
            act();
            check.display.run(1000);
            return firings.splice(0).length;
        });
    });
    assert.deepEqual(counts, [10, 0, 10, 0, 10, 0, 5, 200, 10]);
});

test('a timer that its callback stops, pauses or replaces does not catch up', async () => {
    const counts = await cured.evaluate(() => [
        ({ scheduler, target, callback }) => scheduler.unschedule(callback, target),
        ({ scheduler, target }) => scheduler.pauseTarget(target),
        ({ scheduler, target, callback }) => scheduler.schedule(callback, target, 5, cc.REPEAT_FOREVER, 0, false),
    ].map((onFiring) => {
        const { firings, scheduler, target } = check.schedule({ interval: 0.1, onFiring });
        check.display.frame(40);
        scheduler.resumeTarget(target);
        return firings.length;
    }));
    assert.deepEqual(counts, [1, 1, 1]);
});

test('no burst follows a stall, a paused game, a shortened interval, or a tiny one', async () => {
    const counts = await cured.evaluate(() => [
        [0.1, () => check.display.frame(600)],
        [0.1, () => [cc.game.pause(), check.display.run(500), cc.game.resume(), check.display.frame()]],
        [9, ({ scheduler, target, callback }) => [check.display.run(5000), scheduler.schedule(callback, target, 0.1, 99, 0, false), check.display.run(50)]],
        [0.001, () => check.display.frame()],
    ].map(([interval, play]) => {
        const timer = check.schedule({ interval });
        play(timer);
        return timer.firings.length;
    }));
    assert.deepEqual(counts, [1, 1, 1, 1]);
});

test("the README's game counts ten times a second", { skip: !ENGINE && 'it needs the engine' }, async () => {
    const page = await load({ jsList: [SCRIPT] });
    await page.addScriptTag({ content: snippet('snippet: cocos2d-js') });
    const text = await page.evaluate(async () => {
        await check.display.until(() => cc.game._prepared);
        check.display.hz = 144;
        check.display.run(16050);
        return cc.director.getRunningScene().children[0].getString();
    });
    assert.equal(text, '160');
});
