/** A property that is blended. */
export interface Axis {
    key: string | number;
    /** One pixel or one degree, in the property's unit. */
    unit: number;
    isAngle: boolean;
}

const distance = (key: string | number): Axis => ({ key, unit: 1, isAngle: false });

export const X = distance('x');
export const Y = distance('y');
/** The field behind `rotation`, whose setter would change the last bits of a restored value. */
export const ROTATION: Axis = { key: '_rotation', unit: Math.PI / 180, isAngle: true };

export const OBJECT_AXES = [X, Y, ROTATION];
export const TILE_SPRITE_AXES = [X, Y, ROTATION, distance('tilePositionX'), distance('tilePositionY')];
export const TURNING_AXES = [ROTATION];
export const CAMERA_AXES = [ROTATION, distance('scrollX'), distance('scrollY')];

const commandAxes: Axis[] = [];

/** A number in a Graphics object's list of commands. */
export function commandAxis(index: number): Axis {
    return commandAxes[index] ??= distance(index);
}

export function read(owner: object, axis: Axis): number {
    return (owner as Record<string | number, number>)[axis.key];
}

/** Angles go the short way round. */
export function difference(axis: Axis, to: number, from: number): number {
    const change = to - from;
    return axis.isAngle ? change - 2 * Math.PI * Math.round(change / (2 * Math.PI)) : change;
}
