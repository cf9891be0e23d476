export { GameLoop, type Frame, type GameLoopOptions } from './game-loop.js';
export { Interval, type IntervalOptions } from './interval.js';
