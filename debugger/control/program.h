/* What `run` starts: Java arguments, a source file, a build tool that starts a JVM itself, or a
 * replay. */
#pragma once

#include "debugger/control/process.h"
#include "debugger/support/temporary.h"
#include "debugger/symbols/class_path.h"

#define ASCII "ANSI_X3.4-1968"

typedef enum ProgramKind {
    PROGRAM_NONE,
    PROGRAM_JAVA,
    PROGRAM_SOURCE,
    PROGRAM_TOOL,
    PROGRAM_REPLAY
} ProgramKind;

/* The program's own, as `run` takes them. */
typedef struct RunArguments {
    WordList words;
    const char *input;  /* a file, or NULL */
    const char *output; /* likewise */
    bool appends;
} RunArguments;

typedef struct Program {
    Arena arena;
    ProgramKind kind;
    const char *java; /* another VM's launcher, or NULL for the Vitro beside vdb */
    WordList leading; /* up to the main class, jar or module; without a source file */
    RunArguments arguments;
    const char *main_class; /* NULL if the arguments do not tell */
    bool main_takes_nothing;
    const char *class_path;
    const char *source;         /* of PROGRAM_SOURCE, or of a replay of one */
    const char *source_version; /* what --source gave, or NULL */
    TemporaryFolder classes;    /* the private folder that it is compiled into */
    int64_t compiled_at;
    const char *recording; /* of PROGRAM_REPLAY */
    const char *recorded_jdk;
    bool outlives_vdb;
} Program;

/* How many of these arguments, 1 or 2, make up one of java's options; 0 if the first is none, or
   names what to run. */
size_t java_option_length(const char *argument);

/* The words must last as long as the program. */
void program_from_java_arguments(Program *program, WordList words);
void program_from_tool(Program *program, WordList words);
/* `path` may be "last". */
void program_from_recording(Program *program, const char *path);
RunArguments run_arguments_parse(const char *cursor);
void program_set_arguments(Program *program, RunArguments arguments);
/* Those of its options that javac takes too. */
WordList program_compiler_options(const Program *program);
/* That of the locale which the program inherits, such as ASCII. vdb's own is always UTF-8. */
const char *locale_encoding(void);
/* The command and environment that start the program. Each of its JVMs connects to `address`,
   unless that is NULL, and each that is Vitro takes the options. */
ProcessPlan program_plan(const Program *program, const char *address, WordList vitro_options);
void program_free(Program *program);
