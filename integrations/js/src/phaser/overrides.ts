type Fields = Record<PropertyKey, unknown>;

/** Changes to properties that can all be taken back. One that is read-only is left alone. */
export class Overrides {
    private readonly owners: Fields[] = [];
    private readonly keys: PropertyKey[] = [];
    private readonly values: unknown[] = [];
    private count = 0;

    set(owner: object, key: PropertyKey, value: unknown): void {
        const fields = owner as Fields;
        this.owners[this.count] = fields;
        this.keys[this.count] = key;
        this.values[this.count] = fields[key];
        this.count++;
        Reflect.set(owner, key, value);
    }

    restore(): void {
        while (this.count > 0) {
            this.count--;
            Reflect.set(this.owners[this.count], this.keys[this.count], this.values[this.count]);
        }
    }
}
