#include "debugger/repl/options.h"

#include "debugger/control/program.h"

enum { LONGEST_TIMEOUT = 1000000000, USUAL_IDLE_TIME = 3600 };

static const struct {
    const char *spelling;
    const char *argument;
    const char *explanation;
} option_info[] = {
#define X(name, spelling, argument, explanation) {spelling, argument, explanation},
    OPTIONS(X)
#undef X
};

static const char *without_dashes(const char *word) {
    return word + SMALLER(strspn(word, "-"), 2);
}

/* As in gdb, one dash will do for two, and two for one. */
static OptionName option_named(const char *word) {
    const char *name = scratch_copy(word, strcspn(word, "="));
    name = same_text(name, "-h") ? "--help" : same_text(name, "--quiet") ? "-q" : name;
    for (OptionName option = 0; option < OPTION_COUNT && *name == '-'; option++) {
        if (same_text(without_dashes(name), without_dashes(option_info[option].spelling))) {
            return option;
        }
    }
    return OPTION_COUNT;
}

static double seconds_of(OptionName option, const char *argument) {
    char *end;
    double seconds = strtod(argument, &end);
    if (*end || !(seconds > 0 && seconds < LONGEST_TIMEOUT)) {
        fail("%s needs a number of seconds, not \"%s\".", option_info[option].spelling, argument);
    }
    return seconds;
}

static int64_t count_of(OptionName option, const char *argument, int64_t least) {
    char *end;
    int64_t number = strtoll(argument, &end, 10);
    if (*end || !*argument || number < least || number > INT32_MAX) {
        fail("%s needs a number from %d to %d, not \"%s\".", option_info[option].spelling,
             (int)least, INT32_MAX, argument);
    }
    return number;
}

static void note(Options *options, OptionName option, const char *argument) {
    options->given[option] = argument;
    if (option == OPTION_COMMAND || option == OPTION_SCRIPT) {
        SCRATCH_PUSH(&options->scripts, (Script){option == OPTION_SCRIPT, argument});
    } else if (option == OPTION_SOURCE_PATH) {
        SCRATCH_PUSH(&options->source_paths, argument);
    } else if (option == OPTION_TIMEOUT) {
        options->timeout = seconds_of(option, argument);
    } else if (option == OPTION_IDLE) {
        options->idle_time = seconds_of(option, argument);
    } else if (option == OPTION_RUNS) {
        options->most_runs = count_of(option, argument, 1);
    } else if (option == OPTION_SEED) {
        options->seed = count_of(option, argument, 0);
    }
}

/* Returns how many words it has taken. */
static int take_option(Options *options, OptionName option, char **words) {
    const char *attached = strchr(words[0], '=');
    if (!*option_info[option].argument) {
        if (attached) {
            fail("%s takes no value.", option_info[option].spelling);
        }
        note(options, option, "");
        return 1;
    }
    if (!attached && !words[1]) {
        fail("%s needs %s.", option_info[option].spelling, option_info[option].argument);
    }
    note(options, option, attached ? attached + 1 : words[1]);
    return attached ? 1 : 2;
}

bool options_name_program(const Options *options) {
    const char *const *given = options->given;
    return options->program.count > 0 || given[OPTION_ATTACH] || given[OPTION_LISTEN] ||
           given[OPTION_CORE] || given[OPTION_REPLAY];
}

static void check_session(const Options *options) {
    static const OptionName for_the_start[] = {OPTION_IDLE, OPTION_JAVA, OPTION_SOURCE_PATH};
    const char *const *given = options->given;
    if (given[OPTION_IDLE] && !given[OPTION_SESSION]) {
        fail("--idle needs --session.");
    }
    if (given[OPTION_SESSION] && given[OPTION_SERVE]) {
        fail("--serve takes no commands, so it cannot be a session.");
    }
    for (size_t i = 0; i < COUNT_OF(for_the_start); i++) {
        if (given[for_the_start[i]] && given[OPTION_SESSION] && !options_name_program(options)) {
            fail("%s applies only when a session starts.", option_info[for_the_start[i]].spelling);
        }
    }
}

static void check_recording(const Options *options) {
    static const OptionName its_own[] = {OPTION_CHAOS, OPTION_UNTIL_FAILURE, OPTION_RUNS,
                                         OPTION_SEED};
    static const OptionName for_a_prompt[] = {OPTION_COMMAND, OPTION_SCRIPT, OPTION_SESSION};
    const char *const *given = options->given;
    if (given[OPTION_JAVA] && (given[OPTION_RECORD] || given[OPTION_REPLAY])) {
        fail("Only Vitro records and replays, so --java does not apply.");
    }
    for (size_t i = 0; i < COUNT_OF(its_own); i++) {
        if (given[its_own[i]] && !given[OPTION_RECORD]) {
            fail("%s needs --record FILE.", option_info[its_own[i]].spelling);
        }
    }
    if (!given[OPTION_RECORD]) {
        return;
    }
    if (!*given[OPTION_RECORD] || *given[OPTION_RECORD] == '-' || options->program.count == 0) {
        fail("--record needs the name of a file to write, and then a program to run.");
    }
    for (size_t i = 0; i < COUNT_OF(for_a_prompt); i++) {
        if (given[for_a_prompt[i]]) {
            fail("--record takes no commands, so %s does not apply. To record while you debug, "
                 "use the command \"record\".",
                 option_info[for_a_prompt[i]].spelling);
        }
    }
    if (given[OPTION_RUNS] && !given[OPTION_UNTIL_FAILURE]) {
        fail("--runs needs --until-failure.");
    }
    if (given[OPTION_SEED] && !given[OPTION_UNTIL_FAILURE] && !given[OPTION_CHAOS]) {
        fail("--seed needs --chaos or --until-failure.");
    }
}

static void check(const Options *options) {
    const char *const *given = options->given;
    int targets = !!given[OPTION_ATTACH] + !!given[OPTION_LISTEN] + !!given[OPTION_CORE] +
                  !!given[OPTION_REPLAY];
    if (targets > 0 && options->program.count > 0) {
        fail("Unexpected \"%s\": with --attach, --listen, --core or --replay there is no program "
             "to launch.",
             options->program.items[0]);
    }
    if (targets > 1) {
        fail("Choose one of --attach, --listen, --core and --replay.");
    }
    if (given[OPTION_SERVE] && !given[OPTION_CORE] && !given[OPTION_REPLAY]) {
        fail("--serve needs --core or --replay.");
    }
    for (OptionName option = 0; option < OPTION_COUNT && given[OPTION_DAP]; option++) {
        if (options->program.count > 0 || (given[option] && option != OPTION_DAP)) {
            fail("--dap takes no other argument: the editor's requests name the program.");
        }
    }
}

Options options_parse(int count, char **arguments) {
    Options options = {.idle_time = USUAL_IDLE_TIME};
    int next = 1;
    while (next < count && !options.given[OPTION_EXEC]) {
        OptionName option = option_named(arguments[next]);
        if (same_text(arguments[next], "--") || same_text(arguments[next], "--args")) {
            next++;
            break;
        }
        if (option != OPTION_COUNT) {
            next += take_option(&options, option, arguments + next);
            continue;
        }
        size_t length = java_option_length(arguments[next]);
        if (length == 0) {
            break;
        }
        for (; length > 0 && next < count; length--) {
            SCRATCH_PUSH(&options.program, arguments[next++]);
        }
    }
    if (options.given[OPTION_EXEC] && !same_text(options.given[OPTION_EXEC], "--")) {
        SCRATCH_PUSH(&options.program, options.given[OPTION_EXEC]);
    }
    while (next < count) {
        SCRATCH_PUSH(&options.program, arguments[next++]);
    }
    check(&options);
    check_recording(&options);
    check_session(&options);
    return options;
}

/* Each option is three words: its spelling, its argument, and a file's content. */
enum { WORDS_PER_OPTION = 3 };

WordList options_to_request(const Options *options) {
    static const OptionName passed[] = {OPTION_JSON, OPTION_ECHO, OPTION_TIMEOUT,
                                        OPTION_CHILD_RESULT};
    WordList words = {0};
    for (size_t i = 0; i < COUNT_OF(passed); i++) {
        if (options->given[passed[i]]) {
            PUSH_WORDS(&words, option_info[passed[i]].spelling, options->given[passed[i]], "");
        }
    }
    VECTOR_EACH (script, &options->scripts) {
        PUSH_WORDS(&words, option_info[script->is_file ? OPTION_SCRIPT : OPTION_COMMAND].spelling,
                   script->text, script->content ? script->content : "");
    }
    return words;
}

Options options_from_request(WordList words) {
    Options options = {0};
    for (size_t i = 0; i + WORDS_PER_OPTION <= words.count; i += WORDS_PER_OPTION) {
        OptionName option = option_named(words.items[i]);
        if (option == OPTION_COUNT) {
            fail("The session was started by another version of vdb, which has no %s.",
                 words.items[i]);
        }
        note(&options, option, words.items[i + 1]);
        if (option == OPTION_SCRIPT) {
            VECTOR_LAST(&options.scripts).content = words.items[i + 2];
        }
    }
    return options;
}

void options_print_usage(FILE *out) {
    fputs("Usage: vdb [OPTION...] [--] JAVA_ARGUMENTS\n"
          "       vdb [OPTION...] --attach, --listen, --exec, --core or --replay ...\n"
          "       vdb --record FILE [--until-failure] JAVA_ARGUMENTS, or --exec ...\n"
          "       vdb --session NAME [--json] -ex COMMAND...\n\n"
          "Debugs a Java program. JAVA_ARGUMENTS are those of java: options, and then a class,\n"
          "-jar FILE, -m MODULE or File.java, which is compiled with -g first.\n\n",
          out);
    for (OptionName option = 0; option < OPTION_COUNT; option++) {
        fprintf(out, "  %-24s %s\n",
                scratch_format("%s %s", option_info[option].spelling, option_info[option].argument),
                option_info[option].explanation);
    }
    fputs("\nAt the prompt, \"help\" lists the commands.\n", out);
}
