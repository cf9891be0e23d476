// Checks that hold in a release build too.

#ifndef CHECK_H
#define CHECK_H

#include <framestamp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MS UINT64_C(1000000)
#define CHECK(condition) check((condition), #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == FRAMESTAMP_OK)
#define NEAR(value, expected, margin) CHECK(is_near((double)(value), (double)(expected), (margin)))
#define FAILS(call, status, words) CHECK((call) == FRAMESTAMP_ERROR_##status && strstr(framestamp_last_error(), words))

static inline void check(bool holds, const char *text, const char *file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: failed: %s\nlast error: %s\n", file, line, text, framestamp_last_error());
    exit(1);
}

static inline bool is_near(double value, double expected, double margin) {
    if (value >= expected - margin && value <= expected + margin) return true;
    fprintf(stderr, "got %g\n", value);
    return false;
}

static inline framestamp_stats stats_of(const framestamp_loop *loop) {
    framestamp_stats stats;
    OK(framestamp_get_stats(loop, &stats, sizeof stats));
    return stats;
}

static inline bool is_described(const framestamp_loop *loop, const char *words) {
    char text[256];
    OK(framestamp_describe(loop, text, sizeof text));
    return strstr(text, words) != NULL;
}

#endif
