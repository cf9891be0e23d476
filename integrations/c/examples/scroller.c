// The same game in two loops: framestamp's, and with --plain the textbook's.

#include <SDL3/SDL.h>
#include <SDL3/SDL_main.h>
#include <framestamp_sdl.h>
#include <stdlib.h>

#include "options.h"
#include "picture.h"

enum { TICK_HZ = 60, PIXELS_PER_TICK = 4 };

typedef struct {
    Options options;
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_Texture *picture;
    double previous, current, velocity;
    bool is_over;
} Game;

static void fail(const char *why) {
    SDL_Log("sdl-scroller: %s", why);
    exit(1);
}

static void check(framestamp_status status) {
    if (status != FRAMESTAMP_OK) fail(framestamp_last_error());
}

static void handle(Game *game, const SDL_Event *event) {
    if (event->type == SDL_EVENT_QUIT) game->is_over = true;
    if (event->type != SDL_EVENT_KEY_DOWN) return;
    if (event->key.scancode == SDL_SCANCODE_ESCAPE) game->is_over = true;
    if (event->key.scancode == SDL_SCANCODE_LEFT) game->velocity = -PIXELS_PER_TICK;
    if (event->key.scancode == SDL_SCANCODE_RIGHT) game->velocity = PIXELS_PER_TICK;
}

static void tick(Game *game) {
    game->previous = game->current;
    game->current += game->velocity;
}

static void draw(const Game *game, double blend) {
    const Options *options = &game->options;
    double load_ms = options->min_load_ms + (options->max_load_ms - options->min_load_ms) * SDL_randf();
    Uint64 end = SDL_GetTicksNS() + (Uint64)(load_ms * 1e6);
    while (SDL_GetTicksNS() < end) SDL_CPUPauseInstruction();
    draw_picture(game->renderer, game->picture, game->previous + (game->current - game->previous) * blend);
}

static void run_with_framestamp(Game *game) {
    framestamp_loop *loop;
    check(framestamp_sdl_create(game->window, TICK_HZ, &loop));
    check(framestamp_set_pace(loop, game->options.pace));
    check(framestamp_set_hold_blend(loop, game->options.pace == FRAMESTAMP_PACE_LOW_LAG));
    check(framestamp_set_max_fps(loop, game->options.max_fps));

    while (!game->is_over) {
        check(framestamp_wait(loop));
        for (SDL_Event event; SDL_PollEvent(&event);) {
            check(framestamp_sdl_event(loop, game->window, &event));
            handle(game, &event);
        }
        framestamp_frame frame;
        check(framestamp_begin(loop, &frame, sizeof frame));
        for (uint32_t i = 0; i < frame.ticks; i++) tick(game);
        draw(game, frame.blend);
        check(framestamp_sdl_present(loop, game->renderer));
    }

    char state[256];
    check(framestamp_describe(loop, state, sizeof state));
    SDL_Log("%s", state);
    check(framestamp_sdl_destroy(loop));
}

static void run_plain(Game *game) {
    const double tick_length = 1.0 / TICK_HZ;
    const Uint64 shortest_frame = game->options.max_fps > 0 ? (Uint64)(1e9 / game->options.max_fps) : 0;
    double accumulator = 0;
    Uint64 before = SDL_GetTicksNS();

    while (!game->is_over) {
        for (SDL_Event event; SDL_PollEvent(&event);) handle(game, &event);
        Uint64 now = SDL_GetTicksNS();
        accumulator += SDL_min((double)(now - before) / 1e9, 0.25);
        before = now;
        for (; accumulator >= tick_length; accumulator -= tick_length) tick(game);
        draw(game, accumulator / tick_length);
        SDL_RenderPresent(game->renderer);

        Uint64 spent = SDL_GetTicksNS() - now;
        if (spent < shortest_frame) SDL_DelayPrecise(shortest_frame - spent);
    }
}

int main(int count, char *arguments[]) {
    (void)count;
    Game game = {.options = parse_options(arguments), .velocity = PIXELS_PER_TICK};
    if (!SDL_Init(SDL_INIT_VIDEO)) fail(SDL_GetError());
    if (!SDL_CreateWindowAndRenderer("sdl-scroller", 640, 360, SDL_WINDOW_RESIZABLE, &game.window, &game.renderer))
        fail(SDL_GetError());
    SDL_SetRenderVSync(game.renderer, 1);
    game.picture = make_picture(game.renderer);
    if (!game.picture) fail(SDL_GetError());

    if (game.options.plain) {
        run_plain(&game);
    } else {
        run_with_framestamp(&game);
    }
    SDL_DestroyRenderer(game.renderer);
    SDL_Quit();
    return 0;
}
