#include "debugger/symbols/project.h"

/* These keep a search that starts in the wrong place, such as a home folder, short. */
enum { DEEPEST_MODULE = 5, MOST_FOLDERS_SEARCHED = 5000 };

static const char *const languages[] = {"java", "kotlin", "groovy", "scala"};

static bool is_module(const char *folder) {
    return is_directory(scratch_format("%s/src", folder)) ||
           is_file(scratch_format("%s/pom.xml", folder));
}

static WordList subfolders(const char *folder) {
    WordList names = directory_names(folder);
    WordList paths = {0};
    VECTOR_EACH (name, &names) {
        const char *path = scratch_format("%s/%s", folder, *name);
        if (is_directory(path)) {
            SCRATCH_PUSH(&paths, path);
        }
    }
    return paths;
}

WordList project_modules(const char *root) {
    WordList without_modules = split_at("src target build buildSrc node_modules", ' ');
    WordList modules = {0};
    WordList level = {0};
    PUSH_WORDS(&modules, root);
    PUSH_WORDS(&level, root);
    size_t searched = 0;
    for (int depth = 0; depth < DEEPEST_MODULE; depth++) {
        WordList below = {0};
        for (size_t i = 0; i < level.count && searched < MOST_FOLDERS_SEARCHED; i++, searched++) {
            WordList folders = subfolders(level.items[i]);
            VECTOR_EACH (folder, &folders) {
                if (!words_contain(without_modules, after_last(*folder, '/'))) {
                    SCRATCH_PUSH(&below, *folder);
                }
            }
        }
        VECTOR_EACH (folder, &below) {
            if (is_module(*folder)) {
                SCRATCH_PUSH(&modules, *folder);
            }
        }
        level = below;
    }
    return modules;
}

/* `set` is a folder such as src/main. */
static void add_sources(ProjectSources *sources, const char *set, const char *language) {
    const char *suffix = same_text(language, "kotlin") ? ".kt" : scratch_format(".%s", language);
    const char *root = scratch_format("%s/%s", set, language);
    WordList files = directory_search(root, suffix);
    VECTOR_EACH (file, &files) {
        const char *stem = scratch_copy(*file, strlen(*file) - strlen(suffix));
        SCRATCH_PUSH(sources, (ProjectSource){scratch_format("%s/%s", root, *file),
                                              with_replaced(stem, '/', '.')});
    }
}

ProjectSources project_sources(const char *root) {
    ProjectSources sources = {0};
    WordList modules = project_modules(root);
    VECTOR_EACH (module, &modules) {
        WordList sets = subfolders(scratch_format("%s/src", *module));
        VECTOR_EACH (set, &sets) {
            for (size_t i = 0; i < COUNT_OF(languages); i++) {
                add_sources(&sources, *set, languages[i]);
            }
        }
    }
    return sources;
}

/* Gradle's are build/classes/LANGUAGE/SET. */
static WordList class_folders(const char *module) {
    WordList folders = {0};
    PUSH_WORDS(&folders, scratch_format("%s/target/classes", module),
               scratch_format("%s/target/test-classes", module));
    for (size_t i = 0; i < COUNT_OF(languages); i++) {
        WordList sets = subfolders(scratch_format("%s/build/classes/%s", module, languages[i]));
        push_words(&folders, sets.items, sets.count);
    }
    return folders;
}

void project_add_classes(const char *root, ClassPath *path) {
    WordList modules = project_modules(root);
    VECTOR_EACH (module, &modules) {
        WordList folders = class_folders(*module);
        VECTOR_EACH (folder, &folders) {
            class_path_add(path, ".", *folder);
        }
    }
}
