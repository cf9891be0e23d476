import type { Systems } from './engine.js';
import type { Leaders } from './leaders.js';
import { Overrides } from './overrides.js';
import { SceneBlender } from './scene-blender.js';
import { smoothTweens } from './time.js';
import { WorldClock } from './world-clock.js';

/** What the scenes of one frame share, so that a scene of labels can keep to the bodies of the scene under it. */
export interface SharedFrame {
    delta: number;
    leaders: Leaders;
    /** The clock of the last world that was drawn in this frame. */
    clock?: WorldClock;
}

/** Joins the plugin to one scene. */
export class SceneHooks {
    private readonly hooks = new Overrides();
    private clock?: WorldClock;
    private blender?: SceneBlender;
    private readonly listeners = Object.entries({
        preupdate: (_time: number, delta: number) => this.findClock()?.beforeUpdate(delta, this.systems.events),
        postupdate: () => this.clock?.afterUpdate(),
        shutdown: () => this.forget(),
    });

    constructor(private readonly systems: Systems, private readonly shared: SharedFrame) {
        const { cameras, events, tweens } = systems;
        const { render } = cameras;
        this.hooks.set(cameras, 'render', (...args: unknown[]) => this.render(() => render.apply(cameras, args)));
        this.listeners.forEach(([event, listener]) => events.on(event, listener));
        if (tweens) {
            smoothTweens(tweens, shared, this.hooks);
        }
    }

    remove(): void {
        this.hooks.restore();
        this.listeners.forEach(([event, listener]) => this.systems.events?.off(event, listener));
        this.forget();
    }

    private forget(): void {
        this.clock?.detach();
        this.clock = undefined;
        this.blender = undefined;
    }

    /** A scene has a new world each time it starts. */
    private findClock(): WorldClock | undefined {
        const world = this.systems.arcadePhysics?.world;
        if (world && world !== this.clock?.world) {
            this.forget();
            this.clock = new WorldClock(world);
        }
        return this.clock;
    }

    private render(draw: () => void): void {
        const own = this.findClock();
        own?.beforeRender(this.shared.delta);
        if (own?.world.fixedStep && own.totalTicks > 0) {
            this.shared.clock = own;
        }
        if (this.shared.clock) {
            this.blender ??= new SceneBlender(this.systems, this.shared.leaders);
            this.blender.render(this.shared.clock, draw);
        } else {
            draw();
        }
    }
}
