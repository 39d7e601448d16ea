#include "vm/heap/mark.h"

#include "vm/heap/class_graph.h"
#include "vm/heap/dead_slots.h"
#include "vm/heap/metaspace.h"
#include "vm/heap/roots.h"
#include "vm/heap/scan.h"
#include "vm/heap/thread_roots.h"
#include "vm/heap/workers.h"
#include "vm/threads/walker.h"

/* An object waits in a short queue between its prefetch and its scan. Marking waits on memory: a
   queue of 64 takes half the time that one of 16 does. */
enum { QUEUE_SIZE = 64 };
/* Bytes marked between two reports: some milliseconds, so a query can be cancelled promptly. A
   collection calls in the workers after so many. */
enum { PROGRESS_PERIOD = 4 * MIB };

/* References are pushed unseen, and tested once their marks have been prefetched too. */
typedef struct MarkStack {
    Marks marks;
    WorkStack *items;
    WorkItem *top;
} MarkStack;

static struct Marker {
    MarkStack stack;
    VECTOR(Class *) classes; /* marked, with their edges still to follow */
    bool collecting;
    Strength weakest;
    MarkProgress *progress;
    void *context;
    size_t marked_bytes;
    bool abandoned;
} marker;

ALWAYS_INLINE void push(MarkStack *stack, Reference reference) {
    *stack->top = reference;
    stack->top += reference != 0;
}

ALWAYS_INLINE void push_field(void *stack, Reference *field) {
    push(stack, *field);
}

ALWAYS_INLINE void push_run(MarkStack *stack, ReferenceRun run) {
    run = work_stack_split(&stack->top, run);
    while (run.end > run.first) {
        push(stack, *--run.end);
    }
}

static void push_root(UNUSED RootVisitor *visitor, Object **root) {
    marker.stack.top = work_stack_ensure(&work_stack, marker.stack.top, 1);
    push(&marker.stack, reference_encode(*root));
}

static void push_class(UNUSED ClassVisitor *visitor, Class *class) {
    if (!class->marked) {
        class->marked = true;
        VECTOR_PUSH(&marker.classes, class);
    }
}

static RootVisitor root_pusher = {push_root};
static ClassVisitor class_pusher = {push_class};

static bool follows_referent(Object *reference) {
    return marker.collecting ? !references_set_aside(reference)
                             : object_class(reference)->strength <= marker.weakest;
}

/* The edges that no field shows. Returns whether a referent is to be followed. */
static bool follow_other_edges(Object *object, Class *class) {
    push_class(NULL, class);
    if (class->shape == SHAPE_LOADER) {
        class_graph_visit_loaded(object, &class_pusher);
    } else if (class->shape == SHAPE_MIRROR && mirror_class(object)) {
        push_class(NULL, mirror_class(object));
    }
    return class->shape == SHAPE_REFERENCE && *scan_referent(object) && follows_referent(object);
}

/* The lock guards the lists of classes and references, and lets one worker alone have the object.
 */
static bool mark_special(Marks marks, Object *object, Class *class, size_t size) {
    Reference reference = reference_encode(object);
    mutex_lock(&workers_lock);
    bool follows = !marks_test(marks, reference) && follow_other_edges(object, class);
    marks_set_object(marks, reference, size, true);
    mutex_unlock(&workers_lock);
    return follows;
}

/* Two workers may both scan an ordinary object, which is rare and does no harm. */
ALWAYS_INLINE size_t scan(MarkStack *stack, Reference reference, bool is_shared) {
    if (marks_test(stack->marks, reference)) {
        return 0;
    }
    Object *object = reference_decode(reference);
    Class *class = object_class(object);
    size_t size = scan_size(object, class);
    stack->top = work_stack_ensure(stack->items, stack->top, class->reference_count);
    if (LIKELY(class->marked && (class->shape == SHAPE_INSTANCE || class->shape > SHAPE_MIRROR))) {
        marks_set_object(stack->marks, reference, size, is_shared);
    } else if (mark_special(stack->marks, object, class, size)) {
        push_field(stack, scan_referent(object));
    }
    scan_instance_fields(object, class, push_field, stack);
    if (class->shape >= SHAPE_MIRROR) {
        push_run(stack, scan_run(object, class));
    }
    return size;
}

/* Stops taking from the stack after about `budget` bytes, and returns how many it marked. */
ALWAYS_INLINE size_t scan_objects(MarkStack *state, size_t budget, bool is_shared) {
    MarkStack stack = *state;
    Reference queue[QUEUE_SIZE];
    size_t bytes = 0;
    for (unsigned head = 0, tail = 0;;) {
        while (tail - head < QUEUE_SIZE && stack.top > stack.items->bottom && bytes < budget) {
            WorkItem item = *--stack.top;
            if (UNLIKELY(work_item_is_run(item))) {
                stack.top = work_stack_ensure(stack.items, stack.top, 0);
                push_run(&stack, work_item_run(item));
                continue;
            }
            Reference next = queue[tail++ % QUEUE_SIZE] = (Reference)item;
            scan_prefetch(reference_decode(next));
            __builtin_prefetch(&stack.marks[next / MARKS_PER_WORD], 1);
        }
        if (head == tail) {
            break;
        }
        bytes += scan(&stack, queue[head++ % QUEUE_SIZE], is_shared);
        stack.top = is_shared ? workers_offer(stack.items, stack.top) : stack.top;
    }
    *state = stack;
    return bytes;
}

static void scan_shared(WorkStack *items, WorkItem *top, void *marks) {
    for (MarkStack stack = {marks, items, top}; stack.top; stack.top = workers_take(items)) {
        scan_objects(&stack, SIZE_MAX, true);
    }
}

static void scan_classes(void) {
    while (marker.classes.count) {
        const Class *class = VECTOR_POP(&marker.classes);
        roots_visit_class(class, ROOTS_OF_CLASS, &root_pusher);
        push_root(NULL, &(Object *){class_graph_loader(class)});
        class_graph_visit_related(class, &class_pusher);
    }
}

static bool has_objects_left(void) {
    return marker.stack.top > work_stack.bottom;
}

static void drain(void) {
    while (!marker.abandoned && (marker.classes.count || has_objects_left())) {
        scan_classes();
        marker.marked_bytes += scan_objects(&marker.stack, PROGRESS_PERIOD, false);
        if (marker.progress) {
            marker.abandoned = !marker.progress(marker.context, marker.marked_bytes);
        } else if (has_objects_left() && workers_count() > 1) {
            workers_run(scan_shared, marker.stack.top, marker.stack.marks);
            marker.stack.top = work_stack.bottom;
        }
    }
}

static bool is_marked(const Object *object) {
    return marks_test(marker.stack.marks, reference_encode(object));
}

static void release_dead_slots(void) {
    DeadSlots slots = {0};
    EACH_THREAD (thread) {
        dead_slots_visit_others(&slots, thread, &root_pusher);
    }
    drain();
    EACH_THREAD (thread) {
        dead_slots_release(&slots, thread, is_marked);
    }
    dead_slots_free(&slots);
}

static void trace_from_roots(bool releases_dead_slots) {
    marker.stack = (MarkStack){marks_new(), &work_stack, work_stack.bottom};
    metaspace_unmark_classes();
    class_graph_visit_permanent(&class_pusher);
    roots_visit(ROOTS_GLOBAL, &root_pusher);
    EACH_THREAD (thread) {
        thread_visit_own_roots(thread, &root_pusher);
        class_graph_visit_running(thread, &class_pusher);
    }
    if (releases_dead_slots && handle_get(released_slot_marker)) {
        release_dead_slots();
    }
    EACH_THREAD (thread) {
        frames_visit_references(thread, &root_pusher);
    }
    drain();
}

static Marks finish(void) {
    VECTOR_FREE(&marker.classes);
    work_stack_trim();
    if (marker.abandoned) {
        marks_free(marker.stack.marks);
        return NULL;
    }
    return marker.stack.marks;
}

static Object *survivor(Object *object) {
    return is_marked(object) ? object : NULL;
}

static Object *revive(Object *object) {
    push_root(NULL, &object);
    drain();
    return object;
}

Marks mark_for_collection(SoftPolicy policy, bool releases_dead_slots) {
    marker = (struct Marker){.collecting = true};
    marks_forget_overhangs();
    references_begin(policy);
    trace_from_roots(releases_dead_slots);
    references_settle(&(Tracer){survivor, revive, roots_visit, .is_full = true});
    return finish();
}

Marks mark_for_query(Strength weakest, MarkProgress *progress, void *context) {
    marker = (struct Marker){.weakest = weakest, .progress = progress, .context = context};
    trace_from_roots(false);
    return finish();
}
