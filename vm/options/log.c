#include "vm/options/log.h"

#include <errno.h>
#include <fnmatch.h>

#include "protocol/support/escape.h"
#include "vm/options/hooks.h"
#include "vm/options/options.h"

/* For fnmatch: a list of selectors, one of which turns these tags on. */
#define SELECTING(tags) "?(*,)" tags "?(\\*)?(=@(info|debug|trace))?(,*)"

uint64_t vm_start_time;
Log gc_log;
Log class_log;

void print_notice(FILE *stream, const char *format, ...) {
    AUTO_BUFFER Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&text, format, arguments);
    va_end(arguments);
    fputs(buffer_text(&text), stream);
    fflush(stream);
    record_notice(fileno(stream), buffer_text(&text));
}

void log_print(const Log *log, const char *tags, const char *format, ...) {
    AUTO_BUFFER Buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&message, format, arguments);
    va_end(arguments);
    AUTO_BUFFER Buffer escaped = {0};
    escape_text(&escaped, message.bytes, message.length, "");
    FILE *file = log->file ? log->file : stdout;
    print_notice(file, "[%.3fs][info][%s] %s\n",
                 (double)(monotonic_nanoseconds() - vm_start_time) / 1e9, tags,
                 buffer_text(&escaped));
}

/* An earlier run's file is added to, where HotSpot's rotation would keep it. */
static const char *enable(Log *log, const char *output) {
    log->enabled = true;
    if (!*output || same_text(output, "stdout") || same_text(output, "stderr")) {
        log->file = same_text(output, "stderr") ? stderr : NULL;
        return NULL;
    }
    AUTO_FREE char *path = options_expand_pid(output);
    log->file = fopen(path, "ae");
    return log->file ? NULL : strerror(errno);
}

/* A file's name may follow "file=", and may be quoted. */
static const char *take_output(char *rest) {
    if (!rest) {
        return "";
    }
    rest += starts_with(rest, "file=") ? strlen("file=") : 0;
    bool quoted = *rest == '"';
    rest += quoted;
    return strsep(&rest, quoted ? "\"" : ":");
}

const char *log_configure(const char *value) {
    AUTO_FREE char *copy = strdup(value);
    char *rest = copy;
    const char *selectors = strsep(&rest, ":");
    const char *output = take_output(rest);
    const char *fault = NULL;
    if (fnmatch(SELECTING("gc"), selectors, FNM_EXTMATCH) == 0) {
        fault = enable(&gc_log, output);
    }
    if (!fault && fnmatch(SELECTING("class+load"), selectors, FNM_EXTMATCH) == 0) {
        fault = enable(&class_log, output);
    }
    return fault;
}

const char *log_collections_to_file(const char *path) {
    return enable(&gc_log, path);
}
