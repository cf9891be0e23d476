import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default [
    { ignores: ['dist', 'scripts'] },
    js.configs.recommended,
    ...typescript.configs.strict.map((config) => ({ ...config, files: ['src/**/*.ts'] })),
    { rules: { curly: 'error', eqeqeq: 'error' } },
    { files: ['**/*.js'], languageOptions: { globals: globals.node } },
    {
        files: ['tests/**/*.js'],
        languageOptions: { globals: { ...globals.browser, Phaser: 'readonly', cc: 'readonly', check: 'readonly' } },
    },
];
