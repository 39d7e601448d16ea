#include "debugger/control/build_tool.h"

#include <unistd.h>

#include "debugger/symbols/project.h"
#include "protocol/support/jdk_home.h"

BuildTool build_tool_of(const Program *program) {
    if (program->kind != PROGRAM_TOOL) {
        return TOOL_NONE;
    }
    const char *name = after_last(program->leading.items[0], '/');
    return starts_with(name, "mvn")      ? TOOL_MAVEN
           : starts_with(name, "gradle") ? TOOL_GRADLE
                                         : TOOL_OTHER;
}

const char *build_tool_project(const Program *program) {
    BuildTool tool = build_tool_of(program);
    if (tool != TOOL_MAVEN && tool != TOOL_GRADLE) {
        return NULL;
    }
    WordList options = split_at(tool == TOOL_MAVEN ? "-f --file" : "-p --project-dir", ' ');
    const WordList *words = &program->leading;
    for (size_t i = 1; i < words->count; i++) {
        const char *word = words->items[i];
        const char *sign = strchr(word, '=');
        const char *value = sign ? sign + 1 : i + 1 < words->count ? words->items[i + 1] : NULL;
        if (value && words_contain(options, scratch_copy(word, strcspn(word, "=")))) {
            return is_file(value) ? path_parent(value) : value;
        }
    }
    return ".";
}

/* The absolute path of a command, as a shell would find it; NULL if there is none. */
static const char *command_path(const char *name) {
    const char *folders = strchr(name, '/') ? "" : getenv("PATH");
    WordList choices = split_at(folders && *folders ? folders : ".", ':');
    VECTOR_EACH (folder, &choices) {
        const char *absolute = scratch_own(realpath(*folder, NULL), free);
        const char *path = *name == '/' ? name : scratch_format("%s/%s", absolute ?: ".", name);
        if (access(path, X_OK) == 0) {
            return path;
        }
    }
    return NULL;
}

/* Links are followed as far as a JDK's own bin folder. */
static const char *home_of(const char *java) {
    const char *home = path_parent(path_parent(java));
    const char *target = scratch_own(realpath(java, NULL), free);
    return is_file(scratch_format("%s/release", home)) || !target
               ? home
               : path_parent(path_parent(target));
}

/* The JDK that Maven runs on, or NULL. */
static const char *maven_home(void) {
    const char *java = command_path("java");
    const char *chosen = getenv("JAVA_HOME");
    return chosen && *chosen ? chosen : java ? home_of(java) : NULL;
}

/* The `java` that the tool is to start. */
static const char *launcher(const Program *program) {
    const char *java =
        program->java ? command_path(program->java) : path_installed("lib/vitro/jdk/bin/java");
    if (!java) {
        fail("Cannot start %s: there is no such program.", program->java);
    }
    return java;
}

/* A pom's own choice of a JVM overrides the command line's. */
static bool pom_may_name_jdk(const Program *program) {
    WordList modules = project_modules(build_tool_project(program));
    VECTOR_EACH (module, &modules) {
        const Buffer *pom = file_read(scratch_format("%s/pom.xml", *module));
        const char *text = pom ? buffer_text(pom) : "";
        if (strstr(text, "<jvm>") || strstr(text, "<executable>") ||
            strcasestr(text, "toolchain")) {
            return true;
        }
    }
    return false;
}

bool build_tool_may_fork_other_vm(const Program *program) {
    switch (build_tool_of(program)) {
    case TOOL_GRADLE:
        return true;
    case TOOL_MAVEN:
        return program->java || !maven_home() || !jdk_home_is_supported(maven_home()) ||
               pom_may_name_jdk(program);
    default:
        return program->java;
    }
}

static const char *extended(const char *variable, const char *addition, const char *separator) {
    const char *before = getenv(variable);
    return scratch_format("%s=%s%s%s", variable, addition, before ? separator : "",
                          before ? before : "");
}

/* As VITRO_OPTIONS is split. A path may hold blanks and quotes. */
static const char *quoted_options(WordList options) {
    Buffer *text = scratch_buffer();
    VECTOR_EACH (option, &options) {
        buffer_append_text(text, text->length ? " '" : "'");
        for (const char *next = *option; *next; next++) {
            buffer_append_text(text, *next == '\'' ? "'\"'\"'" : (char[]){*next, '\0'});
        }
        buffer_append_byte(text, '\'');
    }
    return buffer_text(text);
}

/* Any JVM reads JAVA_TOOL_OPTIONS, but says so on its standard error, which a test may compare. So
   that is used only where VITRO_OPTIONS will not do. */
static void export_setup(const Program *program, const VmSetup *setup, ProcessPlan *plan) {
    WordList options = {0};
    push_words(&options, setup->vitro_options.items, setup->vitro_options.count);
    if (setup->agent && build_tool_may_fork_other_vm(program)) {
        PUSH_WORDS(&plan->environment, extended("JAVA_TOOL_OPTIONS", setup->agent, " "));
    } else if (setup->agent) {
        SCRATCH_PUSH(&options, setup->agent);
    }
    if (options.count > 0) {
        PUSH_WORDS(&plan->environment, extended("VITRO_OPTIONS", quoted_options(options), " "));
    }
    PUSH_WORDS(&plan->environment, extended("PATH", path_parent(launcher(program)), ":"));
}

/* Surefire and Failsafe take -Djvm, which leaves a pom's argLine alone. Other plugins start the
   `java` of Maven's own JDK, and JDK_ALTERNATE_VM makes that load Vitro. -server keeps Maven itself
   on the VM that it would have had. */
static void plan_maven(const Program *program, const VmSetup *setup, ProcessPlan *plan) {
    PUSH_WORDS(&plan->command, scratch_format("-Djvm=%s", launcher(program)));
    export_setup(program, setup, plan);
    if (maven_home()) {
        PUSH_WORDS(&plan->environment, scratch_format("JAVA_HOME=%s", maven_home()));
    }
    if (!build_tool_may_fork_other_vm(program)) {
        PUSH_WORDS(&plan->environment,
                   scratch_format("JDK_ALTERNATE_VM=%s", path_installed("lib/vitro")),
                   extended("MAVEN_OPTS", "-server", " "));
    }
}

/* The environment would outlive vdb in Gradle's daemon, so an init script tells each task. */
static void plan_gradle(const Program *program, const VmSetup *setup, ProcessPlan *plan) {
    PUSH_WORDS(&plan->command, "--init-script", path_installed("lib/vitro/vdb.gradle"),
               scratch_format("-Dvdb.agent=%s", setup->agent ?: ""),
               scratch_format("-Dvdb.options=%s", quoted_options(setup->vitro_options)),
               program->java ? scratch_format("-Dvdb.java=%s", launcher(program))
                             : scratch_format("-Dvdb.vm=%s", path_installed("lib/vitro")),
               scratch_format("-Dvdb.releases=%s", JDK_RELEASES_TEXT));
}

static void plan_other(const Program *program, const VmSetup *setup, ProcessPlan *plan) {
    if (same_text(plan->command.items[0], "java")) {
        plan->command.items[0] = launcher(program);
    }
    export_setup(program, setup, plan);
    PUSH_WORDS(&plan->environment, scratch_format("JAVA_HOME=%s", home_of(launcher(program))));
}

void build_tool_plan(const Program *program, const VmSetup *setup, ProcessPlan *plan) {
    push_words(&plan->command, program->leading.items, program->leading.count);
    push_words(&plan->command, program->arguments.words.items, program->arguments.words.count);
    switch (build_tool_of(program)) {
    case TOOL_MAVEN:
        plan_maven(program, setup, plan);
        break;
    case TOOL_GRADLE:
        plan_gradle(program, setup, plan);
        break;
    default:
        plan_other(program, setup, plan);
    }
}

/* Maven, and its wrapper, start from one jar. */
bool build_tool_is_own_jvm(const Program *program, WordList class_path) {
    if (build_tool_of(program) != TOOL_MAVEN || class_path.count != 1) {
        return false;
    }
    const char *jar = after_last(class_path.items[0], '/');
    return starts_with(jar, "plexus-classworlds") || starts_with(jar, "maven-wrapper");
}
