import type { Camera, Point } from './engine.js';
import { Overrides } from './overrides.js';

const ignore = (): boolean => false;

/** Where a camera was before Phaser let it follow. */
interface Start {
    scrollX: number;
    scrollY: number;
    midPoint: Point;
}

/**
 * Phaser moves a following camera while it renders, and games read where it is. So it follows twice: its true target
 * for the game, and the blended one for the picture. Phaser's own code does both, with its lerp, dead zone and bounds.
 */
export class Cameras {
    private readonly starts = new Map<Camera, Start>();
    /** How far each camera was drawn from where the game has it. */
    private readonly offsets = new WeakMap<Camera, Point>();
    private readonly muted = new Overrides();

    constructor(private readonly drawn: Overrides) {}

    /** To be called before anything is blended. */
    followTrueTarget(camera: Camera): void {
        if (!camera._follow || camera.panEffect.isRunning) {
            this.offsets.delete(camera);
            return;
        }
        const { scrollX, scrollY, midPoint } = camera;
        this.starts.set(camera, { scrollX, scrollY, midPoint: { x: midPoint.x, y: midPoint.y } });
        camera.preRender();
    }

    isFollowing(camera: Camera): boolean {
        return this.starts.has(camera);
    }

    followBlendedTarget(camera: Camera): void {
        const start = this.starts.get(camera);
        if (!start) {
            return;
        }
        const { scrollX, scrollY, deadzone } = camera;
        const offset = this.offsets.get(camera) ?? { x: 0, y: 0 };
        this.drawn.set(camera, 'scrollX', start.scrollX + offset.x);
        this.drawn.set(camera, 'scrollY', start.scrollY + offset.y);
        camera.midPoint.x = start.midPoint.x + offset.x;
        camera.midPoint.y = start.midPoint.y + offset.y;
        if (deadzone) {
            this.drawn.set(deadzone, 'x', deadzone.x);
            this.drawn.set(deadzone, 'y', deadzone.y);
        }
        this.muted.set(camera, 'emit', ignore);
        camera.preRender();
        this.muted.restore();
        this.offsets.set(camera, { x: camera.scrollX - scrollX, y: camera.scrollY - scrollY });
        this.drawn.set(camera, '_follow', null);
    }

    /** Works out the matrices and the view again from the restored scroll: the pointer is mapped through them. */
    restoreView(camera: Camera): void {
        this.muted.set(camera, '_follow', null);
        this.muted.set(camera, 'deadzone', this.starts.delete(camera) ? null : camera.deadzone);
        // Input sorts by the list of what was drawn, which `preRender` empties.
        this.muted.set(camera, 'renderList', []);
        camera.preRender();
        this.muted.restore();
    }
}
