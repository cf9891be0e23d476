#include "options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] = "Scrolls a picture at 240 px/s from 60 ticks a second. The arrow keys turn it.\n\n"
                            "usage: sdl-scroller [OPTION]...\n"
                            "  --plain          Use the textbook loop, and not framestamp\n"
                            "  --pace PACE      off, steady (the default) or low-lag\n"
                            "  --max-fps FPS    Cap the frame rate\n"
                            "  --load MIN:MAX   Work for a random time in each frame, in milliseconds\n";

static void refuse(const char *what, const char *why) {
    fprintf(stderr, "sdl-scroller: %s: %s\n", what, why);
    exit(2);
}

// The value of the option `name`, written "name value" or "name=value". NULL if another option is next.
static const char *take_value(char ***next, const char *name) {
    const char *argument = **next;
    size_t length = strlen(name);
    if (strncmp(argument, name, length) != 0) return NULL;
    if (argument[length] == '=') return argument + length + 1;
    if (argument[length] != '\0') return NULL;
    if (!*++*next) refuse(name, "expected a value");
    return **next;
}

static framestamp_pace parse_pace(const char *text) {
    if (strcmp(text, "off") == 0) return FRAMESTAMP_PACE_OFF;
    if (strcmp(text, "low-lag") == 0) return FRAMESTAMP_PACE_LOW_LAG;
    if (strcmp(text, "steady") != 0) refuse("--pace", "expected off, steady or low-lag");
    return FRAMESTAMP_PACE_STEADY;
}

static double parse_fps(const char *text) {
    char *end;
    double fps = strtod(text, &end);
    if (*end || !(fps >= 1 && fps <= 10000)) refuse("--max-fps", "expected a number from 1 to 10000");
    return fps;
}

static void parse_load(const char *text, Options *options) {
    char *end;
    double min = strtod(text, &end);
    double max = *end == ':' ? strtod(end + 1, &end) : min;
    if (end == text || *end || !(0 <= min && min <= max && max <= 1000))
        refuse("--load", "expected MIN:MAX, in milliseconds from 0 to 1000, such as 10:22");
    options->min_load_ms = min;
    options->max_load_ms = max;
}

Options parse_options(char **arguments) {
    Options options = {.pace = FRAMESTAMP_PACE_STEADY};
    for (char **next = arguments + 1; *next; next++) {
        const char *value;
        if (strcmp(*next, "--help") == 0 || strcmp(*next, "-h") == 0) {
            fputs(usage, stdout);
            exit(0);
        } else if (strcmp(*next, "--plain") == 0) {
            options.plain = true;
        } else if ((value = take_value(&next, "--pace"))) {
            options.pace = parse_pace(value);
        } else if ((value = take_value(&next, "--max-fps"))) {
            options.max_fps = parse_fps(value);
        } else if ((value = take_value(&next, "--load"))) {
            parse_load(value, &options);
        } else {
            refuse(*next, "no such option; see --help");
        }
    }
    if (options.plain && options.pace != FRAMESTAMP_PACE_STEADY) refuse("--pace", "the loop of --plain has no pacer");
    return options;
}
