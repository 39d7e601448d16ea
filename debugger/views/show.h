/* The text renderers, one for each shape of result. */
#pragma once

#include "debugger/views/text.h"

/* Parts that several results share. */
const char *place_text(const Text *out, const cJSON *frame);
const char *frame_text(const Text *out, const cJSON *frame);
const char *thread_text(const cJSON *thread);
const char *cell_text(const cJSON *cell);
const char *instruction_text(const cJSON *instruction);
const char *framework_fold_text(const cJSON *fold);
void say_handovers(Text *out, const cJSON *handovers);
void say_source_line(Text *out, const cJSON *line);
void say_variables(Text *out, const cJSON *variables, const char *indent);

Renderer show_nothing, show_text, show_event;
Renderer show_stop, show_kill, show_detach, show_reload;
Renderer show_breakpoint, show_breakpoints, show_ignore;
Renderer show_functions, show_new_breakpoints, show_saved_breakpoints, show_skip, show_skips;
Renderer show_backtrace, show_frame, show_frame_info, show_arguments, show_locals, show_slots,
    show_operands, show_scope, show_context;
Renderer show_threads, show_thread, show_thread_apply, show_locks, show_jvms;
Renderer show_listing, show_disassembly, show_classes, show_class, show_constants;
Renderer show_value, show_type, show_displays;
Renderer show_heap, show_histogram, show_objects, show_ages, show_referrers, show_path, show_mark,
    show_diff, show_object, show_memory, show_collection, show_file;
Renderer show_recorded_runs, show_record, show_saved_recording, show_moment, show_bookmarks,
    show_writes, show_output, show_past_lines, show_dprintf;
Renderer show_help, show_settings, show_sessions;
