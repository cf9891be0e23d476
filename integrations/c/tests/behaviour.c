// What each function does, on virtual time.

#include "check.h"

// A game on a display whose swap returns when the frame is shown.
typedef struct {
    framestamp_loop *loop;
    double hz;
    bool swap_waits, has_shown_stamps;
    uint64_t work_ns, tick_ns, gpu_ns;
    framestamp_frame frame;
} Rig;

static Rig start(double tick_hz, double hz) {
    Rig rig = {.hz = hz, .swap_waits = true, .has_shown_stamps = true, .work_ns = 2 * MS};
    OK(framestamp_create_virtual(tick_hz, &rig.loop));
    OK(framestamp_set_advertised_rate(rig.loop, hz));
    return rig;
}

static uint64_t now(const Rig *rig) {
    uint64_t time;
    OK(framestamp_get_time(rig->loop, &time));
    return time;
}

static void await_refresh(Rig *rig) {
    uint64_t next = (uint64_t)((double)(now(rig) + 1) * rig->hz / 1e9) + 1;
    OK(framestamp_advance_time(rig->loop, (uint64_t)((double)next * 1e9 / rig->hz) - now(rig)));
}

static void begin(Rig *rig) {
    OK(framestamp_wait(rig->loop));
    OK(framestamp_begin(rig->loop, &rig->frame, sizeof rig->frame));
}

static void finish(Rig *rig) {
    OK(framestamp_advance_time(rig->loop, rig->frame.ticks * rig->tick_ns));
    OK(framestamp_ticked(rig->loop));
    OK(framestamp_advance_time(rig->loop, rig->work_ns));
    uint64_t gpu_done = now(rig) + rig->gpu_ns;
    OK(framestamp_before_swap(rig->loop));
    if (gpu_done > now(rig)) OK(framestamp_advance_time(rig->loop, gpu_done - now(rig)));
    if (rig->swap_waits) await_refresh(rig);
    OK(framestamp_after_swap(rig->loop));
    if (rig->gpu_ns) OK(framestamp_gpu_time(rig->loop, rig->frame.id, rig->gpu_ns));
    if (rig->swap_waits && rig->has_shown_stamps) OK(framestamp_observe_shown(rig->loop, rig->frame.id, now(rig)));
}

static void frame(Rig *rig) {
    begin(rig);
    finish(rig);
}

// Returns the frames a second.
static double run(Rig *rig, uint64_t seconds) {
    uint64_t from = now(rig), frames = 0;
    for (; now(rig) < from + seconds * 1000 * MS; frames++) frame(rig);
    return (double)frames * 1e9 / (double)(now(rig) - from);
}

static double settled_fps(Rig *rig) {
    run(rig, 3);
    return run(rig, 30);
}

static double drawn(const Rig *rig) { return (double)(rig->frame.first_tick + rig->frame.ticks) + rig->frame.blend; }

static void motion_is_even(Rig *rig) {
    run(rig, 2);
    for (int i = 0; i < 500; i++) {
        double before = drawn(rig);
        frame(rig);
        NEAR(drawn(rig) - before, 60.0 / 144, 0.001);
        NEAR(rig->frame.delta_ns, 1e9 / 144, 1e4);
        NEAR(rig->frame.time_ns, now(rig), 1e5);
    }
    framestamp_stats stats = stats_of(rig->loop);
    CHECK(stats.frames == rig->frame.id + 1 && stats.shown + 2 > stats.frames && stats.refused_stamps == 0);
    CHECK(stats.missed_refreshes == 0 && !stats.paced && !stats.has_stamps && is_described(rig->loop, "no window"));
    NEAR(stats.refresh_hz, 144, 0.01);
    NEAR(stats.ticks, (double)stats.game_time_ns * 60 / 1e9, 1);
}

static void a_missed_refresh_and_a_false_stamp_are_counted(Rig *rig) {
    run(rig, 2);
    framestamp_stats before = stats_of(rig->loop);
    rig->work_ns = 8 * MS;
    frame(rig);
    rig->work_ns = 2 * MS;
    OK(framestamp_observe_shown(rig->loop, UINT64_MAX, UINT64_MAX));
    run(rig, 1);
    framestamp_stats after = stats_of(rig->loop);
    CHECK(after.missed_refreshes == 1 && after.judders > before.judders && after.refused_stamps == 1);
}

static void refreshes_give_the_rate_of_a_slower_game(Rig *rig) {
    OK(framestamp_set_advertised_rate(rig->loop, 0));
    OK(framestamp_set_pace(rig->loop, FRAMESTAMP_PACE_OFF));
    rig->has_shown_stamps = false;
    for (int i = 0; i < 300; i++) {
        frame(rig);
        OK(framestamp_observe_refresh(rig->loop, now(rig)));
        await_refresh(rig);
        OK(framestamp_observe_refresh(rig->loop, now(rig)));
    }
    NEAR(stats_of(rig->loop).refresh_hz, 144, 0.01);
}

static void low_lag_starts_frames_later(Rig *rig) {
    rig->hz = 60;
    OK(framestamp_set_advertised_rate(rig->loop, 60));
    run(rig, 5);
    uint64_t steady = stats_of(rig->loop).latency_ns;
    OK(framestamp_set_pace(rig->loop, FRAMESTAMP_PACE_LOW_LAG));
    run(rig, 10);
    CHECK(stats_of(rig->loop).latency_ns < steady / 2);
}

static void a_cap_is_even_or_exact(Rig *rig) {
    OK(framestamp_set_max_fps(rig->loop, 60));
    NEAR(settled_fps(rig), 48, 0.05);
    CHECK(stats_of(rig->loop).paced && stats_of(rig->loop).refreshes_per_frame == 3);
    OK(framestamp_set_exact_cap(rig->loop, true));
    NEAR(settled_fps(rig), 60, 0.06);
    OK(framestamp_set_max_fps(rig->loop, 0));
    NEAR(settled_fps(rig), 144, 0.15);
}

static void a_cap_is_exact_with_vsync_off(Rig *rig) {
    rig->swap_waits = false;
    OK(framestamp_set_vsync(rig->loop, false));
    OK(framestamp_set_max_fps(rig->loop, 200));
    NEAR(settled_fps(rig), 200, 0.2);
}

static void a_cap_is_exact_with_variable_refresh(Rig *rig) {
    rig->swap_waits = false;
    OK(framestamp_set_variable_refresh(rig->loop, true));
    OK(framestamp_set_max_fps(rig->loop, 141));
    NEAR(settled_fps(rig), 141, 0.14);
}

static void a_hidden_window_does_not_spin(Rig *rig) {
    run(rig, 2);
    rig->swap_waits = false;
    OK(framestamp_set_hidden(rig->loop, true));
    CHECK(run(rig, 10) < 144.2 && stats_of(rig->loop).hidden);
}

static void a_wait_for_the_swap_chain_is_no_work(Rig *rig) {
    rig->swap_waits = false;
    for (int i = 0; i < 1440; i++) {
        begin(rig);
        uint64_t before = now(rig);
        await_refresh(rig);
        OK(framestamp_waited(rig->loop, now(rig) - before));
        finish(rig);
    }
    NEAR(now(rig), 10e9, 1e7);
    CHECK(!stats_of(rig->loop).paced);
}

static void a_reset_drops_the_time_of_a_loading_screen(Rig *rig) {
    run(rig, 1);
    OK(framestamp_advance_time(rig->loop, 5000 * MS));
    OK(framestamp_reset(rig->loop));
    frame(rig);
    CHECK(rig->frame.ticks == 0 && stats_of(rig->loop).frames == 1);
}

static void a_cancelled_frame_keeps_its_ticks(Rig *rig) {
    run(rig, 1);
    begin(rig);
    framestamp_frame cancelled = rig->frame;
    OK(framestamp_cancel(rig->loop));
    frame(rig);
    CHECK(rig->frame.id == cancelled.id + 1 && rig->frame.first_tick == cancelled.first_tick + cancelled.ticks);
}

static void game_time_can_be_changed(Rig *rig) {
    run(rig, 1);
    OK(framestamp_set_tick_rate(rig->loop, 100));
    OK(framestamp_set_time_scale(rig->loop, 0.5));
    uint64_t before = stats_of(rig->loop).ticks;
    run(rig, 10);
    NEAR(stats_of(rig->loop).ticks - before, 500, 2);

    OK(framestamp_set_max_delta(rig->loop, 40 * MS));
    OK(framestamp_advance_time(rig->loop, 5000 * MS));
    frame(rig);
    CHECK(rig->frame.ticks == 2);
}

static void the_blend_can_be_held(Rig *rig) {
    OK(framestamp_set_tick_rate(rig->loop, 143.9));
    OK(framestamp_set_hold_blend(rig->loop, true));
    for (int i = 0; i < 5; i++) {
        run(rig, 3);
        CHECK(rig->frame.blend > 0.9f);
    }
}

static void an_emulator_locks_and_keeps_its_sound_fed(Rig *rig) {
    const double game_boy = 4194304.0 / 70224;
    rig->hz = 60.05;
    OK(framestamp_set_advertised_rate(rig->loop, 60));
    OK(framestamp_set_tick_rate(rig->loop, game_boy));
    OK(framestamp_set_lock_tolerance(rig->loop, 0.01));
    run(rig, 10);
    uint64_t from = now(rig);
    double samples = 0;
    for (int i = 0; i < 36000; i++) {
        frame(rig);
        CHECK(rig->frame.ticks == 1);
        samples += 48000 / (game_boy * rig->frame.speed);
    }
    CHECK(stats_of(rig->loop).locked);
    NEAR(samples / 48000, (double)(now(rig) - from) / 1e9, 0.005);
}

static void a_client_catches_up_with_its_server(Rig *rig) {
    OK(framestamp_set_ticks(rig->loop, 5000));
    for (int i = 0; i < 2 * 144; i++) {
        if (i == 144) OK(framestamp_advance_time(rig->loop, 2000 * MS));
        OK(framestamp_follow(rig->loop, 5000 + (double)now(rig) * 60 / 1e9));
        frame(rig);
        if (i == 144) CHECK(stats_of(rig->loop).ticks_behind > 50);
    }
    NEAR(drawn(rig), 5000 + (double)now(rig) * 60 / 1e9, 1);
    OK(framestamp_follow(rig->loop, 0));
    OK(framestamp_stop_following(rig->loop));
    double before = drawn(rig);
    run(rig, 1);
    NEAR(drawn(rig) - before, 60, 1);
}

static void the_spans_of_ticks_leave_no_gap(Rig *rig) {
    OK(framestamp_set_tick_rate(rig->loop, 250));
    uint64_t start, end, last_end = 0;
    for (int i = 0; i < 144; i++) {
        begin(rig);
        for (uint32_t tick = 0; tick < rig->frame.ticks; tick++, last_end = end) {
            OK(framestamp_tick_span(rig->loop, tick, &start, &end));
            CHECK((start == last_end || !last_end) && start <= end && end <= now(rig));
        }
        finish(rig);
    }
    NEAR(last_end, 1e9, 2e7);
}

static void the_log_has_each_frame(Rig *rig) {
    OK(framestamp_start_log(rig->loop, "frames-é.csv"));
    for (int i = 0; i < 10; i++) frame(rig);
    OK(framestamp_finish_log(rig->loop));
    frame(rig);

    FILE *log = fopen("frames-é.csv", "r");
    CHECK(log != NULL);
    int frames = 0;
    for (char line[200]; fgets(line, sizeof line, log);) frames += strncmp(line, "frame,", 6) == 0;
    fclose(log);
    CHECK(frames == 10);
}

static void a_later_header_gets_zeros_for_its_new_fields(Rig *rig) {
    struct {
        framestamp_frame known;
        uint64_t added;
    } later;
    memset(&later, 0xFF, sizeof later);
    OK(framestamp_begin(rig->loop, &later.known, sizeof later));
    CHECK(later.known.speed == 1 && later.added == 0);
}

static void a_timer_keeps_its_phase(bool catch_up) {
    framestamp_timer *timer;
    uint64_t count;
    OK(framestamp_timer_create(100 * MS, 0, catch_up, &timer));
    OK(framestamp_timer_poll(timer, 350 * MS, &count));
    CHECK(count == (catch_up ? 3u : 1u));
    OK(framestamp_timer_poll(timer, 400 * MS, &count));
    CHECK(count == 1);
    OK(framestamp_timer_reset(timer, 450 * MS));
    OK(framestamp_timer_poll(timer, 549 * MS, &count));
    CHECK(count == 0);
    OK(framestamp_timer_destroy(timer));
}

static void a_real_loop_is_on_the_librarys_clock(void) {
    Rig rig = {0};
    OK(framestamp_create(60, &rig.loop));
    uint64_t before = framestamp_now(), read = now(&rig);
    CHECK(0 < before && before <= read && read <= framestamp_now());
    OK(framestamp_destroy(rig.loop));
}

int main(void) {
    void (*const tests[])(Rig *) = {
        motion_is_even,
        a_missed_refresh_and_a_false_stamp_are_counted,
        refreshes_give_the_rate_of_a_slower_game,
        low_lag_starts_frames_later,
        a_cap_is_even_or_exact,
        a_cap_is_exact_with_vsync_off,
        a_cap_is_exact_with_variable_refresh,
        a_hidden_window_does_not_spin,
        a_wait_for_the_swap_chain_is_no_work,
        a_reset_drops_the_time_of_a_loading_screen,
        a_cancelled_frame_keeps_its_ticks,
        game_time_can_be_changed,
        the_blend_can_be_held,
        an_emulator_locks_and_keeps_its_sound_fed,
        a_client_catches_up_with_its_server,
        the_spans_of_ticks_leave_no_gap,
        the_log_has_each_frame,
        a_later_header_gets_zeros_for_its_new_fields,
    };
    for (size_t i = 0; i < sizeof tests / sizeof *tests; i++) {
        Rig rig = start(60, 144);
        tests[i](&rig);
        OK(framestamp_destroy(rig.loop));
    }
    a_timer_keeps_its_phase(false);
    a_timer_keeps_its_phase(true);
    a_real_loop_is_on_the_librarys_clock();
    return 0;
}
