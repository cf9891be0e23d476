// Behaves as the loop and the timers of cocos2d-js 3.17 do, drift included, for where the engine is not at hand.
(() => {
    const FOREVER = Number.MAX_SAFE_INTEGER;
    const spareTimers = [];

    class Timer {
        initWithCallback(scheduler, callback, target, interval, repeat, delay) {
            Object.assign(this, { _scheduler: scheduler, _target: target, _interval: interval, _delay: delay });
            Object.assign(this, { _useDelay: delay > 0, _elapsed: -1, callback, firingsLeft: repeat + 1 });
        }

        update(dt) {
            this._elapsed = this._elapsed === -1 ? -0 : this._elapsed + dt;
            if (Object.is(this._elapsed, -0) || this._elapsed < (this._useDelay ? this._delay : this._interval)) {
                return;
            }
            const wasDelayed = this._useDelay;
            this.trigger();
            this._elapsed = wasDelayed ? this._elapsed - this._delay : 0;
            this._useDelay = false;
            if (--this.firingsLeft === 0) {
                this._scheduler?.unschedule(this.callback, this._target);
            }
        }

        trigger() {
            this.callback.call(this._target, this._elapsed);
        }
    }

    class Scheduler {
        _arrayForTimers = [{ timers: [] }];
        timers = this._arrayForTimers[0].timers;
        paused = new Set();
        scale = 1;
        getTimeScale = () => this.scale;
        setTimeScale = (scale) => this.scale = scale;
        isTargetPaused = (target) => this.paused.has(target);
        pauseTarget = (target) => this.paused.add(target);
        resumeTarget = (target) => this.paused.delete(target);
        unscheduleAllForTarget = (target) => [...this.timers].forEach((timer) => this.unschedule(timer.callback, target));

        schedule(callback, target, interval, repeat, delay) {
            const running = this.timers.find((timer) => timer.callback === callback);
            if (running) {
                running._interval = interval;
                return;
            }
            const timer = spareTimers.pop() ?? new Timer();
            timer.initWithCallback(this, callback, target, interval, repeat, delay);
            this.timers.push(timer);
        }

        unschedule(callback, target) {
            const index = this.timers.findIndex((timer) => timer.callback === callback && timer._target === target);
            if (index >= 0) {
                spareTimers.push(Object.assign(this.timers.splice(index, 1)[0], { _scheduler: null, _target: null }));
            }
        }

        update(dt) {
            [...this.timers].forEach((timer) => this.paused.has(timer._target) || timer.update(dt * this.scale));
        }
    }

    class Director {
        _lastUpdate = Date.now();
        scheduler = new Scheduler();
        paused = false;
        getScheduler = () => this.scheduler;
        isPaused = () => this.paused;
        pause = () => this.paused = true;
        resume = () => Object.assign(this, { paused: false, _nextDeltaTimeZero: true });

        calculateDeltaTime() {
            const seconds = this._nextDeltaTimeZero ? 0 : (Date.now() - this._lastUpdate) / 1000;
            const isBreakpoint = cc.game.config.debugMode > 0 && seconds > 0.2;
            Object.assign(this, { _deltaTime: isBreakpoint ? 1 / 60 : seconds, _lastUpdate: Date.now(), _nextDeltaTimeZero: false });
        }
    }

    let request;
    const game = {
        isPaused: () => !request,
        pause() {
            cancelAnimationFrame(request);
            request = 0;
        },
        resume: () => game._runMainLoop(),
        _setAnimFrame: () => window.requestAnimFrame = requestAnimationFrame,
        _runMainLoop() {
            request = window.requestAnimFrame(() => {
                cc.director.calculateDeltaTime();
                if (!cc.director.paused) {
                    cc.director.scheduler.update(cc.director._deltaTime);
                }
                runMainLoop();
            });
        },
        async run() {
            game.config = document.ccConfig;
            Object.assign(cc, { ENGINE_VERSION: 'Cocos2d-JS v3.17', Scheduler, Director, director: new Director() });
            game._setAnimFrame();
            game._runMainLoop();
            for (const src of game.config.jsList) {
                await new Promise((onload) => document.body.append(Object.assign(document.createElement('script'), { src, onload })));
            }
            game.onStart();
        },
    };
    const runMainLoop = game._runMainLoop;
    window.cc = { game, REPEAT_FOREVER: FOREVER };
})();
