/* Asks ahead about many objects at once, so that showing them takes a few round trips rather than a
   few for each. What the VM refuses is left for the ordinary request to report. */
#include "debugger/mirror/debuggee.h"
#include "debugger/mirror/object.h"
#include "protocol/support/string_layout.h"

/* Of the objects that each level leads to; a line shows fewer. */
enum { MOST_OBJECTS_FOLLOWED = 512 };

typedef struct Level {
    Debuggee *debuggee;
    bool opens;      /* the objects' fields are wanted */
    ObjectList next; /* what those refer to */
} Level;

typedef void Round(Level *level, ObjectHandle object);

static bool is_string(const ClassMirror *class) {
    return same_text(class->descriptor, "Ljava/lang/String;");
}

/* A box shows its content even where no fields are shown. */
static bool is_box(ClassMirror *class) {
    return starts_with(class->name, "java.lang.") && class_find_field(class, "value");
}

static void ask_class(Level *level, ObjectHandle object) {
    if (!table_get(&level->debuggee->object_classes, object)) {
        request_about_ahead(level->debuggee, JDWP_ObjectReference_ReferenceType, object);
    }
}

static void ask_content(Level *level, ObjectHandle object) {
    ClassMirror *class = object_class(level->debuggee, object);
    if (class->kind == CLASS_KIND_ARRAY) {
        request_about_ahead(level->debuggee, JDWP_ArrayReference_Length, object);
    } else if (level->opens || is_string(class) || is_box(class)) {
        object_fields_ahead(level->debuggee, object);
    }
}

static void follow_fields(Level *level, ObjectHandle object) {
    Debuggee *debuggee = level->debuggee;
    ClassMirror *class = object_class(debuggee, object);
    if (is_string(class)) {
        request_about_ahead(debuggee, JDWP_ArrayReference_Length,
                            object_read_named(debuggee, object, STRING_BYTES_FIELD).object);
    } else if (level->opens && class->kind != CLASS_KIND_ARRAY) {
        FieldList fields = class_instance_fields(class);
        const Datum *values = object_read_all(debuggee, object, fields);
        for (size_t i = 0; i < fields.count && level->next.count < MOST_OBJECTS_FOLLOWED; i++) {
            if (values[i].type == TYPE_REFERENCE) {
                SCRATCH_PUSH(&level->next, values[i].object);
            }
        }
    }
}

static void ask_text(Level *level, ObjectHandle object) {
    if (is_string(object_class(level->debuggee, object))) {
        string_ahead(level->debuggee, object);
    }
}

void objects_prefetch(Debuggee *debuggee, ObjectList objects, unsigned levels) {
    static Round *const rounds[] = {ask_class, ask_content, follow_fields, ask_text};
    ScratchScope scope = scratch_open();
    Level level = {debuggee, .opens = levels > 0};
    for (size_t round = 0; round < COUNT_OF(rounds); round++) {
        VECTOR_EACH (object, &objects) {
            if (*object) {
                TRY(rounds[round](&level, *object));
            }
        }
    }
    if (level.next.count > 0) {
        objects_prefetch(debuggee, level.next, levels - 1);
    }
    scratch_close(scope);
}
