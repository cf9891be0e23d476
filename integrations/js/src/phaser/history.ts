/** Enough frames to hold a tick at 480 Hz, and a frame without one at 70 Hz. A power of two. */
export const HISTORY = 8;
/** Far above the error of arithmetic, and far below what can be seen. */
export const TINY = 1e-6;

/** One number for each of the last few frames. */
export class History {
    /** How many frames are known. */
    length = 0;
    private newest = 0;
    private readonly values: number[] = new Array(HISTORY).fill(0);

    push(value: number): void {
        this.newest = (this.newest + 1) & (HISTORY - 1);
        this.values[this.newest] = value;
        this.length = Math.min(this.length + 1, HISTORY);
    }

    /** The number from `age` frames ago, or 0 from before the first. */
    at(age: number): number {
        return this.values[(this.newest - age) & (HISTORY - 1)];
    }

    /** Whether the frames that both know are the same. */
    matches(other: History): boolean {
        for (let age = 0; age < Math.min(this.length, other.length); age++) {
            if (Math.abs(this.at(age) - other.at(age)) > TINY) {
                return false;
            }
        }
        return true;
    }
}
