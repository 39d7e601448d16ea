/* Comparisons, type checks and conditional moves. */
#include "vm/core/object.h"
#include "vm/jit/x64/emitter.h"

static Flags compare_integers(Emitter *emitter, const Node *node, Condition condition) {
    static const Flags flags[] = {[IF_EQUAL] = ON_EQUAL,     [IF_NOT_EQUAL] = ON_NOT_EQUAL,
                                  [IF_LESS] = ON_LESS,       [IF_GREATER_EQUAL] = ON_GREATER_EQUAL,
                                  [IF_GREATER] = ON_GREATER, [IF_LESS_EQUAL] = ON_LESS_EQUAL,
                                  [IF_BELOW] = ON_BELOW,     [IF_ABOVE_EQUAL] = ON_ABOVE_EQUAL,
                                  [IF_ABOVE] = ON_ABOVE,     [IF_BELOW_EQUAL] = ON_BELOW_EQUAL};
    unsigned wide = width_flag(node->inputs[0]->kind);
    unsigned left = node->input_locations[0];
    if (!is_immediate(node, 1)) {
        x86(emitter->out, wide | X86_CMP, left, input_operand(emitter, node, 1, RAX));
    } else if (immediate_of(node, 1)) {
        x86_immediate(emitter->out, wide | X86_CMP, in(left), immediate_of(node, 1));
    } else {
        x86(emitter->out, wide | X86_TEST, left, in(left));
    }
    return flags[condition];
}

/* An unordered result sets the flags of "below", so "less" is tested as "greater" the other way. */
static void compare_floats(Emitter *emitter, const Node *node, bool exchanged) {
    unsigned opcode = node->inputs[0]->kind == KIND_FLOAT ? X86_UCOMISS : X86_UCOMISD;
    if (exchanged) {
        x86(emitter->out, opcode, input_register(emitter, node, 1, XMM15),
            in(node->input_locations[0]));
    } else {
        x86(emitter->out, opcode, node->input_locations[0], input_operand(emitter, node, 1, XMM15));
    }
}

static void jump_on_floats(Emitter *emitter, const Node *node, Condition condition, Label target) {
    static const Flags flags[] = {[IF_GREATER] = ON_ABOVE,
                                  [IF_GREATER_EQUAL] = ON_ABOVE_EQUAL,
                                  [IF_BELOW] = ON_BELOW,
                                  [IF_BELOW_EQUAL] = ON_BELOW_EQUAL};
    Assembler *out = emitter->out;
    bool exchanged = condition == IF_LESS || condition == IF_LESS_EQUAL || condition == IF_ABOVE ||
                     condition == IF_ABOVE_EQUAL;
    compare_floats(emitter, node, exchanged);
    if (condition == IF_EQUAL) {
        uint32_t unordered = x86_skip(out, ON_PARITY);
        x86_jump(out, ON_EQUAL, target);
        x86_land(out, unordered);
    } else if (condition == IF_NOT_EQUAL) {
        x86_jump(out, ON_PARITY, target);
        x86_jump(out, ON_NOT_EQUAL, target);
    } else {
        x86_jump(out, flags[exchanged ? condition_mirror(condition) : condition], target);
    }
}

/* ---- Types. Each test leaves "equal" in the flags when the object is an instance. ---- */

static void search_interfaces(Emitter *emitter, const Class *interface) {
    Assembler *out = emitter->out;
    Label next = x86_label(out);
    x86_move(out, in(RAX), at(RAX, offsetof(Class, itables)));
    x86_bind(out, next);
    x86(out, X86_LOAD, R11, at(RAX, offsetof(InterfaceTable, interface)));
    x86_immediate(out, WIDE | X86_ADD, in(RAX), sizeof(InterfaceTable));
    x86_immediate(out, X86_CMP, in(R11), (int32_t)(intptr_t)interface);
    uint32_t found = x86_skip(out, ON_EQUAL);
    x86_immediate(out, X86_CMP, in(R11), 1);
    x86_jump(out, ON_ABOVE, next);
    x86_land(out, found);
}

_Static_assert(offsetof(Class, last_supertype) ==
                   offsetof(Class, display[DISPLAY_SIZE - 1]) + sizeof(Class *),
               "one load serves the display and the cache");

static void test_any_class(Emitter *emitter, const Node *node) {
    Assembler *out = emitter->out;
    const Class *known = node_as_class(node->inputs[1]);
    unsigned class = input_register(emitter, node, 1, R11);
    x86(out, X86_CMP, RAX, in(class));
    uint32_t same = x86_skip(out, ON_EQUAL);
    if (known) {
        x86(out, X86_CMP, class, at(RAX, offsetof(Class, last_supertype)));
    } else {
        x86(out, X86_MOVZX_8, R11, at(class, offsetof(Class, display_index)));
        x86(out, X86_CMP, class, at_index(RAX, R11, 3, offsetof(Class, display)));
    }
    uint32_t listed = x86_skip(out, ON_EQUAL);
    x86_move(out, in(R11), in(class));
    x86_call(out, stubs.is_subtype);
    x86_land(out, same);
    x86_land(out, listed);
}

static void test_class(Emitter *emitter, const Node *node) {
    Assembler *out = emitter->out;
    Operand header = at(node->input_locations[0], offsetof(Object, class));
    const Class *class = node_as_class(node->inputs[1]);
    if (class &&
        (node->condition >= IF_EXACTLY || (class->access & ACC_FINAL && !class_is_array(class)) ||
         (class_is_array(class) && class_is_primitive(class->component)))) {
        x86_immediate(out, X86_CMP, header, immediate_of(node, 1));
        return;
    }
    x86(out, X86_LOAD, RAX, header);
    if (class && class->display_index < DISPLAY_SIZE) {
        x86_immediate(out, X86_CMP,
                      at(RAX, offsetof(Class, display) + class->display_index * sizeof class),
                      immediate_of(node, 1));
    } else if (class && class_is_interface(class)) {
        search_interfaces(emitter, class);
    } else {
        test_any_class(emitter, node);
    }
}

static void jump_on_type(Emitter *emitter, const Node *node, Condition condition, Label target) {
    Assembler *out = emitter->out;
    unsigned object = node->input_locations[0];
    bool tests_null = condition < IF_EXACTLY && !node->non_null_input;
    bool null_jumps = condition == IF_CASTABLE || condition == IF_NOT_INSTANCE;
    uint32_t is_null = 0;
    if (tests_null) {
        x86(out, WIDE | X86_TEST, object, in(object));
        if (null_jumps) {
            x86_jump(out, ON_EQUAL, target);
        } else {
            is_null = x86_skip(out, ON_EQUAL);
        }
    }
    test_class(emitter, node);
    x86_jump(out, condition & 1 ? ON_NOT_EQUAL : ON_EQUAL, target);
    if (is_null) {
        x86_land(out, is_null);
    }
}

void emit_jump_if(Emitter *emitter, const Node *node, Condition condition, Label target) {
    if (condition >= IF_INSTANCE) {
        jump_on_type(emitter, node, condition, target);
    } else if (kind_is_floating(node->inputs[0]->kind)) {
        jump_on_floats(emitter, node, condition, target);
    } else {
        x86_jump(emitter->out, compare_integers(emitter, node, condition), target);
    }
}

/* ---- Values from conditions ---- */

static void select_by_jumping(Emitter *emitter, const Node *node) {
    Label holds = x86_label(emitter->out);
    emit_jump_if(emitter, node, node->condition, holds);
    emit_input(emitter, node->location, node, 3);
    uint32_t done = x86_skip(emitter->out, ALWAYS);
    x86_bind(emitter->out, holds);
    emit_input(emitter, node->location, node, 2);
    x86_land(emitter->out, done);
}

void emit_select(Emitter *emitter, const Node *node) {
    if (node->condition >= IF_INSTANCE || kind_is_floating(node->inputs[0]->kind)) {
        select_by_jumping(emitter, node);
        return;
    }
    Assembler *out = emitter->out;
    Flags flags = compare_integers(emitter, node, node->condition);
    for (unsigned one = 2; one <= 3; one++) {
        if (node_is_number(node->inputs[one], 1) && node_is_number(node->inputs[one ^ 1], 0)) {
            x86(out, X86_SET + (flags ^ (one == 3)), 0, in(RAX));
            x86(out, X86_MOVZX_8, node->location, in(RAX));
            return;
        }
    }
    unsigned moved = node->input_locations[2] == node->location ? 3 : 2;
    emit_input(emitter, node->location, node, moved ^ 1);
    x86(out, WIDE | (X86_CMOV + (flags ^ (moved == 3))), node->location,
        input_operand(emitter, node, moved, RAX));
}

void emit_compare(Emitter *emitter, const Node *node) {
    Assembler *out = emitter->out;
    bool floating = kind_is_floating(node->inputs[0]->kind);
    bool exchanged = floating && node->bits > 0;
    Flags greater = floating ? ON_ABOVE : ON_GREATER;
    Flags less = floating ? ON_BELOW : ON_LESS;
    if (floating) {
        compare_floats(emitter, node, exchanged);
    } else {
        compare_integers(emitter, node, IF_LESS);
    }
    x86(out, X86_SET + (exchanged ? less : greater), 0, in(RAX));
    x86(out, X86_SET + (exchanged ? greater : less), 0, in(R11));
    x86(out, X86_SUB, RAX, in(R11));
    x86(out, X86_MOVSX_8, node->location, in(RAX));
}
