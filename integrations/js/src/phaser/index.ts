import type { Game, Systems } from './engine.js';
import { Leaders } from './leaders.js';
import { Overrides } from './overrides.js';
import { SceneHooks, type SharedFrame } from './scene-hooks.js';
import { rebind, smoothLoop } from './time.js';

/**
 * A global plugin for Phaser 3.90 and 4: even time, an even `fps.limit`, and Arcade bodies drawn between their ticks.
 *
 * ```js
 * plugins: { global: [{ key: 'framestamp', plugin: FramestampPlugin, start: true }] }
 * ```
 */
export class FramestampPlugin {
    private readonly game: Game;
    private readonly hooks = new Overrides();
    private readonly scenes = new Map<Systems, SceneHooks>();
    private readonly shared: SharedFrame = { delta: 0, leaders: new Leaders() };

    /** Phaser calls this, and all the methods. */
    constructor(pluginManager: { game: unknown }) {
        if ('sys' in pluginManager) {
            throw new TypeError('framestamp: list FramestampPlugin under plugins.global, not plugins.scene');
        }
        this.game = pluginManager.game as Game;
    }

    init(data?: unknown): void {
        const [option] = Object.keys(data ?? {});
        if (option) {
            throw new TypeError(`framestamp: the plugin has no option "${option}". For a cap, set fps.limit`);
        }
    }

    start(): void {
        smoothLoop(this.game.loop, this.hooks);
        this.game.events.on('prestep', this.beginFrame);
    }

    stop(): void {
        this.game.events.off('prestep', this.beginFrame);
        this.scenes.forEach((hooks) => hooks.remove());
        this.scenes.clear();
        this.hooks.restore();
        rebind(this.game.loop);
    }

    destroy(): void {
        this.stop();
    }

    private readonly beginFrame = (_time: number, delta: number): void => {
        this.shared.delta = delta;
        this.shared.leaders.beginFrame();
        this.shared.clock = undefined;
        for (const { sys } of this.game.scene.scenes) {
            if (!this.scenes.has(sys)) {
                this.scenes.set(sys, new SceneHooks(sys, this.shared));
                sys.events.on('destroy', () => this.scenes.delete(sys));
            }
        }
    };
}
