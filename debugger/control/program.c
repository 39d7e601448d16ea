#include "debugger/control/program.h"

#include <errno.h>
#include <unistd.h>

#include "debugger/control/recordings.h"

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

/* The launcher takes the suffix in any case. */
static bool names_source_file(const char *word) {
    return strchr(word, '.') && strcasecmp(after_last(word, '.'), "java") == 0;
}

/* Returns the index of the last word that is the VM's. */
static size_t choose_main(Program *program, WordList words, size_t index) {
    const char *word = words.items[index];
    if (same_text(word, "-jar")) {
        choose_jar(program, option_value(words, &index));
    } else if (is_one_of(word, main_options)) {
        const char *slash = strchr(option_value(words, &index), '/');
        program->main_class = slash ? slash + 1 : NULL;
    } else if (names_source_file(word) || program->source_version) {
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
    program->arguments.words = (WordList){words.items + next, words.count - next, 0};
}

void program_from_tool(Program *program, WordList words) {
    program->kind = PROGRAM_TOOL;
    program->class_path = "";
    program->leading = words;
}

/* The VM tells the class path. */
void program_from_recording(Program *program, const char *path) {
    Arena *arena = &program->arena;
    const char *recording = arena_text(arena, recording_find(path));
    RecordedProgram recorded = recording_program(recording);
    program->kind = PROGRAM_REPLAY;
    program->recording = recording;
    program->class_path = "";
    program->main_class = arena_text(arena, recorded.main_class);
    program->source = arena_text(arena, recorded.source);
    program->recorded_jdk = arena_text(arena, recorded.jdk);
    VECTOR_PUSH_IN(arena, &program->leading, arena_format(arena, "-XX:Replay=%s", recording));
}

static const char *take_redirected(const char **cursor, size_t sign_length) {
    *cursor = skip_blanks(*cursor + sign_length);
    if (!**cursor) {
        fail_at(*cursor, "Expected a file's name.");
    }
    return take_argument(cursor);
}

/* What a shell would act on must not reach the program as an argument. */
RunArguments run_arguments_parse(const char *cursor) {
    RunArguments parsed = {0};
    while (*cursor) {
        const char *sign = cursor + strspn(cursor, "0123456789");
        if (strchr("|&", *cursor) || starts_with(cursor, ">&") || starts_with(cursor, "<<") ||
            (sign > cursor && *sign && strchr("<>", *sign))) {
            fail_at(cursor, "Only <, > and >> redirect. To pass this to the program, quote it.");
        } else if (*cursor == '<') {
            parsed.input = take_redirected(&cursor, 1);
        } else if (*cursor == '>') {
            parsed.appends = cursor[1] == '>';
            parsed.output = take_redirected(&cursor, 1 + parsed.appends);
        } else {
            SCRATCH_PUSH(&parsed.words, take_argument(&cursor));
        }
    }
    return parsed;
}

void program_set_arguments(Program *program, RunArguments arguments) {
    Arena *arena = &program->arena;
    program->arguments = (RunArguments){.input = arena_text(arena, arguments.input),
                                        .output = arena_text(arena, arguments.output),
                                        .appends = arguments.appends};
    VECTOR_EACH (word, &arguments.words) {
        VECTOR_PUSH_IN(arena, &program->arguments.words, arena_text(arena, *word));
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

void program_free(Program *program) {
    (program->outlives_vdb ? temporary_folder_leave : temporary_folder_remove)(&program->classes);
    arena_release(&program->arena);
}
