// The parts of RPG Maker MV and PIXI that the plugin uses, and its own notes, for TypeScript's check.

/** Values after a tick, and how much the tick changed each. */
interface Track {
    tick: number;
    values: number[];
    steps: number[];
}

/** What a sprite may keep still against: the screen, the ground or a character. Places are on the screen. */
interface Leader {
    tick: number;
    /** Its place on the map, without its jumps. The screen has none. */
    track: Track | null;
    exact: number[];
    /** As MV rounds it. */
    drawn: number[];
    steps: number[];
    drawnSteps: number[];
}

/** How a sprite, or its scrolling picture, moves along one axis. */
interface Motion {
    local: number;
    place: number;
    /** On the screen, with its parents' steps. */
    step: number;
    leader: Leader | null;
    /** What had been rounded off the leader's place when the two met. */
    rounding: number;
    /** How far it has parted from the leader since, by rounding. */
    drift: number;
    /** The local step that is blended, if it has no leader. */
    freeStep: number;
    /** Whether its last step was no leader's. */
    hasStrayed: boolean;
}

interface Habits {
    /** The longest step of its own that is motion, not a jump. Without it, its last step decides. */
    reach?: number;
    /** Whether it keeps to the ground when it appears or jumps. */
    isOnMap?: boolean;
    /** The size at which its picture repeats. */
    pattern?: number[];
}

interface Context {
    isRigid: boolean;
    isInSpriteset: boolean;
}

interface SpriteNode {
    // Set after each tick.
    sprite: Sprite;
    tick: number;
    parent: SpriteNode | null;
    children: SpriteNode[];
    /** The character that MV itself places it by. */
    pinnedTo: Leader | null;
    motions: Motion[];
    scrolls: Motion[] | null;
    floored: number[];
    /** The map's pixels to one of its own. */
    scale: number[];
    localScale: number[];
    scaleSteps: number[];
    probes: number[];
    probeMatches: number;

    // Set in each frame.
    /** How far it is from where MV would draw it. */
    offset: number[];
    screen: number[];
    screenScale: number[];
    isDisplaced: boolean;
    isFlat: boolean;
}

/** A bitmap's last two pictures, the newer first. */
interface Painting {
    seenAt: number;
    paintedAt: number;
    strokes: number | undefined;
    copies: HTMLCanvasElement[];
    margin: number;
    texture?: Texture;
}

interface Point {
    x: number;
    y: number;
}

interface Rectangle extends Point {
    width: number;
    height: number;
}

interface BaseTexture {
    source: HTMLCanvasElement;
    width: number;
    height: number;
    resolution: number;
    scaleMode: number;
    update(): void;
}

interface Texture {
    valid: boolean;
    frame: Rectangle;
    orig: Rectangle;
    trim?: Rectangle;
    baseTexture: BaseTexture;
}

interface Bitmap {
    baseTexture: BaseTexture;
    /** Counts the times that it was drawn on. */
    _framestampStrokes?: number;
    _framestampPainting?: Painting;
}

interface Filter {
    padding: number;
    blendMode: number;
    uniforms: Record<string, unknown>;
}

interface Renderer {
    context: CanvasRenderingContext2D;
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

/** Anything in a scene. A container lacks the members that have to do with a picture. */
interface Sprite extends Point {
    position: Point;
    pivot: Point;
    scale: Point;
    anchor: Point;
    rotation: number;
    alpha: number;
    tint: number;
    blendMode: number;
    visible: boolean;
    renderable: boolean;
    parent: Sprite | null;
    children: Sprite[];
    filters: Filter[] | null;
    _filters?: Filter[] | null;
    filterArea: Rectangle | null;
    graphicsData?: Array<{ shape: { points?: number[] } }>;
    worldTransform: { tx: number; ty: number };
    bitmap?: Bitmap | null;
    texture: Texture;
    _texture: Texture;
    _textureID: number;
    updateTransform(): void;
    renderCanvas(renderer: Renderer): void;
    _renderCanvas(renderer: Renderer): void;
    _renderWebGL(renderer: Renderer): void;

    // Of a tiling sprite.
    origin?: Point;
    tilePosition: Point;
    tileScale: Point;
    _width: number;
    _height: number;

    _balloonSprite?: Sprite | null;
    _animationSprites?: Array<Sprite & { _animation: { position: number } }>;

    _framestamp?: Track;
    _framestampLeader?: Leader;
    _framestampNode?: SpriteNode;
    _framestampAlpha?: number;
    _framestampPicture?: { picture: Picture; origin: number; duration: number };
    _framestampCopy?: { key: string; source: HTMLCanvasElement; texture: Texture };
    _framestampTexture?: Texture;
}

interface TilemapSprite extends Sprite {
    origin: Point;
    /** With a canvas. */
    _lowerLayer?: Sprite;
    _upperLayer?: Sprite;
}

interface Spriteset extends Sprite {
    _pictureContainer: Sprite;
    _tilemap?: TilemapSprite;
    _destinationSprite?: Sprite;
    _weather?: Sprite;
}

interface MapSpriteset extends Spriteset {
    _tilemap: TilemapSprite;
    _shadowSprite: Sprite;
}

declare const PIXI: {
    VERSION: string;
    BLEND_MODES: { NORMAL: number };
    SCALE_MODES: { LINEAR: number; NEAREST: number };
    BaseTexture: new (source: HTMLCanvasElement, scaleMode: number, resolution: number) => BaseTexture;
    Texture: new (base: BaseTexture, frame: Rectangle) => Texture;
    Filter: new (vertexShader: string, fragmentShader: string) => Filter;
    Rectangle: new (x: number, y: number, width: number, height: number) => Rectangle;
    CanvasRenderer: Function;
    WebGLRenderer: Function;
    tilemap: { ZLayer: Function };
};
declare const Utils: { RPGMAKER_NAME: string; isMobileSafari(): boolean };
declare const Graphics: { width: number; height: number; _renderer: Renderer; isWebGL(): boolean };
declare const PluginManager: { parameters(name: string): Record<string, string | undefined> };
declare const SceneManager: {
    _accumulator: number;
    _currentTime: number;
    _deltaTime: number;
    _scene: Sprite & { _spriteset?: Sprite };
    isCurrentSceneStarted(): boolean;
};

declare const Bitmap: Function;
declare const Game_CharacterBase: new () => Character;
declare const Game_Map: Function;
declare const Game_Screen: Function;
declare const Sprite_Animation: Function;
declare const Sprite_Character: new () => Sprite & { _character: unknown };
declare const Sprite_Picture: new () => Sprite & { picture(): Picture | null | undefined };
declare const Spriteset_Base: new () => Spriteset;
declare const Spriteset_Map: new () => MapSpriteset;
declare const Tilemap: new () => TilemapSprite;

declare const $dataMap: { note: string } | null;
declare const $gamePlayer: Character & { vehicle(): Character | null };
declare const $gameScreen: { zoomX(): number; zoomY(): number; zoomScale(): number; shake(): number };
declare const $gameSwitches: { value(id: number): boolean };
declare const $gameMap: {
    _displayX: number;
    _displayY: number;
    mapId(): number;
    width(): number;
    height(): number;
    tileWidth(): number;
    tileHeight(): number;
    isLoopHorizontal(): boolean;
    isLoopVertical(): boolean;
    airship(): Character;
};
