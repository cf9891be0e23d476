// Runs in the page: follows small patches of a picture from frame to frame, to a fraction of a pixel.
'use strict';

check.tracking = (() => {
    /** The larger patch is for what is too soft for the smaller, such as a light. */
    const SIDES = [40, 120];
    /** The dither of a flat gradient has less than this. */
    const LEAST_DETAIL = 0.8;

    /** Pixels as one brightness each, within a box of the screen. */
    function crop({ pixels, width }, left, top, side) {
        const values = new Float32Array(side * side);
        for (let y = 0; y < side; y++) {
            for (let x = 0, i = 4 * ((top + y) * width + left); x < side; x++, i += 4) {
                values[y * side + x] = (pixels[i] + pixels[i + 1] + pixels[i + 2]) / 3;
            }
        }
        return values;
    }

    /** How well a patch shows a shift, in the direction in which it shows it least. */
    function detail(values, side) {
        const span = side / 20;
        let [sumX, sumY, xx, xy, yy] = [0, 0, 0, 0, 0];
        for (let y = span; y < side - span; y++) {
            for (let x = span, i = y * side + span; x < side - span; x++, i++) {
                const across = values[i + span] - values[i - span];
                const down = values[i + span * side] - values[i - span * side];
                sumX += across;
                sumY += down;
                xx += across * across;
                xy += across * down;
                yy += down * down;
            }
        }
        // An even slope that shifts looks like one that dims.
        const count = (side - 2 * span) ** 2;
        [xx, xy, yy] = [xx - sumX ** 2 / count, xy - (sumX * sumY) / count, yy - sumY ** 2 / count];
        return ((xx + yy) / 2 - Math.hypot((xx - yy) / 2, xy)) / side ** 2;
    }

    /** Makes a sharp patch and a softened one alike, and averages out dither. Its outer two pixels become unsound. */
    function blur(values, side) {
        const along = (line, step) => line.map((value, i) => (line[i - 2 * step] + 4 * line[i - step] + 6 * value + 4 * line[i + step] + line[i + 2 * step]) / 16);
        return along(along(values, 1), side);
    }

    function patchAt(image, box) {
        const values = crop(image, ...box);
        return { box, values, blurred: blur(values, box[2]), shift: [0, 0] };
    }

    /** The boxes with the most detail, apart from each other and inset from the screen's edges. */
    function chooseOfSide(side, image, count, [insetX, insetY], isWanted) {
        const candidates = [];
        for (let top = insetY; top + side < image.height - insetY; top += side / 2) {
            for (let left = insetX; left + side < image.width - insetX; left += side / 2) {
                if (isWanted(left + side / 2, top + side / 2)) {
                    candidates.push({ box: [left, top, side], score: detail(crop(image, left, top, side), side) });
                }
            }
        }
        const chosen = [];
        for (const { box, score } of candidates.sort((a, b) => b.score - a.score)) {
            const isApart = chosen.every(([x, y]) => Math.hypot(x - box[0], y - box[1]) > side);
            if (score > LEAST_DETAIL && isApart && chosen.length < count) {
                chosen.push(box);
            }
        }
        return chosen;
    }

    function choose(...args) {
        const small = chooseOfSide(SIDES[0], ...args);
        return small.length > 0 ? small : chooseOfSide(SIDES[1], ...args);
    }

    /** The squared difference between what is seen, and the patch moved by up to a pixel, brightness aside. */
    function mismatch(values, seen, side, [x, y]) {
        const [left, top] = [Math.floor(-x), Math.floor(-y)];
        const [right, bottom] = [-x - left, -y - top];
        let [sum, squares] = [0, 0];
        for (let row = 4; row < side - 4; row++) {
            for (let i = row * side + 4, end = i + side - 8; i < end; i++) {
                const j = i + top * side + left;
                const upper = values[j] + right * (values[j + 1] - values[j]);
                const lower = values[j + side] + right * (values[j + side + 1] - values[j + side]);
                const difference = seen[i] - upper - bottom * (lower - upper);
                sum += difference;
                squares += difference * difference;
            }
        }
        return squares - sum ** 2 / (side - 8) ** 2;
    }

    function best(candidates, cost) {
        return candidates.map((candidate) => [cost(candidate), candidate]).reduce((a, b) => (b[0] < a[0] ? b : a))[1];
    }

    /** The centre comes first, so that it wins a tie. */
    function grid([x, y], reach, spacing) {
        const offsets = Array.from({ length: 2 * reach + 1 }, (_, i) => (i % 2 ? (i + 1) / 2 : -i / 2) * spacing);
        return offsets.flatMap((down) => offsets.map((across) => [x + across, y + down]));
    }

    /** Returns how far the patch has moved since it was cut. */
    function follow(patch, image, reach) {
        const [left, top, side] = patch.box;
        const seenAt = ([x, y]) => crop(image, left + x, top + y, side);
        const wholeCost = (shift) => mismatch(patch.values, seenAt(shift), side, [0, 0]);
        const [lastX, lastY] = patch.shift;
        const cross = grid(patch.shift, reach, 1).filter(([x, y]) => Math.min(Math.abs(x - lastX), Math.abs(y - lastY)) <= 1);
        patch.shift = best(cross, wholeCost);
        const seen = blur(seenAt(patch.shift), side);
        let rest = [0, 0];
        for (let spacing = 0.5; spacing > 0.01; spacing /= 2) {
            rest = best(grid(rest, 1, spacing), (shift) => mismatch(patch.blurred, seen, side, shift));
        }
        return [patch.shift[0] + rest[0], patch.shift[1] + rest[1]];
    }

    /** The large box round a point, unless it is blank. */
    function around(image, [x, y]) {
        const side = SIDES[1];
        const box = [Math.round(x - side / 2), Math.round(y - side / 2), side];
        return detail(crop(image, ...box), side) > LEAST_DETAIL ? [box] : [];
    }

    return { choose, around, patchAt, follow };
})();
