/* Translates a lambda's body into bytecode. Each operation first computes its operands into locals,
   and only then pushes them, as class_writer.h asks. */
#include "debugger/expression/emitter.h"
#include "debugger/mirror/names.h"
#include "protocol/expression/arithmetic.h"
#include "protocol/expression/lookup.h"
#include "protocol/expression/places.h"

#define BUILDER "java/lang/StringBuilder"

static const Local no_value = {"V", 0};

static Local emit(Emitter *emitter, const Expression *node);

/* The class is then never defined, so what is emitted from here on does not matter. */
static Local refuse(Emitter *emitter, const Expression *node, const char *reason) {
    evaluation_fail(emitter->site->evaluation, "%s", reason);
    blame(emitter->site->evaluation, node);
    return (Local){"I", 0};
}

static Local refuse_untyped(Emitter *emitter, const Expression *node) {
    return refuse(emitter, node, "In a lambda only static types count, so this needs a cast.");
}

/* ---- Locals and conversions ---- */

static Local new_value(Emitter *emitter, const char *declared) {
    Local local = {declared, 0};
    local.slot = *declared == 'V' ? 0 : new_local(emitter->method, local_type(local));
    return local;
}

static Local pop_into(Emitter *emitter, Local local) {
    if (local_type(local) != TYPE_VOID) {
        put_local(emitter->method, OP_ISTORE, local_type(local), local.slot);
    }
    return local;
}

static Local pop(Emitter *emitter, const char *declared) {
    return pop_into(emitter, new_value(emitter, declared));
}

static const char *internal_name(const char *descriptor) {
    return *descriptor == 'L' ? scratch_copy(descriptor + 1, strlen(descriptor) - 2) : descriptor;
}

static void convert(Emitter *emitter, Type from, Type to) {
    /* The conversions among int, long, float and double are twelve opcodes in a row. */
    unsigned source = typed_opcode(0, from);
    unsigned target = typed_opcode(0, to);
    if (source != target) {
        put_opcode(emitter->method, OP_I2L + 3 * source + target - (target > source));
    }
    if (from != to && (to == TYPE_BYTE || to == TYPE_CHAR || to == TYPE_SHORT)) {
        put_opcode(emitter->method, to == TYPE_BYTE ? OP_I2B : to == TYPE_CHAR ? OP_I2C : OP_I2S);
    }
}

static void unbox(Emitter *emitter, Type type) {
    const char *box = internal_name(box_descriptor(type));
    put_class_instruction(emitter->method, OP_CHECKCAST, box);
    put_member_instruction(emitter->method, OP_INVOKEVIRTUAL, box,
                           scratch_format("%sValue", type_info[type].name),
                           scratch_format("()%s", primitive_descriptor(type)));
}

/* Converts as an assignment or a cast would, but checks no reference's class. */
static void push_as(Emitter *emitter, Local local, const char *descriptor) {
    Type from = local_type(local);
    Type to = local_type((Local){descriptor, 0});
    if (from == TYPE_VOID || to == TYPE_VOID) {
        return;
    }
    put_local(emitter->method, OP_ILOAD, from, local.slot);
    if (from == TYPE_REFERENCE && to != TYPE_REFERENCE) {
        from = unboxed_type(local.declared) ? unboxed_type(local.declared) : to;
        unbox(emitter, from);
    }
    if (from == TYPE_REFERENCE) {
        return;
    }
    Type content = unboxed_type(descriptor) ? unboxed_type(descriptor) : from;
    convert(emitter, from, content);
    if (to == TYPE_REFERENCE) {
        const char *box = box_descriptor(content);
        put_member_instruction(emitter->method, OP_INVOKESTATIC, internal_name(box), "valueOf",
                               scratch_format("(%s)%s", primitive_descriptor(content), box));
    }
}

static void push_primitive(Emitter *emitter, Local local, Type type) {
    push_as(emitter, local, primitive_descriptor(type));
}

static void copy(Emitter *emitter, Local from, Local to) {
    push_as(emitter, from, to.declared);
    pop_into(emitter, to);
}

static void bind(Emitter *emitter, const Expression *node, uint64_t number, Local value) {
    if (number < emitter->lambda->number) {
        refuse(emitter, node, "A lambda cannot assign to a variable from outside it.");
        return;
    }
    while (emitter->bindings.count <= number - emitter->lambda->number) {
        SCRATCH_PUSH(&emitter->bindings, no_value);
    }
    emitter->bindings.items[number - emitter->lambda->number] = value;
}

static Local emit_leaf(Emitter *emitter, const Expression *node) {
    uint64_t index = node->number - emitter->lambda->number;
    if (node->operation == EXPR_BINDING && index < emitter->bindings.count) {
        push_as(emitter, emitter->bindings.items[index], node->declared);
    } else {
        push_capture(emitter, node);
    }
    return pop(emitter, node->declared);
}

/* ---- Members ---- */

/* `method` gives the operands' types, a receiver's included, and whether the result is primitive.
 */
static Local call_handle(Emitter *emitter, Link link, const Local *operands, const char *method,
                         const char *declared) {
    push_link(emitter, link);
    Buffer *plain = scratch_buffer();
    EACH_PARAMETER (next, method) {
        const char *parameter = scratch_copy(next, (size_t)(descriptor_skip(next) - next));
        push_as(emitter, *operands++, parameter);
        buffer_append_text(plain, plain_descriptor(parameter));
    }
    put_member_instruction(
        emitter->method, OP_INVOKEVIRTUAL, "java/lang/invoke/MethodHandle", "invoke",
        scratch_format("(%s)%s", buffer_text(plain), plain_descriptor(descriptor_result(method))));
    return pop(emitter, declared);
}

static Local *emit_children(Emitter *emitter, const Expression *node) {
    Local *operands = SCRATCH_ARRAY(Local, node->child_count + 1);
    for (size_t i = 0; i < node->child_count; i++) {
        operands[i] = emit(emitter, node->children[i]);
    }
    return operands;
}

static Link member_link(const Expression *node, const char *finder) {
    return (Link){LINK_MEMBER, node->class, .finder = finder, node->name,
                  .descriptor = node->signature};
}

static Local emit_call(Emitter *emitter, const Expression *node) {
    Operation operation = node->operation;
    bool has_receiver = operation == EXPR_CALL || operation == EXPR_CALL_SUPER;
    if (!descriptor_is_method(node->signature) ||
        descriptor_argument_count(node->signature) + has_receiver != node->child_count) {
        return refuse_untyped(emitter, node);
    }
    const char *result = descriptor_result(node->signature);
    const char *method = scratch_format("(%s%.*s%s", has_receiver ? OBJECT_DESCRIPTOR : "",
                                        (int)(result - node->signature - 1), node->signature + 1,
                                        operation == EXPR_NEW ? OBJECT_DESCRIPTOR : result);
    Link link = member_link(node, operation == EXPR_CALL         ? "findVirtual"
                                  : operation == EXPR_CALL_SUPER ? "findSpecial"
                                  : operation == EXPR_NEW        ? "findConstructor"
                                                                 : "findStatic");
    return call_handle(emitter, link, emit_children(emitter, node), method, node->declared);
}

static Local emit_lambda(Emitter *emitter, const Expression *node) {
    LambdaClass *inner = lambda_class_generate(emitter->site, node);
    Local *operands = SCRATCH_ARRAY(Local, inner->captures.count + 1);
    for (size_t i = 0; i < inner->captures.count; i++) {
        operands[i] = emit(emitter, inner->captures.items[i]);
    }
    const char *method = scratch_format("%.*s" OBJECT_DESCRIPTOR,
                                        (int)strlen(inner->constructor) - 1, inner->constructor);
    return call_handle(emitter, (Link){LINK_LAMBDA, node->class, .lambda = inner}, operands, method,
                       node->declared);
}

/* Class.cast or Class.isInstance. */
static void ask_class(Emitter *emitter, const Expression *node, Local value, const char *name,
                      const char *result) {
    push_link(emitter, (Link){LINK_CLASS, .class = node->class});
    push_as(emitter, value, node->class);
    put_member_instruction(emitter->method, OP_INVOKEVIRTUAL, "java/lang/Class", name,
                           scratch_format("(" OBJECT_DESCRIPTOR ")%s", result));
}

static Local emit_cast(Emitter *emitter, const Expression *node) {
    Local value = emit(emitter, node->children[0]);
    if (node->class[1]) {
        ask_class(emitter, node, value, "cast", OBJECT_DESCRIPTOR);
    } else {
        push_as(emitter, value, node->class);
    }
    return pop(emitter, node->declared);
}

static Local emit_instanceof(Emitter *emitter, const Expression *node) {
    Local value = emit(emitter, node->children[0]);
    if (node->number) {
        bind(emitter, node, node->number - 1, value);
    }
    ask_class(emitter, node, value, "isInstance", "Z");
    return pop(emitter, "Z");
}

/* ---- Arrays and fields ---- */

static void push_array(Emitter *emitter, Local array) {
    push_as(emitter, array, OBJECT_DESCRIPTOR);
    put_class_instruction(emitter->method, OP_CHECKCAST,
                          scratch_format("[%s", plain_descriptor(array.declared + 1)));
}

/* `for_int` is OP_IALOAD or OP_IASTORE. */
static void access_element(Emitter *emitter, Opcode for_int, Local array) {
    Type type = type_of_letter(array.declared[1]);
    unsigned narrow = type == TYPE_BOOLEAN || type == TYPE_BYTE ? OP_BALOAD - OP_IALOAD
                      : type == TYPE_CHAR                       ? OP_CALOAD - OP_IALOAD
                      : type == TYPE_SHORT                      ? OP_SALOAD - OP_IALOAD
                                                                : 0;
    put_opcode(emitter->method, typed_opcode(for_int, type) + narrow);
}

static void store_element(Emitter *emitter, Local array, Local index, Local value) {
    push_array(emitter, array);
    push_primitive(emitter, index, TYPE_INT);
    push_as(emitter, value, array.declared + 1);
    access_element(emitter, OP_IASTORE, array);
}

static Local int_constant(Emitter *emitter, size_t value) {
    put_constant(emitter->method, TYPE_INT, value);
    return pop(emitter, "I");
}

static Local fill_array(Emitter *emitter, Local array, const Local *elements, size_t count) {
    for (size_t i = 0; i < count; i++) {
        store_element(emitter, array, int_constant(emitter, i), elements[i]);
    }
    return array;
}

static Local new_array(Emitter *emitter, const char *class, const Local *lengths,
                       size_t dimensions) {
    put_constant(emitter->method, TYPE_INT, dimensions);
    put_opcode(emitter->method, OP_NEWARRAY);
    buffer_append_byte(emitter->method->code, TYPE_INT);
    Local shape = fill_array(emitter, pop(emitter, "[I"), lengths, dimensions);
    push_link(emitter, (Link){LINK_COMPONENT, class, .dimensions = dimensions});
    push_array(emitter, shape);
    put_member_instruction(emitter->method, OP_INVOKESTATIC, "java/lang/reflect/Array",
                           "newInstance", "(" CLASS_DESCRIPTOR "[I)" OBJECT_DESCRIPTOR);
    return pop(emitter, class);
}

static Local emit_array(Emitter *emitter, const Expression *node) {
    Local *operands = emit_children(emitter, node);
    if (node->operation == EXPR_NEW_ARRAY) {
        return new_array(emitter, node->class, operands, node->child_count);
    }
    Local length = int_constant(emitter, node->child_count);
    return fill_array(emitter, new_array(emitter, node->class, &length, 1), operands,
                      node->child_count);
}

static bool is_typed_place(const Expression *node) {
    return node->operation == EXPR_INDEX ? *node->children[0]->declared == '['
                                         : descriptor_is_field(node->signature);
}

/* `parts` are the values of the node's children. */
static Local read_place(Emitter *emitter, const Expression *node, const Local *parts) {
    if (node->operation == EXPR_FIELD && *parts->declared == '[') {
        push_array(emitter, *parts);
        put_opcode(emitter->method, OP_ARRAYLENGTH);
        return pop(emitter, "I");
    }
    if (!is_typed_place(node)) {
        return refuse_untyped(emitter, node);
    }
    if (node->operation == EXPR_INDEX) {
        push_array(emitter, parts[0]);
        push_primitive(emitter, parts[1], TYPE_INT);
        access_element(emitter, OP_IALOAD, parts[0]);
        return pop(emitter, node->declared);
    }
    bool is_static = node->operation == EXPR_STATIC;
    return call_handle(
        emitter, member_link(node, is_static ? "findStaticGetter" : "findGetter"), parts,
        scratch_format("(%s)%s", is_static ? "" : OBJECT_DESCRIPTOR, node->signature),
        node->declared);
}

static void write_place(Emitter *emitter, const Expression *node, const Local *parts, Local value) {
    if (node->operation == EXPR_INDEX) {
        store_element(emitter, parts[0], parts[1], value);
    } else if (node->operation == EXPR_STATIC) {
        call_handle(emitter, member_link(node, "findStaticSetter"), &value,
                    scratch_format("(%s)V", node->signature), "V");
    } else {
        call_handle(emitter, member_link(node, "findSetter"), (Local[]){parts[0], value},
                    scratch_format("(" OBJECT_DESCRIPTOR "%s)V", node->signature), "V");
    }
}

/* ---- Operators ---- */

/* Gives 1 if the jump, whose operands have been pushed, would be taken. */
static Local outcome_of(Emitter *emitter, Opcode jump) {
    MethodWriter *method = emitter->method;
    Local outcome = new_value(emitter, "Z");
    Label taken = new_label(method);
    put_constant(method, TYPE_INT, 1);
    pop_into(emitter, outcome);
    put_jump(method, jump, taken);
    put_constant(method, TYPE_INT, 0);
    pop_into(emitter, outcome);
    put_label(method, taken);
    return outcome;
}

/* A comparison with NaN must come out false, which decides between the two kinds of compare. */
static Local compare(Emitter *emitter, Operation operation, Type type) {
    static const Opcode jumps[EXPR_OPERATION_COUNT] = {
        [EXPR_LESS] = OP_IFLT,          [EXPR_LESS_EQUAL] = OP_IFLE, [EXPR_GREATER] = OP_IFGT,
        [EXPR_GREATER_EQUAL] = OP_IFGE, [EXPR_EQUAL] = OP_IFEQ,      [EXPR_NOT_EQUAL] = OP_IFNE};
    bool is_below = operation == EXPR_LESS || operation == EXPR_LESS_EQUAL;
    if (type != TYPE_LONG && !type_is_floating(type)) {
        return outcome_of(emitter, jumps[operation] + OP_IF_ICMPEQ - OP_IFEQ);
    }
    put_opcode(emitter->method, type == TYPE_LONG    ? OP_LCMP
                                : type == TYPE_FLOAT ? OP_FCMPL + is_below
                                                     : OP_DCMPL + is_below);
    return outcome_of(emitter, jumps[operation]);
}

static bool is_made_text(const Expression *node) {
    return node->operation == EXPR_TEXT ||
           (node->operation == EXPR_ADD && same_text(node->declared, STRING_DESCRIPTOR));
}

/* As in the evaluator, text that the expression made equals any String of the same content. */
static Local compare_references(Emitter *emitter, const Expression *node, Local left, Local right) {
    bool wants_same = node->operation == EXPR_EQUAL;
    bool text_is_left = is_made_text(node->children[0]);
    push_as(emitter, text_is_left ? left : right, OBJECT_DESCRIPTOR);
    push_as(emitter, text_is_left ? right : left, OBJECT_DESCRIPTOR);
    if (!text_is_left && !is_made_text(node->children[1])) {
        return outcome_of(emitter, wants_same ? OP_IF_ACMPEQ : OP_IF_ACMPNE);
    }
    put_member_instruction(emitter->method, OP_INVOKEVIRTUAL, "java/lang/Object", "equals",
                           "(" OBJECT_DESCRIPTOR ")Z");
    return outcome_of(emitter, wants_same ? OP_IFNE : OP_IFEQ);
}

static Local concatenate(Emitter *emitter, Local left, Local right) {
    MethodWriter *method = emitter->method;
    put_class_instruction(method, OP_NEW, BUILDER);
    put_opcode(method, OP_DUP);
    put_member_instruction(method, OP_INVOKESPECIAL, BUILDER, "<init>", "()V");
    Local parts[] = {left, right};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        Type type = local_type(parts[i]);
        const char *taken =
            type == TYPE_BYTE || type == TYPE_SHORT ? "I" : plain_descriptor(parts[i].declared);
        push_as(emitter, parts[i], taken);
        put_member_instruction(method, OP_INVOKEVIRTUAL, BUILDER, "append",
                               scratch_format("(%s)L" BUILDER ";", taken));
    }
    put_member_instruction(method, OP_INVOKEVIRTUAL, BUILDER, "toString", "()" STRING_DESCRIPTOR);
    return pop(emitter, STRING_DESCRIPTOR);
}

static Local apply(Emitter *emitter, const Expression *node, Operation operation, Local left,
                   Local right) {
    static const Opcode opcodes[EXPR_OPERATION_COUNT] = {[EXPR_MULTIPLY] = OP_IMUL,
                                                         [EXPR_DIVIDE] = OP_IDIV,
                                                         [EXPR_REMAINDER] = OP_IREM,
                                                         [EXPR_ADD] = OP_IADD,
                                                         [EXPR_SUBTRACT] = OP_ISUB,
                                                         [EXPR_SHIFT_LEFT] = OP_ISHL,
                                                         [EXPR_SHIFT_RIGHT] = OP_ISHR,
                                                         [EXPR_SHIFT_UNSIGNED] = OP_IUSHR,
                                                         [EXPR_AND] = OP_IAND,
                                                         [EXPR_XOR] = OP_IXOR,
                                                         [EXPR_OR] = OP_IOR};
    if (operation == EXPR_ADD && (same_text(left.declared, STRING_DESCRIPTOR) ||
                                  same_text(right.declared, STRING_DESCRIPTOR))) {
        return concatenate(emitter, left, right);
    }
    if ((operation == EXPR_EQUAL || operation == EXPR_NOT_EQUAL) &&
        local_type(left) == TYPE_REFERENCE && local_type(right) == TYPE_REFERENCE) {
        return compare_references(emitter, node, left, right);
    }
    Type first = unboxed_type(left.declared);
    Type second = unboxed_type(right.declared);
    Type result = arithmetic_binary_type(operation, first, second);
    if (!result) {
        return refuse_untyped(emitter, node);
    }
    bool is_shift = operation >= EXPR_SHIFT_LEFT && operation <= EXPR_SHIFT_UNSIGNED;
    Type type = is_shift || first == TYPE_BOOLEAN ? result : arithmetic_promote(first, second);
    push_primitive(emitter, left, type);
    push_primitive(emitter, right, is_shift ? TYPE_INT : type);
    if (!opcodes[operation]) {
        return compare(emitter, operation, type);
    }
    put_opcode(emitter->method, typed_opcode(opcodes[operation], type));
    return pop(emitter, primitive_descriptor(result));
}

static Local emit_unary(Emitter *emitter, const Expression *node) {
    Local operand = emit(emitter, node->children[0]);
    Type type = unboxed_type(node->declared);
    if (!type) {
        return refuse_untyped(emitter, node);
    }
    push_primitive(emitter, operand, type);
    if (node->operation == EXPR_NEGATE) {
        put_opcode(emitter->method, typed_opcode(OP_INEG, type));
    } else if (node->operation != EXPR_PLUS) {
        put_constant(emitter->method, type, node->operation == EXPR_NOT ? 1 : UINT64_MAX);
        put_opcode(emitter->method, typed_opcode(OP_IXOR, type));
    }
    return pop(emitter, node->declared);
}

static Local emit_assignment(Emitter *emitter, const Expression *node) {
    const Expression *target = node->children[0];
    if (target->operation < EXPR_STATIC || target->operation > EXPR_INDEX) {
        return refuse(emitter, node, "A lambda cannot assign to a variable from outside it.");
    }
    if (!is_typed_place(target)) {
        return refuse_untyped(emitter, target);
    }
    Local *parts = emit_children(emitter, target);
    Local old = node->operation == EXPR_ASSIGN ? no_value : read_place(emitter, target, parts);
    Local value = emit(emitter, node->children[1]);
    if (node->operation != EXPR_ASSIGN) {
        value = apply(emitter, node, (Operation)node->number, old, value);
    }
    Local stored = new_value(emitter, target->declared);
    copy(emitter, value, stored);
    write_place(emitter, target, parts, stored);
    return node->operation == EXPR_UPDATE_AFTER ? old : stored;
}

/* ---- Control ---- */

static void jump_if(Emitter *emitter, Local condition, bool outcome, Label label) {
    push_primitive(emitter, condition, TYPE_BOOLEAN);
    put_jump(emitter->method, outcome ? OP_IFNE : OP_IFEQ, label);
}

static Local emit_logical(Emitter *emitter, const Expression *node) {
    Local result = new_value(emitter, "Z");
    Label end = new_label(emitter->method);
    copy(emitter, emit(emitter, node->children[0]), result);
    jump_if(emitter, result, node->operation == EXPR_OR_ELSE, end);
    copy(emitter, emit(emitter, node->children[1]), result);
    put_label(emitter->method, end);
    return result;
}

/* For CHOICE and IF. */
static Local emit_branches(Emitter *emitter, const Expression *node) {
    MethodWriter *method = emitter->method;
    Local result = node->operation == EXPR_IF ? no_value : new_value(emitter, node->declared);
    Label otherwise = new_label(method);
    Label end = new_label(method);
    jump_if(emitter, emit(emitter, node->children[0]), false, otherwise);
    copy(emitter, emit(emitter, node->children[1]), result);
    put_jump(method, OP_GOTO, end);
    put_label(method, otherwise);
    if (node->child_count > 2) {
        copy(emitter, emit(emitter, node->children[2]), result);
    }
    put_label(method, end);
    return result;
}

static Local emit_switch(Emitter *emitter, const Expression *node) {
    MethodWriter *method = emitter->method;
    size_t count = node->child_count / 2;
    Label *entries = SCRATCH_ARRAY(Label, count + 1);
    for (size_t i = 0; i <= count; i++) {
        entries[i] = new_label(method);
    }
    for (size_t i = 0; i < count; i++) {
        jump_if(emitter, emit(emitter, node->children[2 * i]), true, entries[i]);
    }
    put_jump(method, OP_GOTO, entries[SMALLER(node->number, count)]);
    for (size_t i = 0; i < count; i++) {
        put_label(method, entries[i]);
        emit(emitter, node->children[2 * i + 1]);
    }
    put_label(method, entries[count]);
    return no_value;
}

static Local emit_block(Emitter *emitter, const Expression *node, const char *declared) {
    Local outer_result = emitter->result;
    Label outer_end = emitter->end;
    Local result = emitter->result = new_value(emitter, declared);
    emitter->end = new_label(emitter->method);
    emit_children(emitter, node);
    put_label(emitter->method, emitter->end);
    emitter->result = outer_result;
    emitter->end = outer_end;
    return result;
}

static Local emit_yield(Emitter *emitter, const Expression *node) {
    if (node->child_count) {
        Local value = emit(emitter, node->children[0]);
        copy(emitter, value, emitter->result);
    }
    put_jump(emitter->method, OP_GOTO, emitter->end);
    return no_value;
}

static Local emit_throw(Emitter *emitter, const Expression *node) {
    static const char failure[] = "java/lang/NullPointerException";
    MethodWriter *method = emitter->method;
    if (*node->name) {
        put_class_instruction(method, OP_NEW, failure);
        put_opcode(method, OP_DUP);
        put_string_constant(method, node->name);
        put_member_instruction(method, OP_INVOKESPECIAL, failure, "<init>",
                               "(" STRING_DESCRIPTOR ")V");
    } else {
        push_as(emitter, emit(emitter, node->children[0]), OBJECT_DESCRIPTOR);
        put_class_instruction(method, OP_CHECKCAST, "java/lang/Throwable");
    }
    put_opcode(method, OP_ATHROW);
    return no_value;
}

static Local emit_literal(Emitter *emitter, const Expression *node) {
    MethodWriter *method = emitter->method;
    if (node->operation == EXPR_CONSTANT) {
        put_constant(method, local_type((Local){node->declared, 0}), node->number);
    } else if (node->operation == EXPR_TEXT) {
        put_string_constant(method, node->name);
    } else if (node->class[1]) {
        push_link(emitter, (Link){LINK_CLASS, .class = node->class});
    } else {
        put_member_instruction(method, OP_GETSTATIC,
                               internal_name(box_descriptor(type_of_letter(*node->class))), "TYPE",
                               CLASS_DESCRIPTOR);
    }
    return pop(emitter, node->declared);
}

static Local emit(Emitter *emitter, const Expression *node) {
    Local *operands;
    switch (node->operation) {
    case EXPR_CONSTANT:
    case EXPR_TEXT:
    case EXPR_CLASS:
        return emit_literal(emitter, node);
    case EXPR_SLOT:
    case EXPR_OPERAND:
    case EXPR_OBJECT:
    case EXPR_VARIABLE:
    case EXPR_EXCEPTION:
    case EXPR_BCI:
    case EXPR_DEPTH:
    case EXPR_BINDING:
        return emit_leaf(emitter, node);
    case EXPR_STATIC:
    case EXPR_FIELD:
    case EXPR_INDEX:
        return read_place(emitter, node, emit_children(emitter, node));
    case EXPR_CAST:
        return emit_cast(emitter, node);
    case EXPR_INSTANCEOF:
        return emit_instanceof(emitter, node);
    case EXPR_PLUS:
    case EXPR_NEGATE:
    case EXPR_COMPLEMENT:
    case EXPR_NOT:
        return emit_unary(emitter, node);
    case EXPR_AND_THEN:
    case EXPR_OR_ELSE:
        return emit_logical(emitter, node);
    case EXPR_CHOICE:
    case EXPR_IF:
        return emit_branches(emitter, node);
    case EXPR_ASSIGN:
    case EXPR_UPDATE:
    case EXPR_UPDATE_AFTER:
        return emit_assignment(emitter, node);
    case EXPR_BIND:
        bind(emitter, node, node->number, emit(emitter, node->children[0]));
        return no_value;
    case EXPR_BLOCK:
        return emit_block(emitter, node, node->declared);
    case EXPR_STATEMENTS:
        emit_children(emitter, node);
        return no_value;
    case EXPR_YIELD:
        return emit_yield(emitter, node);
    case EXPR_SWITCH:
        return emit_switch(emitter, node);
    case EXPR_THROW:
        return emit_throw(emitter, node);
    case EXPR_LAMBDA:
        return emit_lambda(emitter, node);
    case EXPR_CALL:
    case EXPR_CALL_SUPER:
    case EXPR_CALL_STATIC:
    case EXPR_NEW:
        return emit_call(emitter, node);
    case EXPR_NEW_ARRAY:
    case EXPR_ARRAY_OF:
        return emit_array(emitter, node);
    case EXPR_SPACE:
    case EXPR_AGE:
    case EXPR_SLICE:
    case EXPR_SEARCH:
    case EXPR_COUNT:
    case EXPR_FORMAT:
        return refuse(emitter, node, "A lambda is the program's code, which cannot do that.");
    default:
        operands = emit_children(emitter, node);
        return apply(emitter, node, node->operation, operands[0], operands[1]);
    }
}

void emit_body(Emitter *emitter) {
    MethodWriter *method = emitter->method;
    uint16_t slot = 1;
    EACH_PARAMETER (next, method->descriptor) {
        Local parameter = {scratch_copy(next, (size_t)(descriptor_skip(next) - next)), slot};
        SCRATCH_PUSH(&emitter->bindings, parameter);
        slot += type_info[local_type(parameter)].slots;
    }
    const char *returned = descriptor_result(method->descriptor);
    Local result = emit_block(emitter, emitter->lambda, returned);
    push_as(emitter, result, returned);
    if (returned[1]) {
        put_class_instruction(method, OP_CHECKCAST, internal_name(returned));
    }
    put_opcode(method, typed_opcode(OP_IRETURN, local_type(result)));
}
