#include "debugger/symbols/sources.h"

#include <sys/stat.h>

#include "protocol/support/jdk_home.h"

/* Gradle's build/classes/java/main lies deepest in its project. */
enum { DEEPEST_OUTPUT_FOLDER = 4 };

static const char *const source_folders[] = {
    ".",
    "src/main/java",
    "src/test/java",
    "src/main/kotlin",
    "src/test/kotlin",
    "src",
    "test",
    "target/generated-sources/annotations",
    "build/generated/sources/annotationProcessor/java/main",
};

void sources_refresh(Sources *sources) {
    VECTOR_EACH (root, &sources->roots) {
        archive_close(root);
    }
    VECTOR_FREE(&sources->roots);
    VECTOR_FREE(&sources->files);
    arena_release(&sources->arena);
}

void sources_add(Sources *sources, const char *list) {
    WordList paths = split_at(list, ':');
    VECTOR_EACH (path, &paths) {
        VECTOR_PUSH(&sources->chosen, format_string("%s", *path));
    }
    sources_refresh(sources);
}

void sources_free(Sources *sources) {
    sources_refresh(sources);
    VECTOR_EACH (path, &sources->chosen) {
        free(*path);
    }
    VECTOR_FREE(&sources->chosen);
    archive_close(&sources->jdk);
    arena_release(&sources->jdk_arena);
}

static void add_root(Sources *sources, const char *path) {
    Archive root;
    if (archive_open(&sources->arena, &root, path)) {
        VECTOR_PUSH(&sources->roots, root);
    }
}

static void add_project(Sources *sources, const char *folder) {
    for (size_t i = 0; i < COUNT_OF(source_folders); i++) {
        add_root(sources, scratch_format("%s/%s", folder, source_folders[i]));
    }
}

static void add_roots_near(Sources *sources, const Archive *classes, WordList *projects) {
    const char *path = classes->path;
    if (ends_with(path, ".jar")) {
        int stem = (int)(strlen(path) - strlen(".jar"));
        add_root(sources, scratch_format("%.*s-sources.jar", stem, path));
        add_root(sources, scratch_format("%.*s-src.jar", stem, path));
    }
    add_root(sources, path);
    for (int level = 0; level < DEEPEST_OUTPUT_FOLDER; level++) {
        path = path_parent(path);
        if (!words_contain(*projects, path)) {
            SCRATCH_PUSH(projects, path);
        }
    }
}

static void list_roots(Sources *sources, const ClassPath *class_path) {
    VECTOR_EACH (path, &sources->chosen) {
        add_root(sources, *path);
    }
    WordList projects = {0};
    VECTOR_EACH (classes, &class_path->archives) {
        add_roots_near(sources, classes, &projects);
    }
    SCRATCH_PUSH(&projects, ".");
    VECTOR_EACH (project, &projects) {
        add_project(sources, *project);
    }
    WordList modules = directory_names(".");
    VECTOR_EACH (module, &modules) {
        if (is_directory(scratch_format("%s/src", *module))) {
            add_project(sources, *module);
        }
    }
}

static bool read_from(Sources *sources, const Archive *root, const char *name, SourceFile *file) {
    const Buffer *content = archive_read(root, name);
    if (content) {
        char *text = arena_string(&sources->arena, buffer_text(content), content->length);
        file->lines = text_lines(&sources->arena, text, content->length);
        file->location = arena_text(&sources->arena, archive_location(root, name));
    }
    return content != NULL;
}

static void open_jdk_sources(Sources *sources) {
    static const char module_marker[] = "/module-info.java";
    AUTO_FREE char *home = jdk_home_find();
    if (!home ||
        !archive_open(&sources->jdk_arena, &sources->jdk, scratch_format("%s/lib/src.zip", home))) {
        sources->jdk.path = "";
        return;
    }
    WordList markers = archive_names(&sources->jdk, module_marker);
    VECTOR_EACH (marker, &markers) {
        size_t length = strlen(*marker) - strlen(module_marker);
        VECTOR_PUSH_IN(&sources->jdk_arena, &sources->jdk_modules,
                       arena_string(&sources->jdk_arena, *marker, length));
    }
}

static bool search_jdk(Sources *sources, SourceFile *file) {
    if (!sources->jdk.path) {
        open_jdk_sources(sources);
    }
    VECTOR_EACH (module, &sources->jdk_modules) {
        if (read_from(sources, &sources->jdk, scratch_format("%s/%s", *module, file->key), file)) {
            return true;
        }
    }
    return false;
}

/* A file outside its package's folder is the right one only if it declares that package. */
static bool declares_package(const SourceFile *file) {
    const char *package = with_replaced(path_parent(file->key), '/', '.');
    VECTOR_EACH (line, &file->lines) {
        const char *cursor = skip_blanks(*line);
        if (take_keyword(&cursor, "package")) {
            return starts_with(cursor, package) && strchr("; \t", cursor[strlen(package)]);
        }
    }
    return false;
}

static bool search(Sources *sources, SourceFile *file) {
    VECTOR_EACH (root, &sources->roots) {
        if (read_from(sources, root, file->key, file)) {
            return true;
        }
    }
    VECTOR_EACH (root, &sources->roots) {
        if (read_from(sources, root, after_last(file->key, '/'), file) && declares_package(file)) {
            return true;
        }
    }
    return strchr(file->key, '/') && search_jdk(sources, file);
}

static bool is_edited_since(const char *path, int64_t time) {
    struct stat status;
    return time && stat(path, &status) == 0 &&
           status.st_mtim.tv_sec * NANOSECONDS + status.st_mtim.tv_nsec > time;
}

SourceFile *sources_find(Sources *sources, ClassPath *class_path, ClassMirror *class) {
    const char *key = source_key(class);
    VECTOR_EACH (file, &sources->files) {
        if (same_text((*file)->key, key)) {
            return (*file)->location ? *file : NULL;
        }
    }
    if (sources->roots.count == 0) {
        list_roots(sources, class_path);
    }
    SourceFile *file = ARENA_NEW(&sources->arena, SourceFile);
    file->key = arena_text(&sources->arena, key);
    VECTOR_PUSH(&sources->files, file);
    if (!search(sources, file)) {
        file->location = NULL;
        return NULL;
    }
    file->is_newer =
        !class->is_library &&
        is_edited_since(file->location, class_path_changed_at(class_path, class->name));
    return file;
}
