#include "debugger/control/class_watch.h"

static uint64_t key_of(JdwpModifierKind kind, const char *pattern) {
    return (hash_bytes(pattern, strlen(pattern)) + 2 * kind) | 1;
}

static ClassWatch *watch_new(ClassWatches *all, Debuggee *debuggee, JdwpModifier filter,
                             const char *pattern) {
    JdwpModifierKind kind = filter.kind;
    ModifierList modifiers = {0};
    SCRATCH_PUSH(&modifiers, filter);
    EventRequest request =
        event_request_set(debuggee, JDWP_EVENT_CLASS_PREPARE, JDWP_SUSPEND_THREAD, modifiers);
    ClassWatch *watch = allocate_zeroed(sizeof *watch);
    *watch = (ClassWatch){kind, format_string("%s", pattern), .request = request};
    TAILQ_INIT(&watch->waiters);
    table_put(&all->by_pattern, key_of(kind, pattern), watch);
    table_put(&all->by_request, (uint32_t)request.id, watch);
    return watch;
}

void class_watch_join(ClassWatches *all, Debuggee *debuggee, ClassWaiter *waiter,
                      JdwpModifier filter) {
    JdwpModifierKind kind = filter.kind;
    const char *pattern = kind == JDWP_MODIFIER_CLASS_ONLY
                              ? scratch_format("%llu", (unsigned long long)filter.class_id)
                              : scratch_copy(filter.text.bytes, filter.text.length);
    ClassWatch *watch = table_get(&all->by_pattern, key_of(kind, pattern));
    if (!watch || watch->kind != kind || !same_text(watch->pattern, pattern)) {
        watch = watch_new(all, debuggee, filter, pattern);
    }
    waiter->watch = watch;
    TAILQ_INSERT_TAIL(&watch->waiters, waiter, link);
}

void class_watch_leave(ClassWatches *all, Debuggee *debuggee, ClassWaiter *waiter) {
    ClassWatch *watch = waiter->watch;
    if (!watch) {
        return;
    }
    waiter->watch = NULL;
    TAILQ_REMOVE(&watch->waiters, waiter, link);
    if (TAILQ_EMPTY(&watch->waiters)) {
        table_remove(&all->by_pattern, key_of(watch->kind, watch->pattern));
        table_remove(&all->by_request, (uint32_t)watch->request.id);
        event_request_clear(debuggee, &watch->request);
        free(watch->pattern);
        free(watch);
    }
}

ClassWaiter *class_watch_waiters(const ClassWatches *all, int32_t request) {
    const ClassWatch *watch = table_get(&all->by_request, (uint32_t)request);
    return watch ? TAILQ_FIRST(&watch->waiters) : NULL;
}

void class_watches_free(ClassWatches *all) {
    table_free(&all->by_pattern);
    table_free(&all->by_request);
}
