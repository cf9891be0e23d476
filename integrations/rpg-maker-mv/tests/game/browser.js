// Opens a game's folder in Chromium, with or without the plugin. The folder is only read.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { chromium } = require('playwright-core');

// Answered from the folder. No request leaves the browser.
const ORIGIN = 'http://localhost';
const PLUGIN = path.join(__dirname, '../../Framestamp.js');
const PAGE_SCRIPTS = ['display.js', 'game.js', 'test-map.js', 'acts.js', 'tracking.js', 'layers.js'];

/** A game that was deployed for the desktop keeps its files in `www`. */
function findGame(folder) {
    const game = [folder, path.join(folder, 'www')].find((dir) => fs.existsSync(path.join(dir, 'js/rpg_core.js')));
    if (!game) {
        throw new Error(`${folder} is not an RPG Maker MV game: it has no js/rpg_core.js`);
    }
    return game;
}

function launch() {
    const onPath = process.env.PATH.split(path.delimiter).map((dir) => path.join(dir, 'chromium'));
    const executablePath = process.env.CHROMIUM ?? onPath.find((file) => fs.existsSync(file));
    if (!executablePath) {
        throw new Error('there is no chromium on PATH: install it, or set CHROMIUM to the browser');
    }
    // WebGL in software and canvases on the CPU give the same pixels on every machine.
    return chromium.launch({ executablePath, args: ['--enable-unsafe-swiftshader', '--disable-gpu'] });
}

function listPlugins(game, scrolling) {
    const entry = { name: 'Framestamp', status: true, description: '', parameters: { Scrolling: scrolling } };
    return `${fs.readFileSync(path.join(game, 'js/plugins.js'), 'utf8')}
        ;$plugins = $plugins.filter((plugin) => plugin.name !== 'Framestamp').concat(${JSON.stringify(scrolling ? [entry] : [])});`;
}

function serve(route, game, scrolling) {
    const url = new URL(route.request().url());
    const file = path.join(game, path.posix.normalize(decodeURIComponent(url.pathname)));
    if (url.origin !== ORIGIN) {
        return route.abort();
    }
    if (url.pathname === '/js/plugins.js') {
        return route.fulfill({ contentType: 'text/javascript', body: listPlugins(game, scrolling) });
    }
    if (url.pathname === '/js/plugins/Framestamp.js') {
        return route.fulfill({ path: PLUGIN });
    }
    return fs.existsSync(file) ? route.fulfill({ path: file }) : route.fulfill({ status: 404 });
}

/** Without `scrolling` the plugin is left out. With `onTestMap` the screen is small, and the maps are the check's own. */
async function openGame(browser, game, { renderer = 'canvas', scrolling, onTestMap }) {
    const page = await browser.newPage();
    await page.route('**/*', (route) => serve(route, game, scrolling));
    page.on('console', (message) => message.text().startsWith('Framestamp') && console.log(message.text()));
    for (const script of PAGE_SCRIPTS) {
        await page.addInitScript({ path: path.join(__dirname, 'page', script) });
    }
    if (onTestMap) {
        await page.addInitScript(() => window.addEventListener('load', () => {
            Object.assign(SceneManager, { _screenWidth: 336, _screenHeight: 240, _boxWidth: 336, _boxHeight: 240 });
        }));
    }
    await page.goto(`${ORIGIN}/index.html?${renderer}&noaudio`);
    await page.evaluate(() => check.game.boot());
    if (onTestMap) {
        await page.evaluate(() => check.testMap.install());
    }
    return page;
}

module.exports = { findGame, launch, openGame };
