// Each mistake gives a status and a message, and the loop goes on.

#define _POSIX_C_SOURCE 200809L

#include "check.h"

#include <math.h>
#include <pthread.h>

// The message must start with the function's name.
#define REFUSED(call) CHECK((call) == status && !strncmp(framestamp_last_error(), #call, strcspn(#call, "(")))

static framestamp_frame frame;
static framestamp_stats stats;
static uint64_t number;
static char text[8];

static void every_call_is_refused(framestamp_loop *loop, framestamp_status status) {
    REFUSED(framestamp_attach_wayland(loop, &stats, &stats));
    REFUSED(framestamp_attach_x11(loop, 1));
    REFUSED(framestamp_attach_win32(loop, &stats));
    REFUSED(framestamp_attach_cocoa(loop, &stats));
    REFUSED(framestamp_detach(loop));
    REFUSED(framestamp_abandon_window(loop));
    REFUSED(framestamp_read_dxgi(loop, &stats));
    REFUSED(framestamp_observe_shown(loop, 0, 0));
    REFUSED(framestamp_observe_refresh(loop, 0));
    REFUSED(framestamp_wait(loop));
    REFUSED(framestamp_begin(loop, &frame, sizeof frame));
    REFUSED(framestamp_before_swap(loop));
    REFUSED(framestamp_after_swap(loop));
    REFUSED(framestamp_cancel(loop));
    REFUSED(framestamp_ticked(loop));
    REFUSED(framestamp_waited(loop, 0));
    REFUSED(framestamp_gpu_time(loop, 0, 0));
    REFUSED(framestamp_tick_span(loop, 0, &number, &number));
    REFUSED(framestamp_set_pace(loop, FRAMESTAMP_PACE_OFF));
    REFUSED(framestamp_set_max_fps(loop, 60));
    REFUSED(framestamp_set_exact_cap(loop, true));
    REFUSED(framestamp_set_vsync(loop, true));
    REFUSED(framestamp_set_variable_refresh(loop, true));
    REFUSED(framestamp_set_hidden(loop, true));
    REFUSED(framestamp_set_advertised_rate(loop, 60));
    REFUSED(framestamp_reset(loop));
    REFUSED(framestamp_set_tick_rate(loop, 60));
    REFUSED(framestamp_set_time_scale(loop, 1));
    REFUSED(framestamp_set_max_delta(loop, 1));
    REFUSED(framestamp_set_hold_blend(loop, true));
    REFUSED(framestamp_set_lock_tolerance(loop, 0));
    REFUSED(framestamp_set_ticks(loop, 0));
    REFUSED(framestamp_follow(loop, 0));
    REFUSED(framestamp_stop_following(loop));
    REFUSED(framestamp_get_stats(loop, &stats, sizeof stats));
    REFUSED(framestamp_describe(loop, text, sizeof text));
    REFUSED(framestamp_start_log(loop, "unused.csv"));
    REFUSED(framestamp_finish_log(loop));
    REFUSED(framestamp_get_time(loop, &number));
    REFUSED(framestamp_advance_time(loop, 0));
}

static void *from_another_thread(void *loop) {
    CHECK(*framestamp_last_error() == '\0');
    every_call_is_refused(loop, FRAMESTAMP_ERROR_HANDLE);
    FAILS(framestamp_destroy(loop), HANDLE, "another thread");
    return NULL;
}

static void wrong_loops(framestamp_loop *loop) {
    every_call_is_refused(NULL, FRAMESTAMP_ERROR_NULL);
    OK(framestamp_destroy(NULL));

    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, from_another_thread, loop) == 0 && pthread_join(thread, NULL) == 0);

    framestamp_loop *old, *next;
    OK(framestamp_create(60, &old));
    OK(framestamp_destroy(old));
    OK(framestamp_create(60, &next));
    every_call_is_refused(old, FRAMESTAMP_ERROR_HANDLE);
    FAILS(framestamp_destroy(old), HANDLE, "destroyed");
    OK(framestamp_destroy(next));
}

static void null_pointers(framestamp_loop *loop) {
    FAILS(framestamp_create(60, NULL), NULL, "loop is NULL");
    FAILS(framestamp_create_virtual(60, NULL), NULL, "loop is NULL");
    FAILS(framestamp_attach_wayland(loop, NULL, &stats), NULL, "display");
    FAILS(framestamp_attach_wayland(loop, &stats, NULL), NULL, "surface");
    FAILS(framestamp_attach_win32(loop, NULL), NULL, "hwnd");
    FAILS(framestamp_attach_cocoa(loop, NULL), NULL, "window_or_view");
    FAILS(framestamp_read_dxgi(loop, NULL), NULL, "swap_chain");
    FAILS(framestamp_begin(loop, NULL, sizeof frame), NULL, "frame is NULL");
    FAILS(framestamp_tick_span(loop, 0, NULL, &number), NULL, "start_ns");
    FAILS(framestamp_tick_span(loop, 0, &number, NULL), NULL, "end_ns");
    FAILS(framestamp_get_stats(loop, NULL, sizeof stats), NULL, "stats is NULL");
    FAILS(framestamp_describe(loop, NULL, 1), NULL, "text");
    FAILS(framestamp_start_log(loop, NULL), NULL, "path");
    FAILS(framestamp_get_time(loop, NULL), NULL, "now_ns");
    FAILS(framestamp_report_null("mine"), NULL, "mine is NULL");
    FAILS(framestamp_report_null(NULL), NULL, "a pointer is NULL");
}

static void wrong_values(framestamp_loop *loop) {
    const double wrong[] = {-1, 1e300, NAN, INFINITY};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        FAILS(framestamp_set_tick_rate(loop, wrong[i]), ARGUMENT, "tick_hz");
        FAILS(framestamp_set_max_fps(loop, wrong[i]), ARGUMENT, "fps is");
        FAILS(framestamp_set_advertised_rate(loop, wrong[i]), ARGUMENT, "hz is");
        FAILS(framestamp_set_time_scale(loop, wrong[i]), ARGUMENT, "scale is");
        FAILS(framestamp_set_lock_tolerance(loop, wrong[i]), ARGUMENT, "share is");
    }
    framestamp_loop *other = loop;
    FAILS(framestamp_create(0, &other), ARGUMENT, "tick_hz is 0");
    CHECK(other == NULL);
    FAILS(framestamp_create_virtual(NAN, &other), ARGUMENT, "tick_hz");
    FAILS(framestamp_follow(loop, NAN), ARGUMENT, "tick is");
    FAILS(framestamp_set_pace(loop, 3), ARGUMENT, "pace is 3");
    FAILS(framestamp_set_max_delta(loop, 0), ARGUMENT, "limit_ns");
    FAILS(framestamp_attach_x11(loop, 0), ARGUMENT, "window is 0");
    FAILS(framestamp_attach_x11(loop, 1), ARGUMENT, "virtual time");
    FAILS(framestamp_begin(loop, &frame, sizeof(void *)), ARGUMENT, "sizeof *frame");
    FAILS(framestamp_get_stats(loop, &stats, 0), ARGUMENT, "sizeof *stats");
    FAILS(framestamp_describe(loop, text, 0), ARGUMENT, "size is 0");
    OK(framestamp_describe(loop, text, sizeof text));
    CHECK(strlen(text) == sizeof text - 1);
}

static void wrong_orders(framestamp_loop *loop) {
    OK(framestamp_wait(loop));
    OK(framestamp_wait(loop));
    FAILS(framestamp_before_swap(loop), ORDER, "framestamp_begin comes next");
    FAILS(framestamp_cancel(loop), ORDER, "framestamp_begin");
    FAILS(framestamp_ticked(loop), ORDER, "framestamp_begin");
    FAILS(framestamp_waited(loop, 0), ORDER, "framestamp_begin");
    FAILS(framestamp_tick_span(loop, 0, &number, &number), ORDER, "framestamp_begin");

    OK(framestamp_begin(loop, &frame, sizeof frame));
    FAILS(framestamp_tick_span(loop, frame.ticks, &number, &number), ARGUMENT, "index");
    FAILS(framestamp_wait(loop), ORDER, "framestamp_before_swap");
    FAILS(framestamp_begin(loop, &frame, sizeof frame), ORDER, "framestamp_before_swap");
    FAILS(framestamp_after_swap(loop), ORDER, "framestamp_before_swap");

    OK(framestamp_before_swap(loop));
    FAILS(framestamp_before_swap(loop), ORDER, "framestamp_after_swap comes next");
    FAILS(framestamp_wait(loop), ORDER, "framestamp_after_swap");
    FAILS(framestamp_cancel(loop), ORDER, "framestamp_after_swap");

    OK(framestamp_after_swap(loop));
    frame.ticks = 99;
    FAILS(framestamp_begin(loop, &frame, sizeof frame), ORDER, "framestamp_wait comes next");
    CHECK(frame.ticks == 0);
}

static void run_a_frame(framestamp_loop *loop) {
    OK(framestamp_wait(loop));
    OK(framestamp_begin(loop, &frame, sizeof frame));
    OK(framestamp_before_swap(loop));
    OK(framestamp_after_swap(loop));
}

static void extreme_numbers(framestamp_loop *loop) {
    const uint64_t extremes[] = {1, UINT64_MAX / 2, UINT64_MAX};
    for (size_t i = 0; i < sizeof extremes / sizeof *extremes; i++) {
        OK(framestamp_set_tick_rate(loop, i % 2 ? 0.001 : 1e6));
        OK(framestamp_set_max_fps(loop, i % 2 ? 1e6 : 0.001));
        OK(framestamp_set_max_delta(loop, extremes[i]));
        OK(framestamp_set_ticks(loop, extremes[i]));
        OK(framestamp_follow(loop, -1e18));
        OK(framestamp_gpu_time(loop, frame.id, extremes[i]));
        OK(framestamp_gpu_time(loop, extremes[i], 1));
        OK(framestamp_observe_shown(loop, frame.id, extremes[i]));
        OK(framestamp_observe_refresh(loop, extremes[i]));
        OK(framestamp_advance_time(loop, extremes[i]));
        for (int count = 0; count < 50; count++) run_a_frame(loop);
    }
}

static void failing_logs(framestamp_loop *loop) {
    FAILS(framestamp_start_log(loop, "no/such/folder.csv"), IO, "no/such/folder.csv");
    FAILS(framestamp_start_log(loop, "\xFF.csv"), ARGUMENT, "UTF-8");
#ifdef __linux__
    OK(framestamp_start_log(loop, "/dev/full"));
    FAILS(framestamp_start_log(loop, "second.csv"), ORDER, "framestamp_finish_log");
    FAILS(framestamp_finish_log(loop), IO, "incomplete");
#endif
    OK(framestamp_finish_log(loop));
}

static void wrong_timers(void) {
    framestamp_timer *timer;
    FAILS(framestamp_timer_create(0, 0, false, &timer), ARGUMENT, "period_ns is 0");
    FAILS(framestamp_timer_create(1, 0, false, NULL), NULL, "timer is NULL");
    FAILS(framestamp_timer_poll(NULL, 0, &number), NULL, "timer is NULL");
    FAILS(framestamp_timer_reset(NULL, 0), NULL, "timer is NULL");
    OK(framestamp_timer_destroy(NULL));

    OK(framestamp_timer_create(1, 0, false, &timer));
    FAILS(framestamp_timer_poll(timer, 0, NULL), NULL, "count");
    FAILS(framestamp_wait((framestamp_loop *)timer), HANDLE, "loop");
    OK(framestamp_timer_destroy(timer));
    FAILS(framestamp_timer_poll(timer, 0, &number), HANDLE, "destroyed");
    FAILS(framestamp_timer_destroy(timer), HANDLE, "destroyed");
}

static void a_window_of_another_system(void) {
    framestamp_loop *loop;
    OK(framestamp_create(60, &loop));
    FAILS(framestamp_advance_time(loop, 1), ARGUMENT, "framestamp_create_virtual");
    OK(framestamp_attach_win32(loop, &stats));
    OK(framestamp_read_dxgi(loop, &stats));
    run_a_frame(loop);
    CHECK(!stats_of(loop).has_stamps && is_described(loop, "no stamps: the window is"));
    OK(framestamp_detach(loop));
    CHECK(is_described(loop, "no window"));
    OK(framestamp_abandon_window(loop));
    OK(framestamp_destroy(loop));
}

int main(void) {
    void (*const tests[])(framestamp_loop *) = {
        wrong_loops, null_pointers, wrong_values, wrong_orders, extreme_numbers, failing_logs,
    };
    for (size_t i = 0; i < sizeof tests / sizeof *tests; i++) {
        framestamp_loop *loop;
        OK(framestamp_create_virtual(60, &loop));
        tests[i](loop);
        run_a_frame(loop);
        OK(framestamp_destroy(loop));
    }
    wrong_timers();
    a_window_of_another_system();
    return 0;
}
