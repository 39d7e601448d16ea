#include "debugger/control/source_program.h"

#include <errno.h>

#include "debugger/symbols/class_file.h"
#include "debugger/symbols/outline.h"
#include "protocol/support/unicode.h"

static const char *file_name(const Program *program) {
    return after_last(program->source, '/');
}

/* The folder that holds the file's package, if the file lies in the folders of that; else NULL. */
static const char *source_root(const Program *program) {
    const Buffer *text = file_read(program->source);
    const char *package =
        text ? outline_package_folder(file_name(program), buffer_text(text)) : NULL;
    AUTO_FREE char *real = realpath(path_parent(program->source), NULL);
    const char *folder = scratch_format("%s/", real ? real : "");
    return package && *package && ends_with(folder, scratch_format("/%s", package))
               ? scratch_copy(folder, strlen(folder) - strlen(package))
               : NULL;
}

/* The compiler is that of the JVM which will run the classes. */
static WordList compiler_command(const Program *program, WordList files, const char *encoding) {
    WordList command = {0};
    if (program->java) {
        PUSH_WORDS(&command, program->java);
    } else {
        PUSH_WORDS(&command, path_installed("bin/vitro"), "-XX:DumpOn=none");
    }
    PUSH_WORDS(&command, "-m", "jdk.compiler/com.sun.tools.javac.Main", "-g", "-encoding", encoding,
               "-proc:none", "-nowarn", "-Xprefer:source", "-d", program->classes.path, "-cp",
               scratch_format("%s:%s", program->class_path,
                              source_root(program) ?: path_parent(program->source)));
    WordList options = program_compiler_options(program);
    push_words(&command, options.items, options.count);
    push_words(&command, files.items, files.count);
    return command;
}

/* The text with U+FFFD for each byte that is not UTF-8. */
static const char *as_utf8(const char *text) {
    Buffer *converted = scratch_buffer();
    utf8_convert(converted, text, strlen(text), UTF8_STANDARD);
    return buffer_text(converted);
}

/* UTF-8, unless the text is not and the user's locale names another. */
static const char *encoding_of(const char *text) {
    const char *local = locale_encoding();
    return same_text(as_utf8(text), text) || same_text(local, ASCII) ? "UTF-8" : local;
}

/* javac refuses a byte-order mark and the first line of a script; and malformed bytes, which the
   launcher of `java File.java` replaces. */
static char *compilable_text(const char *text, const char *encoding) {
    text += starts_with(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    char *copy = scratch_text(same_text(encoding, "UTF-8") ? as_utf8(text) : text);
    if (starts_with(copy, "#!")) {
        copy[0] = copy[1] = '/';
    }
    return copy;
}

/* javac wants a public type in a file of its name. */
static const char *file_for(const Program *program, const TopLevelType *type) {
    return type->is_public                       ? scratch_format("%s.java", type->name)
           : ends_with(program->source, ".java") ? file_name(program)
                                                 : scratch_format("%s.java", file_name(program));
}

/* Blanks stand for the types of other files, so every line keeps its number. */
static const char *write_part(const Program *program, const char *text, Outline outline,
                              const char *file) {
    char *part = scratch_text(text);
    VECTOR_EACH (type, &outline) {
        bool belongs = same_text(file_for(program, type), file);
        for (size_t i = type->start; i < type->end && !belongs; i++) {
            part[i] = strchr("\r\n", part[i]) ? part[i] : ' ';
        }
    }
    const char *path = scratch_format("%s/%s", program->classes.path, file);
    file_write(path, part, strlen(part));
    return path;
}

static WordList part_names(const Program *program, Outline outline) {
    WordList names = {0};
    VECTOR_EACH (type, &outline) {
        if (!words_contain(names, file_for(program, type))) {
            SCRATCH_PUSH(&names, file_for(program, type));
        }
    }
    return names;
}

/* Makes the classes of the parts name the file that the user wrote. */
static void restore_source_names(const Program *program, WordList parts) {
    WordList files = directory_search(program->classes.path, ".class");
    VECTOR_EACH (file, &files) {
        const char *path = scratch_format("%s/%s", program->classes.path, *file);
        const Buffer *bytes = file_read(path);
        ClassMirror *class = bytes ? class_file_read(scratch(), bytes->bytes, bytes->length) : NULL;
        if (class && words_contain(parts, source_name(class))) {
            const Buffer *renamed = class_file_with_source(bytes, file_name(program));
            file_write(path, renamed->bytes, renamed->length);
        }
    }
}

static bool has_classic_main(ClassMirror *class) {
    return class_find_method(class, "main", "([Ljava/lang/String;)V");
}

/* That of the first type which has one. From Java 25 on, and as a preview in 21, it need have no
 * parameter. */
static void choose_main_class(Program *program, Outline outline) {
    ClassPath compiled = {0};
    class_path_add(&compiled, program->classes.path, ".");
    WordList names = class_path_names(&compiled);
    const char *chosen = NULL;
    size_t best = SIZE_MAX;
    VECTOR_EACH (name, &names) {
        ClassMirror *class = class_path_class(&compiled, *name);
        size_t rank = 0;
        while (rank < outline.count &&
               !same_text(outline.items[rank].name, after_last(*name, '.'))) {
            rank++;
        }
        if (class && rank < best && same_text(source_name(class), file_name(program)) &&
            (has_classic_main(class) || class_find_method(class, "main", "()V"))) {
            program->main_takes_nothing = !has_classic_main(class);
            chosen = scratch_text(*name);
            best = rank;
        }
    }
    class_path_free(&compiled);
    if (!chosen) {
        fail("No class in %s has a main method.", program->source);
    }
    program->main_class = arena_text(&program->arena, chosen);
}

static void compile(Program *program) {
    const Buffer *original = file_read_text(program->source);
    const char *encoding = encoding_of(buffer_text(original));
    const char *text = compilable_text(buffer_text(original), encoding);
    Outline outline = outline_of(text);
    WordList parts = part_names(program, outline);
    if (parts.count == 0) {
        SCRATCH_PUSH(&parts, file_for(program, &(TopLevelType){0}));
    }
    bool keeps_name = parts.count == 1 && same_text(parts.items[0], file_name(program));
    bool is_intact = keeps_name && same_text(text, buffer_text(original));
    WordList files = {0};
    VECTOR_EACH (part, &parts) {
        SCRATCH_PUSH(&files,
                     is_intact ? program->source : write_part(program, text, outline, *part));
    }
    ProcessPlan javac = {.command = compiler_command(program, files, encoding)};
    /* In the C locale, javac can name no file with a letter beyond ASCII. The options are
       meant for the program. */
    PUSH_WORDS(&javac.environment, "LC_ALL=C.UTF-8", "VITRO_OPTIONS=", "JDK_JAVA_OPTIONS=");
    if (!process_run_tool(&javac)) {
        fail("%s does not compile.", program->source);
    }
    if (!keeps_name) {
        restore_source_names(program, parts);
    }
    choose_main_class(program, outline);
}

/* The sources that javac picks up beside the main one count too. */
static int64_t latest_change(const Program *program) {
    const char *root = source_root(program);
    const char *folder = root ? root : path_parent(program->source);
    int64_t latest = 0;
    WordList names = root ? directory_search(root, ".java") : directory_names(folder);
    VECTOR_EACH (name, &names) {
        if (ends_with(*name, ".java") || same_text(*name, file_name(program))) {
            int64_t changed = file_changed_at(scratch_format("%s/%s", folder, *name));
            latest = LARGER(latest, changed);
        }
    }
    return latest;
}

void program_compile(Program *program) {
    if (program->kind != PROGRAM_SOURCE) {
        return;
    }
    int64_t changed = latest_change(program);
    if (!program->classes.path) {
        temporary_folder_make(&program->classes);
    } else if (changed == program->compiled_at) {
        return;
    }
    compile(program);
    program->compiled_at = changed;
}
