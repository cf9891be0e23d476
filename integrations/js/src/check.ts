/** Throws an error that names the value, unless `isValid`. */
export function check(isValid: boolean, name: string, expected: string, value: unknown): void {
    if (!isValid) {
        const shown = typeof value === 'string' ? `"${value}"` : String(value);
        throw new TypeError(`framestamp: ${name} must be ${expected}, not ${shown}`);
    }
}

export function checkPositive(name: string, value: number): number {
    check(Number.isFinite(value) && value > 0, name, 'a number above 0', value);
    return value;
}

export function checkTime(name: string, value: number): number {
    check(Number.isFinite(value), name, 'a time in milliseconds', value);
    return value;
}

/** A misspelt option would otherwise be ignored. */
export function checkOptions(options: object, known: string[]): void {
    check(typeof options === 'object' && options !== null, 'options', 'an object', options);
    for (const name of Object.keys(options)) {
        check(known.includes(name), 'an option', `one of ${known.join(', ')}`, name);
    }
}
