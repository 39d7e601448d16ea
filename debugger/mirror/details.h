/* What the mirror layer remembers. A part is fetched when its bit in `known` is clear; a class that
   was read from a class file has no debuggee, and knows all that it ever will. */
#pragma once

#include "debugger/mirror/lines.h"
#include "debugger/mirror/pool.h"

enum ClassParts {
    KNOWN_SUPER = 1 << 0,
    KNOWN_INTERFACES = 1 << 1,
    KNOWN_LOADER = 1 << 2,
    KNOWN_MODIFIERS = 1 << 3,
    KNOWN_SOURCE_FILE = 1 << 4,
    KNOWN_FIELDS = 1 << 5,
    KNOWN_METHODS = 1 << 6,
    KNOWN_POOL = 1 << 7,
};

typedef struct ClassDetails {
    Arena *arena; /* that the mirror lies in */
    unsigned known;
    ClassMirror *super;
    uint32_t super_index; /* in the pool of a class file */
    ClassList interfaces;
    ObjectHandle loader;
    uint32_t modifiers;
    const char *source_file;
    const char *source_map;             /* the SourceDebugExtension, or NULL; known with the file */
    const struct ClassSources *sources; /* what lines.c has made of the two, or NULL */
    const char *supertypes;             /* of a class file: their descriptors, one after another */
    VECTOR(uint16_t)
    lambda_handles;        /* of a class file: by bootstrap method, the handle of its lambda */
    const char *signature; /* NULL until it is known */
    FieldList fields;
    MethodList methods;
    MethodList old_methods; /* see class_old_methods */
    bool was_edited;        /* the user has reloaded it, so its old code is not the source's */
    ConstantPool pool;
} ClassDetails;

enum MethodParts {
    KNOWN_CODE = 1 << 0,
    KNOWN_LINES = 1 << 1,
    KNOWN_VARIABLES = 1 << 2,
    KNOWN_LAYOUT = 1 << 3,
};

typedef struct MethodDetails {
    unsigned known;
    MethodCode code;
    LineList lines;
    LineRunList runs;
    bool has_runs;
    VariableList variables;
    MethodLayout *layout;
    const ConstantPool *old_pool; /* of a method that a hot swap has replaced */
    bool is_obsolete;
} MethodDetails;

ClassMirror *class_new(Arena *arena, ClassKind kind, const char *descriptor);
MethodMirror *method_new(Arena *arena, ClassMirror *owner, const char *name,
                         const char *descriptor);
void lines_sort(LineList *lines);
