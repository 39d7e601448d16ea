/* The fuzzers' seeded choices. */
#pragma once

#include <stdlib.h>

#include "protocol/support/base.h"

#define ANY_OF(array) ((array)[below(COUNT_OF(array))])

static inline size_t below(size_t limit) {
    return (size_t)lrand48() % limit;
}
