// Runs the plugin in a real MV game, in Chromium, on virtual time. The game without it is the control.
'use strict';

const path = require('node:path');
const { parseArgs } = require('node:util');
const { findGame, launch, openGame } = require('./browser');
const { findSpots, classify, measureSlips } = require('./slip');

const TILE = 48;
const WALK_PX_PER_MS = 0.18;
const RATES = [59.94, 60, 75, 144, 165];
/** On a tick's edge, on either side of it, and where 3 px a tick is half a pixel. */
const PHASES = [0, 0.004, 1 / 6, 0.5, 0.77, 0.996];
const SCROLLINGS = [undefined, 'sub-pixel', 'whole pixels'];
const WALKS = { '144 Hz dash': [144, true], '144 Hz walk': [144, false], '60 Hz dash': [60, true], '60 Hz walk': [60, false] };

const shortWay = (step) => step - Math.round(step / TILE) * TILE;
const label = (scrolling) => (scrolling ?? 'no plugin').padEnd(12);

/** `passes` is undefined for a figure that is only shown. */
function report(passes, text) {
    console.log(`${{ true: 'passed', false: 'FAILED', undefined: '      ' }[passes]} ${text}`);
    if (passes === false) {
        process.exitCode = 1;
    }
}

function select(cases, pattern = '') {
    const selected = cases.filter((name) => new RegExp(pattern).test(name));
    if (selected.length === 0) {
        throw new Error(`--only ${pattern} matches none of: ${cases.join(', ')}`);
    }
    return selected;
}

function rmsErrorMs(places, hz) {
    const errors = places.slice(1).map((place, i) => shortWay(place - places[i]) / WALK_PX_PER_MS - 1000 / hz);
    return Math.hypot(...errors) / Math.sqrt(errors.length);
}

async function checkTiming(open, { only }) {
    for (const scrolling of SCROLLINGS) {
        const page = await open({ scrolling, onTestMap: true });
        for (const hz of select(RATES, only)) {
            const { films, ticksPerSecond } = await page.evaluate((args) => check.acts.filmWalk(...args), [hz, PHASES]);
            const error = Math.max(...films.map((places) => rmsErrorMs(places, hz)));
            const speed = ticksPerSecond / 60;
            const wholePixelsLimit = hz === 60 ? 0.001 : Infinity;
            const limit = scrolling === 'sub-pixel' ? 0.1 : wholePixelsLimit;
            const passes = scrolling && error <= limit && Math.abs(speed - 1) <= 0.001;
            report(passes, `${label(scrolling)} ${String(hz).padStart(5)} Hz: ${error.toFixed(3)} ms rms, ${(100 * speed).toFixed(2)}% speed`);
        }
        await page.close();
    }
}

/** How far a thing is from where the engine alone draws it, blended between two ticks. */
function distance(key, frame, before, after) {
    if (!frame[key] || !after[key]) {
        return frame[key] === after[key] ? 0 : Infinity;
    }
    if (!before[key]) {
        // It has just appeared, so only its next place is known.
        return 0;
    }
    const minus = key === 'ground' ? (a, b) => shortWay(a - b) : (a, b) => a - b;
    return Math.max(...[0, 1].map((axis) => {
        const expected = after[key][axis] - (1 - frame.blend) * minus(after[key][axis], before[key][axis]);
        return Math.abs(minus(frame[key][axis], expected));
    }));
}

function compare({ frames, ignore }, reference) {
    const byTick = new Map(reference.frames.map((frame) => [frame.tick, frame]));
    const keys = ['ground', 'green', 'blue'].filter((key) => !ignore.includes(key));
    const distances = frames.filter((frame) => frame.tick > 1).flatMap((frame) =>
        keys.map((key) => distance(key, frame, byTick.get(frame.tick - 1), byTick.get(frame.tick))));
    const roughest = (film) => Math.max(...film.filter((frame) => frame.isOnMap).map((frame) => frame.roughness));
    return { off: Math.max(...distances), seam: ignore.includes('roughness') ? 0 : roughest(frames) - roughest(reference.frames) };
}

async function checkActs(open, renderer, { only }) {
    const references = {};
    for (const scrolling of SCROLLINGS) {
        const page = await open({ renderer, scrolling, onTestMap: true });
        for (const name of select(await page.evaluate(() => check.acts.names), only)) {
            const film = await page.evaluate((args) => check.acts.film(...args), [name, !scrolling]);
            references[name] ??= film;
            const { off, seam } = compare(film, references[name]);
            // Whole pixels round both the camera and the sprite.
            const limit = (scrolling === 'sub-pixel' ? 0.3 : 1.1) + film.slack;
            const passes = scrolling && off <= limit && seam <= 1.5;
            report(passes, `${label(scrolling)} ${renderer}, ${name}: ${off.toFixed(2)} px off, seams ${Math.max(seam, 0).toFixed(1)}`);
        }
        await page.close();
    }
}

/** Films each walk on one of the game's maps. The control chooses the patches, and says what each keeps still against. Returns whether it scrolled. */
async function checkSlipsAt(open, renderer, spot, walks) {
    const controls = {};
    for (const scrolling of SCROLLINGS) {
        const page = await open({ renderer, scrolling });
        await page.evaluate((where) => check.layers.enter(where).then(check.layers.freeze), spot);
        const worst = new Map();
        let ground = { wobble: 0 };
        for (const walk of walks) {
            const [hz, isDashing] = WALKS[walk];
            const film = await page.evaluate((args) => check.layers.film(...args), [spot, { hz, isDashing }, controls[walk]?.boxes]);
            const boxes = Object.fromEntries(Object.entries(film.layers).map(([name, { patches }]) => [name, patches]));
            controls[walk] ??= { boxes, patches: classify(film) };
            const { slips, groundLayer, groundWobble } = measureSlips(film, controls[walk].patches);
            slips.forEach((slip, name) => worst.set(name, Math.max(worst.get(name) ?? 0, slip)));
            ground = { layer: groundLayer, wobble: Math.max(ground.wobble, groundWobble) };
            if (!groundLayer) {
                break;
            }
        }
        await page.close();
        const prefix = `${label(scrolling)} ${renderer}, map ${spot.map}:`;
        if (!ground.layer) {
            report(undefined, `${prefix} nothing was seen to scroll`);
            return false;
        }
        // Tracking is good to a few hundredths of a pixel.
        const limit = scrolling === 'sub-pixel' ? 0.3 : 1.05;
        report(scrolling && ground.wobble <= limit, `${prefix} the ground (${ground.layer}) is ${ground.wobble.toFixed(2)} px from an even scroll`);
        worst.forEach((slip, name) => report(scrolling && slip <= limit, `${prefix} ${slip.toFixed(2)} px of slip: ${name}`));
    }
    return true;
}

async function checkSlips(open, renderer, { only, map }, game) {
    const measured = [];
    for (const spot of findSpots(game, map)) {
        measured.push(await checkSlipsAt(open, renderer, spot, select(Object.keys(WALKS), only)));
    }
    if (!measured.includes(true)) {
        report(false, 'no slip was measured: name a map that scrolls with --map');
    }
}

async function checkState(open) {
    let reference;
    for (const scrolling of SCROLLINGS) {
        const page = await open({ scrolling });
        const { save, playtime } = await page.evaluate(() => check.game.play(10000));
        reference ??= { save, playtime };
        // Play time is in whole seconds, counted from a moment that depends on loading.
        const isSame = save === reference.save && Math.abs(playtime - reference.playtime) <= 1;
        report(scrolling && isSame, `${label(scrolling)} after 10,000 ticks: a save of ${save.length} characters, ${playtime} s played`);
        await page.close();
    }
}

const PARTS = {
    timing: checkTiming,
    canvas: (open, flags) => checkActs(open, 'canvas', flags),
    webgl: (open, flags) => checkActs(open, 'webgl', flags),
    slip: (open, flags, game) => checkSlips(open, 'canvas', flags, game),
    'slip-webgl': (open, flags, game) => checkSlips(open, 'webgl', flags, game),
    state: checkState,
};

async function main() {
    const flags = { only: { type: 'string' }, map: { type: 'string', multiple: true } };
    const { values, positionals: [folder, ...parts] } = parseArgs({ options: flags, allowPositionals: true });
    if (!folder || parts.some((part) => !Object.hasOwn(PARTS, part))) {
        throw new Error(`usage: npm run check-game -- FOLDER [${Object.keys(PARTS).join('] [')}] [--only PATTERN] [--map NUMBER[,X,Y]]`);
    }
    // npm runs scripts in the package's folder, and says where it was called from.
    const game = findGame(path.resolve(process.env.INIT_CWD ?? '', folder));
    const browser = await launch();
    try {
        for (const part of parts.length > 0 ? parts : Object.keys(PARTS)) {
            await PARTS[part]((options) => openGame(browser, game, options), values, game);
        }
    } finally {
        await browser.close();
    }
}

main().catch((error) => {
    console.error(error.message);
    process.exitCode = 2;
});
