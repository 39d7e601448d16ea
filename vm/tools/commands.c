#include "vm/tools/commands.h"

#include <fnmatch.h>

#include "vm/jdk/entry.h"
#include "vm/options/release.h"
#include "vm/options/run_mode.h"
#include "vm/runtime/exception.h"

#define BLANKS " \t\r"

static bool is_offered(const DiagnosticCommand *command, OptionOrigin origin) {
    return jdk_release >= command->first_release &&
           (command->access != ACCESS_LOCAL || origin == ORIGIN_ATTACH);
}

const DiagnosticCommand *command_find(const char *name, OptionOrigin origin) {
    for (const DiagnosticCommand *command = diagnostic_commands; command->name; command++) {
        if (same_text(command->name, name) && is_offered(command, origin)) {
            return command;
        }
    }
    return NULL;
}

unsigned command_parameter_count(const DiagnosticCommand *command) {
    unsigned count = 0;
    while (count < MOST_COMMAND_PARAMETERS && command->parameters[count].name) {
        count++;
    }
    return count;
}

#define EACH_COMMAND_PARAMETER(parameter, command)                  \
    for (const CommandParameter *parameter = (command)->parameters; \
         parameter < (command)->parameters + command_parameter_count(command); parameter++)

const char *parameter_type_name(ParameterType type) {
    static const char *const names[] = {
        [PARAMETER_STRING] = "STRING", [PARAMETER_BOOLEAN] = "BOOLEAN", [PARAMETER_INT] = "INT"};
    return names[type];
}

const char *command_value(const CommandCall *call, const char *name) {
    EACH_COMMAND_PARAMETER (parameter, call->command) {
        if (same_text(parameter->name, name)) {
            return call->values[parameter - call->command->parameters];
        }
    }
    fatal("%s has no parameter %s", call->command->name, name);
}

bool command_has(const CommandCall *call, const char *name) {
    const char *value = command_value(call, name);
    return value && strcasecmp(value, "false") != 0;
}

/* ---- Parsing ---- */

/* Cuts the next word off `*rest`, or gives NULL at the end. Quotes, which are dropped, let a word
   hold blanks. */
static char *take_word(Thread *thread, char **rest) {
    char *word = *rest + strspn(*rest, BLANKS);
    char *in = word;
    char *out = word;
    char quote = 0;
    for (; *in && (quote || !strchr(BLANKS, *in)); in++) {
        if (quote ? *in == quote : *in == '"' || *in == '\'') {
            quote = quote ? 0 : *in;
        } else {
            *out++ = *in;
        }
    }
    *rest = *in ? in + 1 : in;
    *out = '\0';
    if (quote) {
        throw_new(thread, ILLEGAL_ARGUMENT, "Unmatched quote in a diagnostic command");
    }
    return in == word || quote ? NULL : word;
}

static bool suits(ParameterType type, const char *value) {
    static const char *const patterns[] = {[PARAMETER_STRING] = "*",
                                           [PARAMETER_BOOLEAN] = "?(true|false)",
                                           [PARAMETER_INT] = "?(-)+([0-9])"};
    return fnmatch(patterns[type], value, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

/* The option that the word names, else the first free position; or NULL. A word with a leading dash
   is never taken by position, so that a mistyped option cannot become the name of a file. */
static const CommandParameter *choose_parameter(const CommandCall *call, const char *word) {
    const CommandParameter *position = NULL;
    size_t length = strcspn(word, "=");
    EACH_COMMAND_PARAMETER (parameter, call->command) {
        if (parameter->use == USE_OPTION) {
            if (strncmp(parameter->name, word, length) == 0 && !parameter->name[length]) {
                return parameter;
            }
        } else if (!position && !call->values[parameter - call->command->parameters]) {
            position = parameter;
        }
    }
    return *word == '-' ? NULL : position;
}

static void add_argument(CommandCall *call, const char *word) {
    const CommandParameter *parameter = choose_parameter(call, word);
    if (!parameter) {
        throw_new(call->thread, ILLEGAL_ARGUMENT, "Unknown argument '%s' in diagnostic command.",
                  word);
        return;
    }
    const char *value = word;
    if (parameter->use == USE_OPTION) {
        value += strlen(parameter->name);
        value += *value == '=';
    }
    if (!suits(parameter->type, value)) {
        throw_new(call->thread, ILLEGAL_ARGUMENT, "%s takes a value of type %s, not '%s'",
                  parameter->name, parameter_type_name(parameter->type), value);
    }
    call->values[parameter - call->command->parameters] = value;
}

static bool parse_arguments(CommandCall *call, char *rest) {
    Thread *thread = call->thread;
    for (const char *word; !thread->exception && (word = take_word(thread, &rest));) {
        add_argument(call, word);
    }
    EACH_COMMAND_PARAMETER (parameter, call->command) {
        if (!thread->exception && parameter->use == USE_REQUIRED &&
            !command_value(call, parameter->name)) {
            throw_new(thread, ILLEGAL_ARGUMENT, "The argument '%s' is mandatory.", parameter->name);
        }
    }
    return !thread->exception;
}

static void run_line(Thread *thread, char *line, OptionOrigin origin, Buffer *out) {
    const char *name = take_word(thread, &line);
    if (!name || *name == '#') {
        return;
    }
    CommandCall call = {thread, command_find(name, origin), .origin = origin, .out = out};
    if (!call.command) {
        throw_new(thread, ILLEGAL_ARGUMENT, "Unknown diagnostic command %s: %s", name,
                  starts_with(name, "JFR.") ? "Vitro has no Flight Recorder"
                                            : "'help' lists those that Vitro has");
    } else if (parse_arguments(&call, line) && (call.command->calls_java || !is_in_replay())) {
        HANDLE_SCOPE(thread);
        call.command->run(&call);
    }
}

void commands_run(Thread *thread, const char *lines, OptionOrigin origin, Buffer *out) {
    AUTO_FREE char *copy = strdup(lines);
    for (char *rest = copy; rest && !thread->exception;) {
        run_line(thread, strsep(&rest, "\n"), origin, out);
    }
}

/* ---- Help ---- */

static void describe_syntax(Buffer *out, const DiagnosticCommand *command) {
    buffer_format(out, "\nSyntax : %s", command->name);
    EACH_COMMAND_PARAMETER (parameter, command) {
        static const char *const forms[][2] = {
            [USE_OPTION] = {"[", "]"}, [USE_OPTIONAL] = {"[<", ">]"}, [USE_REQUIRED] = {"<", ">"}};
        bool takes_value = parameter->use == USE_OPTION && parameter->type != PARAMETER_BOOLEAN;
        buffer_format(out, " %s%s%s%s", forms[parameter->use][0], parameter->name,
                      takes_value ? "=VALUE" : "", forms[parameter->use][1]);
    }
    buffer_append_byte(out, '\n');
}

static void describe(Buffer *out, const DiagnosticCommand *command) {
    buffer_format(out, "%s\n%s\n\nImpact: %s\n", command->name, command->description,
                  command->impact);
    describe_syntax(out, command);
    EACH_COMMAND_PARAMETER (parameter, command) {
        buffer_format(out, "\t%s : %s (%s)\n", parameter->name, parameter->description,
                      parameter_type_name(parameter->type));
    }
}

static void list_commands(CommandCall *call, bool with_descriptions) {
    for (const DiagnosticCommand *command = diagnostic_commands; command->name; command++) {
        if (is_offered(command, call->origin)) {
            buffer_format(call->out, "%s\n", command->name);
            if (with_descriptions) {
                buffer_format(call->out, "\t%s\n\n", command->description);
            }
        }
    }
}

void command_help(CommandCall *call) {
    const char *name = command_value(call, "command name");
    const DiagnosticCommand *command = name ? command_find(name, call->origin) : NULL;
    if (command) {
        describe(call->out, command);
    } else if (name) {
        buffer_format(call->out, "Help unavailable : '%s' : No such command\n", name);
    } else {
        buffer_append_text(call->out, "The following commands are available:\n");
        list_commands(call, command_has(call, "-all"));
        buffer_append_text(call->out, "\n'help <command>' describes one of them.\n");
    }
}
