// Opens pages in Chromium. Every request is answered from a folder, and none leaves the browser.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';

const ORIGIN = 'http://localhost';
export const PACKAGE = fileURLToPath(new URL('../..', import.meta.url));

export function launch() {
    const onPath = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, 'chromium'));
    const executablePath = process.env.CHROMIUM ?? onPath.find((file) => fs.existsSync(file));
    if (!executablePath) {
        throw new Error('there is no chromium on PATH: install it, or set CHROMIUM to the browser');
    }
    const args = ['--enable-unsafe-swiftshader', '--disable-gpu', '--disable-background-networking', '--disable-component-update'];
    return chromium.launch({ executablePath, args });
}

/** The code block after `<!-- MARKER -->` in the README. */
export function snippet(marker) {
    const readme = fs.readFileSync(path.join(PACKAGE, 'README.md'), 'utf8');
    return readme.split(`<!-- ${marker} -->\n`)[1].match(/^```\w+\n(.*?)```/s)[1];
}

/** Serves the package at the root, and each of `folders` under its name. Time is virtual: see page/display.js. */
export async function open(browser, html, folders = {}) {
    const page = await browser.newPage({ viewport: { width: 400, height: 300 } });
    page.setDefaultTimeout(0);
    await page.route('**/*', (route) => {
        const url = new URL(route.request().url());
        const [, first, ...rest] = url.pathname.split('/');
        const file = path.join(folders[first] ?? path.join(PACKAGE, first), ...rest);
        if (url.origin !== ORIGIN) {
            return route.abort();
        }
        if (url.pathname === '/') {
            return route.fulfill({ contentType: 'text/html', body: `<!doctype html><meta charset="utf-8"><body>${html}` });
        }
        return route.fulfill(fs.existsSync(file) ? { path: file } : { status: 404 });
    });
    await page.addInitScript({ path: path.join(PACKAGE, 'tests/browser/page/display.js') });
    page.on('pageerror', (error) => console.error(error));
    await page.goto(ORIGIN);
    return page;
}

export const scriptTags = (...urls) => urls.map((url) => `<script src="${url}"></script>`).join('');
