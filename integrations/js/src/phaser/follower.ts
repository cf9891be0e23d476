import type { Axis } from './axis.js';
import { History, TINY } from './history.js';
import type { Leaders, Link } from './leaders.js';
import { TickFit } from './tick-fit.js';
import type { WorldClock } from './world-clock.js';

/** One axis of something that physics does not move. If the game moves it with a body, it is drawn with that body. */
export class Follower {
    offset = 0;
    private readonly changes = new History();
    private readonly fits: TickFit[];
    private link?: Link;

    /** It begins at its first change, after `stillFrames` without one. Without `mayFit` only copies are followed. */
    constructor(private readonly owner: object, private readonly axis: Axis, stillFrames: number, mayFit: boolean) {
        this.fits = mayFit ? [new TickFit(this.changes, 0), new TickFit(this.changes, 1)] : [];
        for (let frame = 0; frame < stillFrames; frame++) {
            this.changes.push(0);
        }
    }

    update(change: number, leaders: Leaders, clock: WorldClock): void {
        this.changes.push(change);
        if (this.link && !(leaders.has(this.link.leader) && this.copies(this.link))) {
            this.link = undefined;
        }
        if (!this.link && Math.abs(change) > TINY) {
            this.link = leaders.find(this.changes, this.axis, this.owner);
        }
        this.offset = 0;
        for (const fit of this.fits) {
            const offset = fit.update(clock);
            this.offset ||= offset;
        }
        if (this.link) {
            this.offset = this.link.leader.offsetOfCopy(this.link.lag);
        }
    }

    private copies({ leader, lag }: Link): boolean {
        return Math.abs(leader.changes[lag].at(0) - this.changes.at(0)) <= TINY;
    }
}
