/* Diagnostic commands, which jcmd sends by the attach socket and JMX clients by the
   DiagnosticCommand bean. Parsing, help and the bean's description of itself all follow from one
   table. Names, parameters and output are HotSpot's, because tools depend on them. */
#pragma once

#include "protocol/support/buffer.h"
#include "vm/core/types.h"
#include "vm/options/options.h"

typedef enum ParameterType { PARAMETER_STRING, PARAMETER_BOOLEAN, PARAMETER_INT } ParameterType;

typedef enum ParameterUse {
    USE_OPTION,   /* given by name, as NAME or NAME=VALUE */
    USE_OPTIONAL, /* these two by position */
    USE_REQUIRED,
} ParameterUse;

typedef struct CommandParameter {
    const char *name;
    ParameterType type;
    ParameterUse use;
    const char *description;
} CommandParameter;

enum { MOST_COMMAND_PARAMETERS = 16 };

typedef struct CommandCall {
    Thread *thread;
    const struct DiagnosticCommand *command;
    /* In the order of the parameters; NULL for one that was not given. */
    const char *values[MOST_COMMAND_PARAMETERS];
    OptionOrigin origin; /* ORIGIN_ATTACH or ORIGIN_MANAGEMENT */
    Buffer *out;
} CommandCall;

typedef enum CommandAccess {
    ACCESS_OPEN,
    ACCESS_MONITOR, /* under a security manager, these two need that ManagementPermission */
    ACCESS_CONTROL,
    ACCESS_LOCAL, /* only by the attach socket */
} CommandAccess;

typedef struct DiagnosticCommand {
    const char *name;
    void (*run)(CommandCall *call); /* inside; it may throw */
    CommandAccess access;
    const char *impact;
    const char *description;
    CommandParameter parameters[MOST_COMMAND_PARAMETERS];
    int first_release; /* of the JDK; 0 for any */
    bool calls_java;   /* so a replay runs it too; it skips the others */
} DiagnosticCommand;

/* By name. It ends at a NULL name. */
extern const DiagnosticCommand diagnostic_commands[];

/* NULL when there is none that this client may run. */
const DiagnosticCommand *command_find(const char *name, OptionOrigin origin);
unsigned command_parameter_count(const DiagnosticCommand *command);
/* "STRING", "BOOLEAN" or "INT". */
const char *parameter_type_name(ParameterType type);

/* Runs a command for each line, up to the first that throws. Bad input is an
   IllegalArgumentException. */
void commands_run(Thread *thread, const char *lines, OptionOrigin origin, Buffer *out);

/* The value of the call's parameter of this name; NULL when it was not given. */
const char *command_value(const CommandCall *call, const char *name);
/* Whether a boolean parameter was given as true. */
bool command_has(const CommandCall *call, const char *name);

/* The `help` command. */
void command_help(CommandCall *call);
