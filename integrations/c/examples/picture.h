// A map of islands that tiles the window.

#ifndef PICTURE_H
#define PICTURE_H

#include <SDL3/SDL.h>

SDL_Texture *make_picture(SDL_Renderer *renderer);

// Draws it scrolled by `x` pixels, filtered, so that it can move by less than one.
void draw_picture(SDL_Renderer *renderer, SDL_Texture *picture, double x);

#endif
