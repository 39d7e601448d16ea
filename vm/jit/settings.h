/* The compiler's own command-line options. */
#pragma once

#include "protocol/support/base.h"

typedef struct JitSettings {
    bool use_compiler;
    bool wait_for_compiler;
    bool deoptimize_often;
    bool check_graphs;
    bool log_compilation;
    bool perf_map;
    size_t code_space_size;
    unsigned longest_gap;     /* in safepoints, between those that deoptimise */
    const char *print_graphs; /* a method, as "a/B.name", or NULL */
} JitSettings;

extern JitSettings jit_settings;
