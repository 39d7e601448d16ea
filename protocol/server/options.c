#include "protocol/server/options.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* X(name, how it is parsed, member, its values, meaning) */
#define OPTIONS(X)                                                                          \
    X(server, flag, listens, "y|n", "listen for a debugger, or connect to one (n)")         \
    X(address, text, address, "ADDRESS", "PORT (loopback), HOST:PORT, *:PORT or unix:PATH") \
    X(suspend, flag, suspends, "y|n", "wait for the debugger before main runs (y)")         \
    X(timeout, number, timeout_milliseconds, "MILLISECONDS",                                \
      "how long to wait for the connection")                                                \
    X(quiet, flag, is_quiet, "y|n", "do not print the listening address (n)")               \
    X(includevirtualthreads, flag, lists_virtual_threads, "y|n",                            \
      "list virtual threads among all threads (n)")                                         \
    X(allow, text, admission.allow, "LIST",                                                 \
      "the addresses and subnets that may connect, joined by +")                            \
    X(anyuser, flag, admission.any_user, "y|n", "admit other users of this machine (n)")    \
    X(onthrow, text, on_throw, "CLASS", "start only when this exception is thrown")         \
    X(onuncaught, flag, on_uncaught, "y|n", "start only at an uncaught exception (n)")      \
    X(onjcmd, flag, on_jcmd, "y|n", "start only at jcmd's VM.start_java_debugging (n)")     \
    X(launch, text, launch, "COMMAND", "run this with the transport and the address")       \
    X(trace, text, trace, "FILE", "write each packet in readable form; - is standard error")

/* HotSpot's options that change nothing here. */
static const char *const accepted_options[] = {"strict", "mutf8", "stdalloc"};

#define X(name, form, member, values, meaning) "  " #name "=" values "\n      " meaning "\n"
const char server_options_help[] =
    "Usage: -agentlib:jdwp=transport=dt_socket,OPTION=VALUE,...\n" OPTIONS(X);
#undef X

static bool parse_flag(const char *value, bool *out) {
    *out = same_text(value, "y");
    return *out || same_text(value, "n");
}

static bool parse_text(const char *value, const char **out) {
    *out = value;
    return *value;
}

static bool parse_number(const char *value, int *out) {
    char *end;
    long number = strtol(value, &end, 10);
    *out = (int)number;
    return *value && !*end && number >= 0 && number <= INT_MAX;
}

static bool parse_option(const char *option, const char *value, ServerOptions *options,
                         Buffer *error) {
#define X(name, form, member, values, meaning)                                     \
    if (same_text(option, #name)) {                                                \
        bool is_valid = parse_##form(value, &options->member);                     \
        if (!is_valid) {                                                           \
            buffer_format(error, "%s takes %s, not \"%s\"", #name, values, value); \
        }                                                                          \
        return is_valid;                                                           \
    }
    OPTIONS(X)
#undef X
    if (same_text(option, "transport")) {
        bool is_socket = same_text(value, "dt_socket");
        if (!is_socket) {
            buffer_format(error, "the only transport is dt_socket, not \"%s\"", value);
        }
        return is_socket;
    }
    for (size_t i = 0; i < COUNT_OF(accepted_options); i++) {
        if (same_text(option, accepted_options[i])) {
            return true;
        }
    }
    buffer_format(error, "unknown option \"%s\"; -agentlib:jdwp=help lists them", option);
    return false;
}

/* Cuts the next option off `rest`. Quotes, which are dropped, let a value hold commas. */
static char *take_option(char **rest) {
    char *option = *rest;
    char *out = option;
    char *in = option;
    for (char quote = 0; *in && (quote || *in != ','); in++) {
        if (quote ? *in == quote : *in == '"' || *in == '\'') {
            quote = quote ? 0 : *in;
        } else {
            *out++ = *in;
        }
    }
    *rest = *in ? in + 1 : in;
    *out = '\0';
    return option;
}

static const char *find_conflict(const ServerOptions *options) {
    if (!options->listens && !options->address) {
        return "server=n needs the debugger's address";
    }
    if (!options->listens && options->admission.allow) {
        return "allow needs server=y";
    }
    if (options->on_jcmd && !options->listens) {
        return "onjcmd needs server=y";
    }
    if (options->on_jcmd && (options->on_throw || options->on_uncaught)) {
        return "onjcmd does not go with onthrow or onuncaught";
    }
    if (!jdwp_allow_list_is_valid(options->admission.allow)) {
        return "allow takes * or numeric addresses and subnets joined by +";
    }
    return NULL;
}

bool server_options_parse(const char *text, Arena *arena, ServerOptions *options, Buffer *error) {
    *options = (ServerOptions){.suspends = true, .wants_help = same_text(text, "help")};
    if (options->wants_help) {
        return true;
    }
    for (char *rest = arena_string(arena, text, strlen(text)); *rest;) {
        char *value = take_option(&rest);
        const char *option = strsep(&value, "=");
        if (!parse_option(option, value ? value : "", options, error)) {
            return false;
        }
    }
    const char *conflict = find_conflict(options);
    buffer_append_text(error, conflict ? conflict : "");
    return !conflict;
}
