// The header is C++ too, and a loop may be ended by a global's destructor, after the thread's own have run.

#include "check.h"

#include <memory>

struct Destroy {
    void operator()(framestamp_loop *loop) const {
        FAILS(framestamp_after_swap(loop), ORDER, "framestamp_begin");
        OK(framestamp_destroy(loop));
    }
};

static std::unique_ptr<framestamp_loop, Destroy> game;

int main() {
    framestamp_loop *loop = nullptr;
    OK(framestamp_create(60, &loop));
    game.reset(loop);
    OK(framestamp_set_pace(loop, FRAMESTAMP_PACE_LOW_LAG));
}
