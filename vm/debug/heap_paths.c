/* Why an object is alive: what refers to it, and the shortest strong path to it from a root. */
#include "vm/debug/heap_roots.h"
#include "vm/debug/heap_survey.h"
#include "vm/debug/ids.h"
#include "vm/debug/operations.h"
#include "vm/heap/class_graph.h"
#include "vm/heap/memory.h"
#include "vm/heap/roots.h"

/* A path down a long list would take longer to name than to find, so its middle is left out. */
enum { LONGEST_PATH = 100000, KEPT_AT_EACH_END = 100, PREFETCH_STEPS = 8 };

static const char *find_field_name(const Class *class, size_t offset, bool statics) {
    for (; class; class = statics ? NULL : class->super) {
        for (unsigned index = 0; index < class->field_count; index++) {
            const Field *field = &class->fields[index];
            if (field_is_static(field) == statics && field->offset == offset) {
                return field->name->text;
            }
        }
    }
    return offset == offsets.Class_signers ? "<signers>" : "<protection domain>";
}

static const char *name_of_place(Arena *arena, const Object *holder, const Reference *field) {
    const Class *class = object_class(holder);
    if (class_is_array(class)) {
        return arena_format(arena, "%td", field - ELEMENTS(Reference, holder));
    }
    size_t offset = (size_t)((const char *)field - (const char *)holder);
    bool is_static = offset >= class->instance_size;
    return find_field_name(is_static ? mirror_class(holder) : class, offset, is_static);
}

/* ---- The edges that no field shows ---- */

typedef struct HiddenEdges {
    RootVisitor cells;
    ClassVisitor classes;
    void (*visit)(void *context, Object *target, const char *name);
    void *context;
    const char *name;
} HiddenEdges;

static void visit_cell(RootVisitor *visitor, Object **cell) {
    HiddenEdges *edges = (HiddenEdges *)visitor;
    edges->visit(edges->context, *cell, "<constant>");
}

static void visit_class(ClassVisitor *visitor, Class *class) {
    HiddenEdges *edges = (HiddenEdges *)((char *)visitor - offsetof(HiddenEdges, classes));
    if (handle_get(class->mirror)) {
        edges->visit(edges->context, class_mirror(class), edges->name);
    }
}

static bool has_hidden_edges(const Class *class) {
    return class->shape == SHAPE_LOADER || class->shape == SHAPE_MIRROR;
}

static void visit_hidden_edges(Object *holder, void (*visit)(void *, Object *, const char *),
                               void *context) {
    HiddenEdges edges = {{visit_cell}, {visit_class}, visit, context, "<loaded class>"};
    if (object_class(holder)->shape == SHAPE_LOADER) {
        class_graph_visit_loaded(holder, &edges.classes);
        return;
    }
    edges.name = "<related class>";
    roots_visit_class(mirror_class(holder), ROOT_OF_CLASS, &edges.cells);
    class_graph_visit_related(mirror_class(holder), &edges.classes);
}

/* ---- Referrers ---- */

typedef struct Inquiry {
    Arena *arena;
    Reference wanted;
    Object *holder;
    uint64_t limit;
    TargetReferrers *found;
} Inquiry;

static void add_referrer(Inquiry *inquiry, const char *via) {
    if (inquiry->found->objects.count < inquiry->limit) {
        VECTOR_PUSH_IN(inquiry->arena, &inquiry->found->objects,
                       (TargetLink){ids_value(inquiry->holder), via});
    }
}

static void add_root(void *context, const HeapRoot *root) {
    Inquiry *inquiry = context;
    if (reference_encode(root->object) == inquiry->wanted &&
        inquiry->found->roots.count < inquiry->limit) {
        VECTOR_PUSH_IN(inquiry->arena, &inquiry->found->roots,
                       heap_root_describe(inquiry->arena, root));
    }
}

/* A static field that has been listed as a root is not listed again. */
static bool is_listed_as_root(const Inquiry *inquiry, const Reference *field) {
    const Object *holder = inquiry->holder;
    if (object_class(holder)->shape != SHAPE_MIRROR ||
        (const char *)field < (const char *)holder + known.Class->instance_size) {
        return false;
    }
    VECTOR_EACH (root, &inquiry->found->roots) {
        if (root->holder == ids_of_class(mirror_class(holder))) {
            return true;
        }
    }
    return false;
}

static void add_field(Inquiry *inquiry, const Reference *field) {
    if (inquiry->found->objects.count < inquiry->limit && !is_listed_as_root(inquiry, field)) {
        add_referrer(inquiry, name_of_place(inquiry->arena, inquiry->holder, field));
    }
}

ALWAYS_INLINE void inspect_field(void *context, Reference *field) {
    if (UNLIKELY(*field == ((Inquiry *)context)->wanted)) {
        add_field(context, field);
    }
}

static void inspect_hidden_edge(void *context, Object *target, const char *name) {
    Inquiry *inquiry = context;
    if (reference_encode(target) == inquiry->wanted && target != inquiry->holder) {
        add_referrer(inquiry, name);
    }
}

ALWAYS_INLINE void inspect_object(void *context, Object *object, UNUSED size_t size) {
    const Class *class = object_class(object);
    ((Inquiry *)context)->holder = object;
    scan_all(object, class, inspect_field, context);
    if (UNLIKELY(has_hidden_edges(class))) {
        visit_hidden_edges(object, inspect_hidden_edge, context);
    }
}

JdwpError live_heap_referrers(TargetCall *call, JdwpId object, uint64_t limit,
                              TargetReferrers *out) {
    STOP_THE_WORLD();
    Object *wanted;
    JDWP_TRY(ids_object(object, &wanted));
    Inquiry inquiry = {call->arena, reference_encode(wanted), NULL, limit, out};
    heap_roots_of_program(add_root, &inquiry);
    heap_roots_of_vm(add_root, &inquiry);
    AUTO_SURVEY Survey survey = {0};
    TargetHeapFilter filter = {.spaces = JDWP_SPACE_ALL, .live_only = true, .counts_weak = true};
    JDWP_TRY(survey_begin(&survey, call, filter));
    return survey_each(&survey, inspect_object, &inquiry);
}

/* ---- Paths: a breadth-first search whose queue is never emptied, and so is also its tree ---- */

enum { FROM_ROOT = UINT32_MAX };

typedef struct Step {
    Reference object;
    uint32_t parent; /* an index */
} Step;

typedef struct Search {
    Marks seen;
    Step *steps;
    uint32_t count;
    uint32_t current; /* the step being expanded */
} Search;

ALWAYS_INLINE void reach(Search *search, Reference object) {
    if (object && !marks_test(search->seen, object)) {
        marks_set(search->seen, object);
        search->steps[search->count++] = (Step){object, search->current};
    }
}

ALWAYS_INLINE void reach_field(void *search, Reference *field) {
    reach(search, *field);
}

static void reach_hidden(void *search, Object *target, UNUSED const char *name) {
    reach(search, reference_encode(target));
}

static void reach_root(void *search, const HeapRoot *root) {
    reach(search, reference_encode(root->object));
}

/* Returns the object's size. */
ALWAYS_INLINE size_t expand(Search *search, uint32_t index) {
    if (index + PREFETCH_STEPS < search->count) {
        __builtin_prefetch(reference_decode(search->steps[index + PREFETCH_STEPS].object));
    }
    search->current = index;
    Object *object = reference_decode(search->steps[index].object);
    const Class *class = object_class(object);
    scan_strong(object, class, reach_field, search);
    reach(search, reference_encode(class_mirror(class)));
    if (UNLIKELY(has_hidden_edges(class))) {
        visit_hidden_edges(object, reach_hidden, search);
    }
    return scan_size(object, class);
}

typedef void RootSource(HeapRootVisitor *visit, void *context);

/* Stops as soon as the object has been seen. False when cancelled. */
static bool search_from(Search *search, RootSource *roots, Reference wanted, Survey *survey) {
    uint32_t next = search->count;
    search->current = FROM_ROOT;
    roots(reach_root, search);
    for (size_t bytes = 0; next < search->count && !marks_test(search->seen, wanted); next++) {
        bytes += expand(search, next);
        if (UNLIKELY(bytes > SURVEY_STRIDE)) {
            if (!survey_advance(survey, bytes)) {
                return false;
            }
            bytes = 0;
        }
    }
    return true;
}

/* Finds again how one object holds another. */
typedef struct Naming {
    Object *target;
    Reference *field;
    const char *name;
} Naming;

ALWAYS_INLINE void match_field(void *context, Reference *field) {
    Naming *naming = context;
    if (!naming->field && reference_decode(*field) == naming->target) {
        naming->field = field;
    }
}

static void match_hidden(void *context, Object *target, const char *name) {
    Naming *naming = context;
    naming->name = target == naming->target ? name : naming->name;
}

static const char *name_of_edge(Arena *arena, Object *holder, Object *target) {
    Naming naming = {.target = target, .name = "<class>"};
    scan_strong(holder, object_class(holder), match_field, &naming);
    if (naming.field) {
        return name_of_place(arena, holder, naming.field);
    }
    if (has_hidden_edges(object_class(holder))) {
        visit_hidden_edges(holder, match_hidden, &naming);
    }
    return naming.name;
}

/* Turns the parents along the path into children. Gives the first step, and returns the length. */
static size_t reverse_path(Search *search, Reference wanted, uint32_t *first) {
    uint32_t index = search->count - 1;
    while (search->steps[index].object != wanted) {
        index--;
    }
    size_t length = 0;
    for (*first = FROM_ROOT; index != FROM_ROOT; length++) {
        uint32_t parent = search->steps[index].parent;
        search->steps[index].parent = *first;
        *first = index;
        index = parent;
    }
    return length;
}

static void describe_root(Arena *arena, RootSource *roots, Reference first, TargetPath *out) {
    TargetReferrers found = {0};
    roots(add_root, &(Inquiry){.arena = arena, .wanted = first, .limit = 1, .found = &found});
    out->root = found.roots.items[0];
}

static void describe_path(Arena *arena, Search *search, RootSource *roots, Reference wanted,
                          TargetPath *out) {
    uint32_t index;
    size_t length = reverse_path(search, wanted, &index);
    size_t left_out = length > LONGEST_PATH ? length - 2 * KEPT_AT_EACH_END : 0;
    describe_root(arena, roots, search->steps[index].object, out);
    Object *holder = NULL;
    for (size_t place = 0; place < length; place++, index = search->steps[index].parent) {
        Object *object = reference_decode(search->steps[index].object);
        if (place < KEPT_AT_EACH_END || place >= KEPT_AT_EACH_END + left_out) {
            const char *via = holder ? name_of_edge(arena, holder, object) : NULL;
            if (left_out && place == KEPT_AT_EACH_END + left_out) {
                via = arena_format(arena, "<%zu links left out>.%s", left_out, via);
            }
            VECTOR_PUSH_IN(arena, &out->links, (TargetLink){ids_value(object), via ? via : ""});
        }
        holder = object;
    }
}

JdwpError live_heap_path(TargetCall *call, JdwpId object, TargetPath *out) {
    static RootSource *const SOURCES[] = {heap_roots_of_program, heap_roots_of_vm};
    STOP_THE_WORLD();
    Object *found;
    JDWP_TRY(ids_object(object, &found));
    Reference wanted = reference_encode(found);
    Survey survey = {.call = call, .total = heap_used_bytes()};
    size_t steps_size = (survey.total / SMALLEST_OBJECT + 1) * sizeof(Step);
    Step *steps = memory_map(steps_size);
    if (!steps) {
        return JDWP_ERROR_OUT_OF_MEMORY;
    }
    Search search = {.seen = marks_new(), .steps = steps};
    memory_prefer_huge_pages(search.steps, steps_size);
    bool going = true;
    for (size_t index = 0; index < COUNT_OF(SOURCES) && going && !out->links.count; index++) {
        going = search_from(&search, SOURCES[index], wanted, &survey);
        if (marks_test(search.seen, wanted)) {
            describe_path(call->arena, &search, SOURCES[index], wanted, out);
        }
    }
    memory_unmap(search.steps, steps_size);
    marks_free(search.seen);
    return going ? JDWP_OK : JDWP_ERROR_CANCELLED;
}
