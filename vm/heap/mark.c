#include "vm/heap/mark.h"

#include "vm/heap/class_graph.h"
#include "vm/heap/dead_slots.h"
#include "vm/heap/metaspace.h"
#include "vm/heap/roots.h"
#include "vm/heap/scan.h"
#include "vm/heap/thread_roots.h"
#include "vm/heap/work_stack.h"
#include "vm/threads/walker.h"

/* An object waits in a short queue between its prefetch and its scan. Marking waits on memory: a
   queue of 64 takes half the time that one of 16 does. */
enum { QUEUE_SIZE = 64 };
/* Bytes marked between two reports: some milliseconds, so a query can be cancelled promptly. */
enum { PROGRESS_PERIOD = 16 * 1024 * 1024 };

#define STACK_BOTTOM ((Reference *)work_stack.bottom)

/* References are pushed unseen, and tested once their marks have been prefetched too. */
typedef struct MarkStack {
    Marks marks;
    Reference *top;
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

static void push_root(UNUSED RootVisitor *visitor, Object **root) {
    marker.stack.top = work_stack_ensure(marker.stack.top, sizeof(Reference));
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

ALWAYS_INLINE size_t scan(MarkStack *stack, Reference reference) {
    if (marks_test(stack->marks, reference)) {
        return 0;
    }
    Object *object = reference_decode(reference);
    Class *class = object_class(object);
    size_t size = scan_size(object, class);
    marks_set_run(stack->marks, reference, size >> REFERENCE_SHIFT);
    if (UNLIKELY(!class->marked)) {
        push_class(NULL, class);
    }
    /* An object pushes no more than its own size. */
    if (!work_stack_has_room(stack->top, size) && class->shape != SHAPE_PRIMITIVE_ARRAY) {
        stack->top = work_stack_grow(stack->top, size);
    }
    scan_strong(object, class, push_field, stack);
    if (LIKELY(class->shape == SHAPE_INSTANCE || class->shape > SHAPE_MIRROR)) {
        return size;
    }
    if (class->shape == SHAPE_LOADER) {
        class_graph_visit_loaded(object, &class_pusher);
    } else if (class->shape == SHAPE_MIRROR && mirror_class(object)) {
        push_class(NULL, mirror_class(object));
    } else if (class->shape == SHAPE_REFERENCE && *scan_referent(object) &&
               follows_referent(object)) {
        push_field(stack, scan_referent(object));
    }
    return size;
}

/* Stops taking from the stack after about PROGRESS_PERIOD bytes. */
static void scan_objects(void) {
    MarkStack stack = marker.stack;
    Reference queue[QUEUE_SIZE];
    size_t bytes = 0;
    for (unsigned head = 0, tail = 0;;) {
        while (tail - head < QUEUE_SIZE && stack.top > STACK_BOTTOM && bytes < PROGRESS_PERIOD) {
            Reference next = queue[tail++ % QUEUE_SIZE] = *--stack.top;
            scan_prefetch(reference_decode(next));
            __builtin_prefetch(&stack.marks[next / MARKS_PER_WORD]);
        }
        if (head == tail) {
            break;
        }
        bytes += scan(&stack, queue[head++ % QUEUE_SIZE]);
    }
    marker.stack = stack;
    marker.marked_bytes += bytes;
}

static void scan_classes(void) {
    while (marker.classes.count) {
        const Class *class = VECTOR_POP(&marker.classes);
        roots_visit_class(class, ROOTS_OF_CLASS, &root_pusher);
        push_root(NULL, &(Object *){class_graph_loader(class)});
        class_graph_visit_related(class, &class_pusher);
    }
}

static void drain(void) {
    while (!marker.abandoned && (marker.classes.count || marker.stack.top > STACK_BOTTOM)) {
        scan_classes();
        scan_objects();
        marker.abandoned = marker.progress && !marker.progress(marker.context, marker.marked_bytes);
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
    marker.stack = (MarkStack){marks_new(), STACK_BOTTOM};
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
