// A display on virtual time. Its stamps are rounded as a browser's are, and the clocks run a little after them.
window.check = {};

check.display = (() => {
    const EPOCH = Date.now();
    const callbacks = new Map();
    let lastId = 0;
    let lateness = 0;
    let seed = 1;

    const display = {
        time: 1000,
        hz: 60,
        grain: 0.1,
        random: () => (seed = seed * 48271 % 2147483647) / 2147483647,
        get hasCallbacks() {
            return callbacks.size > 0;
        },
        reset(settings) {
            Object.assign(display, { time: Math.ceil(display.time / 1000) * 1000 + 1000.37, hz: 60, grain: 0.1 }, settings);
            seed = 1;
        },
        /** Runs one animation frame, after this many refreshes. */
        frame(refreshes = 1) {
            display.time += refreshes * 1000 / display.hz;
            lateness = 2 * display.random();
            const stamp = display.grain ? Math.floor(display.time / display.grain) * display.grain : display.time;
            for (const [id, callback] of [...callbacks]) {
                if (callbacks.delete(id)) {
                    callback(stamp);
                }
            }
        },
        run(ms) {
            for (let count = Math.round(ms * display.hz / 1000); count > 0; count--) {
                display.frame();
            }
        },
        async until(isReady) {
            while (!isReady()) {
                await new Promise((resolve) => setTimeout(resolve, 5));
            }
        },
    };
    window.requestAnimationFrame = (callback) => {
        callbacks.set(++lastId, callback);
        return lastId;
    };
    window.cancelAnimationFrame = (id) => callbacks.delete(id);
    performance.now = () => display.time + lateness;
    Date.now = () => Math.floor(EPOCH + performance.now());
    return display;
})();
