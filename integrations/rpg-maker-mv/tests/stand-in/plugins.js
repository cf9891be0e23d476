// The ways in which other authors' plugins draw. Each leaves a mark named `it`, and returns what it does after a tick.
'use strict';

const cameraOf = (game) => game.$gameMap.displayX() * 48;

function fog(game, parent, originOf, period) {
    const layer = parent.add(new game.TilingSprite('it', period));
    layer.blendMode = game.PIXI.BLEND_MODES.ADD;
    return () => {
        layer.origin.x = originOf();
    };
}

function sprite(game, parent, placeOf, picture = 'it') {
    const child = parent.add(new game.Sprite(picture));
    return () => {
        child.x = placeOf();
    };
}

function label(game, parent, placeOf) {
    const frame = parent.add(new game.Window());
    frame.add(new game.Sprite('it')).x = 18;
    return () => {
        frame.x = placeOf() - 30;
    };
}

/** Paints a bitmap as large as the screen in each tick, and shows it in a new sprite. */
function mask(game, spriteset, blendMode, placesOf) {
    const holder = spriteset.add(new game.Container());
    const bitmap = new game.Bitmap(886, 630);
    return () => {
        holder.children.slice().forEach((child) => holder.remove(child));
        Object.assign(holder.add(new game.Sprite(bitmap)), { x: -20, blendMode });
        bitmap.paint(placesOf());
    };
}

const overlay = (game) => new game.Bitmap(1860, 1920).paint({ it: 500 });
const lights = (game) => ({ lamp: 700 - cameraOf(game), torch: game.$gamePlayer.x - cameraOf(game), lantern: game.event.x - cameraOf(game) });
const light = (name, blendMode) => (game, spriteset) => mask(game, spriteset, blendMode, () => ({ ...lights(game), it: lights(game)[name] }));

/** By the mark that each keeps still against. */
const WAYS = {
    lowerTiles: {
        'a layer in the tilemap that scrolls by its origin': (game, { _tilemap }) => fog(game, _tilemap, () => cameraOf(game)),
        'such a layer above the weather': (game, spriteset) => fog(game, spriteset, () => cameraOf(game) + 7),
        'a large overlay': (game, { _tilemap }) => sprite(game, _tilemap, () => -cameraOf(game), overlay(game)),
        'a sprite at a floored place': (game, spriteset) => sprite(game, spriteset, () => 300 - Math.floor(cameraOf(game))),
        'a sprite at a rounded place, in the scene': (game, { parent }) => sprite(game, parent, () => Math.round(300 - cameraOf(game))),
        'a sprite in a container that scrolls': (game, spriteset) => {
            const holder = spriteset.add(new game.Container());
            holder.add(new game.Sprite('it')).x = 300;
            return () => Object.assign(holder.pivot, { x: cameraOf(game) });
        },
        'an overlay that scrolls by its frame': (game, spriteset) => {
            const { frame } = spriteset.add(new game.Sprite(overlay(game))).texture;
            return () => Object.assign(frame, { x: Math.floor(cameraOf(game)), width: 816, height: 624 });
        },
        'a sprite that is made anew in each tick': (game, spriteset) => {
            const holder = spriteset.add(new game.Container());
            return () => {
                holder.children.slice().forEach((child) => holder.remove(child));
                holder.add(new game.Sprite('it')).x = 300 - cameraOf(game);
            };
        },
        'a picture that is shown anew in each tick': (game, spriteset) => {
            spriteset.picture.bitmap.paint({ it: 0 });
            return () => {
                game.$gameScreen.showPicture(300 - cameraOf(game));
                spriteset.update(game);
            };
        },
        'a further layer of tiles': (game, { _tilemap }) => void _tilemap.addLayer('it'),
        'a lamp in a mask that multiplies': light('lamp', 2),
        'a lamp in a mask that covers': light('lamp', 0),
    },
    event: {
        'a label in the spriteset': (game, spriteset) => label(game, spriteset, () => spriteset.event.x),
        'a label in the scene': (game, spriteset) => label(game, spriteset.parent, () => spriteset.event.x),
        'an icon that is a child of the character': (game, { event }) => sprite(game, event, () => 5),
        'a glow at the exact place': (game, spriteset) => sprite(game, spriteset, () => game.event.scrolledX() * 48),
        'a lantern in a mask': light('lantern', 2),
    },
    player: {
        'a label over the player': (game, spriteset) => label(game, spriteset, () => spriteset.player.x),
        'a torch in a mask': light('torch', 2),
    },
    screen: {
        'a gauge in the tilemap': (game, { _tilemap }) => sprite(game, _tilemap, () => 10),
        'a vignette that repeats': (game, { _tilemap }) => fog(game, _tilemap, () => 0),
        'gauges that are painted in each tick': (game, spriteset) => mask(game, spriteset, 0, () => ({ it: 40 })),
        'a child that undoes its parent\'s scroll': (game, spriteset) => {
            const holder = spriteset.add(new game.Container());
            const child = holder.add(new game.Sprite('it'));
            return () => {
                holder.x = -cameraOf(game);
                child.x = cameraOf(game) + 10;
            };
        },
    },
};

/** Floors the camera, and each sprite's place on the screen. */
function floorEverything({ Sprite, Container, $gameMap }) {
    $gameMap.displayX = () => Math.floor($gameMap.x) / 48;
    Sprite.prototype.updateTransform = function () {
        Container.prototype.updateTransform.call(this);
        this.worldTransform.tx = Math.floor(this.worldTransform.tx);
    };
}

/** Zooms the spriteset without MV's knowledge, and keeps pictures at their size. */
const zoomBy = (zoomOf) => (game, spriteset) => () => {
    const zoom = zoomOf(game.ticks);
    spriteset.scale = { x: zoom, y: zoom };
    spriteset._pictureContainer.scale = { x: 1 / zoom, y: 1 / zoom };
};

module.exports = { WAYS, cameraOf, fog, sprite, floorEverything, zoomBy };
