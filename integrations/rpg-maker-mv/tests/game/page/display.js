// Runs in the page before the game does: a display on virtual time, and a repeatable Math.random.
'use strict';

window.check = {};

check.seededRandom = (seed) => () => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return seed / 2 ** 32;
};

check.display = (() => {
    const noise = check.seededRandom(1);
    let callbacks = [];
    const display = {
        hz: 60,
        time: 0,
        refresh() {
            display.time += 1000 / display.hz;
            // Chromium rounds stamps up or down to 0.1 ms, at random.
            const stamp = Math.floor(display.time * 10 + noise()) / 10;
            const due = callbacks;
            callbacks = [];
            due.forEach((callback) => callback(stamp));
        },
    };
    window.requestAnimationFrame = (callback) => callbacks.push(callback);
    performance.now = () => display.time + 2 * noise();
    return display;
})();
