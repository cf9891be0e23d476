// The packed package, installed in an empty folder and used as the README shows.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { after, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { launch, open, PACKAGE, scriptTags, snippet } from './browser.js';

const ENGINES = path.join(PACKAGE, 'tests/node_modules');
const game = fs.mkdtempSync(path.join(os.tmpdir(), 'framestamp-'));
const installed = path.join(game, 'node_modules/framestamp');
const run = (command, ...args) => execFileSync(command, args, { cwd: game, encoding: 'utf8' }).trim();
const browser = await launch();
after(async () => {
    await browser.close();
    fs.rmSync(game, { recursive: true });
});

fs.writeFileSync(path.join(game, 'package.json'), '{ "type": "module" }');
const tarball = run('npm', 'pack', '--silent', PACKAGE);
run('npm', 'install', '--offline', '--no-audit', '--no-fund', tarball);

/** Bundles a block of the README, and runs it until it asks for a frame. */
async function openBundle(marker, alias) {
    const stdin = { contents: snippet(marker), resolveDir: game };
    buildSync({ stdin, bundle: true, format: 'esm', nodePaths: [ENGINES], alias, outfile: path.join(game, 'bundle.js') });
    const page = await open(browser, '<script type="module" src="game/bundle.js"></script>', { game });
    await page.evaluate(() => check.display.until(() => document.querySelector('canvas') && check.display.hasCallbacks));
    return page;
}

test('the install line names the file that npm packs', () => {
    assert.ok(snippet('install: javascript phaser').includes(tarball));
});

test('it works from Node, by import and by require', () => {
    const use = 'const loop = new GameLoop(); loop.frame(0); console.log(loop.frame(55).ticks)';
    assert.equal(run('node', '--input-type=module', '-e', `import { GameLoop } from 'framestamp'; import 'framestamp/phaser'; ${use}`), '3');
    if (process.features.require_module) {
        assert.equal(run('node', '--input-type=commonjs', '-e', `const { GameLoop } = require('framestamp'); ${use}`), '3');
    }
});

test('its types hold a TypeScript game to the API', () => {
    fs.writeFileSync(path.join(game, 'game.ts'), `
        import { GameLoop, Interval, type Frame } from 'framestamp';
        import { FramestampPlugin } from 'framestamp/phaser';
        import 'framestamp/cocos2d';
        export const frame: Frame | null = new GameLoop({ tickHz: 60 }).frame(0);
        export const rest = [new Interval(100, { missed: 'skip' }).poll(0), FramestampPlugin];
        // @ts-expect-error
        new GameLoop({ tickHz: '60' });`);
    run(path.join(PACKAGE, 'node_modules/.bin/tsc'), '--noEmit', '--strict', '--module', 'nodenext', '--lib', 'es2020', 'game.ts');
});

test('it works from a script tag, and the core is under 3 kB gzipped', async (context) => {
    const page = await open(browser, scriptTags('installed/scripts/framestamp.js'), { installed });
    assert.equal(await page.evaluate('const loop = new framestamp.GameLoop(); loop.frame(0); loop.frame(55).ticks'), 3);
    const size = gzipSync(fs.readFileSync(path.join(installed, 'scripts/framestamp.js'))).length;
    context.diagnostic(`${size} bytes`);
    assert.ok(size < 3000);
});

const EXAMPLES = [
    ['snippet: javascript'],
    ['example: pixi'],
    ['example: three'],
    ['snippet: phaser', { phaser: path.join(ENGINES, 'phaser3') }],
    ['snippet: phaser', { phaser: path.join(ENGINES, 'phaser4') }],
];
for (const [marker, alias] of EXAMPLES) {
    test(`bundled, the README's ${marker}${alias ? ` in ${path.basename(alias.phaser)}` : ''} moves on every frame at 90 Hz`, async () => {
        const page = await openBundle(marker, alias);
        const pictures = await page.evaluate(() => {
            check.display.hz = 90;
            check.display.run(100);
            return Array.from({ length: 12 }, () => {
                check.display.frame();
                return document.querySelector('canvas').toDataURL();
            });
        });
        assert.equal(new Set(pictures).size, 12);
        await page.close();
    });
}
