#include "vm/heap/thread_roots.h"

static void visit(RootVisitor *visitor, Object **root) {
    if (*root) {
        visitor->visit(visitor, root);
    }
}

void thread_visit_own_roots(Thread *thread, RootVisitor *visitor) {
    for (Handle handle = thread->handle_base; handle < thread->handle_top; handle++) {
        visit(visitor, handle);
    }
    VECTOR_EACH (held, &thread->monitors) {
        visit(visitor, &held->object);
    }
    Object **own[] = {&thread->object,         &thread->exception,     &thread->noticed_exception,
                      &thread->stop_exception, &thread->forced_object, &thread->blocked_on};
    for (size_t i = 0; i < COUNT_OF(own); i++) {
        visit(visitor, own[i]);
    }
}
