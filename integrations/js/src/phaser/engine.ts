// The parts of Phaser 3.90 and 4 that the plugin uses. It does not import Phaser, so one build serves both.

export interface Point {
    x: number;
    y: number;
}

export interface Events {
    on(event: string, listener: (...args: number[]) => void): unknown;
    off(event: string, listener: (...args: number[]) => void): unknown;
    listeners(event: string): unknown[];
}

export interface Body {
    world?: World;
    enable: boolean;
    moves: boolean;
    allowRotation: boolean;
    /** Static bodies have none. */
    prev?: Point;
    position: Point;
    /** The last tick's motion before collisions. */
    newVelocity: Point;
    /** What the last frame with ticks added to the game object. */
    _tx: number;
    _ty: number;
    /** The same for the angle, in degrees. */
    deltaZ(): number;
}

export interface World extends Events {
    fixedStep: boolean;
    timeScale: number;
    _elapsed: number;
    _frameTimeMS: number;
    update: unknown;
}

export interface Masked {
    mask?: { geometryMask?: GameObject; bitmapMask?: GameObject } | null;
}

export interface GameObject extends Point, Masked {
    body?: Body | null;
    /** The children of a container or a layer. */
    list?: GameObject[];
    /** What a Graphics object will draw: commands and their arguments. */
    commandBuffer?: number[];
    tilePositionX?: number;
}

export interface Camera extends Masked {
    visible: boolean;
    alpha: number;
    scrollX: number;
    scrollY: number;
    midPoint: Point;
    deadzone: Point | null;
    renderList: unknown[];
    panEffect: { isRunning: boolean };
    _follow: GameObject | null;
    preRender(): void;
}

export interface Tweens {
    /** The least time between updates. */
    gap: number;
    getDelta(isForced?: boolean): number;
}

export interface Systems {
    events: Events;
    displayList: { list: GameObject[] };
    cameras: { cameras: Camera[]; render(...args: unknown[]): void };
    arcadePhysics?: { world?: World | null };
    lights?: { lights: GameObject[] };
    tweens?: Tweens;
}

export interface TimeStep {
    fpsLimit: number;
    hasFpsLimit: boolean;
    minFps: number;
    targetFps: number;
    smoothStep: boolean;
    raf: { callback: (time: number) => void };
    smoothDelta(delta: number): number;
    step(time: number): void;
    stepLimitFPS(time: number): void;
}

export interface Game {
    events: Events;
    loop: TimeStep;
    scene: { scenes: { sys: Systems }[] };
}
