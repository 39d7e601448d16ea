/* The commands on frames. A frame's id is its thread's epoch and its depth, so it needs no table
   and expires when the thread runs. */
#include "protocol/bytecode/bytecode.h"
#include "protocol/server/command.h"

typedef struct Stack {
    JdwpId thread;
    uint32_t epoch;
    uint32_t count;
} Stack;

typedef struct Frame {
    JdwpId thread;
    uint32_t depth;
    TargetFrame about;
} Frame;

/* Never 0, which clients take for no frame. */
static JdwpId frame_id(uint32_t epoch, uint32_t depth) {
    return (uint64_t)epoch << 32 | (depth + 1);
}

static JdwpError read_stack(Command *command, Stack *stack) {
    *stack = (Stack){0};
    JDWP_TRY(command_object(command, JDWP_TAG_THREAD, &stack->thread, &(TargetObject){0}));
    ASK(frame_count, stack->thread, &stack->count);
    TargetThread thread = {0};
    ASK(describe_thread, stack->thread, &thread);
    stack->epoch = thread.epoch;
    return JDWP_OK;
}

static JdwpError find_frame(Command *command, JdwpId thread, uint32_t depth, Frame *frame) {
    *frame = (Frame){.thread = thread, .depth = depth};
    return command->operations->frame(&command->call, thread, depth, &frame->about);
}

static JdwpError read_frame(Command *command, Frame *frame) {
    Stack stack;
    JDWP_TRY(read_stack(command, &stack));
    JdwpId id = jdwp_read_id(&command->in);
    uint32_t depth = (uint32_t)id - 1;
    if (id != frame_id(stack.epoch, depth)) {
        return JDWP_ERROR_INVALID_FRAMEID;
    }
    return find_frame(command, stack.thread, depth, frame);
}

static void put_location(Command *command, TargetFrame frame) {
    if (frame.is_obsolete) {
        frame.location.method = command->session->knows_vitro ? frame.old_method : 0;
    }
    jdwp_put_location(command->out, frame.location);
}

static JdwpError put_frame(Command *command, const Stack *stack, uint32_t depth) {
    Frame frame;
    JDWP_TRY(find_frame(command, stack->thread, depth, &frame));
    jdwp_put_id(command->out, frame_id(stack->epoch, depth));
    put_location(command, frame.about);
    return JDWP_OK;
}

JdwpError serve_ThreadReference_FrameCount(Command *command) {
    Stack stack;
    JDWP_TRY(read_stack(command, &stack));
    jdwp_put_int(command->out, (int32_t)stack.count);
    return JDWP_OK;
}

JdwpError serve_ThreadReference_Frames(Command *command) {
    Stack stack;
    JDWP_TRY(read_stack(command, &stack));
    int64_t first = jdwp_read_int(&command->in);
    int64_t count = jdwp_read_int(&command->in);
    count = count == -1 ? stack.count - first : count;
    if (count && (first < 0 || first >= stack.count)) {
        return JDWP_ERROR_INVALID_INDEX;
    }
    if (count && (count < 0 || first + count > stack.count)) {
        return JDWP_ERROR_INVALID_LENGTH;
    }
    jdwp_put_int(command->out, (int32_t)count);
    for (int64_t depth = first; depth < first + count; depth++) {
        JDWP_TRY(put_frame(command, &stack, (uint32_t)depth));
    }
    return JDWP_OK;
}

/* A slot as the type that the client expects there. A wrong guess is an error. */
static JdwpError convert_slot(JdwpValue slot, JdwpTag wanted, JdwpValue *out) {
    if (slot.tag == JDWP_TAG_UNSET || slot.tag == JDWP_TAG_UPPER) {
        return JDWP_ERROR_INVALID_SLOT;
    }
    switch (wanted) {
    case JDWP_TAG_BOOLEAN:
    case JDWP_TAG_BYTE:
    case JDWP_TAG_CHAR:
    case JDWP_TAG_SHORT:
        *out = (JdwpValue){wanted, slot.bits};
        return slot.tag == JDWP_TAG_INT ? JDWP_OK : JDWP_ERROR_TYPE_MISMATCH;
    case JDWP_TAG_INT:
    case JDWP_TAG_FLOAT:
    case JDWP_TAG_LONG:
    case JDWP_TAG_DOUBLE:
        *out = slot;
        return slot.tag == wanted ? JDWP_OK : JDWP_ERROR_TYPE_MISMATCH;
    default:
        if (!jdwp_tag_is_object(wanted)) {
            return JDWP_ERROR_INVALID_TAG;
        }
        *out = slot;
        return jdwp_tag_is_object(slot.tag) ? JDWP_OK : JDWP_ERROR_TYPE_MISMATCH;
    }
}

static JdwpError put_slot(Command *command, const TargetValues *slots, uint32_t index,
                          JdwpTag wanted) {
    if (index >= slots->count) {
        return JDWP_ERROR_INVALID_SLOT;
    }
    JdwpValue value = slots->items[index];
    if (value.tag == JDWP_TAG_RELEASED) {
        /* An error would hide the frame's other variables too. */
        value = (JdwpValue){JDWP_TAG_STRING, JDWP_RELEASED_OBJECT};
    } else if (value.tag == JDWP_TAG_UNINITIALIZED) {
        TargetObject object = {0};
        ASK(describe_object, value.bits, &object);
        value.tag = object.tag;
    }
    JDWP_TRY(convert_slot(value, wanted, &value));
    jdwp_put_value(command->out, value);
    return JDWP_OK;
}

JdwpError serve_StackFrame_GetValues(Command *command) {
    Frame frame;
    JDWP_TRY(read_frame(command, &frame));
    size_t count = jdwp_read_count(&command->in);
    if (count && frame.about.tier == JDWP_TIER_NATIVE) {
        return JDWP_ERROR_OPAQUE_FRAME;
    }
    TargetFrameValues values = {0};
    ASK(frame_values, frame.thread, frame.depth, &values);
    jdwp_put_int(command->out, (int32_t)count);
    for (size_t i = 0; i < count; i++) {
        uint32_t index = (uint32_t)jdwp_read_int(&command->in);
        JDWP_TRY(put_slot(command, &values.slots, index, jdwp_read_byte(&command->in)));
    }
    return JDWP_OK;
}

JdwpError serve_StackFrame_ThisObject(Command *command) {
    Frame frame;
    JDWP_TRY(read_frame(command, &frame));
    TargetMethod method = {0};
    ASK(describe_method, frame.about.location.method, &method);
    if (method.member.modifiers & (ACC_STATIC | ACC_NATIVE)) {
        command_put_object(command, (JdwpValue){0});
        return JDWP_OK;
    }
    TargetFrameValues values = {0};
    ASK(frame_values, frame.thread, frame.depth, &values);
    return put_slot(command, &values.slots, 0, JDWP_TAG_OBJECT);
}

JdwpError serve_StackFrame_SetValues(Command *command) {
    Frame frame;
    JDWP_TRY(read_frame(command, &frame));
    for (size_t left = jdwp_read_count(&command->in); left; left--) {
        uint32_t index = (uint32_t)jdwp_read_int(&command->in);
        TELL(write_frame, frame.thread, frame.depth, false, index, jdwp_read_value(&command->in));
    }
    return JDWP_OK;
}

JdwpError serve_StackFrame_PopFrames(Command *command) {
    Frame frame;
    JDWP_TRY(read_frame(command, &frame));
    return command->control->pop_frames(&command->call, frame.thread, frame.depth);
}

JdwpError serve_Vitro_Jump(Command *command) {
    Stack stack;
    JDWP_TRY(read_stack(command, &stack));
    uint32_t depth = (uint32_t)jdwp_read_int(&command->in);
    TELL(jump, stack.thread, depth, (uint32_t)jdwp_read_int(&command->in));
    return JDWP_OK;
}

/* A count past the last frame is cut short. */
static JdwpError read_range(Command *command, Stack *stack, uint32_t *first, uint32_t *count) {
    JDWP_TRY(read_stack(command, stack));
    *first = (uint32_t)jdwp_read_int(&command->in);
    *count = (uint32_t)jdwp_read_int(&command->in);
    if (*first > stack->count) {
        return JDWP_ERROR_INVALID_INDEX;
    }
    *count = SMALLER(*count, stack->count - *first);
    return JDWP_OK;
}

/* The length of the shortest start that gives the whole when it is repeated, by Knuth, Morris and
   Pratt's table of borders. */
static uint32_t period_of(const uint32_t *items, uint32_t count, Arena *arena) {
    uint32_t *borders = ARENA_ARRAY(arena, uint32_t, count);
    uint32_t border = 0;
    for (uint32_t i = 1; i < count; i++) {
        while (border && items[i] != items[border]) {
            border = borders[border - 1];
        }
        border += items[i] == items[border];
        borders[i] = border;
    }
    return count - border;
}

JdwpError serve_Vitro_FrameSites(Command *command) {
    Stack stack;
    uint32_t first;
    uint32_t count;
    JDWP_TRY(read_range(command, &stack, &first, &count));
    TargetSites sites = {0};
    uint32_t *site_of = ARENA_ARRAY(command->call.arena, uint32_t, count);
    if (count) {
        ASK(frame_sites, stack.thread, first, count, &sites, site_of);
    }
    jdwp_put_int(command->out, (int32_t)sites.count);
    VECTOR_EACH (site, &sites) {
        put_location(command, *site);
    }
    uint32_t period = period_of(site_of, count, command->call.arena);
    jdwp_put_int(command->out, (int32_t)count);
    jdwp_put_int(command->out, (int32_t)period);
    for (uint32_t i = 0; i < period; i++) {
        jdwp_put_int(command->out, (int32_t)site_of[i]);
    }
    return JDWP_OK;
}

JdwpError serve_Vitro_FrameValues(Command *command) {
    Stack stack;
    uint32_t first;
    uint32_t count;
    JDWP_TRY(read_range(command, &stack, &first, &count));
    jdwp_put_int(command->out, (int32_t)count);
    for (uint32_t depth = first; depth < first + count; depth++) {
        JDWP_TRY(put_frame(command, &stack, depth));
        TargetFrameValues values = {0};
        ASK(frame_values, stack.thread, depth, &values);
        command_put_values(command, &values.slots);
        command_put_values(command, &values.operands);
    }
    return JDWP_OK;
}

static JdwpError put_return_point(Command *command, const Stack *stack, uint32_t caller_depth) {
    Frame caller = {0};
    if (caller_depth < stack->count) {
        JDWP_TRY(find_frame(command, stack->thread, caller_depth, &caller));
        JdwpLocation *at = &caller.about.location;
        TargetMethod method = {0};
        ASK(describe_method, at->method, &method);
        Bytecode call;
        if (at->offset >= 0 &&
            bytecode_decode((const uint8_t *)method.code.bytes, (uint32_t)method.code.length,
                            (uint32_t)at->offset, &call) &&
            opcode_is_invoke(call.opcode)) {
            at->offset += call.length;
        }
    }
    jdwp_put_location(command->out, caller.about.location);
    return JDWP_OK;
}

JdwpError serve_Vitro_FrameInfo(Command *command) {
    Stack stack;
    Frame frame;
    JDWP_TRY(read_stack(command, &stack));
    JDWP_TRY(find_frame(command, stack.thread, (uint32_t)jdwp_read_int(&command->in), &frame));
    jdwp_put_byte(command->out, frame.about.tier);
    jdwp_put_int(command->out, (int32_t)frame.about.size);
    JDWP_TRY(put_return_point(command, &stack, frame.depth + 1));
    jdwp_put_long(command->out, (int64_t)frame.about.address);
    TargetThreadMonitors monitors = {0};
    ASK(thread_monitors, stack.thread, &monitors);
    TargetValues locked = {0};
    VECTOR_EACH (held, &monitors.held) {
        if (held->depth == (int32_t)frame.depth) {
            VECTOR_PUSH_IN(command->call.arena, &locked, held->object);
        }
    }
    command_put_values(command, &locked);
    return JDWP_OK;
}

JdwpError serve_Vitro_SetFrameValue(Command *command) {
    Stack stack;
    JDWP_TRY(read_stack(command, &stack));
    uint32_t depth = (uint32_t)jdwp_read_int(&command->in);
    bool is_operand = jdwp_read_byte(&command->in);
    uint32_t index = (uint32_t)jdwp_read_int(&command->in);
    return command->control->write_frame(&command->call, stack.thread, depth, is_operand, index,
                                         jdwp_read_value(&command->in));
}
