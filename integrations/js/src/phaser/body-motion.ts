import { difference, read, ROTATION, X, type Axis } from './axis.js';
import type { Body, GameObject } from './engine.js';
import { History, TINY } from './history.js';
import type { WorldClock } from './world-clock.js';

/** In pixels or degrees. Neither a collision nor a game's own steady motion moves a body this far at once. */
const JUMP = 24;

/** One axis of a game object that has a body. */
export class BodyMotion {
    /** How it changed in each frame, as seen after physics has moved the object, and as seen in `update`, before. */
    readonly changes = [new History(), new History()];
    /** What to add to the value in order to draw it. */
    offset = 0;
    /** Whether physics moved it on the last tick. If not, the game may be carrying it along, as it would a label. */
    isDriven = false;
    /** The last frame in which it was offered as a leader. */
    frame = -1;
    private value: number;
    /** What physics added to the value in this frame. */
    private moved = 0;
    /** The motion of the last tick, or 0 after a jump. */
    private step = 0;
    private lastPlacedTick = -Infinity;
    /** Whether the game itself moves the object on every frame, which is smooth already. */
    private movesBetweenTicks = true;

    constructor(readonly object: GameObject, readonly axis: Axis, body: Body, clock: WorldClock) {
        this.value = read(object, axis);
        this.moved = clock.ticks.at(0) > 0 ? this.readMoved(body) : 0;
    }

    update(body: Body, clock: WorldClock): void {
        const ticks = clock.ticks.at(0);
        const value = read(this.object, this.axis);
        const change = difference(this.axis, value, this.value);
        const moved = ticks > 0 ? this.readMoved(body) : 0;
        this.changes[0].push(change);
        this.changes[1].push(change - moved + this.moved);
        this.value = value;
        this.moved = moved;

        const placed = change - moved;
        if (ticks > 0) {
            this.isDriven = Math.abs(moved) > TINY;
        }
        if (!this.isDriven || this.isJump(placed, clock)) {
            this.step = 0;
        } else if (ticks > 0) {
            const placedEachTick = this.movesBetweenTicks ? 0 : placed / ticks;
            this.step = Math.abs(change) > TINY ? this.readStep(body, ticks) + placedEachTick : 0;
        }
        if (Math.abs(placed) > TINY) {
            this.lastPlacedTick = clock.totalTicks;
        }
        if (ticks === 0) {
            this.movesBetweenTicks = Math.abs(placed) > TINY;
        }
        this.offset = (clock.blend - 1) * this.step;
    }

    /** The offset for a copy of the value that was taken `lag` frames behind physics. */
    offsetOfCopy(lag: number): number {
        return this.offset + lag * this.moved;
    }

    /** A place that the game sets on every tick is motion, and one that it changes by under a pixel is rounding. */
    private isJump(placed: number, clock: WorldClock): boolean {
        const size = Math.abs(placed) / this.axis.unit;
        const isRepeated = clock.totalTicks - this.lastPlacedTick <= Math.max(clock.ticks.at(0), 1);
        return size > JUMP || (size >= 1 && !isRepeated);
    }

    private readMoved(body: Body): number {
        if (this.axis === ROTATION) {
            return body.allowRotation ? body.deltaZ() * ROTATION.unit : 0;
        }
        if (!body.moves) {
            return 0;
        }
        return this.axis === X ? body._tx : body._ty;
    }

    private readStep(body: Body, ticks: number): number {
        if (this.axis === ROTATION || !body.prev) {
            return this.moved / ticks;
        }
        const step = ticks > 1 ? read(body.position, this.axis) - read(body.prev, this.axis) : this.moved;
        // A callback can teleport a body within the tick.
        return Math.abs(step) > Math.abs(read(body.newVelocity, this.axis)) + JUMP ? 0 : step;
    }
}
