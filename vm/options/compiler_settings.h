/* The compiler's own command-line options. */
#pragma once

#include "protocol/support/base.h"
#include "vm/options/hooks.h"

typedef struct JitSettings {
    bool use_compiler;
    bool wait_for_compiler;
    bool deoptimize_often;
    bool check_graphs;
    bool log_compilation;
    bool log_intrinsics;
    bool perf_map;
    size_t code_space_size;
    unsigned longest_gap;     /* in safepoints, between those that deoptimise */
    uint32_t disabled_passes; /* a bit for each Pass */
    const char *print_graphs; /* a method, as "a/B.name", or NULL */
} JitSettings;

extern JitSettings jit_settings;

/* Said once by a run that wants the compiler and cannot have it. The reason comes in two parts. */
#define NO_COMPILER_NOTICE "vitro: running slowly, without the compiler: %s %s (-Xint hides this)\n"
