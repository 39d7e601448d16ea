#include "debugger/control/program.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "protocol/support/jdk_home.h"

static const char class_path_options[] = "-cp -classpath --class-path";
static const char module_path_options[] = "-p --module-path";
static const char main_options[] = "-jar -m --module";
/* javac takes these too. */
static const char module_options[] = "-p --module-path --add-modules --add-exports --limit-modules "
                                     "--upgrade-module-path --patch-module --add-reads --source";
static const char other_options_with_values[] = "--add-opens --enable-native-access";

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

static const char *kept(Program *program, const char *text) {
    return text ? arena_format(&program->arena, "%s", text) : NULL;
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
        program->main_class = kept(program, manifest_attribute(&jar, "Main-Class"));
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
    } else if (ends_with(word, ".java")) {
        expect_file(word);
        program->kind = PROGRAM_SOURCE;
        program->source = word;
    } else {
        program->main_class = kept(program, with_replaced(word, '/', '.'));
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
    return kept(program, path);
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
            program->input = kept(program, words.items[++i]);
        } else {
            VECTOR_PUSH_IN(&program->arena, &program->arguments, kept(program, words.items[i]));
        }
    }
}

static void push_words(WordList *list, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        SCRATCH_PUSH(list, words[i]);
    }
}

#define PUSH_WORDS(list, ...) \
    push_words(list, (const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__})))

static WordList compiler_command(const Program *program, const char *source) {
    AUTO_FREE char *home = jdk_home_find();
    WordList command = {0};
    PUSH_WORDS(&command, home ? scratch_format("%s/bin/javac", home) : "javac",
               "-J-XX:+UseSerialGC", "-J-XX:TieredStopAtLevel=1", "-g", "-encoding", "UTF-8",
               "-proc:none", "-nowarn", "-Xprefer:source", "-d", program->classes, "-cp",
               scratch_format("%s:%s", program->class_path, path_parent(program->source)));
    const WordList *options = &program->leading;
    for (size_t i = 0; i < options->count; i += java_option_length(options->items[i])) {
        const char *option = options->items[i];
        if (is_one_of(option, module_options) || same_text(option, "--enable-preview")) {
            push_words(&command, &options->items[i], java_option_length(option));
        }
    }
    PUSH_WORDS(&command, source);
    return command;
}

/* javac refuses a byte-order mark, so it is given a copy without. */
static const char *source_for_compiler(const Program *program) {
    Buffer *text = file_read(program->source);
    if (!text || !starts_with(buffer_text(text), BYTE_ORDER_MARK)) {
        return program->source;
    }
    const char *copy = scratch_format("%s/%s", program->classes, after_last(program->source, '/'));
    file_write(copy, text->bytes + strlen(BYTE_ORDER_MARK), text->length - strlen(BYTE_ORDER_MARK));
    return copy;
}

static bool has_main(ClassMirror *class) {
    return class_find_method(class, "main", "([Ljava/lang/String;)V") != NULL;
}

/* The class that bears the file's name is preferred. */
static const char *find_main_class(const Program *program) {
    const char *file = after_last(program->source, '/');
    ClassPath compiled = {0};
    class_path_add(&compiled, program->classes, ".");
    WordList names = class_path_names(&compiled);
    const char *chosen = NULL;
    VECTOR_EACH (name, &names) {
        ClassMirror *class = class_path_class(&compiled, *name);
        if (class && has_main(class) && same_text(class_source_file(class), file) &&
            (!chosen || same_text(file, scratch_format("%s.java", class_simple_name(class))))) {
            chosen = scratch_format("%s", *name);
        }
    }
    class_path_free(&compiled);
    if (!chosen) {
        fail("No class in %s has a main method.", program->source);
    }
    return chosen;
}

static void make_class_folder(Program *program) {
    const char *temporary = getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp";
    program->classes = mkdtemp(arena_format(&program->arena, "%s/vdb-XXXXXX", temporary));
    if (!program->classes) {
        fail("Cannot make a folder in %s: %s.", temporary, strerror(errno));
    }
}

/* The sources that javac picks up beside the main one count too. */
static struct timespec latest_change(const Program *program) {
    const char *folder = path_parent(program->source);
    struct timespec latest = {0};
    WordList names = directory_names(folder);
    VECTOR_EACH (name, &names) {
        struct stat status;
        if (ends_with(*name, ".java") &&
            stat(scratch_format("%s/%s", folder, *name), &status) == 0 &&
            (status.st_ctim.tv_sec > latest.tv_sec ||
             (status.st_ctim.tv_sec == latest.tv_sec && status.st_ctim.tv_nsec > latest.tv_nsec))) {
            latest = status.st_ctim;
        }
    }
    return latest;
}

bool program_compile(Program *program) {
    if (program->kind != PROGRAM_SOURCE) {
        return false;
    }
    struct timespec changed = latest_change(program);
    if (!program->classes) {
        make_class_folder(program);
    } else if (memcmp(&changed, &program->compiled_at, sizeof changed) == 0) {
        return false;
    }
    if (!process_run_tool(compiler_command(program, source_for_compiler(program)))) {
        fail("%s does not compile.", program->source);
    }
    program->main_class = kept(program, find_main_class(program));
    program->compiled_at = changed;
    return true;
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

ProcessPlan program_plan(const Program *program, const char *address) {
    const char *agent = scratch_format("-agentlib:jdwp=transport=dt_socket,address=%s", address);
    ProcessPlan plan = {.input = program->input};
    if (program->kind == PROGRAM_TOOL) {
        plan_tool(program, agent, &plan);
    } else {
        PUSH_WORDS(&plan.command, program->java ? program->java : installed("bin/vitro"), agent);
        push_words(&plan.command, program->leading.items, program->leading.count);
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
