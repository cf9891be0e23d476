// framestamp_sdl.h in a real window, with either SDL. The argument is the source that stamps should come from.

#ifdef WITH_SDL3
#include <SDL3/SDL.h>
#define CREATE_WINDOW(flags) SDL_CreateWindow("game", 64, 64, flags)
#define CREATE_RENDERER(window) SDL_CreateRenderer(window, NULL)
#define SET_VSYNC SDL_SetRenderVSync
#else
#include <SDL.h>
#define CREATE_WINDOW(flags) SDL_CreateWindow("game", 0, 0, 64, 64, flags)
#define CREATE_RENDERER(window) SDL_CreateRenderer(window, -1, 0)
#define SET_VSYNC SDL_RenderSetVSync
#endif
#include <framestamp_sdl.h>

#include "check.h"

static void pump(framestamp_loop *loop, SDL_Window *window) {
    for (SDL_Event event; SDL_PollEvent(&event);) OK(framestamp_sdl_event(loop, window, &event));
}

// With no renderer, it swaps. On Wayland it runs until stamps have come; Xvfb shows no frames.
static void run(framestamp_loop *loop, SDL_Window *window, SDL_Renderer *renderer, const char *source) {
    framestamp_frame frame;
    do {
        OK(framestamp_wait(loop));
        pump(loop, window);
        OK(framestamp_begin(loop, &frame, sizeof frame));
        if (renderer) SDL_RenderClear(renderer);
        OK(renderer ? framestamp_sdl_present(loop, renderer) : framestamp_sdl_gl_swap(loop, window));
        CHECK(frame.id < 3000);
    } while (frame.id < 10 || (strcmp(source, "wayland") == 0 && stats_of(loop).shown < 10));
    CHECK(stats_of(loop).has_stamps && is_described(loop, source));
}

static void with_a_renderer(const char *source) {
    SDL_Window *window = CREATE_WINDOW(0);
    SDL_Renderer *renderer = CREATE_RENDERER(window);
    CHECK(renderer != NULL);
    SET_VSYNC(renderer, 1);

    framestamp_loop *loop;
    FAILS(framestamp_sdl_create(NULL, 60, &loop), NULL, "window is NULL");
    FAILS(framestamp_sdl_create(window, 0, &loop), ARGUMENT, "tick_hz");
    OK(framestamp_sdl_create(window, 60, &loop));
    FAILS(framestamp_sdl_event(loop, window, NULL), NULL, "event is NULL");
    FAILS(framestamp_sdl_present(loop, NULL), NULL, "renderer is NULL");
    FAILS(framestamp_sdl_gl_swap(loop, NULL), NULL, "window is NULL");
    run(loop, window, renderer, source);
    FAILS(framestamp_sdl_present(loop, renderer), ORDER, "framestamp_wait");

    CHECK(!stats_of(loop).hidden);
    SDL_HideWindow(window);
    pump(loop, window);
    CHECK(stats_of(loop).hidden);

    OK(framestamp_sdl_destroy(loop));
    SDL_DestroyRenderer(renderer);
    SDL_DestroyWindow(window);
}

static void an_event_is_timed_on_the_librarys_clock(void) {
    SDL_Event event;
    SDL_zero(event);
    event.type = SDL_RegisterEvents(1);
    uint64_t before = framestamp_now();
    SDL_PushEvent(&event);
    uint64_t after = framestamp_now();
    SDL_Delay(200);
    uint64_t at = framestamp_sdl_event_time(&event);
    CHECK(before < at + 2 * MS && at < after + 100 * MS);
}

static void with_opengl_and_freed_last(const char *source) {
    SDL_Window *window = CREATE_WINDOW(SDL_WINDOW_OPENGL);
    CHECK(SDL_GL_CreateContext(window) != NULL);
    SDL_GL_SetSwapInterval(1);

    framestamp_loop *loop;
    OK(framestamp_sdl_create(window, 60, &loop));
    run(loop, window, NULL, source);
    SDL_Quit();
#ifdef WITH_SDL3
    CHECK(is_described(loop, "no window"));
#endif
    OK(framestamp_sdl_destroy(loop));
}

int main(int count, char *arguments[]) {
    CHECK(count == 2);
    SDL_Init(SDL_INIT_VIDEO);
    with_a_renderer(arguments[1]);
    an_event_is_timed_on_the_librarys_clock();
    with_opengl_and_freed_last(arguments[1]);
    return 0;
}
