import { commandAxis, difference, OBJECT_AXES, read, type Axis } from './axis.js';
import { BodyMotion } from './body-motion.js';
import type { Body, GameObject } from './engine.js';
import { Follower } from './follower.js';
import { HISTORY } from './history.js';
import type { Leaders } from './leaders.js';
import type { Overrides } from './overrides.js';
import type { WorldClock } from './world-clock.js';

/** Whole numbers up to this, in a Graphics object's list, may be commands and not coordinates. */
const LAST_COMMAND = 31;
/** Enough for a few hundred health bars. Watching a longer list would slow the game. */
const MAX_COMMANDS = 4096;

interface Track {
    /** The last frame in which it was seen. After a gap it starts anew, as a body from a pool must. */
    frame: number;
}

interface BodyTrack extends Track {
    body: Body;
    motions: BodyMotion[];
}

interface FollowerTrack extends Track {
    firstFrame: number;
    values: (number | undefined)[];
    /** Only for the values that have changed, which in most objects is none. */
    followers: (Follower | undefined)[];
}

/** Watches a scene's objects from frame to frame, and moves each to where it is to be drawn. */
export class Tracks {
    private readonly bodies = new WeakMap<object, BodyTrack>();
    private readonly others = new WeakMap<object, FollowerTrack>();

    constructor(private readonly leaders: Leaders, private readonly drawn: Overrides) {}

    blendBody(object: GameObject, body: Body, clock: WorldClock): void {
        const { frame } = this.leaders;
        const track = this.bodies.get(object);
        if (track?.frame === frame) {
            return;
        }
        if (track?.frame !== frame - 1 || track.body !== body) {
            const motions = OBJECT_AXES.map((axis) => new BodyMotion(object, axis, body, clock));
            this.bodies.set(object, { frame, body, motions });
            return;
        }
        track.frame = frame;
        for (const motion of track.motions) {
            motion.update(body, clock);
            this.leaders.add(motion);
            this.shift(object, motion.axis, motion.offset);
        }
    }

    /** Blends the axes that physics does not drive, once a frame. A body's `axes` begin with `OBJECT_AXES`. */
    blendFollower(owner: object, axes: Axis[], clock: WorldClock): void {
        const bodyTrack = this.bodies.get(owner);
        const motions = bodyTrack?.frame === this.leaders.frame ? bodyTrack.motions : undefined;
        const track = this.open(owner, axes.length);
        for (let index = 0; track && index < axes.length; index++) {
            if (motions?.[index]?.isDriven) {
                track.values[index] = undefined;
                track.followers[index] = undefined;
            } else {
                this.shift(owner, axes[index], this.follow(track, index, owner, axes[index], clock));
            }
        }
    }

    /** A health bar is often drawn anew on each frame, at its body's coordinates. */
    blendCommands(commands: number[], clock: WorldClock): void {
        const track = commands.length <= MAX_COMMANDS ? this.open(commands, commands.length) : undefined;
        for (let index = 0; track && index < commands.length; index++) {
            const value = commands[index];
            const offset = this.follow(track, index, commands, commandAxis(index), clock);
            if (!Number.isInteger(value) || value < 0 || value > LAST_COMMAND) {
                this.shift(commands, commandAxis(index), offset);
            }
        }
    }

    private open(owner: object, count: number): FollowerTrack | undefined {
        const { frame } = this.leaders;
        let track = this.others.get(owner);
        if (track?.frame === frame) {
            return undefined;
        }
        if (track?.frame !== frame - 1) {
            track = { frame, firstFrame: frame, values: [], followers: [] };
            this.others.set(owner, track);
        }
        track.frame = frame;
        // Values that are no longer watched would be stale if they came back.
        if (track.values.length > count) {
            track.values.length = count;
            track.followers.length = Math.min(track.followers.length, count);
        }
        return track;
    }

    private follow(track: FollowerTrack, index: number, owner: object, axis: Axis, clock: WorldClock): number {
        const value = read(owner, axis);
        const last = track.values[index];
        track.values[index] = value;
        let follower = track.followers[index];
        if (typeof value !== 'number' || typeof last !== 'number' || (value === last && !follower)) {
            return 0;
        }
        if (!follower) {
            const stillFrames = Math.min(track.frame - track.firstFrame - 1, HISTORY);
            // A command's argument may be a colour, which must not be guessed at.
            follower = track.followers[index] = new Follower(owner, axis, stillFrames, !Array.isArray(owner));
        }
        follower.update(difference(axis, value, last), this.leaders, clock);
        return follower.offset;
    }

    private shift(owner: object, axis: Axis, offset: number): void {
        if (offset) {
            this.drawn.set(owner, axis.key, read(owner, axis) + offset);
        }
    }
}
