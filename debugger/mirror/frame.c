#include "debugger/mirror/frame.h"

#include "debugger/mirror/debuggee.h"
#include "debugger/mirror/flow.h"
#include "debugger/mirror/names.h"
#include "debugger/mirror/object.h"

enum { FRAMES_SEARCHED_FOR_PROGRAM = 64, READ_AHEAD_GROWTH = 16, MOST_FRAMES_READ_AHEAD = 512 };

static void turn_to(Debuggee *debuggee, ObjectHandle thread) {
    if (debuggee->stack.thread != thread) {
        debuggee->stack.thread = thread;
        debuggee->stack.depth = -1;
        debuggee->stack.frames.count = 0;
        debuggee->stack.cells.count = 0;
    }
}

uint32_t thread_depth(Debuggee *debuggee, ObjectHandle thread) {
    turn_to(debuggee, thread);
    if (debuggee->stack.depth < 0) {
        JdwpReader reply = request_about(debuggee, JDWP_ThreadReference_FrameCount, thread);
        debuggee->stack.depth = (uint32_t)jdwp_read_int(&reply) & INT32_MAX;
    }
    return debuggee->stack.depth;
}

static void begin_frames_request(Debuggee *debuggee, JdwpCommand command, ObjectHandle thread,
                                 uint32_t first, uint32_t count) {
    Buffer *body = request_begin(debuggee, command);
    jdwp_put_id(body, thread);
    jdwp_put_int(body, (int32_t)first);
    jdwp_put_int(body, (int32_t)count);
}

static JdwpReader request_frames(Debuggee *debuggee, JdwpCommand command, ObjectHandle thread,
                                 uint32_t first, uint32_t count) {
    begin_frames_request(debuggee, command, thread, first, count);
    return request_send(debuggee);
}

/* Standard JDWP does not say which replaced method a frame runs. But such a frame has been there
   since the last hot swap, so its height tells. */
static void recognise(Debuggee *debuggee, ObjectHandle thread, uint32_t index,
                      CodeLocation *location) {
    const MethodList *methods = table_get(&debuggee->old_frames, thread);
    size_t height = methods ? thread_depth(debuggee, thread) - 1 - index : 0;
    MethodMirror *method = methods && height < methods->count ? methods->items[height] : NULL;
    if (method && method->owner == location->method->owner) {
        location->method = method;
    }
}

static const CachedFrame *cached_frames(Debuggee *debuggee, ObjectHandle thread, uint32_t first,
                                        uint32_t count) {
    StackCache *cache = &debuggee->stack;
    turn_to(debuggee, thread);
    if (first >= cache->first && (size_t)first + count <= cache->first + cache->frames.count) {
        return &cache->frames.items[first - cache->first];
    }
    JdwpReader reply = request_frames(debuggee, JDWP_ThreadReference_Frames, thread, first, count);
    size_t given = jdwp_read_count(&reply);
    cache->first = first;
    for (cache->frames.count = 0; cache->frames.count < count;) {
        CachedFrame frame = {.id = jdwp_read_id(&reply)};
        frame.location = location_from_wire(debuggee, jdwp_read_location(&reply));
        if (given != count || !frame.location.method) {
            fail("The thread has no frame %zu.", first + cache->frames.count);
        }
        if (method_is_obsolete(frame.location.method)) {
            recognise(debuggee, thread, first + cache->frames.count, &frame.location);
        }
        VECTOR_PUSH(&cache->frames, frame);
    }
    return cache->frames.items;
}

StackFrame *thread_frames(Debuggee *debuggee, ObjectHandle thread, uint32_t first, uint32_t count) {
    if (count == 0) {
        return NULL;
    }
    const CachedFrame *cached = cached_frames(debuggee, thread, first, count);
    StackFrame *frames = SCRATCH_ARRAY(StackFrame, count);
    for (uint32_t i = 0; i < count; i++) {
        frames[i] = (StackFrame){debuggee, thread, first + i, cached[i].location};
    }
    return frames;
}

StackFrame thread_frame(Debuggee *debuggee, ObjectHandle thread, uint32_t index) {
    return *thread_frames(debuggee, thread, index, 1);
}

static bool is_among(ClassList classes, const ClassMirror *class) {
    VECTOR_EACH (candidate, &classes) {
        if (*candidate == class) {
            return true;
        }
    }
    return false;
}

void thread_remember_code(Debuggee *debuggee, ObjectHandle thread, ClassList changing) {
    uint32_t depth = thread_depth(debuggee, thread);
    const StackFrame *frames = thread_frames(debuggee, thread, 0, depth);
    MethodList *methods = ARENA_NEW(&debuggee->arena, MethodList);
    Table keepsakes = {0};
    for (uint32_t i = depth; i-- > 0;) {
        MethodMirror *method = frames[i].location.method;
        MethodMirror *kept = table_get(&keepsakes, (uintptr_t)method);
        if (!kept && (method_is_obsolete(method) || is_among(changing, method->owner)) &&
            TRY(kept = method_keepsake(method))) {
            table_put(&keepsakes, (uintptr_t)method, kept);
        }
        VECTOR_PUSH_IN(&debuggee->arena, methods, kept);
    }
    table_free(&keepsakes);
    table_put(&debuggee->old_frames, thread, methods);
}

StackFrame thread_program_frame(Debuggee *debuggee, ObjectHandle thread) {
    uint32_t count = SMALLER(thread_depth(debuggee, thread), FRAMES_SEARCHED_FOR_PROGRAM);
    const StackFrame *frames = thread_frames(debuggee, thread, 0, LARGER(count, 1));
    for (uint32_t i = 0; i < count; i++) {
        if (!frames[i].location.method->owner->is_library) {
            return frames[i];
        }
    }
    return frames[0];
}

static Buffer *begin_frame_request(const StackFrame *frame, JdwpCommand command) {
    JdwpId id = cached_frames(frame->debuggee, frame->thread, frame->index, 1)->id;
    Buffer *body = request_begin(frame->debuggee, command);
    jdwp_put_id(body, frame->thread);
    jdwp_put_id(body, id);
    return body;
}

static Datum unless_released(Datum value) {
    if (value.type == TYPE_REFERENCE && value.object == JDWP_RELEASED_OBJECT) {
        fail("The value was released: memory was short, and the method no longer uses it.");
    }
    return value;
}

ObjectHandle frame_this(const StackFrame *frame) {
    if (method_is_static(frame->location.method)) {
        return 0;
    }
    begin_frame_request(frame, JDWP_StackFrame_ThisObject);
    JdwpReader reply = request_send(frame->debuggee);
    return unless_released(read_datum(&reply)).object;
}

Datum *frame_read_all(const StackFrame *frame, VariableList variables) {
    Datum *values = SCRATCH_ARRAY(Datum, variables.count);
    if (variables.count == 0) {
        return values;
    }
    Buffer *body = begin_frame_request(frame, JDWP_StackFrame_GetValues);
    jdwp_put_int(body, (int32_t)variables.count);
    VECTOR_EACH (variable, &variables) {
        jdwp_put_int(body, (int32_t)variable->slot);
        jdwp_put_byte(body, variable->descriptor[0]);
    }
    JdwpReader reply = request_send(frame->debuggee);
    jdwp_read_count(&reply);
    for (size_t i = 0; i < variables.count; i++) {
        values[i] = unless_released(read_datum(&reply));
    }
    return values;
}

/* Vitro's cells come many frames at a time. Whatever they leave in doubt, the VM is asked. */
Datum frame_read(const StackFrame *frame, uint32_t slot, Type type) {
    CellList cells = frame->debuggee->is_vitro ? frame_slots(frame) : (CellList){0};
    if (slot < cells.count && cells.items[slot].kind == CELL_VALUE &&
        cells.items[slot].value.type == type) {
        return cells.items[slot].value;
    }
    char letter = (char)datum_to_wire((Datum){.type = type}).tag;
    LocalVariable variable = {.slot = slot, .descriptor = &letter};
    return *frame_read_all(frame, (VariableList){.items = &variable, .count = 1});
}

void frame_write(const StackFrame *frame, uint32_t slot, Datum value) {
    Buffer *body = begin_frame_request(frame, JDWP_StackFrame_SetValues);
    jdwp_put_int(body, 1);
    jdwp_put_int(body, (int32_t)slot);
    jdwp_put_value(body, datum_to_wire(value));
    debuggee_forget_stop(frame->debuggee);
    request_send(frame->debuggee);
}

void frame_write_operand(const StackFrame *frame, uint32_t index, Datum value) {
    debuggee_require_vitro(frame->debuggee, "Changing an operand");
    Buffer *body = request_begin(frame->debuggee, JDWP_Vitro_SetFrameValue);
    jdwp_put_id(body, frame->thread);
    jdwp_put_int(body, (int32_t)frame->index);
    jdwp_put_byte(body, true);
    jdwp_put_int(body, (int32_t)index);
    jdwp_put_value(body, datum_to_wire(value));
    debuggee_forget_stop(frame->debuggee);
    request_send(frame->debuggee);
}

void frame_pop(const StackFrame *frame) {
    begin_frame_request(frame, JDWP_StackFrame_PopFrames);
    debuggee_forget_stop(frame->debuggee);
    request_send(frame->debuggee);
}

static CellKind kind_of_tag(JdwpTag tag) {
    switch (tag) {
    case JDWP_TAG_UNSET:
        return CELL_UNSET;
    case JDWP_TAG_RELEASED:
        return CELL_RELEASED;
    case JDWP_TAG_UPPER:
        return CELL_UPPER;
    case JDWP_TAG_RETURN_ADDRESS:
        return CELL_RETURN_ADDRESS;
    case JDWP_TAG_UNINITIALIZED:
        return CELL_UNINITIALIZED;
    default:
        return CELL_VALUE;
    }
}

static CellList read_cells(JdwpReader *reply) {
    CellList cells = {0};
    for (size_t count = jdwp_read_count(reply); count > 0; count--) {
        JdwpValue value = jdwp_read_value(reply);
        SCRATCH_PUSH(&cells, (Cell){kind_of_tag(value.tag), datum_from_wire(value)});
    }
    return cells;
}

static void skip_cells(JdwpReader *reply) {
    for (size_t count = jdwp_read_count(reply); count > 0; count--) {
        jdwp_read_value(reply);
    }
}

/* Leaves out what the frames just before had, as in a recursion. */
static void add_argument_objects(ObjectList *objects, const MethodMirror *method,
                                 JdwpReader slots) {
    enum { RECENT = 16 };
    size_t count = jdwp_read_count(&slots);
    for (count = method ? SMALLER(count, method_argument_slots(method)) : 0; count > 0; count--) {
        JdwpValue value = jdwp_read_value(&slots);
        bool is_wanted = jdwp_tag_is_object(value.tag) && value.bits;
        for (size_t i = objects->count - SMALLER(objects->count, RECENT); i < objects->count; i++) {
            is_wanted &= objects->items[i] != value.bits;
        }
        if (is_wanted) {
            SCRATCH_PUSH(objects, value.bits);
        }
    }
}

/* A backtrace asks for one frame after another, so a request that follows on reads ahead. */
static void fetch_cells(const StackFrame *frame, StackCache *cache) {
    bool follows_on = frame->index == cache->first_with_cells + cache->cells.count;
    size_t ahead = follows_on ? READ_AHEAD_GROWTH * cache->cells.count : 0;
    uint32_t wanted = SMALLER(ahead + 1, MOST_FRAMES_READ_AHEAD);
    JdwpReader reply = request_frames(frame->debuggee, JDWP_Vitro_FrameValues, frame->thread,
                                      frame->index, wanted);
    buffer_truncate(&cache->cell_bytes, 0);
    buffer_append(&cache->cell_bytes, reply.next, jdwp_remaining(&reply));
    reply = jdwp_reader(buffer_text(&cache->cell_bytes), cache->cell_bytes.length);
    cache->first_with_cells = frame->index;
    cache->cells.count = 0;
    ObjectList objects = {0};
    for (size_t count = jdwp_read_count(&reply); count > 0; count--) {
        jdwp_read_id(&reply);
        CodeLocation location = location_from_wire(frame->debuggee, jdwp_read_location(&reply));
        add_argument_objects(&objects, wanted > 1 ? location.method : NULL, reply);
        VECTOR_PUSH(&cache->cells, reply);
        skip_cells(&reply);
        skip_cells(&reply);
    }
    if (cache->cells.count == 0) {
        fail("The thread has no frame %u.", frame->index);
    }
    objects_prefetch(frame->debuggee, objects, 0);
}

/* The reader stands at the slots, and the operands follow. */
static JdwpReader request_cells(const StackFrame *frame) {
    StackCache *cache = &frame->debuggee->stack;
    turn_to(frame->debuggee, frame->thread);
    if (frame->index - cache->first_with_cells >= cache->cells.count) {
        fetch_cells(frame, cache);
    }
    return cache->cells.items[frame->index - cache->first_with_cells];
}

static uint32_t slots_used(MethodMirror *method) {
    uint32_t used = method_argument_slots(method);
    for (uint32_t bci = 0; bci < method_code(method).length;) {
        Bytecode instruction = instruction_at(method, bci);
        if (instruction.opcode >= OP_ISTORE && instruction.opcode <= OP_ASTORE) {
            bool wide = instruction.opcode == OP_LSTORE || instruction.opcode == OP_DSTORE;
            used = LARGER(used, instruction.index + 1U + wide);
        }
        bci += instruction.length;
    }
    return used;
}

/* Another VM tells a slot's value only to one who knows its type, and not even then if it has
   dropped the value as dead. */
static CellList inferred_slots(const StackFrame *frame) {
    CellList cells = {0};
    for (uint32_t count = slots_used(frame->location.method); cells.count < count;) {
        Type type = location_slot_type(frame->location, cells.count);
        Datum value;
        if (type == TYPE_VOID || !TRY(value = frame_read(frame, cells.count, type))) {
            SCRATCH_PUSH(&cells, (Cell){.kind = CELL_UNSET});
            continue;
        }
        SCRATCH_PUSH(&cells, (Cell){CELL_VALUE, value});
        if (type_info[type].slots == 2) {
            SCRATCH_PUSH(&cells, (Cell){.kind = CELL_UPPER});
        }
    }
    return cells;
}

CellList frame_slots(const StackFrame *frame) {
    if (!frame->debuggee->is_vitro) {
        return frame->location.bci < 0 ? (CellList){0} : inferred_slots(frame);
    }
    JdwpReader reply = request_cells(frame);
    return read_cells(&reply);
}

CellList frame_operands(const StackFrame *frame) {
    debuggee_require_vitro(frame->debuggee, "The operand stack");
    JdwpReader reply = request_cells(frame);
    skip_cells(&reply);
    return read_cells(&reply);
}

Datum frame_top_operand(const StackFrame *frame, Type type) {
    CellList operands = frame_operands(frame);
    Datum value = operands.count > 0 ? VECTOR_LAST(&operands).value : (Datum){0};
    value.type = value.type == TYPE_INT ? type : value.type;
    return value;
}
