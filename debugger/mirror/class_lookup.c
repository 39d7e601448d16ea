/* Finds the mirrors of classes by id, descriptor and typed name. */
#include "debugger/mirror/debuggee.h"
#include "debugger/mirror/details.h"
#include "debugger/mirror/names.h"
#include "debugger/support/words.h"

ClassMirror *class_new(Arena *arena, ClassKind kind, const char *descriptor) {
    const char *name = arena_text(arena, type_name(checked_field_descriptor(descriptor)));
    ClassMirror *class = ARENA_NEW(arena, ClassMirror);
    class->kind = kind;
    class->name = name;
    class->is_library = is_library_class(name);
    class->descriptor = arena_text(arena, descriptor);
    class->details = ARENA_NEW(arena, ClassDetails);
    class->details->arena = arena;
    return class;
}

static ClassMirror *known_class(const Debuggee *debuggee, uint64_t id) {
    if (!id) {
        fail("The VM named a class without an id.");
    }
    return table_get(&debuggee->classes, id);
}

ClassMirror *class_introduce(Debuggee *debuggee, ClassKind kind, uint64_t id,
                             const char *descriptor) {
    ClassMirror *class = known_class(debuggee, id);
    bool is_told = kind == CLASS_KIND_CLASS || kind == CLASS_KIND_INTERFACE;
    if (!class && !is_told && *descriptor != '[') {
        JdwpReader reply = request_about(debuggee, JDWP_ReferenceType_Modifiers, id);
        kind = jdwp_read_int(&reply) & ACC_INTERFACE ? CLASS_KIND_INTERFACE : CLASS_KIND_CLASS;
    }
    if (!class) {
        class =
            class_new(&debuggee->arena, *descriptor == '[' ? CLASS_KIND_ARRAY : kind, descriptor);
        class->debuggee = debuggee;
        class->id = id;
        table_put(&debuggee->classes, id, class);
    }
    return class;
}

ClassMirror *class_by_id(Debuggee *debuggee, ClassKind kind, uint64_t id) {
    ClassMirror *class = known_class(debuggee, id);
    if (class) {
        return class;
    }
    JdwpReader reply = request_about(debuggee, JDWP_ReferenceType_Signature, id);
    return class_introduce(debuggee, kind, id, read_text(&reply));
}

/* With a `descriptor`, the reply's entries lack their own. */
static ClassList read_classes(Debuggee *debuggee, JdwpReader reply, const char *descriptor) {
    ClassList classes = {0};
    for (size_t count = jdwp_read_count(&reply); count > 0; count--) {
        ClassKind kind = jdwp_read_byte(&reply);
        JdwpId id = jdwp_read_id(&reply);
        const char *own = descriptor ? descriptor : read_text(&reply);
        if ((jdwp_read_int(&reply) & JDWP_CLASS_PREPARED) || kind == CLASS_KIND_ARRAY) {
            SCRATCH_PUSH(&classes, class_introduce(debuggee, kind, id, own));
        }
    }
    return classes;
}

ClassList classes_by_descriptor(Debuggee *debuggee, const char *descriptor) {
    jdwp_put_string(request_begin(debuggee, JDWP_VirtualMachine_ClassesBySignature), descriptor);
    return read_classes(debuggee, request_send(debuggee), descriptor);
}

ClassList classes_all(Debuggee *debuggee) {
    ClassList *loaded = &debuggee->loaded;
    if (loaded->count == 0) {
        ClassList fetched =
            read_classes(debuggee, request_plain(debuggee, JDWP_VirtualMachine_AllClasses), NULL);
        VECTOR_EACH (class, &fetched) {
            VECTOR_PUSH(loaded, *class);
        }
    }
    return (ClassList){arena_copy(scratch(), loaded->items, loaded->count * sizeof *loaded->items),
                       loaded->count, loaded->count};
}

static ClassMirror *class_seen_by(ClassList candidates, ClassMirror *context) {
    ObjectHandle loader = class_loader(context);
    VECTOR_EACH (candidate, &candidates) {
        if (class_loader(*candidate) == loader) {
            return *candidate;
        }
    }
    JdwpReader visible = {0};
    if (loader) {
        visible =
            request_about(context->debuggee, JDWP_ClassLoaderReference_VisibleClasses, loader);
    }
    for (size_t count = jdwp_read_count(&visible); count > 0; count--) {
        jdwp_read_byte(&visible);
        JdwpId id = jdwp_read_id(&visible);
        VECTOR_EACH (candidate, &candidates) {
            if ((*candidate)->id == id) {
                return *candidate;
            }
        }
    }
    return candidates.items[0];
}

ClassMirror *class_find(Debuggee *debuggee, const char *descriptor, ClassMirror *context) {
    if (context && context->debuggee && same_text(context->descriptor, descriptor)) {
        return context;
    }
    uint64_t key = (hash_bytes(descriptor, strlen(descriptor)) + (uintptr_t)context) | 1;
    ClassMirror *class = table_get(&debuggee->found_classes, key);
    if (class && same_text(class->descriptor, descriptor)) {
        return class;
    }
    ClassList candidates = classes_by_descriptor(debuggee, descriptor);
    if (candidates.count == 0) {
        return NULL;
    }
    bool must_choose = candidates.count > 1 && context && context->debuggee;
    class = must_choose ? class_seen_by(candidates, context) : candidates.items[0];
    table_put(&debuggee->found_classes, key, class);
    return class;
}

bool class_name_matches(const char *binary_name, const char *typed) {
    size_t length = strlen(binary_name);
    if (strlen(typed) > length) {
        return false;
    }
    const char *tail = binary_name + length - strlen(typed);
    if (tail > binary_name && tail[-1] != '.' && tail[-1] != '$') {
        return false;
    }
    for (; *typed; typed++, tail++) {
        if (*typed != *tail && !(*typed == '.' && *tail == '$')) {
            return false;
        }
    }
    return true;
}

ClassList classes_named(Debuggee *debuggee, const char *typed) {
    ClassList classes = classes_all(debuggee);
    ClassList named = {0};
    VECTOR_EACH (class, &classes) {
        if (class_name_matches((*class)->name, typed)) {
            SCRATCH_PUSH(&named, *class);
        }
    }
    return named;
}

bool classes_have_name(ClassList classes, const char *name) {
    VECTOR_EACH (class, &classes) {
        if (same_text((*class)->name, name)) {
            return true;
        }
    }
    return false;
}

static int compare_classes(const void *a, const void *b) {
    const ClassMirror *first = *(ClassMirror *const *)a;
    const ClassMirror *second = *(ClassMirror *const *)b;
    int order = strcmp(first->name, second->name);
    return order ? order : (first->id > second->id) - (first->id < second->id);
}

void classes_sort(ClassList *classes) {
    if (classes->count > 0) {
        qsort(classes->items, classes->count, sizeof *classes->items, compare_classes);
    }
}

const char *class_simple_name(const ClassMirror *class) {
    return after_last(class->name, '.');
}

ObjectHandle class_object(ClassMirror *class) {
    JdwpReader reply = request_about(class->debuggee, JDWP_ReferenceType_ClassObject, class->id);
    return jdwp_read_id(&reply);
}

ClassMirror *class_reflected_by(Debuggee *debuggee, ObjectHandle class_instance) {
    JdwpReader reply =
        request_about(debuggee, JDWP_ClassObjectReference_ReflectedType, class_instance);
    return read_class(debuggee, &reply);
}
