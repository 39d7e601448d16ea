#include "vm/heap/thread_roots.h"

#include "vm/heap/spaces.h"
#include "vm/threads/walker.h"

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
    Object **own[] = {
        &thread->object,         &thread->exception,         &thread->noticed_exception,
        &thread->stop_exception, &thread->forced_object,     &thread->blocked_on,
        &thread->current,        &thread->scoped_value_cache};
    for (size_t i = 0; i < COUNT_OF(own); i++) {
        visit(visitor, own[i]);
    }
}

void thread_visit_roots(Thread *thread, RootVisitor *visitor) {
    frames_visit_references(thread, visitor);
    thread_visit_own_roots(thread, visitor);
}

/* Passes each root on, and lists it if it is young afterwards. */
typedef struct Rememberer {
    RootVisitor visitor;
    RootVisitor *collector;
    Thread *thread;
} Rememberer;

static void visit_and_remember(RootVisitor *visitor, Object **root) {
    Rememberer *rememberer = (Rememberer *)visitor;
    if (is_young(*root)) {
        rememberer->collector->visit(rememberer->collector, root);
    }
    if (is_young(*root)) {
        VECTOR_PUSH(&rememberer->thread->young_roots, root);
    }
}

static void visit_remembered(Thread *thread, RootVisitor *visitor) {
    size_t kept = 0;
    VECTOR_EACH (root, &thread->young_roots) {
        visit(visitor, *root);
        if (is_young(**root)) {
            thread->young_roots.items[kept++] = *root;
        }
    }
    thread->young_roots.count = kept;
}

/* A thread gets to either place only through thread_leave, which clears young_roots_are_known. */
static bool has_left(const Thread *thread) {
    ThreadPlace place = thread->place;
    return place == THREAD_BLOCKED || place == THREAD_NATIVE;
}

size_t thread_visit_young_roots(Thread *thread, RootVisitor *visitor) {
    thread_visit_own_roots(thread, visitor);
    if (!has_left(thread)) {
        thread_forget_young_roots(thread);
        return frames_visit_references(thread, visitor);
    }
    if (thread->young_roots_are_known) {
        visit_remembered(thread, visitor);
        return 0;
    }
    thread->young_roots.count = 0;
    thread->young_roots_are_known = true;
    Rememberer rememberer = {{visit_and_remember}, visitor, thread};
    return frames_visit_references(thread, &rememberer.visitor);
}

void thread_forget_young_roots(Thread *thread) {
    thread->young_roots_are_known = false;
}
