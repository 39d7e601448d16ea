#include "vm/replay/standing.h"

#include "protocol/server/command.h"
#include "vm/replay/script.h"

static Table requests;
static int32_t last_id;

Standing *standing_find(int32_t id) {
    return id ? table_get(&requests, (uint32_t)id) : NULL;
}

Standing *standing_first(JdwpEventKind kind) {
    Standing *first = NULL;
    TABLE_EACH (entry, &requests) {
        Standing *request = entry->value;
        first = request->kind == kind && (!first || request->id < first->id) ? request : first;
    }
    return first;
}

const JdwpModifier *standing_modifier(const Standing *request, JdwpModifierKind kind) {
    VECTOR_EACH (modifier, &request->modifiers) {
        if (modifier->kind == kind) {
            return modifier;
        }
    }
    return NULL;
}

static int compare_ids(const void *first, const void *second) {
    return (*(Standing *const *)first)->id - (*(Standing *const *)second)->id;
}

Standings standing_list(Arena *arena) {
    Standings list = {0};
    TABLE_EACH (entry, &requests) {
        VECTOR_PUSH_IN(arena, &list, entry->value);
    }
    if (list.count) {
        qsort(list.items, list.count, sizeof(Standing *), compare_ids);
    }
    return list;
}

static bool is_counter(const JdwpModifier *modifier) {
    return modifier->kind == JDWP_MODIFIER_COUNT || modifier->kind == JDWP_MODIFIER_SKIP;
}

/* ---- Setting them in back ends ---- */

static void put_request(Buffer *out, const Standing *request, bool counts) {
    jdwp_put_int(out, request->id);
    jdwp_put_byte(out, request->kind);
    jdwp_put_byte(out, request->policy == JDWP_SUSPEND_NONE ? JDWP_SUSPEND_NONE : JDWP_SUSPEND_ALL);
    size_t count_position = out->length;
    int32_t count = 0;
    jdwp_put_int(out, count);
    VECTOR_EACH (given, &request->modifiers) {
        JdwpModifier modifier = *given;
        if (is_counter(&modifier) && request->hits) {
            int64_t least = modifier.kind == JDWP_MODIFIER_COUNT;
            modifier.number = (int32_t)LARGER(modifier.number - request->hits, least);
        }
        if (counts || !is_counter(&modifier)) {
            jdwp_put_modifier(out, &modifier);
            jdwp_patch_int(out, count_position, ++count);
        }
    }
    if (request->local_method) {
        jdwp_put_id(out, request->local_method);
    }
}

static void put_placement(Buffer *script, const Standing *request, const Placement *placement) {
    size_t start = script_begin(script, BACK_END_PLACE_CONDITION);
    jdwp_put_int(script, request->id);
    jdwp_put_location(script, placement->location);
    jdwp_put_bytes(script, placement->condition.bytes, placement->condition.length);
    jdwp_end_packet(script, start);
}

static void put_with_placements(Buffer *script, const Standing *request, bool counts) {
    size_t start = script_begin(script, BACK_END_SET_REQUEST);
    put_request(script, request, counts);
    jdwp_end_packet(script, start);
    VECTOR_EACH (placement, &request->placements) {
        put_placement(script, request, placement);
    }
}

void standing_put_for_scan(Buffer *script, const Standing *request) {
    put_with_placements(script, request, false);
}

/* A process's table has the kind, which Clear needs, in place of a pointer. */
static void note_installed(Process *process, const Standing *request) {
    table_put(&process->requests, (uint32_t)request->id, (void *)(uintptr_t)request->kind);
}

static void uninstall(Process *process, int32_t id) {
    Buffer *body = process_begin(process, JDWP_EventRequest_Clear);
    jdwp_put_byte(body, (unsigned)(uintptr_t)table_remove(&process->requests, (uint32_t)id));
    jdwp_put_int(body, id);
    process_tell(process);
}

typedef VECTOR(int32_t) Ids;

static Ids installed_ids(const Process *process, Arena *arena) {
    Ids ids = {0};
    TABLE_EACH (entry, &process->requests) {
        VECTOR_PUSH_IN(arena, &ids, (int32_t)entry->key);
    }
    return ids;
}

void standing_prune(Process *process) {
    AUTO_RELEASE Arena arena = {0};
    Ids ids = installed_ids(process, &arena);
    VECTOR_EACH (id, &ids) {
        if (!standing_find(*id)) {
            uninstall(process, *id);
        }
    }
}

void standing_install(Process *process) {
    standing_prune(process);
    if (process->requests.count == requests.count) {
        return;
    }
    AUTO_RELEASE Arena arena = {0};
    AUTO_BUFFER Buffer script = {0};
    Standings all = standing_list(&arena);
    VECTOR_EACH (request, &all) {
        if (!table_get(&process->requests, (uint32_t)(*request)->id)) {
            put_with_placements(&script, *request, true);
            note_installed(process, *request);
        }
    }
    script_send(&script, process);
}

int64_t standing_hits(Process *process, const Standing *request) {
    if (!table_get(&process->requests, (uint32_t)request->id)) {
        return request->hits;
    }
    AUTO_RELEASE Arena arena = {0};
    jdwp_put_int(process_begin(process, JDWP_Vitro_RequestHits), request->id);
    JdwpPacket reply = process_ask(process, &arena);
    return request->hits + (reply.error ? 0 : jdwp_read_long(&reply.body));
}

void standing_withdraw(Process *process) {
    AUTO_RELEASE Arena arena = {0};
    Ids ids = installed_ids(process, &arena);
    VECTOR_EACH (id, &ids) {
        Standing *request = standing_find(*id);
        bool skips = request && standing_modifier(request, JDWP_MODIFIER_SKIP);
        if (skips) {
            request->hits = standing_hits(process, request);
        }
        if (skips || (request && request->kind == JDWP_EVENT_SINGLE_STEP)) {
            uninstall(process, *id);
        }
    }
}

/* ---- The client's changes ---- */

static void free_request(Standing *request) {
    arena_release(&request->arena);
    free(request);
}

/* A depth is relative to the present, and a height is not. */
static JdwpError make_timeless(Process *process, Standing *request, JdwpModifier *modifier) {
    if (modifier->kind != JDWP_MODIFIER_LOCAL_ONLY) {
        return JDWP_OK;
    }
    uint32_t height;
    JDWP_TRY(process_height(process, modifier->thread, &height));
    if ((uint32_t)modifier->number >= height) {
        return JDWP_ERROR_INVALID_INDEX;
    }
    request->local_method =
        process_frame_location(process, modifier->thread, modifier->number).method;
    modifier->number = (int32_t)height - modifier->number;
    return JDWP_OK;
}

static JdwpError read_request(Process *process, JdwpReader given, Standing *request) {
    size_t length = jdwp_remaining(&given);
    JdwpReader body = jdwp_reader(arena_copy(&request->arena, given.next, length), length);
    request->kind = jdwp_read_byte(&body);
    request->policy = jdwp_read_byte(&body);
    size_t count = jdwp_read_count(&body);
    if (request->policy > JDWP_SUSPEND_ALL || count > COMMAND_LIST_LIMIT) {
        return JDWP_ERROR_ILLEGAL_ARGUMENT;
    }
    for (; count; count--) {
        JdwpModifier modifier = jdwp_read_modifier(&body);
        JDWP_TRY(make_timeless(process, request, &modifier));
        VECTOR_PUSH_IN(&request->arena, &request->modifiers, modifier);
    }
    return JDWP_OK;
}

JdwpPacket standing_add(Process *process, JdwpReader body, Arena *arena) {
    Standing *request = allocate_zeroed(sizeof *request);
    request->id = last_id % INT32_MAX + 1;
    JdwpPacket reply = {.error = read_request(process, body, request)};
    if (reply.error == JDWP_OK) {
        put_request(process_begin(process, BACK_END_SET_REQUEST), request, true);
        reply = process_ask(process, arena);
    }
    if (reply.error != JDWP_OK) {
        free_request(request);
        return reply;
    }
    last_id = request->id;
    table_put(&requests, (uint32_t)request->id, request);
    note_installed(process, request);
    reply.id = (uint32_t)request->id;
    return reply;
}

static void remove_request(Standing *request) {
    table_remove(&requests, (uint32_t)request->id);
    free_request(request);
}

void standing_clear(JdwpEventKind kind, int32_t id) {
    for (Standing *request;
         (request = id ? standing_find(id) : standing_first(kind)) && request->kind == kind;) {
        remove_request(request);
    }
}

void standing_clear_all(void) {
    TABLE_EACH (entry, &requests) {
        free_request(entry->value);
    }
    table_free(&requests);
}

void standing_place(Process *process, Standing *request, Placement placement) {
    placement.condition.bytes =
        arena_string(&request->arena, placement.condition.bytes, placement.condition.length);
    VECTOR_PUSH_IN(&request->arena, &request->placements, placement);
    if (table_get(&process->requests, (uint32_t)request->id)) {
        AUTO_BUFFER Buffer script = {0};
        put_placement(&script, request, &placement);
        script_send(&script, process);
    }
}

/* ---- Counting ---- */

bool standing_counts_hit(Standing *request) {
    const JdwpModifier *skip = standing_modifier(request, JDWP_MODIFIER_SKIP);
    const JdwpModifier *count = standing_modifier(request, JDWP_MODIFIER_COUNT);
    request->hits++;
    return (!skip || request->hits > skip->number) && (!count || request->hits >= count->number);
}

void standing_expire(const JdwpEvent *events, size_t count) {
    for (const JdwpEvent *event = events; event < events + count; event++) {
        Standing *request = standing_find(event->request);
        bool scope_has_ended =
            event->kind == JDWP_EVENT_WATCH && event->flag == JDWP_ACCESS_SCOPE_ENDED;
        if (request && (scope_has_ended || standing_modifier(request, JDWP_MODIFIER_COUNT))) {
            remove_request(request);
        }
    }
}
