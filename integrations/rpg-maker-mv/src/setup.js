// The parameters, and whether this engine will do.

/** @type {string[]} */
var warnings = [];
var clockName = findClock();

/** @param {string} line */
function warnOnce(line) {
    if (warnings.indexOf(line) < 0) {
        warnings.push(line);
        console.warn(line);
    }
}

/** @returns {string | undefined} The name of the function that MV's loop reads the time from. */
function findClock() {
    return ['_getTimeInMsWithoutMobileSafari', '_getTimeInMs'].filter(function (name) {
        return typeof SceneManager !== 'undefined' && name in SceneManager;
    })[0];
}

/** @returns {string} Why the plugin cannot work here, or nothing. */
function findObstacle() {
    if (typeof Utils === 'undefined' || Utils.RPGMAKER_NAME !== 'MV') {
        return 'this is not RPG Maker MV. Turn Framestamp off';
    }
    if (!/^4\./.test(PIXI.VERSION) || !clockName) {
        return 'it needs the core scripts of MV 1.3.5 or later, with PIXI 4. Update them, or turn Framestamp off';
    }
    return Utils.isMobileSafari() ? 'MV has no fixed timestep in mobile Safari. Other browsers are not affected' : '';
}

/** @returns {string} */
function readScrolling() {
    var typed = PluginManager.parameters('Framestamp').Scrolling || '';
    var choice = typed.toLowerCase().replace(/[\s-]/g, '') || 'auto';
    if (/^(auto|subpixel|wholepixels)$/.test(choice)) {
        return choice;
    }
    warnOnce('Framestamp: Scrolling is "' + typed + '", not auto, sub-pixel or whole pixels. Using auto.');
    return 'auto';
}

/** @returns {number} A switch's number, or 0. */
function readOffSwitch() {
    var typed = PluginManager.parameters('Framestamp')['Off Switch'] || '';
    if (/^\s*\d*\s*$/.test(typed)) {
        return Number(typed);
    }
    warnOnce('Framestamp: Off Switch is "' + typed + '", not the number of a switch. Using none.');
    return 0;
}

var scrolling = readScrolling();
var offSwitch = readOffSwitch();
