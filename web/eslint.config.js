'use strict';

module.exports = [
    require('@eslint/js').configs.recommended,
    {
        languageOptions: { sourceType: 'script', globals: require('globals').browser },
        rules: { curly: 'error', eqeqeq: 'error', 'no-shadow': 'error' },
    },
];
