// Questions about a sprite.

/** @returns {Spriteset | undefined} */
function currentSpriteset() {
    var spriteset = SceneManager.isCurrentSceneStarted() ? SceneManager._scene._spriteset : undefined;
    return spriteset instanceof Spriteset_Base ? spriteset : undefined;
}

/**
 * @param {TilemapSprite} tilemap
 * @returns {Sprite[]} The tiles below the characters, those above them, and any that a plugin added.
 */
function tileLayers(tilemap) {
    return tilemap.children.filter(function (child) {
        return child === tilemap._lowerLayer || child === tilemap._upperLayer || child instanceof PIXI.tilemap.ZLayer;
    });
}

/**
 * @param {Sprite} sprite
 * @returns {boolean}
 */
function hasPicture(sprite) {
    return Boolean(sprite.texture && sprite.anchor && sprite.texture.valid && sprite.bitmap !== null);
}

/**
 * @param {Sprite} sprite
 * @param {number[]} scale
 * @returns {boolean}
 */
function coversScreen(sprite, scale) {
    var frame = sprite.texture.frame;
    var width = sprite.tilePosition ? sprite._width : frame.width;
    var height = sprite.tilePosition ? sprite._height : frame.height;
    return width * scale[0] > Graphics.width - 1 && height * scale[1] > Graphics.height - 1;
}

/**
 * @param {Sprite} sprite
 * @returns {number} The area of its picture, in screens.
 */
function screensOf(sprite) {
    return sprite.texture.frame.width * sprite.texture.frame.height / (Graphics.width * Graphics.height);
}

/**
 * @param {Sprite | null} sprite
 * @returns {number[]}
 */
function scaleOnScreen(sprite) {
    if (!sprite) {
        return [1, 1];
    }
    var outer = scaleOnScreen(sprite.parent);
    return [outer[0] * sprite.scale.x, outer[1] * sprite.scale.y];
}
