// The scroller's command line.

#ifndef OPTIONS_H
#define OPTIONS_H

#include <framestamp.h>

typedef struct {
    bool plain;
    framestamp_pace pace;
    double max_fps;
    double min_load_ms, max_load_ms;
} Options;

// Exits on --help and on a mistake.
Options parse_options(char **arguments);

#endif
