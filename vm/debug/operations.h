/* The live target's operations, each with the type that target.h gives it. */
#pragma once

#include "include/target.h"

/* X(operation). Those on the heap each stop the world for themselves. */
/* clang-format off */
#define LIVE_OPERATIONS(X) \
    X(classes) X(describe_class) X(fields) X(methods) X(describe_field) X(describe_method) \
    X(constant_pool) X(resolved_constants) X(class_layout) X(modules) X(describe_module) \
    X(threads) X(describe_thread) X(describe_group) X(thread_monitors) X(frame_count) X(frame) \
    X(frame_sites) X(frame_values) X(describe_object) X(read_field) X(read_elements) \
    X(read_string) X(object_monitor) X(object_placement) X(memory) X(heap) X(open_heap) \
    X(heap_export) X(virtual_threads)

#define LIVE_CONTROLS(X) \
    X(suspend) X(resume) X(interrupt) X(stop) X(pop_frames) X(force_return) X(redefine) \
    X(write_field) X(write_elements) X(write_frame) X(new_string) X(new_array) X(pin) \
    X(is_collected) X(release) X(machine_code) X(collect) X(heap_mark) X(handovers) X(jump)
/* clang-format on */

#define X(name) __typeof__(*((TargetOperations *)0)->name) live_##name;
LIVE_OPERATIONS(X)
#undef X

#define X(name) __typeof__(*((TargetControl *)0)->name) live_##name;
LIVE_CONTROLS(X)
#undef X
