#include "debugger/control/program.h"

#include <errno.h>
#include <unistd.h>

static const char class_path_options[] = "-cp -classpath --class-path";
static const char module_path_options[] = "-p --module-path";
static const char main_options[] = "-jar -m --module";
/* javac takes these too. */
static const char module_options[] = "-p --module-path --add-modules --add-exports --limit-modules "
                                     "--upgrade-module-path --patch-module --add-reads";
static const char other_options_with_values[] = "--add-opens --enable-native-access --source";

static bool is_one_of(const char *argument, const char *options) {
    return words_contain(split_at(options, ' '), scratch_copy(argument, strcspn(argument, "=")));
}

size_t java_option_length(const char *argument) {
    if ((*argument != '-' && *argument != '@') || is_one_of(argument, main_options)) {
        return 0;
    }
    bool takes_value = is_one_of(argument, class_path_options) ||
                       is_one_of(argument, module_options) ||
                       is_one_of(argument, other_options_with_values);
    return takes_value && !strchr(argument, '=') ? 2 : 1;
}

/* The value of the option at `*index`, which is moved to its last word. */
static const char *option_value(WordList words, size_t *index) {
    const char *option = words.items[*index];
    if (strchr(option, '=')) {
        return strchr(option, '=') + 1;
    }
    if (++*index == words.count) {
        fail("%s needs a value.", option);
    }
    return words.items[*index];
}

static void expect_file(const char *path) {
    if (access(path, R_OK) != 0) {
        fail("Cannot read %s: %s.", path, strerror(errno));
    }
}

static void choose_jar(Program *program, const char *path) {
    expect_file(path);
    program->class_path = path;
    Archive jar;
    if (archive_open(scratch(), &jar, path)) {
        program->main_class = arena_text(&program->arena, manifest_attribute(&jar, "Main-Class"));
        archive_close(&jar);
    }
}

/* Returns the index of the last word that is the VM's. */
static size_t choose_main(Program *program, WordList words, size_t index) {
    const char *word = words.items[index];
    if (same_text(word, "-jar")) {
        choose_jar(program, option_value(words, &index));
    } else if (is_one_of(word, main_options)) {
        const char *slash = strchr(option_value(words, &index), '/');
        program->main_class = slash ? slash + 1 : NULL;
    } else if (ends_with(word, ".java") || program->source_version) {
        expect_file(word);
        program->kind = PROGRAM_SOURCE;
        program->source = word;
    } else {
        program->main_class = arena_text(&program->arena, with_replaced(word, '/', '.'));
    }
    return index;
}

/* A folder on the module path is a module, or holds several. */
static const char *with_modules(Program *program, const char *module_path) {
    const char *path = program->class_path;
    WordList parts = split_at(module_path, ':');
    VECTOR_EACH (part, &parts) {
        bool is_module = is_file(*part) || is_file(scratch_format("%s/module-info.class", *part));
        WordList modules = is_module ? split_at(".", ':') : directory_names(*part);
        VECTOR_EACH (module, &modules) {
            path = is_module ? scratch_format("%s:%s", path, *part)
                             : scratch_format("%s:%s/%s", path, *part, *module);
        }
    }
    return arena_text(&program->arena, path);
}

void program_from_java_arguments(Program *program, WordList words) {
    program->kind = PROGRAM_JAVA;
    program->class_path = getenv("CLASSPATH") ? getenv("CLASSPATH") : ".";
    const char *module_path = "";
    bool has_argument_file = false;
    size_t next = 0;
    for (; next < words.count && java_option_length(words.items[next]); next++) {
        const char *option = words.items[next];
        has_argument_file |= *option == '@';
        if (is_one_of(option, class_path_options)) {
            program->class_path = option_value(words, &next);
        } else if (is_one_of(option, module_path_options)) {
            module_path = option_value(words, &next);
        } else if (is_one_of(option, "--source")) {
            program->source_version = option_value(words, &next);
        } else if (java_option_length(option) == 2) {
            option_value(words, &next);
        }
    }
    if (next < words.count) {
        next = choose_main(program, words, next) + 1;
    } else if (!has_argument_file) {
        fail("\"%s\" is no option of vdb's, and no class, jar or source file follows it.",
             words.items[0]);
    }
    /* Behind an argument file, the first bare word may as well be the program's argument. */
    program->main_class = has_argument_file ? NULL : program->main_class;
    program->class_path = with_modules(program, module_path);
    program->leading = (WordList){words.items, next - (program->kind == PROGRAM_SOURCE), 0};
    program->arguments = (WordList){words.items + next, words.count - next, 0};
}

void program_from_tool(Program *program, WordList words) {
    program->kind = PROGRAM_TOOL;
    program->class_path = "";
    program->leading = words;
}

void program_set_arguments(Program *program, WordList words) {
    program->arguments = (WordList){0};
    program->input = NULL;
    for (size_t i = 0; i < words.count; i++) {
        if (same_text(words.items[i], "<") && i + 1 < words.count) {
            program->input = arena_text(&program->arena, words.items[++i]);
        } else {
            VECTOR_PUSH_IN(&program->arena, &program->arguments,
                           arena_text(&program->arena, words.items[i]));
        }
    }
}

WordList program_compiler_options(const Program *program) {
    WordList chosen = {0};
    const WordList *options = &program->leading;
    for (size_t i = 0; i < options->count; i += java_option_length(options->items[i])) {
        const char *option = options->items[i];
        if (is_one_of(option, module_options) || same_text(option, "--enable-preview")) {
            push_words(&chosen, &options->items[i], java_option_length(option));
        }
    }
    if (program->source_version) {
        PUSH_WORDS(&chosen, "--source", program->source_version);
    }
    return chosen;
}

/* A path under the prefix that vdb was built or installed in. */
static const char *installed(const char *path) {
    AUTO_FREE char *self = realpath("/proc/self/exe", NULL);
    return scratch_format("%s/%s", path_parent(path_parent(self ? self : ".")), path);
}

static const char *extended(const char *variable, const char *addition, const char *separator) {
    const char *before = getenv(variable);
    return scratch_format("%s=%s%s%s", variable, addition, before ? separator : "",
                          before ? before : "");
}

/* Only Vitro reads VITRO_OPTIONS. Maven stays on its own VM and is told which to fork, which leaves
   a pom's argLine alone. For any other tool, Vitro becomes the `java` that it finds. */
static void plan_tool(const Program *program, const char *agent, ProcessPlan *plan) {
    const char *home = installed("lib/vitro/jdk");
    push_words(&plan->command, program->leading.items, program->leading.count);
    PUSH_WORDS(&plan->environment, extended("VITRO_OPTIONS", agent, " "));
    if (starts_with(after_last(program->leading.items[0], '/'), "mvn")) {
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
        if (!is_one_of(words->items[i], "--source")) {
            push_words(command, &words->items[i], length);
        }
    }
}

ProcessPlan program_plan(const Program *program, const char *address) {
    const char *agent = scratch_format("-agentlib:jdwp=transport=dt_socket,address=%s", address);
    ProcessPlan plan = {.input = program->input};
    if (program->kind == PROGRAM_TOOL) {
        plan_tool(program, agent, &plan);
    } else {
        PUSH_WORDS(&plan.command, program->java ? program->java : installed("bin/vitro"), agent);
        push_vm_arguments(&plan.command, program);
    }
    if (program->kind == PROGRAM_SOURCE) {
        PUSH_WORDS(&plan.command, "-cp",
                   scratch_format("%s:%s", program->classes, program->class_path),
                   program->main_class);
    }
    push_words(&plan.command, program->arguments.items, program->arguments.count);
    return plan;
}

void program_free(Program *program) {
    if (program->classes && !program->outlives_vdb) {
        directory_remove(program->classes);
    }
    arena_release(&program->arena);
}
