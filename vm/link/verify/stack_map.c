/* Reads a StackMapTable (JVMS 4.7.4) into whole frames. */
#include <string.h>

#include "vm/classfile/attributes.h"
#include "vm/link/verify/verifier.h"
#include "vm/runtime/exception.h"

enum FrameType {
    FRAME_ONE_OPERAND = 64,
    FRAME_RESERVED = 128,
    FRAME_ONE_OPERAND_EXTENDED = 247,
    FRAME_SAME_EXTENDED = 251, /* the three below chop, the three above append */
    FRAME_FULL = 255,
};

enum Item { ITEM_OBJECT = 7, ITEM_UNINITIALIZED };

typedef struct Reader {
    Verifier *verifier;
    Bytes rest;
} Reader;

/* Inference gets no turn after these. */
static _Noreturn void refuse_table(Verifier *verifier, const char *fault) {
    throw_new(verifier->thread, "java/lang/ClassFormatError", "StackMapTable format error: %s",
              fault);
    verifier_abandon(verifier);
}

static unsigned read_8(Reader *reader) {
    if (!reader->rest.length--) {
        refuse_table(reader->verifier, "access beyond the end of attribute");
    }
    return *reader->rest.data++;
}

static unsigned read_16(Reader *reader) {
    unsigned high = read_8(reader);
    return high << 8 | read_8(reader);
}

static Cell read_type(Reader *reader) {
    static const Cell simple[ITEM_OBJECT] = {KIND_UNSET,
                                             KIND_INT,
                                             KIND_FLOAT,
                                             KIND_DOUBLE,
                                             KIND_LONG,
                                             CELL_NULL,
                                             CELL_UNINITIALIZED_THIS};
    Verifier *verifier = reader->verifier;
    unsigned item = read_8(reader);
    if (item < ITEM_OBJECT) {
        return simple[item];
    }
    if (item > ITEM_UNINITIALIZED) {
        refuse_table(verifier, "bad verification type");
    }
    unsigned operand = read_16(reader);
    if (item == ITEM_OBJECT) {
        if (pool_tag(verifier->pool, operand) != CONSTANT_CLASS) {
            refuse_table(verifier, "bad class index");
        }
        return type_of_class(verifier, operand);
    }
    if (!starts_instruction(verifier, operand) || verifier->body->code[operand] != OP_NEW) {
        refuse_format(verifier, "StackMapTable format error: bad offset for Uninitialized");
    }
    return cell_of(KIND_UNINITIALIZED, operand);
}

/* Appends to the `used` cells of a row of `size`, and returns how many are used then. */
static unsigned read_types(Reader *reader, unsigned count, FlowState *state, Cell *row,
                           unsigned used, unsigned size) {
    for (; count; count--) {
        Cell type = read_type(reader);
        unsigned end = used + 1 + kind_is_wide(cell_kind(type));
        if (end <= size) {
            row[end - 1] = type_upper(type);
            row[used] = type;
        }
        used = end;
        state->constructing |= type == CELL_UNINITIALIZED_THIS;
    }
    if (used > size) {
        refuse_format(reader->verifier, "StackMapTable format error: bad type array size");
    }
    return used;
}

static void read_slots(Reader *reader, Declared *frame, unsigned count) {
    frame->slot_count = read_types(reader, count, frame->state, frame->state->cells,
                                   frame->slot_count, reader->verifier->body->max_slots);
}

static void read_operands(Reader *reader, Declared *frame, unsigned count) {
    const Body *body = reader->verifier->body;
    frame->state->depth = read_types(reader, count, frame->state,
                                     frame->state->cells + body->max_slots, 0, body->max_stack);
}

static void chop(Reader *reader, Declared *frame, unsigned count) {
    FlowState *state = frame->state;
    for (; count; count--) {
        if (!frame->slot_count) {
            refuse_format(reader->verifier, "StackMapTable format error: bad type array size");
        }
        if (cell_kind(state->cells[frame->slot_count - 1]) == KIND_UPPER) {
            state->cells[--frame->slot_count] = KIND_UNSET;
        }
        state->cells[--frame->slot_count] = KIND_UNSET;
    }
    state->constructing = false;
    for (unsigned i = 0; i < frame->slot_count; i++) {
        state->constructing |= state->cells[i] == CELL_UNINITIALIZED_THIS;
    }
}

static Declared *read_frame(Reader *reader, const Declared *previous) {
    Verifier *verifier = reader->verifier;
    Declared *frame =
        arena_allocate(&verifier->method_arena, sizeof *frame + flow_state_size(verifier->body));
    frame->state = (FlowState *)(frame + 1);
    unsigned type = read_8(reader);
    if (type >= FRAME_RESERVED && type < FRAME_ONE_OPERAND_EXTENDED) {
        refuse_table(verifier, "reserved frame type");
    }
    frame->bci =
        previous->bci + 1 + (type < FRAME_RESERVED ? type % FRAME_ONE_OPERAND : read_16(reader));
    if (type == FRAME_FULL) {
        read_slots(reader, frame, read_16(reader));
        read_operands(reader, frame, read_16(reader));
        return frame;
    }
    frame->slot_count = previous->slot_count;
    frame->state->constructing = previous->state->constructing;
    memcpy(frame->state->cells, previous->state->cells, previous->slot_count * sizeof(Cell));
    if (type > FRAME_SAME_EXTENDED) {
        read_slots(reader, frame, type - FRAME_SAME_EXTENDED);
    } else if (type > FRAME_ONE_OPERAND_EXTENDED && type < FRAME_SAME_EXTENDED) {
        chop(reader, frame, FRAME_SAME_EXTENDED - type);
    } else if (type >= FRAME_ONE_OPERAND && type != FRAME_SAME_EXTENDED) {
        read_operands(reader, frame, 1);
    }
    return frame;
}

unsigned read_stack_map(Verifier *verifier) {
    const Body *body = verifier->body;
    verifier->declared = ARENA_ARRAY(&verifier->method_arena, Declared *, body->code_length);
    Reader reader = {verifier, attribute_find(body->attributes, "StackMapTable")};
    unsigned count = reader.rest.length ? read_16(&reader) : 0;
    check_state_count(verifier, verifier->state_count = count);
    const Declared *previous = &(Declared){verifier->state, verifier->slot_count, -1U};
    for (unsigned i = 0; i < count; i++) {
        Declared *frame = read_frame(&reader, previous);
        if (!starts_instruction(verifier, frame->bci)) {
            verifier->bci = 0;
            REFUSE(verifier, "StackMapTable error: bad offset",
                   .reason = "Invalid stackmap specification.");
        }
        previous = verifier->declared[frame->bci] = frame;
    }
    if (reader.rest.length) {
        refuse_table(verifier, "wrong attribute size");
    }
    return count;
}
