// What any other sprite keeps still against, found from its steps alone.
// Lengths are in the map's pixels, but for those called local, which are in the parent sprite's.

/** @returns {Motion} */
function makeMotion() {
    return { local: NaN, place: 0, step: 0, leader: null, rounding: 0, drift: 0, freeStep: 0, hasStrayed: false };
}

/**
 * @param {Leader} leader
 * @param {number} axis
 * @param {number} step
 * @returns {boolean}
 */
function isSameStep(leader, axis, step) {
    return isZero(step - leader.steps[axis]) || isZero(step - leader.drawnSteps[axis]);
}

/**
 * @param {Leader} leader
 * @param {number} axis
 * @param {number} step
 * @param {number} drift How far the two have parted in earlier ticks.
 * @returns {boolean} Whether the step is the leader's, but for rounding.
 */
function keepsUp(leader, axis, step, drift) {
    var miss = step - leader.steps[axis];
    return isSameStep(leader, axis, step) || (isWhole(step) && !isWhole(miss) && Math.abs(drift + miss) < 1 + TINY);
}

/**
 * @param {Motion} motion
 * @param {number} axis
 * @returns {Leader | undefined} What made the same step: the screen, the ground, or the nearest character.
 */
function findLeader(motion, axis) {
    if (isZero(motion.step)) {
        return SCREEN;
    }
    if (isSameStep(ground, axis, motion.step)) {
        return ground;
    }
    var matches = walkers.filter(function (walker) {
        return isSameStep(walker, axis, motion.step);
    });
    matches.sort(function (a, b) {
        return Math.abs(a.exact[axis] - motion.place) - Math.abs(b.exact[axis] - motion.place);
    });
    return matches[0] || (keepsUp(ground, axis, motion.step, 0) ? ground : undefined);
}

/**
 * Keeps the gap to the leader that was on the screen before this step, so that nothing hops.
 * @param {Motion} motion
 * @param {number} axis
 * @param {Leader} leader
 * @param {number} step
 */
function attach(motion, axis, leader, step) {
    var leaderBefore = leader.exact[axis] - leader.steps[axis];
    motion.leader = leader;
    motion.rounding = isWhole(motion.place - step - leaderBefore) ? 0 : fraction(leaderBefore);
    motion.drift = step - leader.steps[axis];
}

/**
 * @param {Motion} motion
 * @param {number} axis
 * @param {SpriteNode} parent
 * @param {number} local Its place after this tick.
 * @param {Habits} habits
 */
function follow(motion, axis, parent, local, habits) {
    var scale = parent.scale[axis];
    var isNew = isNaN(motion.local);
    var ownStep = isNew ? 0 : shortWay((local - motion.local) * scale, laps[axis]);
    if (habits.pattern && Math.abs(ownStep) > tileSize(axis) / 2) {
        ownStep = shortWay(ownStep, habits.pattern[axis] * scale);
    }
    var hadStrayed = motion.hasStrayed;
    var leader = motion.leader && (motion.leader === SCREEN || motion.leader.tick === tick) ? motion.leader : null;
    motion.local = local;
    motion.place = parent.motions[axis].place + local * scale;
    motion.step = parent.motions[axis].step + ownStep;
    motion.freeStep = 0;
    motion.hasStrayed = false;
    if (leader && keepsUp(leader, axis, motion.step, motion.drift)) {
        motion.drift += motion.step - leader.steps[axis];
        return;
    }
    motion.leader = null;
    if (!isNew && isZero(ownStep)) {
        return;
    }
    var found = isNew ? undefined : findLeader(motion, axis);
    if (found) {
        attach(motion, axis, found, motion.step);
        return;
    }

    // Steps in a row are motion. So is a first step that the camera's could explain. Any other is a jump.
    var reach = hadStrayed ? JUMP_TILES * tileSize(axis) : Math.abs(camera.steps[axis]);
    var stray = leader ? motion.step - leader.steps[axis] : ownStep;
    motion.hasStrayed = !isNew;
    if (!isNew && Math.abs(stray) <= (habits.reach === undefined ? reach : habits.reach)) {
        motion.freeStep = ownStep / scale;
        return;
    }
    var home = leader || (habits.isOnMap && camera.steps[axis] ? ground : null);
    if (home) {
        attach(motion, axis, home, home.steps[axis]);
    }
}

/**
 * @param {Motion} motion
 * @param {number} axis
 * @returns {boolean}
 */
function isMoving(motion, axis) {
    return !isZero(motion.leader ? motion.leader.steps[axis] : motion.freeStep);
}

/**
 * @param {Motion} motion
 * @param {number} axis
 * @param {SpriteNode} parent
 * @returns {number} How far to move it in this frame, in local pixels.
 */
function localOffset(motion, axis, parent) {
    if (motion.leader) {
        var offset = onScreen(motion.leader, axis) - motion.leader.exact[axis] + motion.rounding - motion.drift;
        return (offset - parent.offset[axis]) / parent.scale[axis];
    }
    return motion.freeStep && snap(motion.local - lag * motion.freeStep, motion.freeStep) - motion.local;
}
