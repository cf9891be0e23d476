// A scene graph and two renderers, one pixel high. A picture is a list of named marks, and drawing moves and weighs them.
// As on a real screen, a mark lands on a whole pixel unless its texture is smoothed.
'use strict';

const NEAREST = 1;
const LINEAR = 0;
const WIDTH = 816;
const HEIGHT = 624;

class Rectangle {
    constructor(x, y, width, height) {
        Object.assign(this, { x, y, width, height });
    }
}

class Canvas {
    /** Counts the pixels of all that was copied, in all canvases. */
    static copiedPixels = 0;
    marks = [];
    globalAlpha = 1;
    width = 0;
    height = 0;

    getContext() {
        return this;
    }

    setTransform() {}

    clearRect() {
        this.marks = [];
    }

    drawImage(source, ...numbers) {
        const [left, , width, height, x, , newWidth, newHeight] = numbers.length === 2 ?
            [0, 0, source.width, source.height, ...numbers, source.width, source.height] : numbers;
        Canvas.copiedPixels += newWidth * newHeight;
        // A stretched edge holds no marks.
        for (const mark of width > 1 && height > 1 ? source.marks : []) {
            this.marks.push({ ...mark, x: x + ((mark.x - left) * newWidth) / width, weight: mark.weight * this.globalAlpha });
        }
    }
}

class BaseTexture {
    constructor(source, scaleMode, resolution = 1) {
        Object.assign(this, { source, scaleMode, resolution, width: source.width / resolution, height: source.height / resolution });
    }

    update() {}
}

class Texture {
    valid = true;

    constructor(baseTexture, frame) {
        Object.assign(this, { baseTexture, frame, orig: frame });
    }
}

/** Classes are made anew for each game, because plugins wrap their methods. */
function makeDrawing(isWebGL) {
    class Bitmap {
        constructor(width, height) {
            this.baseTexture = new BaseTexture(Object.assign(new Canvas(), { width, height }), NEAREST);
        }

        /** Replaces the picture by marks at these places, by name. */
        paint(places) {
            this.baseTexture.source.marks = Object.entries(places).map(([name, x]) => ({ name, x, weight: 1 }));
            this._setDirty();
            return this;
        }

        _setDirty() {}
    }

    class Container {
        position = { x: 0, y: 0 };
        pivot = { x: 0, y: 0 };
        scale = { x: 1, y: 1 };
        worldTransform = { a: 1, tx: 0, ty: 0 };
        rotation = 0;
        alpha = 1;
        visible = true;
        renderable = true;
        children = [];
        filters = null;
        filterArea = null;

        get x() {
            return this.position.x;
        }

        set x(x) {
            this.position.x = x;
        }

        get y() {
            return this.position.y;
        }

        get _filters() {
            return this.filters;
        }

        add(child) {
            Object.defineProperty(child, 'parent', { value: this, writable: true });
            this.children.push(child);
            return child;
        }

        remove(child) {
            this.children.splice(this.children.indexOf(child), 1);
            child.parent = null;
        }

        updateTransform() {
            const outer = this.parent?.worldTransform ?? { a: 1, tx: 0 };
            this.worldTransform.a = outer.a * this.scale.x;
            this.worldTransform.tx = outer.tx + outer.a * (this.x - this.pivot.x * this.scale.x);
            this.children.forEach((child) => child.updateTransform());
        }

        renderCanvas(renderer) {
            if (this.visible) {
                this._renderCanvas?.(renderer);
                this.children.forEach((child) => child.renderCanvas(renderer));
            }
        }

        renderWebGL(renderer) {
            if (this.filters) {
                renderer.flush();
            }
            const { marks } = renderer.context;
            const first = marks.length;
            if (this.visible) {
                this._renderWebGL?.(renderer);
                this.children.forEach((child) => child.renderWebGL(renderer));
            }
            if (this.filters) {
                renderer.flush();
                for (const mark of marks.slice(first)) {
                    mark.x += this.filters.at(-1).uniforms.shift?.[0] ?? 0;
                    mark.blendMode ||= this.filters.at(-1).blendMode;
                }
            }
        }
    }

    class Sprite extends Container {
        anchor = { x: 0, y: 0 };
        blendMode = 0;
        tint = 0xffffff;
        _textureID = -1;

        /** Given a name, it shows a tile with that mark in its corner. */
        constructor(bitmap) {
            super();
            this.bitmap = typeof bitmap === 'string' ? new Bitmap(48, 48).paint({ [bitmap]: 0 }) : bitmap;
            const base = this.bitmap.baseTexture;
            this._texture = new Texture(base, new Rectangle(0, 0, base.width, base.height));
        }

        get texture() {
            return this._texture;
        }

        _renderCanvas(renderer) {
            const { baseTexture, frame, trim } = this._texture;
            const { a, tx } = this.worldTransform;
            const isSoft = baseTexture.scaleMode === LINEAR;
            for (const mark of baseTexture.source.marks) {
                const x = tx + a * (mark.x / baseTexture.resolution - frame.x + (trim?.x ?? 0));
                const isBlurred = isSoft && a / baseTexture.resolution > 1.01;
                renderer.context.marks.push({ ...mark, x: isSoft ? x : Math.round(x), isSoft, isBlurred, hasBorder: trim?.x < 0, blendMode: this.blendMode });
            }
        }

        /** As in PIXI, its texture is read only when the batch is drawn. */
        _renderWebGL(renderer) {
            renderer.batch.push(this);
        }
    }

    /** Like MV's, it scrolls by whole pixels of its own. */
    class TilingSprite extends Container {
        anchor = { x: 0, y: 0 };
        origin = { x: 0, y: 0 };
        tilePosition = { x: 0, y: 0 };
        tileScale = { x: 1, y: 1 };
        blendMode = 0;
        _width = WIDTH;
        _height = HEIGHT;

        constructor(name, period = 960) {
            super();
            this.name = name;
            this.bitmap = new Bitmap(period, period);
            this.texture = new Texture(this.bitmap.baseTexture, new Rectangle(0, 0, period, period));
        }

        _renderCanvas(renderer) {
            const { a, tx } = this.worldTransform;
            const mark = { weight: 1, blendMode: this.blendMode };
            renderer.context.marks.push(
                { ...mark, name: this.name, x: Math.round(tx + a * Math.round(-this.origin.x)) },
                { ...mark, name: `${this.name}Edge`, x: Math.round(tx) },
            );
        }

        _renderWebGL(renderer) {
            this._renderCanvas(renderer);
        }
    }

    class ZLayer extends Container {}

    class Tilemap extends Container {
        origin = { x: 0, y: 0 };

        constructor() {
            super();
            [this._lowerLayer, this._upperLayer] = ['lowerTiles', 'upperTiles'].map((name) => this.addLayer(name, isWebGL ? ZLayer : Container));
        }

        addLayer(name, Layer = ZLayer) {
            const layer = this.add(new Layer());
            layer.tiles = layer.add(new Sprite(name));
            return layer;
        }

        updateTransform() {
            for (const layer of this.children.filter((child) => child.tiles)) {
                layer.tiles.x = -Math.floor(this.origin.x);
            }
            super.updateTransform();
        }
    }

    class CanvasRenderer {
        context = new Canvas();
        batch = [];

        setBlendMode() {}

        flush() {
            this.batch.splice(0).forEach((sprite) => Sprite.prototype._renderCanvas.call(sprite, this));
        }

        render(stage) {
            this.context.clearRect();
            stage.updateTransform();
            stage[isWebGL ? 'renderWebGL' : 'renderCanvas'](this);
            this.flush();
        }
    }

    class WebGLRenderer {
        render() {}
    }

    return {
        Bitmap, Container, Sprite, TilingSprite, Tilemap,
        Window: class extends Container {},
        document: { createElement: () => new Canvas() },
        Graphics: { width: WIDTH, height: HEIGHT, isWebGL: () => isWebGL, _renderer: new CanvasRenderer() },
        PIXI: {
            VERSION: '4.5.4',
            BLEND_MODES: { NORMAL: 0, ADD: 1, MULTIPLY: 2 },
            SCALE_MODES: { LINEAR, NEAREST },
            BaseTexture, Texture, Rectangle, CanvasRenderer, WebGLRenderer,
            tilemap: { ZLayer },
            Filter: class {
                uniforms = {};
            },
        },
    };
}

module.exports = { Canvas, makeDrawing };
