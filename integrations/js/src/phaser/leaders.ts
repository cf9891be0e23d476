import type { Axis } from './axis.js';
import type { BodyMotion } from './body-motion.js';
import type { Point } from './engine.js';
import { TINY, type History } from './history.js';

/** A body whose motion the game copies: in `update` (a lag of 1), or after physics has moved its object (0). */
export interface Link {
    leader: BodyMotion;
    lag: number;
}

const bucketOf = (change: number): number => Math.round(change * 1024 + 1 / Math.PI);

/** The bodies of this frame, by how far they moved. */
export class Leaders {
    private readonly motions: BodyMotion[] = [];
    private readonly buckets = new Map<number, Link[]>();
    /** Most frames look nothing up, so the motions are put in buckets only when one does. */
    private indexed = 0;
    /** Counts the game's frames. */
    frame = 0;

    beginFrame(): void {
        this.frame++;
        this.motions.length = 0;
        this.buckets.clear();
        this.indexed = 0;
    }

    add(motion: BodyMotion): void {
        motion.frame = this.frame;
        this.motions.push(motion);
    }

    has(motion: BodyMotion): boolean {
        return motion.frame === this.frame;
    }

    /** The body nearest to `place` that has moved just as `changes` says. */
    find(changes: History, axis: Axis, place: Partial<Point>): Link | undefined {
        this.index();
        let nearest: Link | undefined;
        let least = Infinity;
        for (const link of this.buckets.get(bucketOf(changes.at(0))) ?? []) {
            const { object } = link.leader;
            const distance = Math.abs(object.x - (place.x ?? 0)) + Math.abs(object.y - (place.y ?? 0));
            if (distance < least && link.leader.axis.isAngle === axis.isAngle && changes.matches(link.leader.changes[link.lag])) {
                nearest = link;
                least = distance;
            }
        }
        return nearest;
    }

    private index(): void {
        for (; this.indexed < this.motions.length; this.indexed++) {
            const leader = this.motions[this.indexed];
            leader.changes.forEach((changes, lag) => {
                if (leader.isDriven && Math.abs(changes.at(0)) > TINY) {
                    const key = bucketOf(changes.at(0));
                    const bucket = this.buckets.get(key) ?? [];
                    bucket.push({ leader, lag });
                    this.buckets.set(key, bucket);
                }
            });
        }
    }
}
