// framestamp: a game loop that draws each frame for the moment at which it will be seen. For C99 and C++.
// Generated from src/ by `UPDATE_HEADER=1 cargo test`. MIT or Apache-2.0.
//
// A frame is: framestamp_wait, read input, framestamp_begin, tick, draw, flush,
// framestamp_before_swap, swap, framestamp_after_swap.
//
// Errors    A call that fails returns a status other than FRAMESTAMP_OK, and framestamp_last_error says why.
// Threads   A loop belongs to the thread that made it, which on macOS must be the main thread. All else is for any.
// Pointers  None may be NULL. Only a window's handles are kept after the call: see framestamp_detach.
// Structs   They may grow at the end, so pass their size. A program needs no rebuild for a later library.
// Times     They are nanoseconds on the clock of framestamp_now, which is not SDL's or GLFW's.

#ifndef FRAMESTAMP_H
#define FRAMESTAMP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// What a call returns. Later versions may add errors.
typedef enum {
    FRAMESTAMP_OK = 0,
    // A pointer was NULL.
    FRAMESTAMP_ERROR_NULL = 1,
    // A value was out of range.
    FRAMESTAMP_ERROR_ARGUMENT = 2,
    // The call came at the wrong point.
    FRAMESTAMP_ERROR_ORDER = 3,
    // The loop or timer was destroyed, or the loop is another thread's.
    FRAMESTAMP_ERROR_HANDLE = 4,
    // The log could not be written.
    FRAMESTAMP_ERROR_IO = 5,
    // A bug in this library. Destroy the loop.
    FRAMESTAMP_ERROR_INTERNAL = 6,
} framestamp_status;

// How much the loop may decide.
typedef enum {
    // Nothing: frames start and are swapped as soon as they can be.
    FRAMESTAMP_PACE_OFF = 0,
    // It holds the fastest even rate that the frames' costs allow.
    FRAMESTAMP_PACE_STEADY = 1,
    // The same, and it starts each frame as late as is safe, to show newer input. That needs stamps.
    FRAMESTAMP_PACE_LOW_LAG = 2,
} framestamp_pace;

// A game loop.
typedef struct framestamp_loop framestamp_loop;

// A timer that is polled, and does not drift.
typedef struct framestamp_timer framestamp_timer;

// What a frame has to do.
typedef struct {
    // How many ticks to run.
    uint32_t ticks;
    // Where to draw between the state before the last tick and the state after it. At least 0, and below 1.
    float blend;
    // The frame's number, from 0.
    uint64_t id;
    // How many ticks came before these.
    uint64_t first_tick;
    // The time from the previous frame being seen to this one, for what moves without ticks.
    uint64_t delta_ns;
    // When the frame should be seen.
    uint64_t time_ns;
    // Seconds of game time in a real second. Make `sample_rate / (tick_hz * speed)` samples of sound in a tick.
    double speed;
} framestamp_frame;

// Whether the loop is working, and how well. The first five counts start again at a reset. What is unknown is 0.
typedef struct {
    // Frames begun.
    uint64_t frames;
    // Frames that stamps reported as shown. The next two counts need these.
    uint64_t shown;
    // Refreshes that repeated a frame, other than by plan or in a stall.
    uint64_t missed_refreshes;
    // Frames whose motion was over 10% off.
    uint64_t judders;
    // Stamps that could not be true, such as those on another clock.
    uint64_t refused_stamps;
    // The display's rate, as measured.
    double refresh_hz;
    // The recent time from a frame's start to the screen.
    uint64_t latency_ns;
    // Ticks handed out.
    uint64_t ticks;
    // The time that has passed in the game. It stops in a pause.
    uint64_t game_time_ns;
    // How far the game is behind the server that it follows. Negative if it is ahead.
    double ticks_behind;
    // How many refreshes each frame lasts, while frames are paced on a fixed rate.
    uint32_t refreshes_per_frame;
    // Whether the loop decides when frames are shown, and does not leave it to vsync.
    bool paced;
    // Whether ticks are locked to frames.
    bool locked;
    // Whether the attached window has a source of stamps.
    bool has_stamps;
    // Whether the window is said to be hidden.
    bool hidden;
} framestamp_stats;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Makes a loop that runs `tick_hz` ticks a second, with FRAMESTAMP_PACE_STEADY. Attach a window to it if you have one.
framestamp_status framestamp_create(double tick_hz, framestamp_loop **loop);

// Makes a loop for tests. Its clock starts at 0, and moves only when it sleeps or by framestamp_advance_time.
framestamp_status framestamp_create_virtual(double tick_hz, framestamp_loop **loop);

// Ends a loop, before its window is destroyed. NULL is allowed. With FRAMESTAMP_ERROR_IO, only the log has failed.
framestamp_status framestamp_destroy(framestamp_loop *loop);

// Takes stamps, the system's reports of when frames were shown, from a `wl_display` and a `wl_surface`.
//
// Attach a window before its first swap. Where its system has no stamps this still succeeds,
// the loop estimates, and framestamp_describe says why.
framestamp_status framestamp_attach_wayland(framestamp_loop *loop, void *display, void *surface);

// The same for an X11 `Window` on the server that $DISPLAY names.
framestamp_status framestamp_attach_x11(framestamp_loop *loop, unsigned long window);

// The same for an `HWND`.
framestamp_status framestamp_attach_win32(framestamp_loop *loop, void *hwnd);

// The same for an `NSWindow` or an `NSView`.
framestamp_status framestamp_attach_cocoa(framestamp_loop *loop, void *window_or_view);

// Lets go of the window, if any. The window and its display must outlive this call, or else framestamp_destroy.
framestamp_status framestamp_detach(framestamp_loop *loop);

// Lets go of a window whose display is already closed, without touching either. It leaks a few kilobytes.
framestamp_status framestamp_abandon_window(framestamp_loop *loop);

// Reads the stamps of an `IDXGISwapChain`, which are better than the window's. Call it after each swap.
// It does nothing but on Windows, with a window attached.
framestamp_status framestamp_read_dxgi(framestamp_loop *loop, void *swap_chain);

// Takes a stamp of your own: the frame with this id was first seen at `at_ns`.
framestamp_status framestamp_observe_shown(framestamp_loop *loop, uint64_t frame_id, uint64_t at_ns);

// Takes a stamp of your own: the display refreshed at `at_ns`.
framestamp_status framestamp_observe_refresh(framestamp_loop *loop, uint64_t at_ns);

// Sleeps until the next frame is due. Pump events after it, so that the frame shows the newest input.
framestamp_status framestamp_wait(framestamp_loop *loop);

// Starts a frame. `size` is `sizeof *frame`. With Vulkan, Metal or Direct3D, wait for the swap chain first.
framestamp_status framestamp_begin(framestamp_loop *loop, framestamp_frame *frame, size_t size);

// Sleeps until the frame is due on the screen. Flush or submit the drawing before it, and swap once just after it.
framestamp_status framestamp_before_swap(framestamp_loop *loop);

// Ends the frame, as soon as the swap has returned.
framestamp_status framestamp_after_swap(framestamp_loop *loop);

// Ends a frame that will not be swapped, in place of the two calls above. Its ticks are still yours to run.
framestamp_status framestamp_cancel(framestamp_loop *loop);

// Optional: says that the frame's work so far was its ticks, of which a faster frame would run fewer.
framestamp_status framestamp_ticked(framestamp_loop *loop);

// Optional: says that the frame has just waited this long for the swap chain, which is no work.
framestamp_status framestamp_waited(framestamp_loop *loop, uint64_t span_ns);

// Optional: says how long the GPU worked on a frame, from a timer query. It may come frames late.
framestamp_status framestamp_gpu_time(framestamp_loop *loop, uint64_t frame_id, uint64_t busy_ns);

// The real time that one of this frame's ticks, from 0, stands for. Input stamped before its end belongs to it.
framestamp_status framestamp_tick_span(const framestamp_loop *loop,
                                       uint32_t index,
                                       uint64_t *start_ns,
                                       uint64_t *end_ns);

// Takes a framestamp_pace. Like every setter, it may be called at any point of every frame.
framestamp_status framestamp_set_pace(framestamp_loop *loop, int32_t pace);

// Caps the frame rate, or with 0 does not. With vsync it is rounded down to an even rate: 60 at 144 Hz gives 48.
framestamp_status framestamp_set_max_fps(framestamp_loop *loop, double fps);

// Meets the cap exactly, at the price of uneven frames. With vsync off or variable refresh it always is.
framestamp_status framestamp_set_exact_cap(framestamp_loop *loop, bool exact);

// Says whether swaps wait for the display, as is assumed at first. If not, only a cap holds the loop.
framestamp_status framestamp_set_vsync(framestamp_loop *loop, bool vsync);

// Says that the display has variable refresh, which not every system's stamps can show.
framestamp_status framestamp_set_variable_refresh(framestamp_loop *loop, bool variable);

// Says that the window is hidden. The loop then neither spins nor learns from slow frames.
framestamp_status framestamp_set_hidden(framestamp_loop *loop, bool hidden);

// Gives the rate that the monitor claims, or 0 if it is unknown. It is a hint, and may be rounded or stale.
framestamp_status framestamp_set_advertised_rate(framestamp_loop *loop, double hz);

// Forgets what was measured, and the time since the last frame, as after loading a level. The settings are kept.
framestamp_status framestamp_reset(framestamp_loop *loop);

// Changes the tick rate, without a jump in the picture.
framestamp_status framestamp_set_tick_rate(framestamp_loop *loop, double tick_hz);

// Makes game time pass `scale` times as fast, from 0, which pauses it, to 1000.
framestamp_status framestamp_set_time_scale(framestamp_loop *loop, double scale);

// Limits how much of a long frame is caught up on: 250 ms at first. An emulator gives its sound buffer's length.
framestamp_status framestamp_set_max_delta(framestamp_loop *loop, uint64_t limit_ns);

// Saves up to a tick of lag where ticks and frames nearly agree, by running the game at most 0.5% fast or slow.
framestamp_status framestamp_set_hold_blend(framestamp_loop *loop, bool hold);

// For an emulator: bends its speed by up to `share`, such as 0.01, so that each tick lasts as many frames as the next.
// It is from 0, which is off, to 0.1. Resample sound by the frame's `speed`.
framestamp_status framestamp_set_lock_tolerance(framestamp_loop *loop, double share);

// Counts on from `ticks` without running any, as on joining a server.
framestamp_status framestamp_set_ticks(framestamp_loop *loop, uint64_t ticks);

// Names the server's tick, with its fraction, at which the next frame should be. The loop eases there.
framestamp_status framestamp_follow(framestamp_loop *loop, double tick);

// Ends framestamp_follow.
framestamp_status framestamp_stop_following(framestamp_loop *loop);

// Reads the statistics. `size` is `sizeof *stats`.
framestamp_status framestamp_get_stats(const framestamp_loop *loop, framestamp_stats *stats, size_t size);

// Writes a line for people, such as "paced: the cap sets the rate; stamps from wayland", cut to fit `size` bytes.
framestamp_status framestamp_describe(const framestamp_loop *loop, char *text, size_t size);

// Starts writing a log for `framestamp replay`, over any file at `path`, which is UTF-8.
framestamp_status framestamp_start_log(framestamp_loop *loop, const char *path);

// Ends the log, if there is one, and says whether all of it was written.
framestamp_status framestamp_finish_log(framestamp_loop *loop);

// Reads the monotonic clock that stamps are on, in nanoseconds.
uint64_t framestamp_now(void);

// Reads a loop's clock: framestamp_now, unless its time is virtual.
framestamp_status framestamp_get_time(const framestamp_loop *loop, uint64_t *now_ns);

// Lets virtual time pass, in place of the work or the swap that would take so long.
framestamp_status framestamp_advance_time(framestamp_loop *loop, uint64_t span_ns);

// Makes a timer that is due at each `period_ns` after `start_ns`, on any one clock, such as the game's time.
// After a long frame it fires once, or with `catch_up` once for each period.
framestamp_status framestamp_timer_create(uint64_t period_ns,
                                          uint64_t start_ns,
                                          bool catch_up,
                                          framestamp_timer **timer);

// Says how many times to fire now.
framestamp_status framestamp_timer_poll(framestamp_timer *timer, uint64_t now_ns, uint64_t *count);

// Starts again, so that the timer is next due one period after `now_ns`.
framestamp_status framestamp_timer_reset(framestamp_timer *timer, uint64_t now_ns);

// Ends a timer. NULL is allowed.
framestamp_status framestamp_timer_destroy(framestamp_timer *timer);

// Why this thread's last failed call failed, or "". The text lasts until the next one fails.
const char *framestamp_last_error(void);

// For wrappers such as framestamp_sdl.h: makes "`what` is NULL" the last error, and returns FRAMESTAMP_ERROR_NULL.
framestamp_status framestamp_report_null(const char *what);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* FRAMESTAMP_H */
