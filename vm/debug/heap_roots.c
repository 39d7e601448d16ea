#include "vm/debug/heap_roots.h"

#include "vm/classfile/attributes.h"
#include "vm/core/loader.h"
#include "vm/core/names.h"
#include "vm/debug/ids.h"
#include "vm/heap/class_graph.h"
#include "vm/heap/roots.h"
#include "vm/library/thread_fields.h"
#include "vm/link/loader.h"
#include "vm/runtime/strings.h"

typedef struct Lister {
    union {
        RootVisitor cells;
        ClassVisitor classes;
    };
    HeapRootVisitor *visit;
    void *context;
    HeapRoot root; /* what the next few have in common */
} Lister;

static void list(Lister *lister, JdwpRootKind kind, Object *object) {
    if (object) {
        lister->root.kind = kind;
        lister->root.object = object;
        lister->visit(lister->context, &lister->root);
    }
}

/* Operands are numbered as the debugger shows them, a long or a double being one. */
static void list_values(Lister *lister, JdwpRootKind kind, const TypedValue *values, size_t count) {
    lister->root.slot = 0;
    for (const TypedValue *value = values; value < values + count; value++) {
        list(lister, kind, kind_is_object(value->kind) ? value->value.object : NULL);
        lister->root.slot += kind == JDWP_ROOT_SLOT || value->kind != KIND_UPPER;
    }
}

static void list_frames(Lister *lister, Thread *thread) {
    AUTO_RELEASE Arena arena = {0};
    lister->root = (HeapRoot){.thread = thread};
    EACH_FRAME (cursor, thread) {
        lister->root.frame = &cursor;
        FrameValues values = frame_values(&cursor, &arena);
        list_values(lister, JDWP_ROOT_SLOT, values.slots, values.slot_count);
        list_values(lister, JDWP_ROOT_OPERAND, values.operands, values.operand_count);
        lister->root.slot = 0;
        for (unsigned index = 0; index < values.monitor_count; index++) {
            list(lister, JDWP_ROOT_MONITOR, values.monitors[index]);
        }
        lister->root.depth++;
    }
}

static void list_statics(Lister *lister, const Class *class) {
    for (const Field *field = class->fields; field < class->fields + class->field_count; field++) {
        if (field_is_static(field) && field->type == TYPE_REFERENCE) {
            lister->root = (HeapRoot){.field = field};
            list(lister, JDWP_ROOT_STATIC_FIELD, object_get(class_mirror(class), field->offset));
        }
    }
}

static void list_mirror(Lister *lister, const Class *class) {
    lister->root = (HeapRoot){0};
    list(lister, JDWP_ROOT_CLASS, class_mirror(class));
}

static void each_permanent_class(Lister *lister, void (*action)(Lister *, const Class *)) {
    for (const Loader *loader = &boot_loader; loader; loader = loader->next) {
        for (size_t index = 0; index < loader->defined.count && loader_is_permanent(loader);
             index++) {
            const Class *class = loader->defined.items[index];
            if (!class->weakly_held && !class_is_array(class)) {
                action(lister, class);
            }
        }
    }
}

static void list_cell(RootVisitor *visitor, Object **cell) {
    Lister *lister = (Lister *)visitor;
    list(lister, lister->root.kind, *cell);
}

static void list_cells(Lister *lister, RootKind cell_kind, HeapRoot root) {
    lister->cells.visit = list_cell;
    lister->root = root;
    roots_visit(cell_kind, &lister->cells);
}

void heap_roots_of_program(HeapRootVisitor *visit, void *context) {
    Lister lister = {.visit = visit, .context = context};
    each_permanent_class(&lister, list_statics);
    EACH_THREAD (thread) {
        if (thread->object) {
            list_frames(&lister, thread);
            lister.root = (HeapRoot){.thread = thread};
            list(&lister, JDWP_ROOT_THREAD, thread->object);
        }
    }
    list_cells(&lister, ROOT_JNI_GLOBAL, (HeapRoot){.kind = JDWP_ROOT_JNI_GLOBAL});
    each_permanent_class(&lister, list_mirror);
}

static void list_running_class(ClassVisitor *visitor, Class *class) {
    Lister *lister = (Lister *)visitor;
    if (!class_is_permanent(class)) {
        list(lister, JDWP_ROOT_VM, class_mirror(class));
    }
}

static void list_thread_state(Lister *lister, Thread *thread) {
    lister->root = (HeapRoot){.thread = thread, .role = "the exception being thrown"};
    list(lister, JDWP_ROOT_VM, thread->exception);
    list(lister, JDWP_ROOT_VM, thread->stop_exception);
    lister->root.role = "a result being returned";
    list(lister, JDWP_ROOT_VM, thread->forced_object);
    lister->root.role = "the monitor awaited";
    list(lister, JDWP_ROOT_VM, thread->blocked_on);
    lister->root.role = "the class of a running method";
    lister->classes.visit = list_running_class;
    class_graph_visit_running(thread, &lister->classes);
    lister->root.role = NULL;
    for (Object **cell = thread->handle_base; cell < thread->handle_top; cell++) {
        list(lister, JDWP_ROOT_JNI_LOCAL, *cell);
    }
}

void heap_roots_of_vm(HeapRootVisitor *visit, void *context) {
    Lister lister = {.visit = visit, .context = context};
    EACH_THREAD (thread) {
        if (thread->object) {
            list_thread_state(&lister, thread);
        }
    }
    HeapRoot held = {.kind = JDWP_ROOT_VM, .role = "held by the VM or a debugger"};
    list_cells(&lister, ROOT_GLOBAL, held);
}

static const char *slot_text(Arena *arena, const FrameCursor *frame, int32_t slot) {
    size_t count = 0;
    LocalVariable *variables = frame->body ? body_variables(frame->body, arena, &count) : NULL;
    for (size_t index = 0; index < count; index++) {
        const LocalVariable *variable = &variables[index];
        if (variable->slot == slot && (unsigned)(frame->bci - variable->start) < variable->length) {
            return arena_format(arena, "local %s (slot %d)", variable->name->text, slot);
        }
    }
    return arena_format(arena, "slot %d", slot);
}

static const char *subject_text(Arena *arena, const HeapRoot *root) {
    switch (root->kind) {
    case JDWP_ROOT_SLOT:
        return slot_text(arena, root->frame, root->slot);
    case JDWP_ROOT_OPERAND:
        return arena_format(arena, "operand %d", root->slot);
    case JDWP_ROOT_MONITOR:
        return "a monitor";
    case JDWP_ROOT_STATIC_FIELD:
        return arena_format(arena, "static field %s.%s", class_name(arena, root->field->holder),
                            root->field->name->text);
    case JDWP_ROOT_JNI_LOCAL:
        return "a JNI local reference";
    case JDWP_ROOT_JNI_GLOBAL:
        return "a JNI global reference";
    case JDWP_ROOT_CLASS:
        return arena_format(arena, "class %s", class_name(arena, mirror_class(root->object)));
    default:
        return root->role;
    }
}

static const char *root_text(Arena *arena, const HeapRoot *root) {
    const char *subject = subject_text(arena, root);
    if (!root->thread) {
        return subject;
    }
    if (root->frame) {
        const Method *method = root->frame->method;
        subject = arena_format(arena, "%s of frame %d, %s.%s,", subject, root->depth,
                               class_name(arena, method->holder), method->name->text);
    }
    AUTO_BUFFER Buffer name = {0};
    Object *string = thread_object_name(root->thread->object);
    if (string) {
        string_append(&name, string, UTF8_STANDARD);
    }
    if (!name.length && root->thread->virtual) {
        buffer_format(&name, UNNAMED_VIRTUAL_THREAD,
                      (long long)thread_object_id(root->thread->object));
    }
    return arena_format(arena, "%s%sthread \"%s\"", subject ? subject : "", subject ? " in " : "",
                        buffer_text(&name));
}

TargetRoot heap_root_describe(Arena *arena, const HeapRoot *root) {
    return (TargetRoot){
        .kind = root->kind,
        .text = root_text(arena, root),
        .thread = root->thread ? ids_of_object(root->thread->object) : 0,
        .depth = root->depth,
        .slot = root->slot,
        .holder = root->field ? ids_of_class(root->field->holder) : 0,
    };
}
