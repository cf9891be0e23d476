// framestamp for SDL 2 and SDL 3. Include SDL first, and call all of this on the window's thread. MIT or Apache-2.0.

#ifndef FRAMESTAMP_SDL_H
#define FRAMESTAMP_SDL_H

#include "framestamp.h"

#if !defined(SDL_MAJOR_VERSION)
#error "include SDL.h before framestamp_sdl.h"
#elif SDL_MAJOR_VERSION < 3 && defined(__has_include)
#if __has_include(<SDL_syswm.h>)
#include <SDL_syswm.h>
#else
#include <SDL2/SDL_syswm.h>
#endif
#elif SDL_MAJOR_VERSION < 3
#include <SDL_syswm.h>
#endif

// Makes a loop for a window. Make the renderer or the GL context first, since that can replace the native window.
static inline framestamp_status framestamp_sdl_create(SDL_Window *window, double tick_hz, framestamp_loop **loop);

// Pass each event, to keep the loop's refresh rate and visibility current.
static inline framestamp_status framestamp_sdl_event(framestamp_loop *loop, SDL_Window *window, const SDL_Event *event);

// In place of SDL_RenderPresent. It flushes, sleeps, presents and ends the frame, and follows the renderer's vsync.
static inline framestamp_status framestamp_sdl_present(framestamp_loop *loop, SDL_Renderer *renderer);

// The same, in place of SDL_GL_SwapWindow.
static inline framestamp_status framestamp_sdl_gl_swap(framestamp_loop *loop, SDL_Window *window);

// When an event happened, on the clock of framestamp_now and framestamp_tick_span.
static inline uint64_t framestamp_sdl_event_time(const SDL_Event *event);

// As framestamp_destroy, but also safe after SDL_Quit.
static inline framestamp_status framestamp_sdl_destroy(framestamp_loop *loop);

// What follows is the implementation. Names that end in an underscore are private.

#if SDL_MAJOR_VERSION >= 3

static inline void SDLCALL framestamp_sdl_window_gone_(void *unused, void *loop) {
    (void)unused;
    // A loop that was destroyed first only gives an error.
    framestamp_detach((framestamp_loop *)loop);
}

static inline framestamp_status framestamp_sdl_attach_(framestamp_loop *loop, SDL_Window *window) {
    SDL_PropertiesID all = SDL_GetWindowProperties(window);
    void *display = SDL_GetPointerProperty(all, SDL_PROP_WINDOW_WAYLAND_DISPLAY_POINTER, NULL);
    void *surface = SDL_GetPointerProperty(all, SDL_PROP_WINDOW_WAYLAND_SURFACE_POINTER, NULL);
    void *hwnd = SDL_GetPointerProperty(all, SDL_PROP_WINDOW_WIN32_HWND_POINTER, NULL);
    void *cocoa = SDL_GetPointerProperty(all, SDL_PROP_WINDOW_COCOA_WINDOW_POINTER, NULL);
    Sint64 x11 = SDL_GetNumberProperty(all, SDL_PROP_WINDOW_X11_WINDOW_NUMBER, 0);
    SDL_SetPointerPropertyWithCleanup(all, "framestamp.loop", loop, framestamp_sdl_window_gone_, NULL);
    if (surface) return framestamp_attach_wayland(loop, display, surface);
    if (x11) return framestamp_attach_x11(loop, (unsigned long)x11);
    if (hwnd) return framestamp_attach_win32(loop, hwnd);
    if (cocoa) return framestamp_attach_cocoa(loop, cocoa);
    return FRAMESTAMP_OK;
}

static inline double framestamp_sdl_rate_(SDL_Window *window) {
    const SDL_DisplayMode *mode = SDL_GetCurrentDisplayMode(SDL_GetDisplayForWindow(window));
    return mode ? (double)mode->refresh_rate : 0.0;
}

static inline bool framestamp_sdl_is_hidden_(SDL_Window *window) {
    return (SDL_GetWindowFlags(window) & (SDL_WINDOW_HIDDEN | SDL_WINDOW_MINIMIZED | SDL_WINDOW_OCCLUDED)) != 0;
}

static inline bool framestamp_sdl_is_window_event_(Uint32 type) {
    return (type >= SDL_EVENT_WINDOW_FIRST && type <= SDL_EVENT_WINDOW_LAST) ||
           (type >= SDL_EVENT_DISPLAY_FIRST && type <= SDL_EVENT_DISPLAY_LAST);
}

static inline bool framestamp_sdl_has_vsync_(SDL_Renderer *renderer) {
    int interval = 1;
    SDL_GetRenderVSync(renderer, &interval);
    return interval != 0;
}

static inline bool framestamp_sdl_gl_has_vsync_(void) {
    int interval = 1;
    SDL_GL_GetSwapInterval(&interval);
    return interval != 0;
}

static inline void framestamp_sdl_flush_(SDL_Renderer *renderer) { SDL_FlushRenderer(renderer); }

static inline void *framestamp_sdl_swap_chain_(SDL_Renderer *renderer) {
    SDL_PropertiesID all = SDL_GetRendererProperties(renderer);
    void *d3d12 = SDL_GetPointerProperty(all, SDL_PROP_RENDERER_D3D12_SWAPCHAIN_POINTER, NULL);
    return SDL_GetPointerProperty(all, SDL_PROP_RENDERER_D3D11_SWAPCHAIN_POINTER, d3d12);
}

static inline int64_t framestamp_sdl_age_ns_(const SDL_Event *event) {
    return (int64_t)(SDL_GetTicksNS() - event->common.timestamp);
}

#else

static inline framestamp_status framestamp_sdl_attach_(framestamp_loop *loop, SDL_Window *window) {
    SDL_SysWMinfo native;
    SDL_VERSION(&native.version);
    if (!SDL_GetWindowWMInfo(window, &native)) return FRAMESTAMP_OK;
#ifdef SDL_VIDEO_DRIVER_WAYLAND
    if (native.subsystem == SDL_SYSWM_WAYLAND)
        return framestamp_attach_wayland(loop, native.info.wl.display, native.info.wl.surface);
#endif
#ifdef SDL_VIDEO_DRIVER_X11
    if (native.subsystem == SDL_SYSWM_X11) return framestamp_attach_x11(loop, native.info.x11.window);
#endif
#ifdef SDL_VIDEO_DRIVER_WINDOWS
    if (native.subsystem == SDL_SYSWM_WINDOWS) return framestamp_attach_win32(loop, native.info.win.window);
#endif
#ifdef SDL_VIDEO_DRIVER_COCOA
    if (native.subsystem == SDL_SYSWM_COCOA) return framestamp_attach_cocoa(loop, native.info.cocoa.window);
#endif
    (void)loop;
    return FRAMESTAMP_OK;
}

static inline double framestamp_sdl_rate_(SDL_Window *window) {
    SDL_DisplayMode mode;
    if (SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(window), &mode) != 0) return 0.0;
    // Rates are whole numbers here, so 59.94 can come as 59, and 119.88 as 119.
    return mode.refresh_rate % 6 == 5 ? (mode.refresh_rate + 1) / 1.001 : mode.refresh_rate;
}

static inline bool framestamp_sdl_is_hidden_(SDL_Window *window) {
    return (SDL_GetWindowFlags(window) & (SDL_WINDOW_HIDDEN | SDL_WINDOW_MINIMIZED)) != 0;
}

static inline bool framestamp_sdl_is_window_event_(Uint32 type) {
    return type == SDL_WINDOWEVENT || type == SDL_DISPLAYEVENT;
}

static inline bool framestamp_sdl_has_vsync_(SDL_Renderer *renderer) {
    SDL_RendererInfo info;
    return SDL_GetRendererInfo(renderer, &info) != 0 || (info.flags & SDL_RENDERER_PRESENTVSYNC) != 0;
}

static inline bool framestamp_sdl_gl_has_vsync_(void) { return SDL_GL_GetSwapInterval() != 0; }

static inline void framestamp_sdl_flush_(SDL_Renderer *renderer) { SDL_RenderFlush(renderer); }

// SDL 2 does not give its swap chain out.
static inline void *framestamp_sdl_swap_chain_(SDL_Renderer *renderer) {
    (void)renderer;
    return NULL;
}

static inline int64_t framestamp_sdl_age_ns_(const SDL_Event *event) {
    return (int64_t)(int32_t)(SDL_GetTicks() - event->common.timestamp) * 1000000;
}

#endif

// OpenGL keeps commands back until it is flushed, so the GPU would idle during the sleep before the swap.
static inline void framestamp_sdl_gl_flush_(void) {
    void (*gl_flush)(void) = NULL;
    if (!SDL_GL_GetCurrentContext()) return;
#if SDL_MAJOR_VERSION >= 3
    gl_flush = SDL_GL_GetProcAddress("glFlush");
#else
    void *address = SDL_GL_GetProcAddress("glFlush");
    SDL_memcpy(&gl_flush, &address, sizeof gl_flush);
#endif
    if (gl_flush) gl_flush();
}

static inline framestamp_status framestamp_sdl_read_window_(framestamp_loop *loop, SDL_Window *window) {
    framestamp_set_advertised_rate(loop, framestamp_sdl_rate_(window));
    return framestamp_set_hidden(loop, framestamp_sdl_is_hidden_(window));
}

static inline framestamp_status framestamp_sdl_create(SDL_Window *window, double tick_hz, framestamp_loop **loop) {
    framestamp_status status = framestamp_create(tick_hz, loop);
    if (status != FRAMESTAMP_OK) return status;
    status = window ? framestamp_sdl_attach_(*loop, window) : framestamp_report_null("framestamp_sdl_create: window");
    if (status == FRAMESTAMP_OK) return framestamp_sdl_read_window_(*loop, window);
    framestamp_destroy(*loop);
    *loop = NULL;
    return status;
}

static inline framestamp_status framestamp_sdl_event(framestamp_loop *loop, SDL_Window *window,
                                                     const SDL_Event *event) {
    if (!window) return framestamp_report_null("framestamp_sdl_event: window");
    if (!event) return framestamp_report_null("framestamp_sdl_event: event");
    return framestamp_sdl_is_window_event_(event->type) ? framestamp_sdl_read_window_(loop, window) : FRAMESTAMP_OK;
}

static inline framestamp_status framestamp_sdl_present(framestamp_loop *loop, SDL_Renderer *renderer) {
    if (!renderer) return framestamp_report_null("framestamp_sdl_present: renderer");
    framestamp_set_vsync(loop, framestamp_sdl_has_vsync_(renderer));
    framestamp_sdl_flush_(renderer);
    framestamp_sdl_gl_flush_();
    framestamp_status status = framestamp_before_swap(loop);
    SDL_RenderPresent(renderer);
    if (status != FRAMESTAMP_OK) return status;
    void *swap_chain = framestamp_sdl_swap_chain_(renderer);
    if (swap_chain) framestamp_read_dxgi(loop, swap_chain);
    return framestamp_after_swap(loop);
}

static inline framestamp_status framestamp_sdl_gl_swap(framestamp_loop *loop, SDL_Window *window) {
    if (!window) return framestamp_report_null("framestamp_sdl_gl_swap: window");
    framestamp_set_vsync(loop, framestamp_sdl_gl_has_vsync_());
    framestamp_sdl_gl_flush_();
    framestamp_status status = framestamp_before_swap(loop);
    SDL_GL_SwapWindow(window);
    return status == FRAMESTAMP_OK ? framestamp_after_swap(loop) : status;
}

static inline uint64_t framestamp_sdl_event_time(const SDL_Event *event) {
    int64_t age = event ? framestamp_sdl_age_ns_(event) : 0;
    return framestamp_now() - (uint64_t)(age > 0 ? age : 0);
}

static inline framestamp_status framestamp_sdl_destroy(framestamp_loop *loop) {
    if (loop && !SDL_WasInit(SDL_INIT_VIDEO)) framestamp_abandon_window(loop);
    return framestamp_destroy(loop);
}

#endif // FRAMESTAMP_SDL_H
