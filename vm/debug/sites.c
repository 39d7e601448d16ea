#include "vm/debug/sites.h"

#include "protocol/bytecode/bytecode.h"
#include "vm/debug/bodies.h"
#include "vm/debug/filters.h"
#include "vm/debug/handover_points.h"
#include "vm/debug/handovers.h"
#include "vm/debug/ids.h"
#include "vm/debug/watch.h"
#include "vm/heap/heap.h"
#include "vm/jit/jit.h"
#include "vm/link/link.h"
#include "vm/link/loader.h"

static bool has_uncommitted_changes;

bool sites_are_needed(JdwpEventKind kind) {
    return (kind >= JDWP_EVENT_FIELD_ACCESS && kind <= JDWP_EVENT_METHOD_EXIT_WITH_RETURN_VALUE) ||
           kind == JDWP_EVENT_WATCH || kind == JDWP_EVENT_HANDOVER;
}

/* The only object whose field or element a request cares about, or NULL. */
static Object *watched_object(const Request *request) {
    const Filter *field = request_filter(request, JDWP_MODIFIER_FIELD_ONLY);
    const Filter *element = request_filter(request, JDWP_MODIFIER_ELEMENT_ONLY);
    const Filter *instance = request_filter(request, JDWP_MODIFIER_INSTANCE_ONLY);
    const Filter *count = request_filter(request, JDWP_MODIFIER_COUNT);
    if (element) {
        return *element->object;
    }
    bool narrows = field && field->field && !field_is_static(field->field) && instance &&
                   (!count || instance < count);
    return narrows ? handle_get(instance->object) : NULL;
}

static Object *common_watched_object(ProbeSite *site) {
    Object *common = NULL;
    EACH_REQUEST(request, &site->requests) {
        Object *object = watched_object(request);
        if (!object || (common && object != common)) {
            return NULL;
        }
        common = object;
    }
    return common;
}

/* Brings the probe into line with the site's requests. Code is recompiled only if that shows. */
static void update(ProbeSite *site) {
    Object *object = common_watched_object(site);
    if (object && !site->watched) {
        site->watched = heap_new_weak(object);
    } else if (object) {
        heap_set_root(site->watched, object);
    }
    Handle only_object = object ? site->watched : NULL;
    Probe *probe = site->requests ? &site->probe : NULL;
    if (probe != probe_at(site->body, site->bci) || only_object != site->probe.only_object) {
        site->probe.only_object = only_object;
        probe_set(site->body, site->bci, probe);
        jit_invalidate_body(site->body);
        has_uncommitted_changes = true;
    }
    if (!probe) {
        requests_retire(site, site->watched);
    }
}

static void add(Request *request, Body *body, int32_t bci) {
    ProbeSite *site = (ProbeSite *)probe_at(body, bci);
    if (!site) {
        site = allocate_zeroed(sizeof *site);
        *site = (ProbeSite){.body = body, .bci = bci};
    }
    EACH_REQUEST(present, &site->requests) {
        if (present == request) {
            return;
        }
    }
    VECTOR_PUSH_IN(&request->arena, &request->sites, site);
    site->has_effects |= request->kind != JDWP_EVENT_BREAKPOINT;
    requests_include(&site->requests, request);
    update(site);
}

/* True unless the reference is sure to resolve to another field. It loads nothing. */
static bool may_name_field(ConstantPool *pool, unsigned index, const Field *field) {
    if (pool_tag(pool, index) != CONSTANT_FIELD) {
        return false;
    }
    MemberReference member = pool_member(pool, index);
    if (member.name != field->name || member.descriptor != field->descriptor) {
        return false;
    }
    Class *owner = member.owner == pool->this_class
                       ? pool->holder
                       : loader_find(pool->holder->loader, pool_name(pool, member.owner));
    return !owner || class_find_field(owner, member.name, member.descriptor) == field;
}

static bool can_match(const Request *request, Body *body, const Bytecode *instruction) {
    if (request->kind == JDWP_EVENT_METHOD_EXIT ||
        request->kind == JDWP_EVENT_METHOD_EXIT_WITH_RETURN_VALUE) {
        return opcode_is_return(instruction->opcode);
    }
    Access access = access_of(instruction);
    if (!access.place || !watch_wants(request, access.is_write)) {
        return false;
    }
    const Filter *filter = request_filter(request, access.place);
    if (!filter) {
        return false;
    }
    if (access.place == JDWP_MODIFIER_FIELD_ONLY) {
        return may_name_field(body_pool(body), instruction->index, filter->field);
    }
    if (access.place == JDWP_MODIFIER_LOCAL_ONLY) {
        return instruction->index == filter->index;
    }
    return access.type == (filter->flag == TYPE_BOOLEAN ? TYPE_BYTE : filter->flag);
}

static void place_in_body(Request *request, Body *body) {
    if (request->kind == JDWP_EVENT_METHOD_ENTRY || request->kind == JDWP_EVENT_HANDOVER) {
        add(request, body, PROBE_ENTRY);
        return;
    }
    const Filter *local = request_filter(request, JDWP_MODIFIER_LOCAL_ONLY);
    if (local && local->is_for_any_frame) {
        add(request, body, PROBE_ENTRY);
    }
    Bytecode instruction;
    for (uint32_t bci = 0; bci < body->code_length &&
                           bytecode_decode(body->code, body->code_length, bci, &instruction);
         bci += instruction.length) {
        if (can_match(request, body, &instruction)) {
            add(request, body, (int32_t)bci);
        }
    }
}

/* Frames go on in the bodies that hot swaps have replaced, so those get sites too. */
void sites_place_in_method(Request *request, Method *method) {
    const Filter *place = request_filter(request, JDWP_MODIFIER_LOCATION_ONLY);
    for (Body *body = method->body; body; body = body->previous) {
        if (request->kind != JDWP_EVENT_BREAKPOINT) {
            place_in_body(request, body);
        } else if (place->old_body ? ids_of_body(body) == place->old_body
                                   : !body_has_changed(body)) {
            add(request, body, place->index);
        }
    }
}

bool sites_follow_swap(Request *breakpoint) {
    VECTOR_EACH (entry, &breakpoint->sites) {
        const ProbeSite *site = *entry;
        if (!body_has_changed(site->body)) {
            add(breakpoint, site->body->method->body, site->bci);
            return true;
        }
    }
    return false;
}

static bool pool_may_name_field(ConstantPool *pool, const Field *field) {
    for (; pool; pool = pool->previous) {
        for (unsigned index = 1; index < pool->count; index++) {
            if (may_name_field(pool, index, field)) {
                return true;
            }
        }
    }
    return false;
}

static void set_native_probed(Method *method, bool probed) {
    method->probed = probed;
    if (probed) {
        jit_invalidate_native(method);
    }
    has_uncommitted_changes = true;
}

static void place_at_handovers(Request *request, Class *class) {
    bool has_points = handover_points_bind(class);
    for (unsigned i = 0; has_points && i < class->method_count; i++) {
        if (handovers_need_probe(class->methods[i])) {
            sites_place_in_method(request, class->methods[i]);
        }
    }
}

void sites_place_in(Request *request, Class *class) {
    const Filter *field = request_filter(request, JDWP_MODIFIER_FIELD_ONLY);
    if (request->is_over || class->state < CLASS_LINKED || !filters_admit_class(request, class) ||
        (field && !pool_may_name_field(class->pool, field->field))) {
        return;
    }
    if (request->kind == JDWP_EVENT_HANDOVER) {
        place_at_handovers(request, class);
        return;
    }
    for (unsigned i = 0; i < class->method_count; i++) {
        Method *method = class->methods[i];
        sites_place_in_method(request, method);
        if (method->access & ACC_NATIVE && !field && request->kind != JDWP_EVENT_WATCH) {
            VECTOR_PUSH_IN(&request->arena, &request->natives, method);
            set_native_probed(method, true);
        }
    }
}

static bool is_still_wanted(const Method *method) {
    for (JdwpEventKind kind = JDWP_EVENT_METHOD_ENTRY;
         kind <= JDWP_EVENT_METHOD_EXIT_WITH_RETURN_VALUE; kind++) {
        EACH_REQUEST(request, requests_of(kind)) {
            if (request->spreads && !request->is_over &&
                filters_admit_class(request, method->holder)) {
                return true;
            }
        }
    }
    return false;
}

void sites_remove(Request *request) {
    while (request->sites.count) {
        ProbeSite *site = VECTOR_POP(&request->sites);
        requests_exclude(&site->requests, request);
        update(site);
    }
    while (request->natives.count) {
        Method *method = VECTOR_POP(&request->natives);
        set_native_probed(method, is_still_wanted(method));
    }
}

void sites_remove_from_method(Request *request, const Method *method) {
    for (size_t i = request->sites.count; i-- > 0;) {
        ProbeSite *site = request->sites.items[i];
        if (site->body->method == method) {
            VECTOR_SWAP_REMOVE(&request->sites, i);
            requests_exclude(&site->requests, request);
            update(site);
        }
    }
}

void sites_commit(void) {
    if (has_uncommitted_changes) {
        has_uncommitted_changes = false;
        jit_commit_invalidations(current_thread);
    }
}

void sites_forget_version(Request *request, const ConstantPool *version) {
    for (size_t i = request->sites.count; i-- > 0;) {
        ProbeSite *site = request->sites.items[i];
        if (body_pool(site->body) == version) {
            VECTOR_SWAP_REMOVE(&request->sites, i);
            requests_exclude(&site->requests, request);
            if (!site->requests) {
                requests_retire(site, site->watched);
            }
        }
    }
}

void sites_forget_class(Request *request, const Class *class) {
    for (const ConstantPool *version = class->pool; version; version = version->previous) {
        sites_forget_version(request, version);
    }
    for (size_t i = request->natives.count; i-- > 0;) {
        if (request->natives.items[i]->holder == class) {
            VECTOR_SWAP_REMOVE(&request->natives, i);
        }
    }
}
