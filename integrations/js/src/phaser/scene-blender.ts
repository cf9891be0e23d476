import { CAMERA_AXES, OBJECT_AXES, TILE_SPRITE_AXES, TURNING_AXES } from './axis.js';
import { Cameras } from './cameras.js';
import type { Camera, GameObject, Masked, Systems } from './engine.js';
import type { Leaders } from './leaders.js';
import { Overrides } from './overrides.js';
import { Tracks } from './tracks.js';
import type { WorldClock } from './world-clock.js';

/** Moves a scene's objects to their blended places while its cameras draw, and no longer. */
export class SceneBlender {
    private readonly drawn = new Overrides();
    private readonly cameras = new Cameras(this.drawn);
    private readonly tracks: Tracks;

    constructor(private readonly systems: Systems, leaders: Leaders) {
        this.tracks = new Tracks(leaders, this.drawn);
    }

    render(clock: WorldClock, draw: () => void): void {
        const cameras = this.systems.cameras.cameras.filter((camera) => camera.visible && camera.alpha > 0);
        try {
            cameras.forEach((camera) => this.cameras.followTrueTarget(camera));
            this.blend(cameras, clock);
            draw();
        } finally {
            this.drawn.restore();
            cameras.forEach((camera) => this.cameras.restoreView(camera));
        }
    }

    private blend(cameras: Camera[], clock: WorldClock): void {
        const objects = this.listObjects(cameras);
        // Bodies come first, since all else is matched against them.
        for (const object of objects) {
            const { body } = object;
            if (body?.enable && body.prev && body.world === clock.world) {
                this.tracks.blendBody(object, body, clock);
            }
        }
        for (const object of objects) {
            this.tracks.blendFollower(object, object.tilePositionX === undefined ? OBJECT_AXES : TILE_SPRITE_AXES, clock);
            if (object.commandBuffer) {
                this.tracks.blendCommands(object.commandBuffer, clock);
            }
        }
        for (const camera of cameras) {
            this.cameras.followBlendedTarget(camera);
            this.tracks.blendFollower(camera, this.cameras.isFollowing(camera) ? TURNING_AXES : CAMERA_AXES, clock);
        }
    }

    /** All that shapes the picture: the display list, masks, lights and the targets of cameras. */
    private listObjects(cameras: Camera[]): GameObject[] {
        const objects: GameObject[] = [];
        function addMask({ mask }: Masked): void {
            const shape = mask?.geometryMask ?? mask?.bitmapMask;
            if (shape) {
                objects.push(shape);
            }
        }
        function add(object?: GameObject | null): void {
            if (object) {
                objects.push(object);
                object.list?.forEach(add);
                addMask(object);
            }
        }
        this.systems.displayList.list.forEach(add);
        this.systems.lights?.lights.forEach(add);
        for (const camera of cameras) {
            add(camera._follow);
            addMask(camera);
        }
        return objects;
    }
}
