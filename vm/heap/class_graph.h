/* How classes keep each other, and objects, alive. The collector and heap queries follow the same
   edges. A class also holds its class roots, its mirror among them; an object holds its class; and
   a mirror holds the class that it stands for. The world must be stopped. */
#pragma once

#include "vm/core/loader.h"
#include "vm/library/known.h"

typedef struct ClassVisitor {
    void (*visit)(struct ClassVisitor *visitor, Class *class);
} ClassVisitor;

/* Those that live whatever points to them: the boot loader's, and those not yet registered. */
void class_graph_visit_permanent(ClassVisitor *visitor);
/* Those whose methods the thread is running. */
void class_graph_visit_running(Thread *thread, ClassVisitor *visitor);
/* Those that a ClassLoader holds. */
void class_graph_visit_loaded(const Object *loader, ClassVisitor *visitor);
/* Those that a class holds. It holds its loader too. */
void class_graph_visit_related(const Class *class, ClassVisitor *visitor);

/* NULL for the boot loader. */
static inline Object *class_graph_loader(const Class *class) {
    return class->loader ? handle_get(class->loader->object) : NULL;
}
