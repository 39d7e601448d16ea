/* vdb's command line. */
#pragma once

#include <stdio.h>

#include "debugger/support/words.h"

/* X(name, spelling, argument or "", explanation) */
#define OPTIONS(X)                                                                             \
    X(ATTACH, "--attach", "HOST:PORT|PID", "attach to a JDWP VM, or to a Vitro VM by its pid") \
    X(LISTEN, "--listen", "[HOST:]PORT", "wait for a VM that was started with server=n")       \
    X(EXEC, "--exec", "COMMAND...", "run a build tool, and debug the JVMs that it starts")     \
    X(CORE, "--core", "FILE|last", "open a dump")                                              \
    X(RECORD, "--record", "FILE", "run the program and record it, with no prompt")             \
    X(CHAOS, "--chaos", "", "with --record: switch threads at random, to bring out races")     \
    X(UNTIL_FAILURE, "--until-failure", "",                                                    \
      "with --record: repeat with chaos; keep the run that fails")                             \
    X(RUNS, "--runs", "N", "with --until-failure: give up after so many runs")                 \
    X(SEED, "--seed", "N", "the seed of the first run with chaos")                             \
    X(REPLAY, "--replay", "FILE|last", "debug a recording, forwards and backwards")            \
    X(SERVE, "--serve", "[HOST:]PORT", "with --core or --replay: let jdb or an IDE attach")    \
    X(SESSION, "--session", "NAME", "start a debugger that stays, or run commands in it")      \
    X(SESSIONS, "--sessions", "", "list your sessions")                                        \
    X(IDLE, "--idle", "SECONDS", "end a new session after so long unused; 3600 by default")    \
    X(DAP, "--dap", "", "speak the Debug Adapter Protocol to an editor")                       \
    X(COMMAND, "-ex", "COMMAND", "run a command first; may be repeated")                       \
    X(SCRIPT, "-x", "FILE", "run a file's commands first; may be repeated")                    \
    X(NO_INIT, "-nx", "", "do not read ~/.vdbinit")                                            \
    X(BATCH, "--batch", "", "end after the commands, or at the first that fails")              \
    X(JSON, "--json", "", "write JSON Lines, one for each command or event")                   \
    X(ECHO, "--echo", "", "print each command of a script before its result")                  \
    X(TIMEOUT, "--timeout", "SECONDS",                                                         \
      "then print all stacks and end; with --record, fail that run")                           \
    X(CHILD_RESULT, "--return-child-result", "", "end with the program's exit status")         \
    X(SOURCE_PATH, "--sourcepath", "PATH", "more folders and archives to search for sources")  \
    X(JAVA, "--java", "FILE", "launch the program on this JVM instead of Vitro")               \
    X(QUIET, "-q", "", "print no greeting")                                                    \
    X(REFERENCE, "--reference", "", "print the command reference in Markdown")                 \
    X(HELP, "--help", "", "print this text")                                                   \
    X(VERSION, "--version", "", "print the version")

typedef enum OptionName {
#define X(name, spelling, argument, explanation) OPTION_##name,
    OPTIONS(X)
#undef X
        OPTION_COUNT
} OptionName;

typedef struct Script {
    bool is_file;
    const char *text;    /* a command, or a file's name */
    const char *content; /* of that file, if it has been read; or NULL */
} Script;

typedef struct Options {
    const char *given[OPTION_COUNT]; /* the last argument, "" if it takes none, or NULL */
    VECTOR(Script) scripts;
    WordList source_paths;
    WordList program; /* java's arguments, or with --exec a command */
    double timeout;   /* in seconds, or zero */
    double idle_time;
    int64_t most_runs; /* or zero */
    int64_t seed;
} Options;

/* vdb's options may stand anywhere before the main class. The lists are scratch memory. */
Options options_parse(int count, char **arguments);
void options_print_usage(FILE *out);
/* Whether they give any way of getting at a program. */
bool options_name_program(const Options *options);

/* What a running session needs of them, as words, and back. */
WordList options_to_request(const Options *options);
Options options_from_request(WordList words);
