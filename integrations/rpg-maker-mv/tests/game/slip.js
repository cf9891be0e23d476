// Judges films of a game's own layers: what keeps still against the ground or the player without the plugin must do so with it.
'use strict';

const fs = require('node:fs');
const path = require('node:path');

const spread = (values) => Math.max(...values) - Math.min(...values);
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const median = (values) => mean(values.toSorted((a, b) => a - b).slice((values.length - 1) >> 1, (values.length >> 1) + 1));
const minus = (places, others) => places.map((place, i) => place - others[i]);

/** Beside the event that has the most others near it. */
function findCrowd(map) {
    const events = map.events.filter(Boolean);
    const near = ({ x, y }) => events.filter((event) => Math.abs(event.x - x) < 5 && Math.abs(event.y - y) < 4).length;
    const { x, y } = events.reduce((a, b) => (near(b) > near(a) ? b : a), { x: map.width >> 1, y: map.height >> 1 });
    return { x: Math.max(x - 2, 0), y: Math.max(y - 1, 0) };
}

/** Each of `wanted` is a map's number, perhaps with the player's x and y. Without it: the first map and the busiest, if they scroll. */
function findSpots(game, wanted) {
    const read = (name) => JSON.parse(fs.readFileSync(path.join(game, 'data', name), 'utf8').replace(/^\uFEFF/, ''));
    const files = fs.readdirSync(path.join(game, 'data')).filter((name) => /^Map\d+\.json$/.test(name));
    const maps = new Map(files.map((name) => [Number(name.match(/\d+/)), read(name)]));
    const large = [...maps.keys()].filter((id) => maps.get(id).width > 20 || maps.get(id).height > 16);
    const busiest = large.toSorted((a, b) => maps.get(b).events.length - maps.get(a).events.length)[0];
    const chosen = wanted ?? [...new Set([read('System.json').startMapId, busiest])].filter((id) => large.includes(id)).map(String);
    return chosen.map((text) => {
        const [id, x, y] = text.split(',').map(Number);
        if (!/^\d+(,\d+,\d+)?$/.test(text) || !maps.has(id)) {
            throw new Error(`--map ${text}: give the number of one of the game's maps, or NUMBER,X,Y`);
        }
        return { map: id, ...(x === undefined ? findCrowd(maps.get(id)) : { x, y }) };
    });
}

/** A patch's place along the walk: at rest, then in each frame. */
const placesOf = (film, { layer, index }) => [0, ...film.layers[layer].films[index].map((shift) => shift[film.axis])];

/** The furthest that places get from a straight line in time. */
function wobble(places) {
    const times = places.map((_, i) => i - (places.length - 1) / 2);
    const speed = mean(places.map((place, i) => place * times[i])) / mean(times.map((time) => time * time));
    return Math.max(...places.map((place, i) => Math.abs(place - mean(places) - speed * times[i])));
}

/** Sorts the control's patches by what they keep still against, within MV's own rounding. */
function classify(control) {
    const camera = [0, ...control.frames.map((frame) => frame.camera)];
    if (spread(camera) < 8) {
        return [];
    }
    const patches = Object.entries(control.layers).flatMap(([layer, { films }]) => films.map((frames, index) => ({ layer, index, frames })));
    return patches.filter(({ frames }) => frames.length === control.frames.length).flatMap((patch) => {
        const places = placesOf(control, patch);
        // A blend of two lights, one of them carried, is neither here nor there.
        const tolerance = camera.every((place) => Math.abs(place - Math.round(place)) < 1e-6) ? 0.15 : 1.1 * control.zoom;
        if (spread(places.map((place, i) => place + camera[i])) <= tolerance) {
            return { ...patch, against: 'ground' };
        }
        if (spread(places) <= tolerance) {
            return { ...patch, against: 'player' };
        }
        return control.layers[patch.layer].isPattern ? { ...patch, against: 'its own drift' } : [];
    });
}

/** Returns the slip of each layer's median patch, in the map's pixels. The ground is the lowest layer that follows the camera. */
function measureSlips(film, patches) {
    const groundLayer = patches.find((patch) => patch.layer === 'tiles' && patch.against === 'ground')?.layer ??
        patches.find((patch) => patch.against === 'ground')?.layer;
    const placeOf = (layer, against) => {
        const tracks = patches.filter((patch) => patch.layer === layer && patch.against === against).map((patch) => placesOf(film, patch));
        return [0, ...film.frames].map((_, i) => median(tracks.map((places) => places[i])) || 0);
    };
    const anchors = { ground: placeOf(groundLayer, 'ground'), player: placeOf('player', 'player') };
    const isUnderWay = (_, i) => film.frames[i - 1]?.tick > 1;
    const slips = new Map();
    for (const { layer, against } of patches.filter((patch) => patch.layer !== groundLayer && patch.layer !== 'player')) {
        const gaps = minus(placeOf(layer, against), anchors[against] ?? anchors.ground);
        const slip = against in anchors ? spread(gaps) : wobble(gaps.filter(isUnderWay));
        slips.set(`${layer}, against ${against in anchors ? 'the ' : ''}${against}`, slip / film.zoom);
    }
    // Shows whether anything was blended at all.
    const groundWobble = groundLayer ? wobble(anchors.ground.filter(isUnderWay)) / film.zoom : NaN;
    return { slips, groundLayer, groundWobble };
}

module.exports = { findSpots, classify, measureSlips };
