/* The command and environment that start a program under the debugger. */
#include <langinfo.h>
#include <libgen.h>
#include <locale.h>
#include <stdlib.h>
#include <unistd.h>

#include "debugger/control/build_tool.h"
#include "debugger/control/recordings.h"
#include "protocol/support/jdk_home.h"

/* HotSpot lists virtual threads only if asked at its start, and an older one refuses the option. */
static const char *options_for_other_vm(const char *java) {
    enum { FIRST_RELEASE = 21 };
    AUTO_FREE char *launcher = java ? realpath(java, NULL) : NULL;
    return launcher && jdk_home_release(dirname(dirname(launcher))) >= FIRST_RELEASE
               ? ",includevirtualthreads=y"
               : "";
}

/* A source is compiled by now, and with --source the launcher would look for one. */
static void push_vm_arguments(WordList *command, const Program *program) {
    const WordList *words = &program->leading;
    for (size_t i = 0, length; i < words->count; i += length) {
        length = SMALLER(LARGER(java_option_length(words->items[i]), 1), words->count - i);
        if (!starts_with(words->items[i], "--source")) {
            push_words(command, &words->items[i], length);
        }
    }
}

const char *locale_encoding(void) {
    locale_t locale = newlocale(LC_ALL_MASK, "", (locale_t)0);
    const char *encoding = locale ? scratch_text(nl_langinfo_l(CODESET, locale)) : ASCII;
    if (locale) {
        freelocale(locale);
    }
    return encoding;
}

static bool names_more_than_ascii(WordList command) {
    AUTO_FREE char *folder = getcwd(NULL, 0);
    PUSH_WORDS(&command, folder ? folder : "", getenv("CLASSPATH") ? getenv("CLASSPATH") : "");
    VECTOR_EACH (word, &command) {
        for (const char *next = *word; *next; next++) {
            if (*next & 0x80) {
                return true;
            }
        }
    }
    return false;
}

static void plan_java(const Program *program, const VmSetup *setup, ProcessPlan *plan) {
    WordList words = {0};
    push_vm_arguments(&words, program);
    if (program->kind == PROGRAM_SOURCE && setup->vitro_options.count > 0) {
        const char *source = scratch_own(realpath(program->source, NULL), free);
        PUSH_WORDS(&words, scratch_format("-D" SOURCE_PROPERTY "=%s", source ?: program->source));
    }
    if (program->kind == PROGRAM_SOURCE) {
        PUSH_WORDS(&words, "-cp",
                   scratch_format("%s:%s", program->classes.path, program->class_path),
                   program->main_class);
    }
    push_words(&words, program->arguments.words.items, program->arguments.words.count);
    PUSH_WORDS(&plan->command, program->java ? program->java : path_installed("bin/vitro"));
    if (setup->agent) {
        PUSH_WORDS(&plan->command,
                   scratch_format("%s%s", setup->agent, options_for_other_vm(program->java)));
    }
    push_words(&plan->command, setup->vitro_options.items, setup->vitro_options.count);
    /* In the C locale a JVM cannot name such a file. It gets UTF-8 for names, and for no content.
     */
    if (same_text(locale_encoding(), ASCII) && names_more_than_ascii(words)) {
        PUSH_WORDS(&plan->environment, "LC_ALL=C.UTF-8");
        PUSH_WORDS(&plan->command, "-Dfile.encoding=" ASCII, "-Duser.language=en");
    }
    push_words(&plan->command, words.items, words.count);
}

ProcessPlan program_plan(const Program *program, const char *address, WordList vitro_options) {
    VmSetup setup = {.vitro_options = vitro_options};
    if (address) {
        setup.agent = scratch_format("-agentlib:jdwp=transport=dt_socket,address=%s", address);
    }
    const RunArguments *arguments = &program->arguments;
    ProcessPlan plan = {
        .input = arguments->input, .output = arguments->output, .appends = arguments->appends};
    (program->kind == PROGRAM_TOOL ? build_tool_plan : plan_java)(program, &setup, &plan);
    return plan;
}
