/* The command and environment that start a program under the debugger. */
#include <langinfo.h>
#include <locale.h>
#include <unistd.h>

#include "debugger/control/program.h"

#define ASCII "ANSI_X3.4-1968"

static const char *extended(const char *variable, const char *addition, const char *separator) {
    const char *before = getenv(variable);
    return scratch_format("%s=%s%s%s", variable, addition, before ? separator : "",
                          before ? before : "");
}

/* Only Vitro reads VITRO_OPTIONS. Maven and Gradle stay on their own VMs and are told what to fork,
   which leaves a build's JVM arguments alone. Any other tool finds Vitro as its `java`. */
static void plan_tool(const Program *program, const char *agent, ProcessPlan *plan) {
    const char *home = path_installed("lib/vitro/jdk");
    const char *tool = after_last(program->leading.items[0], '/');
    push_words(&plan->command, program->leading.items, program->leading.count);
    push_words(&plan->command, program->arguments.words.items, program->arguments.words.count);
    if (starts_with(tool, "gradle")) {
        PUSH_WORDS(&plan->command, "--init-script", path_installed("lib/vitro/vdb.gradle"),
                   scratch_format("-Dvdb.vm=%s", path_installed("lib/vitro")),
                   scratch_format("-Dvdb.agent=%s", agent));
        return;
    }
    PUSH_WORDS(&plan->environment, extended("VITRO_OPTIONS", agent, " "));
    if (starts_with(tool, "mvn")) {
        PUSH_WORDS(&plan->command, scratch_format("-Djvm=%s/bin/java", home));
        return;
    }
    if (same_text(plan->command.items[0], "java")) {
        plan->command.items[0] = scratch_format("%s/bin/java", home);
    }
    PUSH_WORDS(&plan->environment, scratch_format("JAVA_HOME=%s", home),
               extended("PATH", scratch_format("%s/bin", home), ":"));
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

static bool locale_is_ascii(void) {
    locale_t locale = newlocale(LC_ALL_MASK, "", (locale_t)0);
    bool is_ascii = !locale || same_text(nl_langinfo_l(CODESET, locale), ASCII);
    if (locale) {
        freelocale(locale);
    }
    return is_ascii;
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

static void plan_java(const Program *program, const char *agent, ProcessPlan *plan) {
    WordList words = {0};
    push_vm_arguments(&words, program);
    if (program->kind == PROGRAM_SOURCE) {
        PUSH_WORDS(&words, "-cp", scratch_format("%s:%s", program->classes, program->class_path),
                   program->main_class);
    }
    push_words(&words, program->arguments.words.items, program->arguments.words.count);
    PUSH_WORDS(&plan->command, program->java ? program->java : path_installed("bin/vitro"), agent);
    /* In the C locale a JVM cannot name such a file. It gets UTF-8 for names, and for no content.
     */
    if (locale_is_ascii() && names_more_than_ascii(words)) {
        PUSH_WORDS(&plan->environment, "LC_ALL=C.UTF-8");
        PUSH_WORDS(&plan->command, "-Dfile.encoding=" ASCII, "-Duser.language=en");
    }
    push_words(&plan->command, words.items, words.count);
}

ProcessPlan program_plan(const Program *program, const char *address) {
    const char *agent = scratch_format("-agentlib:jdwp=transport=dt_socket,address=%s", address);
    const RunArguments *arguments = &program->arguments;
    ProcessPlan plan = {
        .input = arguments->input, .output = arguments->output, .appends = arguments->appends};
    (program->kind == PROGRAM_TOOL ? plan_tool : plan_java)(program, agent, &plan);
    return plan;
}
