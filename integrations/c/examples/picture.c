#include "picture.h"

enum { SIZE = 512 };

// From 0 to 1, and the same again after `cells`.
static float random_at(int column, int row, int cells) {
    Uint64 state = (Uint64)((row % cells * cells + column % cells) * SIZE + cells);
    state *= state * 0x9E3779B97F4A7C15u;
    return SDL_randf_r(&state);
}

static float ease(float from, float to, float share) { return from + (to - from) * share * share * (3 - 2 * share); }

// Smooth noise from -0.5 to 0.5, in squares of `cell` pixels.
static float noise(int x, int y, int cell) {
    int column = x / cell, row = y / cell, cells = SIZE / cell;
    float across = (float)(x % cell) / (float)cell, down = (float)(y % cell) / (float)cell;
    float above = ease(random_at(column, row, cells), random_at(column + 1, row, cells), across);
    float below = ease(random_at(column, row + 1, cells), random_at(column + 1, row + 1, cells), across);
    return ease(above, below, down) - 0.5f;
}

static SDL_Color colour_at(int x, int y) {
    static const SDL_Color by_height[] = {{16, 48, 104, 255},   {28, 84, 148, 255}, {64, 144, 184, 255},
                                          {216, 200, 140, 255}, {96, 156, 72, 255}, {40, 100, 56, 255}};
    float height = noise(x, y, 128) + noise(x, y, 64) * 0.7f + noise(x, y, 32) * 0.4f + noise(x, y, 8) * 0.12f;
    SDL_Color colour = by_height[(int)SDL_clamp(3 + height * 7, 0, 5)];
    float light = 1 + 0.3f * noise(x, y, 4);
    colour.r = (Uint8)(colour.r * light);
    colour.g = (Uint8)(colour.g * light);
    colour.b = (Uint8)(colour.b * light);
    return colour;
}

SDL_Texture *make_picture(SDL_Renderer *renderer) {
    // The filter reads a pixel beyond each side.
    static SDL_Color pixels[SIZE][SIZE + 2];
    for (int y = 0; y < SIZE; y++)
        for (int x = 0; x < SIZE + 2; x++) pixels[y][x] = colour_at(x, y);

    SDL_Texture *picture =
        SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, SIZE + 2, SIZE);
    if (!picture) return NULL;
    SDL_UpdateTexture(picture, NULL, pixels, sizeof pixels[0]);
    SDL_SetTextureScaleMode(picture, SDL_SCALEMODE_LINEAR);
    SDL_SetTextureBlendMode(picture, SDL_BLENDMODE_NONE);
    return picture;
}

void draw_picture(SDL_Renderer *renderer, SDL_Texture *picture, double x) {
    const SDL_FRect inside = {1, 0, SIZE, SIZE};
    float shift = (float)(x - SDL_floor(x / SIZE) * SIZE);
    int width = 0, height = 0;
    SDL_GetRenderOutputSize(renderer, &width, &height);
    for (int top = 0; top < height; top += SIZE) {
        for (int left = 0; left < width + SIZE; left += SIZE) {
            SDL_FRect tile = {(float)left - shift, (float)top, SIZE, SIZE};
            SDL_RenderTexture(renderer, picture, &inside, &tile);
        }
    }
}
