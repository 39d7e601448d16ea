/* What the commands do. The table's rows, in table/, say what each takes and gives. */
#pragma once

#include "debugger/commands/shell.h"

CommandAction do_break, do_tbreak, do_dprintf, do_watch, do_rwatch, do_awatch, do_catch_throw,
    do_catch_uncaught, do_catch_load, do_catch_gc, do_catch_promote;
CommandAction do_rbreak, do_trace, do_save_breakpoints, do_info_functions;
CommandAction do_skip, do_skip_delete, do_skip_enable, do_skip_disable, do_info_skip;
CommandAction do_condition, do_ignore, do_commands, do_enable, do_disable, do_delete, do_clear,
    do_info_breakpoints;
CommandAction do_run, do_start, do_continue, do_step, do_next, do_stepi, do_nexti, do_finish,
    do_until, do_advance, do_return, do_restart_frame, do_reload, do_attach, do_core, do_detach,
    do_kill;
CommandAction do_reverse_continue, do_reverse_step, do_reverse_next, do_reverse_stepi,
    do_reverse_nexti, do_reverse_finish;
CommandAction do_record, do_record_save, do_record_stop, do_set_direction, do_when, do_bookmark,
    do_info_bookmarks, do_goto, do_origin, do_info_writes, do_info_output;
CommandAction do_backtrace, do_frame, do_up, do_down, do_info_frame, do_info_args, do_info_locals,
    do_info_slots, do_info_operands, do_info_overflow, do_context;
CommandAction do_info_threads, do_thread, do_thread_apply, do_info_locks, do_info_jvms, do_jvm;
CommandAction do_jump, do_set_non_stop, do_set_handovers;
CommandAction do_list, do_directory, do_disassemble, do_info_scope, do_info_classes, do_info_class,
    do_info_constants;
CommandAction do_print, do_call, do_printf, do_set_variable, do_whatis, do_assert, do_display,
    do_undisplay, do_info_display;
CommandAction do_heap, do_heap_histogram, do_heap_objects, do_heap_ages, do_heap_mark, do_heap_diff,
    do_heap_export, do_info_memory, do_gc_minor, do_gc_full, do_dump;
CommandAction do_heap_referrers, do_heap_path, do_info_object;
CommandAction do_wait, do_interrupt, do_define, do_show_user, do_if, do_while, do_loop_break,
    do_loop_continue, do_shell, do_pipe, do_set_logging;
CommandAction do_help, do_source, do_echo, do_quit, do_show, do_set_context, do_set_pagination,
    do_set_fold, do_set_library, do_set_elements, do_set_args;

/* Shared by actions in several files. */
void describe_breakpoint(cJSON *into, Session *session, Breakpoint *breakpoint);
/* Fills in what a watchpoint is to be on, from its `text`, which stands at `place`. */
void take_watched(Session *session, const char *place, Breakpoint *wish);
/* The classes that a name means, loaded or on the class path; fails if there are none. */
ClassList take_classes(Session *session, const char **cursor);
/* Evaluates the rest of the line, which must give an object. */
ObjectHandle take_object(Session *session, const char *source);
/* Fails unless the VM is Vitro. */
Debuggee *heap_debuggee(Shell *shell);
WordList heap_space_names(void);
