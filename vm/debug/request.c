#include "vm/debug/request.h"

#include <string.h>

#include "vm/debug/back_end/run.h"
#include "vm/debug/back_end/trace.h"
#include "vm/debug/debug.h"
#include "vm/debug/filters.h"
#include "vm/debug/handovers.h"
#include "vm/debug/placed.h"
#include "vm/debug/sites.h"
#include "vm/debug/step.h"
#include "vm/heap/heap.h"
#include "vm/jit/jit.h"
#include "vm/link/loader.h"
#include "vm/runtime/exception.h"
#include "vm/threads/safepoint.h"

/* Freeing takes a safepoint, so it waits until this much has been retired. */
enum { RETIREMENT_BATCH = 1024 };

typedef struct Retired {
    void *memory;
    Handle root;
    Request *request;
} Retired;

static Table requests; /* by id */
static SharedRequests by_kind[UINT8_MAX + 1];
static SharedRequests spreading;
static VECTOR(Retired) retired;
static size_t retired_kept;

Filter *request_filter(const Request *request, JdwpModifierKind kind) {
    VECTOR_EACH (filter, &request->filters) {
        if (filter->kind == kind) {
            return filter;
        }
    }
    return NULL;
}

SharedRequests *requests_of(JdwpEventKind kind) {
    return &by_kind[kind];
}

Request *requests_find(int32_t id) {
    return id ? table_get(&requests, (uint32_t)id) : NULL;
}

void requests_retire(void *memory, Handle root) {
    VECTOR_PUSH(&retired, (Retired){.memory = memory, .root = root});
}

static void free_request(Request *request) {
    VECTOR_EACH (filter, &request->filters) {
        heap_delete_root(filter->object);
    }
    VECTOR_EACH (root, &request->named_objects) {
        heap_delete_root(*root);
    }
    arena_release(&request->arena);
    free(request);
}

static void free_retired(void) {
    AUTO_RELEASE Arena arena = {0};
    bool has_readers = false;
    safepoint_begin(current_thread);
    DebugThreads records = threads_list(&arena);
    VECTOR_EACH (record, &records) {
        has_readers |= (*record)->readers != 0;
    }
    safepoint_end(current_thread);
    while (retired.count && !has_readers) {
        Retired item = VECTOR_POP(&retired);
        free(item.memory);
        heap_delete_root(item.root);
        if (item.request) {
            free_request(item.request);
        }
    }
    retired_kept = retired.count;
}

static void replace_list(SharedRequests *shared, const Request *without, Request *with) {
    RequestList *old = *shared;
    RequestList *list =
        allocate_zeroed(sizeof *list + ((old ? old->count : 0) + 1) * sizeof(Request *));
    EACH_REQUEST(request, shared) {
        if (request != without) {
            list->items[list->count++] = request;
        }
    }
    if (with) {
        list->items[list->count++] = with;
    }
    *shared = list->count ? list : NULL;
    if (!list->count) {
        free(list);
    }
    requests_retire(old, NULL);
}

void requests_include(SharedRequests *shared, Request *request) {
    replace_list(shared, request, request);
}

void requests_exclude(SharedRequests *shared, const Request *request) {
    replace_list(shared, request, NULL);
}

/* Returns 1 if that turned it on, -1 if off, and otherwise 0. */
static int set_interest(DebugInterest interest, bool wanted) {
    unsigned before = wanted ? atomic_fetch_or(&debug_interests, interest)
                             : atomic_fetch_and(&debug_interests, ~(unsigned)interest);
    return wanted - !!(before & interest);
}

void requests_observe_exceptions(bool any, bool caught) {
    caught_exception_observers += set_interest(DEBUG_CAUGHT_EXCEPTIONS, caught);
    exception_observers += set_interest(DEBUG_EXCEPTIONS, any);
}

static bool wants_caught_exceptions(void) {
    EACH_REQUEST(request, &by_kind[JDWP_EVENT_EXCEPTION]) {
        if (filters_admit_caught(request)) {
            return true;
        }
    }
    return false;
}

static bool admits_virtual_threads(JdwpEventKind kind) {
    EACH_REQUEST(request, &by_kind[kind]) {
        if (!request_filter(request, JDWP_MODIFIER_PLATFORM_THREADS_ONLY)) {
            return true;
        }
    }
    return false;
}

void requests_update_interests(void) {
    set_interest(DEBUG_VIRTUAL_THREADS, admits_virtual_threads(JDWP_EVENT_THREAD_START) ||
                                            admits_virtual_threads(JDWP_EVENT_THREAD_DEATH) ||
                                            threads_have_absent_suspensions() ||
                                            trace_awaits_thread());
    requests_observe_exceptions(by_kind[JDWP_EVENT_EXCEPTION] || run_awaits_throw(),
                                wants_caught_exceptions() || run_awaits_throw());
    if (set_interest(DEBUG_RAW_WRITES, by_kind[JDWP_EVENT_WATCH])) {
        jit_invalidate_intrinsics();
        jit_commit_invalidations(current_thread);
    }
    set_interest(DEBUG_MONITORS, by_kind[JDWP_EVENT_MONITOR_CONTENDED_ENTER] ||
                                     by_kind[JDWP_EVENT_MONITOR_CONTENDED_ENTERED] ||
                                     by_kind[JDWP_EVENT_MONITOR_WAIT] ||
                                     by_kind[JDWP_EVENT_MONITOR_WAITED]);
}

static bool is_method_event(JdwpEventKind kind) {
    return kind >= JDWP_EVENT_METHOD_ENTRY && kind <= JDWP_EVENT_METHOD_EXIT_WITH_RETURN_VALUE;
}

static DebugThread *filtered_thread(const Filter *filter) {
    Thread *thread = filter && *filter->object ? thread_of(*filter->object) : NULL;
    return thread ? threads_record(thread) : NULL;
}

/* The thread of a method request that names no class. It is cheaper to interpret that one thread
   than to recompile everything for all. */
static DebugThread *thread_to_observe(const Request *request) {
    bool names_class = request_filter(request, JDWP_MODIFIER_CLASS_ONLY) ||
                       request_filter(request, JDWP_MODIFIER_CLASS_MATCH);
    return is_method_event(request->kind) && !names_class
               ? filtered_thread(request_filter(request, JDWP_MODIFIER_THREAD_ONLY))
               : NULL;
}

static void change_observers(DebugThread *record, int change) {
    thread_hold(current_thread, record->thread);
    record->observers += (unsigned)change;
    threads_update_observed(record);
    if (change > 0) {
        jit_deoptimize_thread(record->thread);
    }
    thread_release(current_thread, record->thread);
}

static void spread(Request *request) {
    AUTO_RELEASE Arena arena = {0};
    request->spreads = true;
    requests_include(&spreading, request);
    ClassList classes = loaders_list_classes(&arena);
    VECTOR_EACH (class, &classes) {
        sites_place_in(request, *class);
    }
}

static void activate(Request *request) {
    DebugThread *observed = thread_to_observe(request);
    const Filter *place = request_filter(request, JDWP_MODIFIER_LOCAL_ONLY);
    if (request->kind == JDWP_EVENT_HANDOVER) {
        handovers_begin();
    }
    if (request->kind == JDWP_EVENT_BREAKPOINT) {
        place = request_filter(request, JDWP_MODIFIER_LOCATION_ONLY);
    } else {
        requests_include(&by_kind[request->kind], request);
    }
    if (request->kind == JDWP_EVENT_SINGLE_STEP) {
        step_begin(filtered_thread(request_filter(request, JDWP_MODIFIER_STEP)), request);
    } else if (place) {
        sites_place_in_method(request, place->method);
    } else if (observed) {
        change_observers(observed, 1);
    } else if (sites_are_needed(request->kind)) {
        spread(request);
    }
}

/* Each kind that is found by its sites or its thread needs the filter that says where. */
static JdwpError check_shape(Request *request) {
    bool is_complete = true;
    if (request->kind == JDWP_EVENT_SINGLE_STEP) {
        const Filter *step = request_filter(request, JDWP_MODIFIER_STEP);
        if (step && !filtered_thread(step)) {
            return JDWP_ERROR_INVALID_THREAD;
        }
        is_complete = step;
    } else if (request->kind == JDWP_EVENT_BREAKPOINT) {
        is_complete = request_filter(request, JDWP_MODIFIER_LOCATION_ONLY);
    } else if (request->kind == JDWP_EVENT_FIELD_ACCESS ||
               request->kind == JDWP_EVENT_FIELD_MODIFICATION) {
        is_complete = request_filter(request, JDWP_MODIFIER_FIELD_ONLY);
    } else if (request->kind == JDWP_EVENT_WATCH) {
        is_complete = !!request_filter(request, JDWP_MODIFIER_FIELD_ONLY) +
                          !!request_filter(request, JDWP_MODIFIER_ELEMENT_ONLY) +
                          !!request_filter(request, JDWP_MODIFIER_LOCAL_ONLY) ==
                      1;
    } else if (request->kind == JDWP_EVENT_PROMOTION) {
        const Filter *instance = request_filter(request, JDWP_MODIFIER_INSTANCE_ONLY);
        is_complete = instance && handle_get(instance->object);
        request->has_seen_promotion = is_complete && heap_space_of(*instance->object) == SPACE_OLD;
    }
    return is_complete ? JDWP_OK : JDWP_ERROR_ILLEGAL_ARGUMENT;
}

static JdwpError prepare(TargetCall *call, const TargetRequest *wanted, Request *request) {
    *request = (Request){.id = wanted->id, .kind = wanted->kind, .policy = wanted->policy};
    request->filters.items = ARENA_ARRAY(&request->arena, Filter, wanted->modifiers.count);
    VECTOR_EACH (modifier, &wanted->modifiers) {
        JDWP_TRY(filter_prepare(call, request, modifier,
                                &request->filters.items[request->filters.count++]));
    }
    return check_shape(request);
}

JdwpError requests_add(TargetCall *call, const TargetRequest *wanted) {
    if (retired.count > retired_kept + RETIREMENT_BATCH) {
        free_retired();
    }
    Request *request = allocate_zeroed(sizeof *request);
    JdwpError error = prepare(call, wanted, request);
    if (error != JDWP_OK) {
        free_request(request);
        return error;
    }
    table_put(&requests, (uint32_t)request->id, request);
    activate(request);
    requests_update_interests();
    sites_commit();
    return JDWP_OK;
}

static void deactivate(Request *request) {
    request->is_over = request->is_removed = true;
    table_remove(&requests, (uint32_t)request->id);
    if (request->kind != JDWP_EVENT_BREAKPOINT) {
        requests_exclude(&by_kind[request->kind], request);
    }
    sites_remove(request);
    if (request->spreads) {
        requests_exclude(&spreading, request);
    } else if (thread_to_observe(request)) {
        change_observers(thread_to_observe(request), -1);
    } else if (request->kind == JDWP_EVENT_SINGLE_STEP) {
        step_end(filtered_thread(request_filter(request, JDWP_MODIFIER_STEP)), request);
    }
    if (request->kind == JDWP_EVENT_HANDOVER) {
        handovers_end();
    }
    VECTOR_PUSH(&retired, (Retired){.request = request});
}

void requests_remove(Request *request) {
    deactivate(request);
    requests_update_interests();
    sites_commit();
}

typedef VECTOR(Request *) Chosen;

/* A kind of 0 is any, and so is a NULL class. */
static Chosen choose(Arena *arena, JdwpEventKind kind, const Class *class) {
    Chosen chosen = {0};
    TABLE_EACH (entry, &requests) {
        Request *request = entry->value;
        if ((!kind || request->kind == kind) &&
            (!class || request_filter(request, JDWP_MODIFIER_LOCATION_ONLY)->class == class)) {
            VECTOR_PUSH_IN(arena, &chosen, request);
        }
    }
    return chosen;
}

static void remove_all(JdwpEventKind kind, JdwpEventKind kept) {
    AUTO_RELEASE Arena arena = {0};
    Chosen chosen = choose(&arena, kind, NULL);
    VECTOR_EACH (request, &chosen) {
        if ((*request)->kind != kept) {
            deactivate(*request);
        }
    }
    requests_update_interests();
    sites_commit();
}

void requests_clear(UNUSED TargetCall *call, JdwpEventKind kind, int32_t id) {
    Request *request = requests_find(id);
    if (!id) {
        remove_all(kind, 0);
    } else if (request && request->kind == kind) {
        requests_remove(request);
    }
}

void requests_clear_all_but(JdwpEventKind kept) {
    remove_all(0, kept);
    free_retired();
}

JdwpError requests_hits(UNUSED TargetCall *call, int32_t id, uint64_t *out) {
    const Request *request = requests_find(id);
    *out = request ? request->hits : 0;
    return request ? JDWP_OK : JDWP_ERROR_NOT_FOUND;
}

bool requests_can_spread(void) {
    return spreading;
}

void requests_spread_to(Class *class) {
    EACH_REQUEST(request, &spreading) {
        sites_place_in(request, class);
    }
    sites_commit();
}

void requests_on_redefinition(Class *class, bool by_debugger) {
    AUTO_RELEASE Arena arena = {0};
    Chosen breakpoints = choose(&arena, JDWP_EVENT_BREAKPOINT, class);
    VECTOR_EACH (request, &breakpoints) {
        if (by_debugger || (!sites_follow_swap(*request) && !by_kind[JDWP_EVENT_REDEFINITION])) {
            deactivate(*request);
        }
    }
    requests_spread_to(class);
}

static void forget_in_filter(Request *request, Filter *filter, const Class *class) {
    if (filter->expression) {
        expression_forget_classes(filter->expression);
    }
    placed_forget_class(filter, class);
    if (filter->class == class) {
        request->is_over = true;
        filter->class = NULL;
        filter->method = NULL;
        filter->field = NULL;
    }
}

void requests_forget_version(const ConstantPool *version) {
    TABLE_EACH (entry, &requests) {
        Request *request = entry->value;
        sites_forget_version(request, version);
        VECTOR_EACH (filter, &request->filters) {
            placed_forget_version(filter, version);
        }
    }
}

void requests_forget_class(Class *class) {
    TABLE_EACH (entry, &requests) {
        Request *request = entry->value;
        sites_forget_class(request, class);
        VECTOR_EACH (filter, &request->filters) {
            forget_in_filter(request, filter, class);
        }
    }
}
