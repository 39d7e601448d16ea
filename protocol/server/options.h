/* The options of -agentlib:jdwp and -Xrunjdwp. */
#pragma once

#include <stdio.h>

#include "protocol/jdwp/transport.h"

typedef struct ServerOptions {
    const char *address; /* NULL: a free loopback port */
    bool listens;
    bool suspends;
    bool is_quiet;
    bool lists_virtual_threads;
    int timeout_milliseconds; /* for the first connection; 0 is none */
    JdwpAdmission admission;
    /* With either of these the server starts only when the exception is thrown. */
    const char *on_throw;
    bool on_uncaught;
    bool on_jcmd;       /* it starts only at the command VM.start_java_debugging */
    const char *launch; /* a command to run once the server has started */
    const char *trace;  /* a file, or "-" for standard error */
    FILE *trace_stream; /* opened by server_read_options */
    bool wants_help;
} ServerOptions;

extern const char server_options_help[];

/* The strings are kept in the arena. On failure, says why in `error`. */
bool server_options_parse(const char *text, Arena *arena, ServerOptions *options, Buffer *error);
