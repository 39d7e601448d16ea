#include "debugger/symbols/class_path.h"

#include <stdio.h>
#include <strings.h>

#include "debugger/mirror/dialect.h"
#include "debugger/mirror/lines.h"
#include "debugger/symbols/class_file.h"

static const char class_suffix[] = ".class";
static const char versions_folder[] = "META-INF/versions/";
/* Where Spring Boot's jars and wars keep the program's own classes. */
static const char *const application_folders[] = {"BOOT-INF/classes/", "WEB-INF/classes/"};

/* The first release that reads multi-release jars, and the one to assume without a VM. */
enum { FIRST_VERSIONED_RELEASE = 9, USUAL_RELEASE = 17 };

const char *manifest_attribute(const Archive *jar, const char *name) {
    Buffer *manifest = jar->zip ? archive_read(jar, "META-INF/MANIFEST.MF") : NULL;
    if (!manifest) {
        return NULL;
    }
    WordList lines = text_lines(scratch(), manifest->bytes, manifest->length);
    const char *heading = scratch_format("%s: ", name);
    for (size_t i = 0; i < lines.count; i++) {
        if (starts_with(lines.items[i], heading)) {
            Buffer *value = scratch_buffer();
            buffer_append_text(value, lines.items[i] + strlen(heading));
            while (++i < lines.count && lines.items[i][0] == ' ') {
                buffer_append_text(value, lines.items[i] + 1);
            }
            return buffer_text(value);
        }
    }
    return NULL;
}

static const char *path_of_url(const char *url) {
    Buffer *path = scratch_buffer();
    for (url += starts_with(url, "file:") ? strlen("file:") : 0; *url; url++) {
        unsigned char byte = *url;
        int escape = 0;
        sscanf(url, "%%%2hhx%n", &byte, &escape);
        buffer_append_byte(path, byte);
        url += escape ? escape - 1 : 0;
    }
    return buffer_text(path);
}

static const char *resolved(const char *file, const char *base) {
    return *file == '/' ? file : scratch_format("%s/%s", base, file);
}

static void add_archive(ClassPath *path, const char *file) {
    AUTO_FREE char *absolute = realpath(file, NULL);
    VECTOR_EACH (known, &path->archives) {
        if (absolute && same_text(known->path, absolute)) {
            return;
        }
    }
    Archive archive;
    if (!archive_open(&path->archive_arena, &archive, file)) {
        return;
    }
    VECTOR_PUSH(&path->archives, archive);
    const char *more = manifest_attribute(&archive, "Class-Path");
    WordList urls = split_at(more ? more : "", ' ');
    VECTOR_EACH (url, &urls) {
        add_archive(path, resolved(path_of_url(*url), path_parent(file)));
    }
}

void class_path_add(ClassPath *path, const char *list, const char *working_directory) {
    WordList parts = split_at(list, ':');
    VECTOR_EACH (part, &parts) {
        const char *file = resolved(*part, working_directory);
        if (!ends_with(file, "/*")) {
            add_archive(path, file);
            continue;
        }
        WordList names = directory_names(path_parent(file));
        VECTOR_EACH (name, &names) {
            if (ends_with(*name, ".jar")) {
                add_archive(path, resolved(*name, path_parent(file)));
            }
        }
    }
}

static void forget_entries(ClassPath *path) {
    VECTOR_FREE(&path->entries);
    table_free(&path->by_name);
    table_free(&path->by_source);
    arena_release(&path->arena);
    path->listed = 0;
    path->has_loose_classes = path->has_nested_jars = false;
}

void class_path_free(ClassPath *path) {
    forget_entries(path);
    VECTOR_EACH (archive, &path->archives) {
        archive_close(archive);
    }
    VECTOR_FREE(&path->archives);
    arena_release(&path->archive_arena);
}

void class_path_refresh(ClassPath *path) {
    forget_entries(path);
    VECTOR_EACH (archive, &path->archives) {
        archive_refresh(archive);
    }
}

static int release_of(const ClassPath *path) {
    return path->release ? path->release : USUAL_RELEASE;
}

void class_path_set_release(ClassPath *path, int release) {
    if (release != release_of(path)) {
        forget_entries(path);
        path->release = release;
    }
}

static uint64_t key_of(const char *binary_name) {
    return hash_bytes(binary_name, strlen(binary_name)) | 1;
}

/* Not module-info or package-info, nor a file in a folder that is no package, such as META-INF. */
static bool is_class_file_name(const char *file) {
    return !ends_with(file, "-info.class") &&
           strcspn(file, "-") >= (size_t)(after_last(file, '/') - file);
}

/* Lists the classes of the archive that is being listed whose packages start in `folder`. Returns
   whether there are any. */
static bool add_entries(ClassPath *path, WordList files, const char *folder) {
    bool found = false;
    const char *kept_folder = arena_text(&path->arena, folder);
    VECTOR_EACH (full_name, &files) {
        const char *file = starts_with(*full_name, folder) ? *full_name + strlen(folder) : NULL;
        if (!file || !is_class_file_name(file)) {
            continue;
        }
        found = true;
        const char *name = arena_string(&path->arena, with_replaced(file, '/', '.'),
                                        strlen(file) - strlen(class_suffix));
        if (!table_get(&path->by_name, key_of(name))) {
            ClassFileEntry *entry = ARENA_NEW(&path->arena, ClassFileEntry);
            *entry = (ClassFileEntry){name, path->listed, kept_folder, NULL};
            table_put(&path->by_name, key_of(name), entry);
            VECTOR_PUSH(&path->entries, entry);
        }
    }
    return found;
}

/* The first entry of a name wins, so a multi-release jar is listed from its newest version down. */
static void list_archive(ClassPath *path, const Archive *archive) {
    WordList files = archive_names(archive, class_suffix);
    const char *is_versioned = manifest_attribute(archive, "Multi-Release");
    if (is_versioned && strcasecmp(is_versioned, "true") == 0) {
        for (int release = release_of(path); release >= FIRST_VERSIONED_RELEASE; release--) {
            add_entries(path, files, scratch_format("%s%d/", versions_folder, release));
        }
    }
    for (size_t i = 0; i < COUNT_OF(application_folders); i++) {
        path->has_nested_jars |= add_entries(path, files, application_folders[i]);
    }
    path->has_loose_classes |= add_entries(path, files, "") && !archive->zip;
}

static void list_entries(ClassPath *path) {
    for (; path->listed < path->archives.count; path->listed++) {
        table_free(&path->by_source);
        list_archive(path, &path->archives.items[path->listed]);
    }
}

static ClassFileEntry *entry_named(ClassPath *path, const char *binary_name) {
    list_entries(path);
    return table_get(&path->by_name, key_of(binary_name));
}

const ClassFileEntry *class_path_entry(ClassPath *path, const char *binary_name) {
    return entry_named(path, binary_name);
}

static const char *file_of(const ClassFileEntry *entry) {
    return scratch_format("%s%s%s", entry->folder, with_replaced(entry->name, '.', '/'),
                          class_suffix);
}

Buffer *class_path_bytes(ClassPath *path, const char *binary_name) {
    const ClassFileEntry *entry = entry_named(path, binary_name);
    return entry ? archive_read(&path->archives.items[entry->archive], file_of(entry)) : NULL;
}

int64_t class_path_changed_at(ClassPath *path, const char *binary_name) {
    const ClassFileEntry *entry = entry_named(path, binary_name);
    if (!entry) {
        return 0;
    }
    const Archive *archive = &path->archives.items[entry->archive];
    return file_changed_at(archive->zip ? archive->path
                                        : archive_location(archive, file_of(entry)));
}

/* NULL if the file is damaged, or is not where its package says. The VM reports either. */
static ClassMirror *class_of_entry(ClassPath *path, ClassFileEntry *entry) {
    if (!entry->class) {
        Buffer *file = class_path_bytes(path, entry->name);
        if (!file ||
            !TRY(entry->class = class_file_read(&path->arena, file->bytes, file->length))) {
            return NULL;
        }
    }
    return same_text(entry->class->name, entry->name) ? entry->class : NULL;
}

WordList class_path_names(ClassPath *path) {
    list_entries(path);
    WordList names = {0};
    VECTOR_EACH (entry, &path->entries) {
        SCRATCH_PUSH(&names, (*entry)->name);
    }
    return names;
}

ClassMirror *class_path_class(ClassPath *path, const char *binary_name) {
    ClassFileEntry *entry = entry_named(path, binary_name);
    return entry ? class_of_entry(path, entry) : NULL;
}

ClassList class_path_named(ClassPath *path, const char *typed) {
    list_entries(path);
    ClassList classes = {0};
    VECTOR_EACH (entry, &path->entries) {
        if (class_name_matches((*entry)->name, typed) && class_of_entry(path, *entry)) {
            SCRATCH_PUSH(&classes, (*entry)->class);
        }
    }
    return classes;
}

ClassList class_path_holders(ClassPath *path, const char *typed) {
    list_entries(path);
    const char *simple_name = after_last(typed, '.');
    ClassList classes = {0};
    VECTOR_EACH (entry, &path->entries) {
        if (strstr((*entry)->name, simple_name) && class_holds_code_of((*entry)->name, typed) &&
            class_of_entry(path, *entry)) {
            SCRATCH_PUSH(&classes, (*entry)->class);
        }
    }
    return classes;
}

static bool share_package(const char *a, const char *b) {
    size_t length = after_last(a, '.') - a;
    return strncmp(a, b, length) == 0 && !strchr(b + length, '.');
}

/* Looks at the bytes first, so that classes of other files take no memory. */
static bool has_code_from(ClassPath *path, ClassFileEntry *entry, const char *file) {
    ScratchScope scope = scratch_open();
    /* A class without a SourceFile attribute is taken to come from the file of its own name. */
    bool is_namesake = strncmp(after_last(entry->name, '.'), file, strcspn(file, ".")) == 0;
    const Buffer *bytes = entry->class || is_namesake ? NULL : class_path_bytes(path, entry->name);
    bool may_have = entry->class || is_namesake ||
                    (bytes && memmem(bytes->bytes, bytes->length, file, strlen(file)));
    ClassMirror *class = may_have ? class_of_entry(path, entry) : NULL;
    SourceNameList sources = class ? class_sources(class) : (SourceNameList){0};
    scratch_close(scope);
    VECTOR_EACH (source, &sources) {
        if (same_text((*source)->file, file)) {
            return true;
        }
    }
    return false;
}

/* A Java file's classes share a package, and one of them nearly always bears its name. If none
   does, or the language may have copied the file's code anywhere, the first entries are read too:
   they are the program's own. */
static ClassList search_by_source(ClassPath *path, const char *file) {
    enum { MOST_READ_BLINDLY = 2000 };
    const char *stem = scratch_copy(file, strcspn(file, "."));
    WordList namesakes = {0};
    SCRATCH_PUSH(&namesakes, stem);
    VECTOR_EACH (entry, &path->entries) {
        const char *simple_name = after_last((*entry)->name, '.');
        if (starts_with(simple_name, stem) && class_holds_code_of(simple_name, stem)) {
            SCRATCH_PUSH(&namesakes, (*entry)->name);
        }
    }
    bool reads_blindly = namesakes.count == 1 || !ends_with(file, ".java");
    ClassList classes = {0};
    VECTOR_EACH (entry, &path->entries) {
        bool is_near = reads_blindly && entry - path->entries.items < MOST_READ_BLINDLY;
        VECTOR_EACH (namesake, &namesakes) {
            is_near |= share_package(*namesake, (*entry)->name);
        }
        if (is_near && has_code_from(path, *entry, file)) {
            VECTOR_PUSH_IN(&path->arena, &classes, (*entry)->class);
        }
    }
    return classes;
}

ClassList class_path_from_source(ClassPath *path, const char *file) {
    list_entries(path);
    ClassList *found = table_get(&path->by_source, key_of(file));
    if (!found) {
        ClassList classes = search_by_source(path, file);
        classes.capacity = classes.count; /* so that a caller who adds to it gets a copy */
        found = arena_copy(&path->arena, &classes, sizeof classes);
        table_put(&path->by_source, key_of(file), found);
    }
    return *found;
}
