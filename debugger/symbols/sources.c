#include "debugger/symbols/sources.h"

#include <sys/stat.h>

#include "debugger/mirror/names.h"
#include "debugger/symbols/jdk.h"
#include "debugger/symbols/outline.h"

/* Gradle's build/classes/java/main lies deepest in its project. */
enum { DEEPEST_OUTPUT_FOLDER = 4 };

/* Each of these is also searched at any depth, as a last resort. */
static const char source_tree[] = "/src";

static const char *const source_folders[] = {
    ".",
    "src/main/java",
    "src/test/java",
    "src/main/kotlin",
    "src/test/kotlin",
    "src/main/scala",
    "src/test/scala",
    "src/main/groovy",
    "src/test/groovy",
    "src/main/clojure",
    "src/main/webapp",
    "src/commonMain/kotlin",
    "src/jvmMain/kotlin",
    "src",
    "test",
    "web",
    "WebContent",
    "webapps/ROOT",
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

const char *sources_add_file(Sources *sources, const char *path) {
    char *absolute = realpath(path, NULL);
    bool is_new = absolute != NULL;
    VECTOR_EACH (named, &sources->named) {
        is_new = is_new && !same_text(*named, absolute);
    }
    if (is_new) {
        VECTOR_PUSH(&sources->named, absolute);
        sources_refresh(sources);
    } else {
        free(absolute);
    }
    const Buffer *text = file_read(path);
    return text ? outline_package_folder(path, buffer_text(text)) : NULL;
}

void sources_free(Sources *sources) {
    sources_refresh(sources);
    VECTOR_EACH (path, &sources->named) {
        free(*path);
    }
    VECTOR_FREE(&sources->named);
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
    VECTOR_EACH (path, &sources->named) {
        add_root(sources, path_parent(*path));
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

/* A file is the right one if it declares the key's package, wherever it lies. Where its package
   cannot be told, its path has to end in the key. */
static bool is_file_for(const char *key, const char *location, const char *text) {
    const char *folder = outline_package_folder(key, text);
    return folder ? same_text(key, scratch_format("%s%s", folder, after_last(key, '/')))
                  : ends_with(location, scratch_format("/%s", key));
}

static bool read_from(Sources *sources, const Archive *root, const char *name, SourceFile *file) {
    const Buffer *content = archive_read(root, name);
    const char *location = archive_location(root, name);
    if (!content || !is_file_for(file->key, location, buffer_text(content))) {
        return false;
    }
    char *text = arena_string(&sources->arena, buffer_text(content), content->length);
    file->lines = text_lines(&sources->arena, text, content->length);
    file->location = arena_text(&sources->arena, location);
    return true;
}

static void open_jdk_sources(Sources *sources) {
    static const char module_marker[] = "/module-info.java";
    const char *home = sources->jdk_home = jdk_home();
    archive_close(&sources->jdk);
    sources->jdk = (Archive){0};
    sources->jdk_modules = (WordList){0};
    if (!home ||
        !archive_open(&sources->jdk_arena, &sources->jdk, scratch_format("%s/lib/src.zip", home))) {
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
    if (sources->jdk_home != jdk_home()) {
        open_jdk_sources(sources);
    }
    VECTOR_EACH (module, &sources->jdk_modules) {
        if (read_from(sources, &sources->jdk, scratch_format("%s/%s", *module, file->key), file)) {
            return true;
        }
    }
    return false;
}

/* The one that was named last wins. */
static bool search_named(Sources *sources, SourceFile *file) {
    const char *name = after_last(file->key, '/');
    for (size_t i = sources->named.count; i-- > 0;) {
        const char *path = sources->named.items[i];
        if (same_text(after_last(path, '/'), name) &&
            read_from(sources, &(Archive){.path = path_parent(path)}, name, file)) {
            return true;
        }
    }
    return false;
}

/* Kotlin and Scala projects often leave out the folders that all their packages start with. */
static bool search_roots(Sources *sources, SourceFile *file) {
    for (const char *name = file->key; name;
         name = strchr(name, '/') ? strchr(name, '/') + 1 : NULL) {
        VECTOR_EACH (root, &sources->roots) {
            if (read_from(sources, root, name, file)) {
                return true;
            }
        }
    }
    return false;
}

/* Finds a file whose folder has nothing to do with its package. */
static bool search_trees(Sources *sources, SourceFile *file) {
    const char *name = after_last(file->key, '/');
    VECTOR_EACH (root, &sources->roots) {
        bool is_tree =
            !root->zip && ends_with(root->path, source_tree) && !starts_with(root->path, "/usr/");
        WordList paths = is_tree ? directory_search(root->path, name) : (WordList){0};
        VECTOR_EACH (path, &paths) {
            if (same_text(after_last(*path, '/'), name) && read_from(sources, root, *path, file)) {
                return true;
            }
        }
    }
    return false;
}

static bool search(Sources *sources, SourceFile *file, bool is_library) {
    return search_named(sources, file) || search_roots(sources, file) ||
           (strchr(file->key, '/') && search_jdk(sources, file)) ||
           (!is_library && search_trees(sources, file));
}

static bool is_edited_since(const char *path, int64_t time) {
    struct stat status;
    return time && stat(path, &status) == 0 &&
           status.st_mtim.tv_sec * NANOSECONDS + status.st_mtim.tv_nsec > time;
}

SourceFile *sources_find_named(Sources *sources, ClassPath *class_path, const SourceName *name) {
    const char *key = name->key;
    bool is_library = is_library_class(name->class);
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
    if (!search(sources, file, is_library)) {
        file->location = NULL;
        return NULL;
    }
    file->is_newer = !is_library && is_edited_since(file->location,
                                                    class_path_changed_at(class_path, name->class));
    return file;
}

SourceFile *sources_find(Sources *sources, ClassPath *class_path, ClassMirror *class) {
    return sources_find_named(sources, class_path, class_sources(class).items[0]);
}
