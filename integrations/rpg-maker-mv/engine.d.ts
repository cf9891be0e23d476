// The parts of RPG Maker MV and PIXI that the plugin uses, for TypeScript's check.

/** The plugin's own note on a sprite: its values after a tick, and how much the tick changed each. */
interface Track {
    tick: number;
    source: unknown;
    values: number[];
    steps: number[];
}

interface Point {
    x: number;
    y: number;
}

interface BaseTexture {
    source: HTMLCanvasElement;
    scaleMode: number;
    _glTextures: Record<number, { enableLinearScaling(): void; enableNearestScaling(): void } | undefined>;
}

interface Texture {
    valid: boolean;
    frame: Point & { width: number; height: number };
    baseTexture: BaseTexture;
}

interface ShiftFilter {
    padding: number;
    uniforms: { shift: number[] };
}

interface Renderer {
    CONTEXT_UID: number;
    context: CanvasRenderingContext2D;
    bindTexture(texture: BaseTexture, unit: number, force: boolean): void;
    setBlendMode(mode: number): void;
}

interface Character {
    scrolledX(): number;
    scrolledY(): number;
    shiftY(): number;
    jumpHeight(): number;
}

interface Picture {
    _duration: number;
    x(): number;
    y(): number;
    origin(): number;
}

interface Sprite extends Point {
    position: Point;
    pivot: Point;
    scale: Point;
    width: number;
    height: number;
    rotation: number;
    alpha: number;
    visible: boolean;
    parent: Sprite | null;
    children: Sprite[];
    filters: object[] | null;
    filterArea: object | null;
    bitmap?: object | null;
    texture: Texture;
    _texture: Texture;
    renderCanvas(renderer: Renderer): void;
    picture?(): Picture | null | undefined;
    _isPicture: boolean;
    _character?: Character;
    _balloonSprite?: Sprite | null;
    _animationSprites?: Array<Sprite & { _animation: { position: number } }>;
    _framestamp?: Track;
    _framestampAlpha?: number;
    _framestampPicture?: { origin: number; duration: number };
    _framestampCopy?: Texture;
}

interface Tilemap extends Sprite {
    origin: Point;
    /** With WebGL. */
    lowerZLayer?: Sprite;
    upperZLayer?: Sprite;
    /** With a canvas. */
    _lowerLayer: Sprite;
    _upperLayer: Sprite;
}

interface Parallax extends Sprite {
    origin: Point;
    _width: number;
    _height: number;
}

interface Spriteset extends Sprite {
    _pictureContainer: Sprite;
}

interface MapSpriteset extends Spriteset {
    _tilemap: Tilemap;
    _parallax: Parallax;
    _shadowSprite: Sprite;
    _destinationSprite: Sprite;
    _weather: { _sprites: Sprite[] };
}

declare const PIXI: {
    VERSION: string;
    BLEND_MODES: { NORMAL: number };
    SCALE_MODES: { LINEAR: number; NEAREST: number };
    BaseTexture: new (source: HTMLCanvasElement, scaleMode: number) => BaseTexture;
    Texture: new (base: BaseTexture) => Texture;
    Filter: new (vertexShader: string, fragmentShader: string) => ShiftFilter;
    Rectangle: new (x: number, y: number, width: number, height: number) => object;
};
declare const Utils: { RPGMAKER_NAME: string; isMobileSafari(): boolean };
declare const Graphics: { width: number; height: number; _renderer: Renderer; isWebGL(): boolean };
declare const PluginManager: { parameters(name: string): Record<string, string | undefined> };
declare const SceneManager: {
    _accumulator: number;
    _currentTime: number;
    _deltaTime: number;
    _scene: { _spriteset?: Sprite };
    _getTimeInMsWithoutMobileSafari?(): number;
    isCurrentSceneStarted(): boolean;
};

declare const Game_CharacterBase: new () => Character;
declare const Game_Map: Function;
declare const Game_Screen: Function;
declare const Sprite_Animation: Function;
declare const Sprite_Balloon: Function;
declare const Spriteset_Base: new () => Spriteset;
declare const Spriteset_Map: new () => MapSpriteset;

declare const $gamePlayer: Character & { vehicle(): Character | null };
declare const $gameScreen: { zoomX(): number; zoomY(): number; zoomScale(): number; shake(): number };
declare const $gameMap: {
    width(): number;
    height(): number;
    tileWidth(): number;
    tileHeight(): number;
    isLoopHorizontal(): boolean;
    isLoopVertical(): boolean;
    parallaxName(): string;
    airship(): Character;
};
