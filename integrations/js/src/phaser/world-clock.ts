import { TickEdge } from '../tick-edge.js';
import type { Events, World } from './engine.js';
import { History } from './history.js';

/** Counts an Arcade world's ticks, keeps them off their edge, and tells how far the last one is to be drawn. */
export class WorldClock {
    /** The ticks of each frame, and its length in ms. */
    readonly ticks = new History();
    readonly deltas = new History();
    totalTicks = 0;
    blend = 1;
    private readonly edge = new TickEdge();
    private pendingTicks = 0;
    /** What is kept out of the world's accumulator during its update, in ms. */
    private shift = 0;
    private lastElapsed = 0;
    private readonly countTick = () => void this.pendingTicks++;

    constructor(readonly world: World) {
        world.on('worldstep', this.countTick);
    }

    /** Phaser's time scale stretches the ticks. */
    private get tickMs(): number {
        return this.world._frameTimeMS * this.world.timeScale;
    }

    beforeUpdate(delta: number, sceneEvents: Events): void {
        const { world, tickMs } = this;
        // A game that steps the world itself decides when it ticks.
        if (world.fixedStep && Number.isFinite(tickMs) && sceneEvents.listeners('update').includes(world.update)) {
            this.shift = this.edge.shift((world._elapsed + delta) / tickMs, tickMs) * tickMs;
            world._elapsed -= this.shift;
        }
    }

    afterUpdate(): void {
        this.world._elapsed += this.shift;
        this.shift = 0;
    }

    beforeRender(delta: number): void {
        const elapsed = this.world._elapsed;
        const hasRun = this.pendingTicks > 0 || Math.abs(elapsed - this.lastElapsed) > 1e-9;
        // In a pause the last tick is drawn to its end, so that things rest where the game has them.
        const blend = hasRun ? elapsed / this.tickMs : this.blend + delta / this.tickMs;
        this.blend = Math.min(Math.max(blend, this.pendingTicks > 0 ? 0 : this.blend), 1);
        this.lastElapsed = elapsed;
        this.ticks.push(this.pendingTicks);
        this.deltas.push(delta);
        this.totalTicks += this.pendingTicks;
        this.pendingTicks = 0;
    }

    detach(): void {
        this.afterUpdate();
        this.world.off('worldstep', this.countTick);
    }
}
