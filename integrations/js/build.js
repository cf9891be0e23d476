// Writes the modules and their types to dist, and the files for script tags to scripts.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import ts from 'typescript';

const BANNER = '// Part of framestamp. MIT or Apache-2.0, at your choice.\n';

function bundle(contents, options) {
    const stdin = { contents, resolveDir: 'dist' };
    return buildSync({ stdin, bundle: true, write: false, target: 'es2017', ...options }).outputFiles[0].text;
}

/** cocos2d-js sends a game's scripts through a compiler and a native runtime that both predate ES2015. */
function toEs5(code) {
    return ts.transpileModule(code, { compilerOptions: { target: ts.ScriptTarget.ES5 } }).outputText;
}

fs.rmSync('dist', { recursive: true, force: true });
execFileSync(process.execPath, [fileURLToPath(import.meta.resolve('typescript/bin/tsc'))], { stdio: 'inherit' });

const scripts = {
    'framestamp.js': bundle("import * as all from './index.js'; self.framestamp = all;", { minify: true }),
    'framestamp-phaser.js': bundle("import { FramestampPlugin } from './phaser/index.js'; self.FramestampPlugin = FramestampPlugin;", { minify: true }),
    'framestamp-cocos2d.js': toEs5(bundle("import './cocos2d/index.js';")),
};
fs.mkdirSync('scripts', { recursive: true });
for (const [name, code] of Object.entries(scripts)) {
    fs.writeFileSync(`scripts/${name}`, BANNER + code);
}
for (const licence of ['LICENSE-APACHE', 'LICENSE-MIT']) {
    fs.copyFileSync(`../../${licence}`, licence);
}
