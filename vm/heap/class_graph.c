#include "vm/heap/class_graph.h"

#include "vm/core/loader.h"
#include "vm/heap/hooks.h"
#include "vm/heap/metaspace.h"
#include "vm/library/fields.h"
#include "vm/threads/walker.h"

static void visit(ClassVisitor *visitor, Class *class) {
    if (class) {
        visitor->visit(visitor, class);
    }
}

/* An array class lives exactly as long as its component. */
static void visit_loader(const Loader *loader, ClassVisitor *visitor) {
    TABLE_EACH (entry, &loader->classes) {
        visit(visitor, entry->value);
    }
    VECTOR_EACH (class, &loader->defined) {
        if (!(*class)->weakly_held && !class_is_array(*class)) {
            visit(visitor, *class);
        }
    }
}

void class_graph_visit_permanent(ClassVisitor *visitor) {
    size_t count = metaspace_class_limit();
    AUTO_FREE bool *registered = allocate_zeroed(count + 1);
    for (const Loader *loader = &boot_loader; loader; loader = loader->next) {
        VECTOR_EACH (class, &loader->defined) {
            registered[metaspace_class_index(*class)] = true;
        }
    }
    for (size_t index = 0; index < count; index++) {
        visit(visitor, registered[index] ? NULL : metaspace_class_at(index));
    }
    visit_loader(&boot_loader, visitor);
}

void class_graph_visit_running(Thread *thread, ClassVisitor *visitor) {
    EACH_FRAME (cursor, thread) {
        visit(visitor, cursor.method->holder);
        unsigned next = 0;
        for (Class *owner; cursor.frame->kind == FRAME_COMPILED &&
                           (owner = jit_frame_constant_owner(&cursor, &next));) {
            visit(visitor, owner);
        }
    }
}

void class_graph_visit_loaded(const Object *loader, ClassVisitor *visitor) {
    const Loader *record = *loader_object_record(loader);
    if (record) {
        visit_loader(record, visitor);
    }
}

void class_graph_visit_related(const Class *class, ClassVisitor *visitor) {
    visit(visitor, class->super);
    visit(visitor, class->component);
    visit(visitor, class->array_class);
    visit(visitor, class->nest_host);
    for (unsigned index = 0; class->interfaces && index < class->interface_count; index++) {
        visit(visitor, class->interfaces[index]);
    }
}
