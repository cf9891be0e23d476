// The parts of cocos2d-js that the script uses. Its times are in seconds.

export interface Timer {
    _scheduler: Scheduler | null;
    _target: object | null;
    /** -1 until the timer's first frame. */
    _elapsed: number;
    _interval: number;
    _delay: number;
    _useDelay: boolean;
    initWithCallback(...args: unknown[]): unknown;
    update(dt: number): void;
    trigger(): void;
}

export interface Scheduler {
    _arrayForTimers?: { timers: Timer[] }[];
    schedule(callback: () => void, target: object, interval: number, repeat: number, delay: number, paused: boolean): void;
    getTimeScale(): number;
    isTargetPaused(target: object): boolean;
}

export interface Director {
    _deltaTime: number;
    _lastUpdate: number;
    _nextDeltaTimeZero: boolean;
    calculateDeltaTime(): void;
    isPaused(): boolean;
}

export interface Engine {
    ENGINE_VERSION?: string;
    Scheduler: new () => Scheduler;
    Director: { prototype: Director };
    director: Director;
    sys?: { isNative: boolean };
    game: {
        config: { debugMode: number };
        isPaused(): boolean;
        _setAnimFrame(): void;
        _runMainLoop(): void;
    };
    /** Set once the script has been installed. */
    _framestamp?: boolean;
}

export interface Globals {
    cc?: Engine;
    requestAnimFrame?: (callback: (stamp?: number) => void) => number;
}
