#include "vm/debug/watch.h"

#include "vm/debug/back_end/run.h"
#include "vm/debug/events.h"
#include "vm/debug/sites.h"
#include "vm/debug/values.h"
#include "vm/heap/heap.h"
#include "vm/library/known.h"
#include "vm/link/link.h"
#include "vm/link/resolve.h"
#include "vm/runtime/exception.h"

Access access_of(const Bytecode *instruction) {
    static const Type element_types[] = {TYPE_INT,       TYPE_LONG, TYPE_FLOAT, TYPE_DOUBLE,
                                         TYPE_REFERENCE, TYPE_BYTE, TYPE_CHAR,  TYPE_SHORT};
    Opcode opcode = instruction->opcode;
    if (opcode >= OP_GETSTATIC && opcode <= OP_PUTFIELD) {
        return (Access){JDWP_MODIFIER_FIELD_ONLY, opcode == OP_PUTSTATIC || opcode == OP_PUTFIELD,
                        0};
    }
    if (opcode >= OP_IALOAD && opcode <= OP_SALOAD) {
        return (Access){JDWP_MODIFIER_ELEMENT_ONLY, false, element_types[opcode - OP_IALOAD]};
    }
    if (opcode >= OP_IASTORE && opcode <= OP_SASTORE) {
        return (Access){JDWP_MODIFIER_ELEMENT_ONLY, true, element_types[opcode - OP_IASTORE]};
    }
    bool stores = (opcode >= OP_ISTORE && opcode <= OP_ASTORE) || opcode == OP_IINC;
    bool loads = opcode >= OP_ILOAD && opcode <= OP_ALOAD;
    return (Access){stores || loads ? JDWP_MODIFIER_LOCAL_ONLY : 0, stores, 0};
}

static unsigned wanted_accesses(const Request *request) {
    const Filter *filter = request_filter(request, JDWP_MODIFIER_ACCESS);
    return filter ? filter->flag : JDWP_ACCESS_CHANGE;
}

bool watch_wants(const Request *request, bool is_write) {
    if (request->kind != JDWP_EVENT_WATCH) {
        return request->kind ==
               (is_write ? JDWP_EVENT_FIELD_MODIFICATION : JDWP_EVENT_FIELD_ACCESS);
    }
    return wanted_accesses(request) &
           (is_write ? JDWP_ACCESS_WRITE | JDWP_ACCESS_CHANGE : JDWP_ACCESS_READ);
}

/* ---- Pending accesses ---- */

static Value held(Thread *thread, Type type, Value value) {
    return type == TYPE_REFERENCE ? (Value){.handle = handle_new(thread, value.object)} : value;
}

static bool same_value(Type type, Value a, Value b) {
    return type == TYPE_REFERENCE || type_info[type].slots == 2 ? a.j == b.j : a.i == b.i;
}

/* A place is a field or an element of `object`, or else the slot `offset` of the innermost frame.
 */
static Value read_place(const FrameCursor *frame, const Object *object, size_t offset, Type *type) {
    if (object) {
        return object_read(object, offset, *type);
    }
    TypedValue slot = frame_slot(frame, (unsigned)offset);
    *type = values_type_of_kind(slot.kind);
    return slot.value;
}

static void begin_access(DebugThread *record, PendingAccess access, Object *object,
                         const FrameCursor *frame) {
    access.old_value = read_place(frame, object, access.offset, &access.type);
    access.object = object ? heap_new_global(object) : NULL;
    if (access.type == TYPE_REFERENCE) {
        access.old_value.handle = heap_new_global(access.old_value.object);
    }
    if (run_requests == BACK_END_NOTE) {
        access.time = (AccessTime){run_instruction_moment(record->thread), frame ? frame->bci : -1};
    }
    VECTOR_PUSH(&record->accesses, access);
}

static Request *find_watch(int32_t id) {
    EACH_REQUEST(request, requests_of(JDWP_EVENT_WATCH)) {
        if (request->id == id) {
            return request;
        }
    }
    return NULL;
}

/* `now` is what the place holds after the access, and `type` its type. The breakpoints at the next
   instruction share the first stop there. */
static void report_access(Occurrence *occurrence, const PendingAccess *access, Type type, Value now,
                          bool *took_breakpoints) {
    Thread *thread = occurrence->thread;
    HANDLE_SCOPE(thread);
    Request *request = find_watch(access->request);
    Value before = access->type == TYPE_REFERENCE ? (Value){.object = *access->old_value.handle}
                                                  : access->old_value;
    bool has_changed = access->is_write && (type != access->type || !same_value(type, before, now));
    occurrence->flag = !access->is_write
                           ? JDWP_ACCESS_READ
                           : JDWP_ACCESS_WRITE | (has_changed ? JDWP_ACCESS_CHANGE : 0);
    if (!request || !type || !(wanted_accesses(request) & occurrence->flag)) {
        return;
    }
    const Filter *field = request_filter(request, JDWP_MODIFIER_FIELD_ONLY);
    occurrence->field = field ? field->field : NULL;
    occurrence->object =
        occurrence->field && field_is_static(occurrence->field) ? NULL : access->object;
    occurrence->type = type;
    occurrence->value = held(thread, type, now);
    occurrence->old_value = type == access->type ? access->old_value : (Value){0};
    occurrence->access = access->time.moment.place ? &access->time : NULL;
    Matches matches = {0};
    filters_match(request, occurrence, &matches);
    if (matches.count && access->body && !occurrence->access && !*took_breakpoints) {
        *took_breakpoints = true;
        ProbeSite *site = (ProbeSite *)probe_at(occurrence->frame.body, access->bci);
        if (site) {
            filters_match_all(&site->requests, JDWP_EVENT_BREAKPOINT, occurrence, &matches);
        }
    }
    events_report(occurrence, &matches);
}

/* Accesses nest, as when a static's write first runs the class's initialiser, so those that end
   here are the last ones. One that expected another offset has thrown instead. */
static void end_accesses(DebugThread *record, const Body *body, int32_t bci,
                         bool *took_breakpoints) {
    while (record->accesses.count && VECTOR_LAST(&record->accesses).body == body) {
        PendingAccess access = VECTOR_POP(&record->accesses);
        if (access.bci == bci) {
            Occurrence occurrence;
            occurrence_begin(&occurrence, record->thread);
            Type type = access.type;
            Value now =
                read_place(&occurrence.frame, handle_get(access.object), access.offset, &type);
            report_access(&occurrence, &access, type, now, took_breakpoints);
        }
        heap_delete_root(access.object);
        heap_delete_root(access.type == TYPE_REFERENCE ? access.old_value.handle : NULL);
    }
}

bool watch_after_instruction(DebugThread *record, const Body *body, int32_t bci) {
    bool took_breakpoints = false;
    end_accesses(record, body, bci, &took_breakpoints);
    return took_breakpoints;
}

void watch_before_switch(DebugThread *record, const Body *body, int32_t bci) {
    end_accesses(record, body, bci, &(bool){true});
}

/* ---- Instructions ---- */

/* What an instruction is about to touch. */
typedef struct Touch {
    Access access;
    Field *field;
    Object *object; /* a static field's is its class's mirror */
    int32_t index;  /* of an element or a slot */
    Value value;    /* that it will write to a field or an element */
} Touch;

static Field *field_at(Thread *thread, Body *body, int32_t bci, const Bytecode *instruction) {
    ProbeSite *site = (ProbeSite *)probe_at(body, bci);
    Field *field = site ? site->field : NULL;
    if (site && !field) {
        site->field = field = resolve_field(thread, body, instruction->index, instruction->opcode);
        exception_take(thread); /* the instruction will throw it again */
    }
    return field;
}

/* False when the instruction will throw instead. */
static bool read_operands(const FrameCursor *frame, Touch *touch) {
    Type type = touch->field ? touch->field->type : touch->access.type;
    unsigned top = frame_operand_count(frame);
    if (touch->access.is_write) {
        top -= type_info[type].slots;
        touch->value = frame_operand(frame, top).value;
    }
    if (!touch->field) {
        touch->index = frame_operand(frame, --top).value.i;
    }
    bool is_static = touch->field && field_is_static(touch->field);
    touch->object =
        is_static ? class_mirror(touch->field->holder) : frame_operand(frame, top - 1).value.object;
    return touch->object &&
           (touch->field || (uint32_t)touch->index < (uint32_t)array_length(touch->object));
}

static bool watches_object(const Request *request, const Object *object, const Field *field) {
    const Filter *instance = request_filter(request, JDWP_MODIFIER_INSTANCE_ONLY);
    return field_is_static(field) ? object == class_mirror(field->holder)
                                  : !instance || handle_get(instance->object) == object;
}

static bool watches_local(const Filter *filter, const FrameCursor *frame) {
    return *filter->object == frame->thread->object && filter->method == frame->method &&
           (filter->is_for_any_frame || frame_marks(frame) & FRAME_REPORT_EXIT) &&
           frame_height(frame) == (uint32_t)filter->depth;
}

/* Fills in the access's place if the request watches what is touched. */
static bool locate(const Request *request, const Touch *touch, const FrameCursor *frame,
                   PendingAccess *access) {
    const Filter *filter = request_filter(request, touch->access.place);
    if (!filter || !watch_wants(request, touch->access.is_write)) {
        return false;
    }
    if (touch->access.place == JDWP_MODIFIER_LOCAL_ONLY) {
        access->offset = (size_t)touch->index;
        return watches_local(filter, frame);
    }
    access->type = touch->field ? touch->field->type : object_class(touch->object)->element_type;
    access->offset = touch->field ? touch->field->offset
                                  : array_offset(object_class(touch->object), touch->index);
    if (touch->field
            ? filter->field != touch->field || !watches_object(request, touch->object, touch->field)
            : *filter->object != touch->object || filter->index != touch->index) {
        return false;
    }
    /* Waiting for the next instruction leaves compiled code, so a write that changes nothing is
       let go at once. */
    return !access->is_write || wanted_accesses(request) & JDWP_ACCESS_WRITE ||
           !same_value(access->type, value_narrow(touch->value, access->type),
                       object_read(touch->object, access->offset, access->type));
}

/* A hit that is only noted need not wait for its access, which would leave compiled code. But a
   condition may read what was written, and a reference may fail to fit its array. */
static bool can_be_foretold(const Request *request, const Touch *touch, const FrameCursor *frame) {
    VECTOR_EACH (filter, &request->filters) {
        if (filter->expression || filter->kind == JDWP_MODIFIER_PLACED_CONDITIONS) {
            return false;
        }
    }
    bool stores_reference = touch->access.is_write && touch->access.type == TYPE_REFERENCE;
    return run_requests == BACK_END_NOTE && frame->tier != TIER_INTERPRETED && touch->object &&
           (!stores_reference || !touch->value.object ||
            object_is_instance(touch->value.object, object_class(touch->object)->component));
}

static void foretell_access(Thread *thread, PendingAccess access, Touch *touch) {
    HANDLE_SCOPE(thread);
    Occurrence occurrence;
    occurrence_begin(&occurrence, thread);
    Value before = object_read(touch->object, access.offset, access.type);
    Value now = access.is_write ? value_narrow(touch->value, access.type) : before;
    Value kept = held(thread, access.type, now);
    access.object = handle_new(thread, touch->object);
    access.old_value = access.type == TYPE_REFERENCE
                           ? (Value){.handle = handle_cell(thread, before.object)}
                           : before;
    access.time = (AccessTime){run_instruction_moment(thread), occurrence.frame.bci};
    report_access(&occurrence, &access, access.type, now, &(bool){true});
    touch->object = *access.object;
    if (access.type == TYPE_REFERENCE) {
        touch->value.object = handle_get(kept.handle);
    }
}

static void begin_watched_accesses(DebugThread *record, ProbeSite *site, Touch *touch,
                                   const FrameCursor *frame, int32_t next) {
    EACH_REQUEST(request, &site->requests) {
        PendingAccess access = {.request = request->id,
                                .body = site->body,
                                .bci = next,
                                .is_write = touch->access.is_write};
        if (request->kind != JDWP_EVENT_WATCH || !locate(request, touch, frame, &access)) {
            continue;
        }
        if (can_be_foretold(request, touch, frame)) {
            foretell_access(record->thread, access, touch);
        } else {
            begin_access(record, access, touch->object, frame);
            bool is_local = touch->access.place == JDWP_MODIFIER_LOCAL_ONLY;
            frame_mark(frame, FRAME_STEPPING | (is_local ? FRAME_REPORT_EXIT : 0));
        }
    }
}

static void report_field(Occurrence *occurrence, SharedRequests *requests, const Touch *touch) {
    HANDLE_SCOPE(occurrence->thread);
    occurrence->field = touch->field;
    occurrence->object =
        field_is_static(touch->field) ? NULL : handle_new(occurrence->thread, touch->object);
    occurrence->type = touch->field->type;
    occurrence->value = held(occurrence->thread, occurrence->type, touch->value);
    Matches matches = {0};
    filters_match_all(
        requests, touch->access.is_write ? JDWP_EVENT_FIELD_MODIFICATION : JDWP_EVENT_FIELD_ACCESS,
        occurrence, &matches);
    events_report(occurrence, &matches);
}

/* Gives NULL unless the site is still there and its instruction will succeed. */
static ProbeSite *inspect(Occurrence *occurrence, Thread *thread, int32_t bci, Touch *touch) {
    occurrence_begin(occurrence, thread);
    bool succeeds =
        touch->access.place == JDWP_MODIFIER_LOCAL_ONLY || read_operands(&occurrence->frame, touch);
    return succeeds ? (ProbeSite *)probe_at(occurrence->frame.body, bci) : NULL;
}

static void begin_instruction(DebugThread *record, Body *body, int32_t bci, bool has_begun_before) {
    Thread *thread = record->thread;
    Bytecode instruction;
    bytecode_decode(body->code, body->code_length, (uint32_t)bci, &instruction);
    Touch touch = {.access = access_of(&instruction), .index = instruction.index};
    if (touch.access.place == JDWP_MODIFIER_FIELD_ONLY &&
        !(touch.field = field_at(thread, body, bci, &instruction))) {
        return;
    }
    Occurrence occurrence;
    ProbeSite *site =
        touch.field && !has_begun_before ? inspect(&occurrence, thread, bci, &touch) : NULL;
    if (site) {
        report_field(&occurrence, &site->requests, &touch);
    }
    site = *requests_of(JDWP_EVENT_WATCH) ? inspect(&occurrence, thread, bci, &touch) : NULL;
    if (site) {
        begin_watched_accesses(record, site, &touch, &occurrence.frame,
                               bci + (int32_t)instruction.length);
    }
}

void watch_before_instruction(DebugThread *record, Body *body, int32_t bci) {
    begin_instruction(record, body, bci, false);
}

void watch_after_resolution(DebugThread *record, Body *body, int32_t bci) {
    const ProbeSite *site = (ProbeSite *)probe_at(body, bci);
    Opcode opcode = body->code[bci];
    if (site && site->has_effects && opcode >= OP_GETSTATIC && opcode <= OP_PUTFIELD) {
        watch_after_instruction(record, body, -1);
        begin_instruction(record, body, bci, true);
    }
}

static void match_scopes(const FrameCursor *frame, Matches *matches) {
    EACH_REQUEST(request, requests_of(JDWP_EVENT_WATCH)) {
        const Filter *local = request_filter(request, JDWP_MODIFIER_LOCAL_ONLY);
        if (local && !request->is_over && watches_local(local, frame)) {
            request->is_over = !local->is_for_any_frame;
            VECTOR_PUSH(matches, (Match){.request = request});
        }
    }
}

void watch_on_frame_entry(const FrameCursor *frame, Matches *matches) {
    if (run_requests == BACK_END_NOTE) {
        match_scopes(frame, matches);
    }
}

void watch_on_frame_exit(DebugThread *record) {
    Occurrence occurrence;
    occurrence_begin(&occurrence, record->thread);
    watch_after_instruction(record, occurrence.frame.body, -1);
    occurrence.flag = JDWP_ACCESS_SCOPE_ENDED;
    Matches matches = {0};
    if (run_requests == BACK_END_REPORT) {
        match_scopes(&occurrence.frame, &matches);
    }
    events_report(&occurrence, &matches);
}

/* ---- Writes that no instruction makes ---- */

static bool locate_in(const Request *request, const Object *object, PendingAccess *access) {
    const Filter *element = request_filter(request, JDWP_MODIFIER_ELEMENT_ONLY);
    const Filter *filter = request_filter(request, JDWP_MODIFIER_FIELD_ONLY);
    const Field *field = filter ? filter->field : NULL;
    if (element && *element->object == object) {
        access->type = object_class(object)->element_type;
        access->offset = array_offset(object_class(object), element->index);
        return true;
    }
    if (!field || !watches_object(request, object, field) ||
        (!field_is_static(field) && !object_is_instance(object, field->holder))) {
        return false;
    }
    access->type = field->type;
    access->offset = field->offset;
    return true;
}

void watch_before_raw_write(DebugThread *record, const Object *object, size_t offset, size_t size) {
    EACH_REQUEST(request, requests_of(JDWP_EVENT_WATCH)) {
        PendingAccess access = {.request = request->id, .is_write = true};
        if (object && watch_wants(request, true) && locate_in(request, object, &access) &&
            access.offset < offset + size && offset < access.offset + type_info[access.type].size) {
            begin_access(record, access, (Object *)object, NULL);
        }
    }
}

void watch_after_raw_write(DebugThread *record) {
    watch_after_instruction(record, NULL, 0);
}

void watch_on_jni_field(DebugThread *record, Field *field, Handle object, const Value *value) {
    Touch touch = {.access.is_write = value != NULL, .field = field, .object = handle_get(object)};
    if (value) {
        touch.value =
            field->type == TYPE_REFERENCE ? (Value){.object = handle_get(value->handle)} : *value;
    }
    Occurrence occurrence;
    occurrence_begin(&occurrence, record->thread);
    report_field(&occurrence,
                 requests_of(value ? JDWP_EVENT_FIELD_MODIFICATION : JDWP_EVENT_FIELD_ACCESS),
                 &touch);
}
