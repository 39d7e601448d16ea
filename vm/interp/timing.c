#include "vm/interp/timing.h"

Moment moment_of(UNUSED Thread *thread) {
    return (Moment){.tick = clock_now()};
}
