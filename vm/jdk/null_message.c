/* Says which action a NullPointerException prevented, and where the null came from. A dataflow
   gives each operand the offset of the instruction that made it, and expressions are rebuilt from
   those. */
#include <string.h>

#include "vm/classfile/attributes.h"
#include "vm/classfile/kinds.h"
#include "vm/core/names.h"
#include "vm/jdk/backtrace.h"

/* An operand's detail is one more than its source's offset, or 0 when it has several. A slot's is
   not 0 once the method has written to it, which HotSpot takes to mean on the way forward from
   the start or from a handler. */
enum { DEEPEST_EXPRESSION = 5, WRITTEN = 1 };

typedef struct Inquiry {
    Flow flow; /* first, so that the rules find the inquiry from it */
    unsigned last_step;
    bool going_back;
    Buffer text;
} Inquiry;

static bool is_traced(Cell cell) {
    return cell_kind(cell) == KIND_INT || cell_kind(cell) == KIND_REFERENCE;
}

static void set_detail(Cell *cell, unsigned detail) {
    if (is_traced(*cell)) {
        *cell = cell_of(cell_kind(*cell), detail);
    }
}

static bool has_result(const Body *body, const Bytecode *instruction) {
    Opcode opcode = instruction->opcode;
    if (opcode_is_invoke(opcode)) {
        Symbol *descriptor = pool_member(body_pool(body), instruction->index).descriptor;
        return *descriptor_result(descriptor->text) != 'V';
    }
    const char *effect = opcode_info[opcode].effect;
    return effect[strlen(effect) - 1] != '>' && opcode != OP_PUTFIELD && opcode != OP_PUTSTATIC &&
           opcode != OP_JSR && (opcode < OP_POP || opcode > OP_SWAP);
}

static void step(Flow *flow, FlowState *state, unsigned bci, const Bytecode *instruction) {
    ((Inquiry *)flow)->last_step = bci;
    if (flow->starts_handler[bci]) {
        for (unsigned slot = 0; slot < flow->body->max_slots; slot++) {
            set_detail(&state->cells[slot], 0);
        }
    }
    if (instruction->opcode == OP_CHECKCAST) {
        return;
    }
    kinds_step(flow, state, bci, instruction);
    if (instruction->opcode >= OP_ISTORE && instruction->opcode <= OP_ASTORE) {
        set_detail(&state->cells[instruction->index], WRITTEN);
    } else if (has_result(flow->body, instruction)) {
        set_detail(&state->cells[flow->body->max_slots + state->depth - 1], bci + 1);
    }
}

static void arrive(Flow *flow, UNUSED const FlowState *state, UNUSED const FlowState *other,
                   unsigned bci) {
    Inquiry *inquiry = (Inquiry *)flow;
    inquiry->going_back = bci <= inquiry->last_step;
}

static Cell merge(Flow *flow, Cell first, Cell second, bool operand) {
    if (!is_traced(first) || cell_kind(first) != cell_kind(second)) {
        return KIND_UNSET;
    }
    return ((Inquiry *)flow)->going_back ? first : cell_of(cell_kind(first), operand ? 0 : WRITTEN);
}

static Bytecode instruction_at(const Body *body, unsigned bci) {
    Bytecode instruction;
    bytecode_decode(body->code, body->code_length, bci, &instruction);
    return instruction;
}

/* NULL if the instruction is unreachable. */
static const FlowState *state_before(Flow *flow, unsigned bci) {
    unsigned at = bci;
    while (!flow->starts_block[at]) {
        at--;
    }
    if (!flow->states[at]) {
        return NULL;
    }
    FlowState *state = arena_copy(flow->arena, flow->states[at], flow_state_size(flow->body));
    while (at < bci) {
        Bytecode instruction = instruction_at(flow->body, at);
        step(flow, state, at, &instruction);
        at += instruction.length;
    }
    return state;
}

/* The offset of the instruction that made the operand `beneath` cells below the top, or -1. */
static int32_t source_of(const Body *body, const FlowState *state, unsigned beneath) {
    Cell cell = state->cells[body->max_slots + state->depth - 1 - beneath];
    return is_traced(cell) ? (int32_t)cell_detail(cell) - 1 : -1;
}

static const char *shortened(const char *name, bool whole) {
    static const char *const common[] = {"java.lang.Object", "java.lang.String"};
    for (size_t i = 0; i < COUNT_OF(common); i++) {
        if (strncmp(name, common[i], strlen(common[i]) + whole) == 0) {
            return name + strlen("java.lang.");
        }
    }
    return name;
}

static MemberReference append_qualified(Inquiry *inquiry, unsigned index) {
    ConstantPool *pool = body_pool(inquiry->flow.body);
    MemberReference member = pool_member(pool, index);
    const char *owner = dotted_name(inquiry->flow.arena, pool_name(pool, member.owner)->text);
    buffer_format(&inquiry->text, "%s.%s", shortened(owner, true), member.name->text);
    return member;
}

static void append_method(Inquiry *inquiry, unsigned index) {
    const char *descriptor = append_qualified(inquiry, index).descriptor->text;
    buffer_append_byte(&inquiry->text, '(');
    EACH_PARAMETER (parameter, descriptor) {
        AUTO_BUFFER Buffer name = {0};
        descriptor_append_name(&name, parameter);
        buffer_format(&inquiry->text, "%s%s", parameter == descriptor + 1 ? "" : ", ",
                      shortened(buffer_text(&name), false));
    }
    buffer_append_byte(&inquiry->text, ')');
}

/* From 1; 0 for the receiver, and -1 for a slot that is neither. */
static int parameter_in(const Method *method, unsigned slot) {
    unsigned next = !method_is_static(method);
    int number = 0;
    EACH_PARAMETER (parameter, method->descriptor->text) {
        if (slot < next) {
            break;
        }
        next += type_info[type_of_letter(*parameter)].slots;
        number++;
    }
    return slot < next ? number : -1;
}

static void append_variable(Inquiry *inquiry, const FlowState *state, unsigned bci, unsigned slot) {
    const Body *body = inquiry->flow.body;
    size_t count;
    const LocalVariable *variables = body_variables(body, inquiry->flow.arena, &count);
    for (size_t i = 0; i < count; i++) {
        if (variables[i].slot == slot && bci - variables[i].start <= variables[i].length) {
            buffer_append_text(&inquiry->text, variables[i].name->text);
            return;
        }
    }
    int parameter = cell_detail(state->cells[slot]) ? -1 : parameter_in(body->method, slot);
    if (parameter < 0) {
        buffer_format(&inquiry->text, "<local%u>", slot);
    } else if (parameter) {
        buffer_format(&inquiry->text, "<parameter%d>", parameter);
    } else {
        buffer_append_text(&inquiry->text, "this");
    }
}

static bool append_operand(Inquiry *inquiry, unsigned user, unsigned beneath, unsigned depth);

static void append_element(Inquiry *inquiry, unsigned bci, unsigned depth) {
    buffer_append_text(&inquiry->text,
                       append_operand(inquiry, bci, 1, depth - 1) ? "[" : "<array>[");
    buffer_append_text(&inquiry->text, append_operand(inquiry, bci, 0, depth) ? "]" : "...]");
}

/* Appends the expression for an operand of the instruction at `user`, if it is a simple one. */
static bool append_operand(Inquiry *inquiry, unsigned user, unsigned beneath, unsigned depth) {
    enum { LONGEST_TEXT = 4096 };
    const Body *body = inquiry->flow.body;
    const FlowState *state = state_before(&inquiry->flow, user);
    int32_t bci = source_of(body, state, beneath);
    if (bci < 0 || !depth || inquiry->text.length > LONGEST_TEXT) {
        return false;
    }
    Bytecode source = instruction_at(body, bci);
    switch (source.opcode) {
    case OP_ACONST_NULL:
        buffer_append_text(&inquiry->text, "null");
        return true;
    case OP_SIPUSH:
        buffer_format(&inquiry->text, "%d", source.value);
        return true;
    case OP_ILOAD:
    case OP_ALOAD:
        append_variable(inquiry, state, bci, source.index);
        return true;
    case OP_IALOAD:
    case OP_AALOAD:
        append_element(inquiry, bci, depth);
        return true;
    case OP_GETSTATIC:
        append_qualified(inquiry, source.index);
        return true;
    case OP_GETFIELD:
        buffer_append_text(&inquiry->text, append_operand(inquiry, bci, 0, depth - 1) ? "." : "");
        buffer_append_text(&inquiry->text, pool_member(body_pool(body), source.index).name->text);
        return true;
    case OP_INVOKEVIRTUAL ... OP_INVOKEINTERFACE:
        append_method(inquiry, source.index);
        return true;
    default:
        return false;
    }
}

/* Returns how many cells lie above the null, or -1 if the instruction needs no object. */
static int append_action(Inquiry *inquiry, const Bytecode *instruction) {
    static const char *const elements[] = {"int",    "long",         "float", "double",
                                           "object", "byte/boolean", "char",  "short"};
    static const char *const plain[] = {[OP_ARRAYLENGTH] = "read the array length",
                                        [OP_ATHROW] = "throw exception",
                                        [OP_MONITORENTER] = "enter synchronized block",
                                        [OP_MONITOREXIT] = "exit synchronized block"};
    Buffer *text = &inquiry->text;
    Opcode opcode = instruction->opcode;
    MemberReference member;
    switch (opcode) {
    case OP_IALOAD ... OP_SALOAD:
        buffer_format(text, "load from %s array", elements[opcode - OP_IALOAD]);
        return 1;
    case OP_IASTORE ... OP_SASTORE:
        buffer_format(text, "store to %s array", elements[opcode - OP_IASTORE]);
        return opcode == OP_LASTORE || opcode == OP_DASTORE ? 3 : 2;
    case OP_ARRAYLENGTH:
    case OP_ATHROW:
    case OP_MONITORENTER:
    case OP_MONITOREXIT:
        buffer_append_text(text, plain[opcode]);
        return 0;
    case OP_GETFIELD:
    case OP_PUTFIELD:
        member = pool_member(body_pool(inquiry->flow.body), instruction->index);
        buffer_format(text, "%s field \"%s\"", opcode == OP_GETFIELD ? "read" : "assign",
                      member.name->text);
        return opcode == OP_GETFIELD ? 0
                                     : type_info[type_of_letter(member.descriptor->text[0])].slots;
    case OP_INVOKEVIRTUAL:
    case OP_INVOKESPECIAL:
    case OP_INVOKEINTERFACE:
        member = pool_member(body_pool(inquiry->flow.body), instruction->index);
        buffer_append_text(text, "invoke \"");
        append_method(inquiry, instruction->index);
        buffer_append_byte(text, '"');
        /* At a constructor call, the program made the exception itself. */
        return member.name == SYMBOL("<init>")
                   ? -1
                   : (int)descriptor_argument_slots(member.descriptor->text);
    default:
        return -1;
    }
}

static void append_cause(Inquiry *inquiry, unsigned bci, unsigned beneath) {
    const Body *body = inquiry->flow.body;
    flow_run(&inquiry->flow, kinds_at_entry(body, inquiry->flow.arena));
    const FlowState *state = state_before(&inquiry->flow, bci);
    int32_t source = state ? source_of(body, state, beneath) : -1;
    if (source < 0) {
        return;
    }
    size_t length = inquiry->text.length;
    buffer_format(&inquiry->text, " because %s\"",
                  opcode_is_invoke(body->code[source]) ? "the return value of " : "");
    if (append_operand(inquiry, bci, beneath, DEEPEST_EXPRESSION)) {
        buffer_append_text(&inquiry->text, "\" is null");
    } else {
        buffer_truncate(&inquiry->text, length);
    }
}

char *null_pointer_message(Body *body, unsigned bci) {
    static const FlowRules rules = {.step = step, .merge = merge, .arrive = arrive};
    if (bci >= body->code_length) {
        return NULL;
    }
    AUTO_RELEASE Arena arena = {0};
    Inquiry inquiry = {.flow = {.rules = &rules, .body = body, .arena = &arena}};
    Bytecode instruction = instruction_at(body, bci);
    buffer_append_text(&inquiry.text, "Cannot ");
    int beneath = append_action(&inquiry, &instruction);
    if (beneath < 0) {
        buffer_free(&inquiry.text);
        return NULL;
    }
    append_cause(&inquiry, bci, beneath);
    return buffer_take(&inquiry.text);
}
