//! What a Bevy user would write: a tile map scrolled at 240 px/s from `FixedUpdate`,
//! interpolated with `overstep_fraction` (argument `lerp`) or not (argument `step`). The arrow keys turn it.
//! With the argument `picture` it scrolls one filtered sprite, which unlike the tiles moves exactly by fractions of a pixel.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::sprite_render::{TileData, TilemapChunk, TilemapChunkTileData};

#[derive(Resource, Default)]
struct Scroll {
    before: f32,
    now: f32,
    leftwards: bool,
}

fn hash(n: u32) -> u32 {
    let n = n.wrapping_mul(0x9E37_79B9);
    (n ^ (n >> 15)).wrapping_mul(0x85EB_CA6B) >> 24
}

fn has_argument(name: &str) -> bool {
    std::env::args().any(|argument| argument == name)
}

fn setup(mut commands: Commands, mut images: ResMut<Assets<Image>>) {
    commands.spawn((Camera2d, Msaa::Off));
    if has_argument("picture") {
        let texels = (0..16384).flat_map(|i| [hash(i / 4) as u8, hash(i / 4) as u8, hash(i / 4) as u8, 255]);
        let size = Extent3d { width: 16384, height: 1, depth_or_array_layers: 1 };
        let format = TextureFormat::Rgba8UnormSrgb;
        let image =
            images.add(Image::new(size, TextureDimension::D2, texels.collect(), format, RenderAssetUsages::all()));
        commands.spawn(Sprite { image, custom_size: Some(Vec2::new(16384.0, 2048.0)), ..default() });
        return;
    }
    let texels = (0..16 * 16 * 16).flat_map(|i| [hash(i / 4) as u8, hash(i / 4) as u8, hash(i / 4) as u8, 255]);
    let size = Extent3d { width: 16, height: 16, depth_or_array_layers: 16 };
    let format = TextureFormat::Rgba8UnormSrgb;
    let tileset =
        images.add(Image::new(size, TextureDimension::D2, texels.collect(), format, RenderAssetUsages::all()));
    let cells = (0..1024 * 64).map(|i| Some(TileData::from_tileset_index(hash(i) as u16 % 16)));
    commands.spawn((
        TilemapChunk { chunk_size: UVec2::new(1024, 64), tile_display_size: UVec2::splat(16), tileset, ..default() },
        TilemapChunkTileData(cells.collect()),
    ));
}

fn main() {
    let interpolate = has_argument("lerp");
    let step = |mut scroll: ResMut<Scroll>, time: Res<Time>, keys: Res<ButtonInput<KeyCode>>| {
        scroll.leftwards = keys.pressed(KeyCode::ArrowLeft) || scroll.leftwards && !keys.pressed(KeyCode::ArrowRight);
        scroll.before = scroll.now;
        scroll.now += if scroll.leftwards { -240.0 } else { 240.0 } * time.delta_secs();
    };
    let draw = move |scroll: Res<Scroll>, time: Res<Time<Fixed>>, mut camera: Single<&mut Transform, With<Camera>>| {
        let blend = if interpolate { time.overstep_fraction() } else { 1.0 };
        camera.translation.x = scroll.before + (scroll.now - scroll.before) * blend - 4000.0;
    };
    App::new()
        .add_plugins(DefaultPlugins)
        .init_resource::<Scroll>()
        .add_systems(Startup, setup)
        .add_systems(FixedUpdate, step)
        .add_systems(Update, draw)
        .run();
}
