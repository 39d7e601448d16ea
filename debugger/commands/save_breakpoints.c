/* Writes the breakpoints as a script that makes them again. */
#include "debugger/commands/actions.h"

static const char *command_for(const Breakpoint *breakpoint) {
    switch (breakpoint->kind) {
    case BREAK_CODE:
        return breakpoint->temporary ? "tbreak" : "break";
    case BREAK_WRITE:
        return "watch";
    case BREAK_READ:
        return "rwatch";
    case BREAK_ACCESS:
        return "awatch";
    default:
        return breakpoint_title(breakpoint);
    }
}

/* A file keeps its folders, and a field gets its class: no frame will complete them. */
static const char *subject_of(const Breakpoint *breakpoint) {
    const Spec *spec = &breakpoint->spec;
    if (breakpoint->field_name) {
        return scratch_format("%s.%s", spec->class, breakpoint->field_name);
    }
    if (!spec->file) {
        return breakpoint->text;
    }
    const char *quote = strpbrk(spec->file, " \t,:(@") ? "\"" : "";
    return scratch_format("%s%s%s%s", quote, spec->file, quote,
                          breakpoint->text + strlen(after_last(spec->file, '/')));
}

static void write_settings(Buffer *script, const Breakpoint *breakpoint) {
    if (breakpoint->condition && breakpoint->format) {
        buffer_format(script, "condition $bpnum %s\n", breakpoint->condition);
    }
    if (breakpoint->ignore_count > 0) {
        buffer_format(script, "ignore $bpnum %lld\n", (long long)breakpoint->ignore_count);
    }
    if (!breakpoint->enabled) {
        buffer_append_text(script, "disable $bpnum\n");
    }
    if (breakpoint->commands.count > 0) {
        buffer_append_text(script, "commands\n");
        VECTOR_EACH (command, &breakpoint->commands) {
            buffer_format(script, "  %s\n", *command);
        }
        buffer_append_text(script, "end\n");
    }
}

static void write_breakpoint(Buffer *script, const Breakpoint *breakpoint) {
    const char *subject = subject_of(breakpoint);
    buffer_format(script, "%s%s%s", command_for(breakpoint), *subject ? " " : "", subject);
    if (breakpoint->format) {
        buffer_format(script, ",%s", breakpoint->format);
    }
    if (breakpoint->thread) {
        buffer_format(script, " thread %zu", breakpoint->thread);
    }
    if (breakpoint->condition && !breakpoint->format) {
        buffer_format(script, " if %s", breakpoint->condition);
    }
    buffer_append_byte(script, '\n');
    write_settings(script, breakpoint);
}

void do_save_breakpoints(Shell *shell, const char *arguments, cJSON *result) {
    Session *session = &shell->session;
    const char *path = take_path(&arguments);
    Buffer *script = scratch_buffer();
    int64_t saved = 0;
    VECTOR_EACH (entry, &session->breakpoints.list) {
        breakpoint_count_skipped(session, *entry);
        if (breakpoint_is_on_one_value(*entry)) {
            session_notify(session, "The %s on %s is left out: it ends with this run.",
                           breakpoint_title(*entry), (*entry)->text);
        } else {
            write_breakpoint(script, *entry);
            saved++;
        }
    }
    if (saved == 0) {
        fail("There are no breakpoints to save.");
    }
    file_write(path, script->bytes, script->length);
    put_string(result, "file", path);
    put_integer(result, "count", saved);
}
