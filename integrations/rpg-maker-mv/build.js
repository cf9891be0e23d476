// Joins src into Framestamp.js, since an MV plugin is one file.
'use strict';

const fs = require('node:fs');
const path = require('node:path');

const PARTS = [
    'setup', 'numbers', 'time', 'sprites', 'leaders', 'motion', 'scene', 'overrides', 'canvases',
    'frame', 'scrolling', 'paintings', 'subpixel', 'fallback', 'hooks',
];

const read = (name) => fs.readFileSync(path.join(__dirname, 'src', name), 'utf8').replaceAll('\r', '');

function build() {
    const withoutTypes = (code) => code.replace(/^ *\/\*\*[^]*?\*\/\n/gm, '');
    const body = PARTS.map((part) => withoutTypes(read(`${part}.js`))).join('\n');
    return [
        '// Framestamp.js, part of framestamp. MIT or Apache-2.0, at your choice.',
        '// Made by `npm run build` from the files in src, which have the comments and types.\n',
        read('help.txt'),
        '(function () {',
        "    'use strict';\n",
        `${body.replace(/^(?=.)/gm, '    ')}})();\n`,
    ].join('\n');
}

if (require.main === module) {
    fs.writeFileSync(path.join(__dirname, 'Framestamp.js'), build());
}

module.exports = { build };
