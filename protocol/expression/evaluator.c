/* The one evaluator. A host may leave it by longjmp, so while the host is being asked, nothing is
   held outside the evaluation's arena. */
#include <string.h>

#include "protocol/expression/access.h"
#include "protocol/expression/accessor.h"
#include "protocol/expression/arithmetic.h"
#include "protocol/expression/cache.h"
#include "protocol/expression/places.h"
#include "protocol/expression/selection.h"
#include "protocol/expression/statement.h"
#include "protocol/expression/text.h"
#include "protocol/support/unicode.h"

enum { ARGUMENTS_ON_STACK = 3 };

static bool evaluate_as(Evaluation *evaluation, const Expression *node, Type type,
                        HostValue *result) {
    return expression_evaluate(evaluation, node, result) &&
           (result->type == type ||
            call_convert(evaluation, result, primitive_descriptor(type), NULL) ||
            blame(evaluation, node));
}

static bool read_place(Evaluation *evaluation, const Place *place, HostValue *result) {
    result->is_text = false;
    return evaluation->host->read(evaluation, place, result);
}

static bool evaluate_index(Evaluation *evaluation, const Expression *node, HostValue *result) {
    HostValue container;
    HostValue key;
    Place place;
    if (is_selection(node->children[0])) {
        return evaluate_as(evaluation, node->children[1], TYPE_INT, &key) &&
               selection_element(evaluation, node->children[0], key.integer, result);
    }
    if (!place_index_parts(evaluation, node, &container, &key)) {
        return false;
    }
    if (*access_type(evaluation, container).descriptor != '[') {
        return accessor_index(evaluation, container, (Argument){key, ""}, result);
    }
    return place_of_element(evaluation, container, key, &place) &&
           read_place(evaluation, &place, result);
}

static bool evaluate_generation(Evaluation *evaluation, const Expression *node, HostValue *result) {
    static const HostText spaces[] = {
        {"eden", 4, false}, {"survivor", 8, false}, {"old", 3, false}};
    HostValue object;
    if (!evaluate_child(evaluation, node, 0, &object)) {
        return false;
    }
    if (!is_object(object)) {
        return evaluation_fail(evaluation, "%s takes an object in the program's heap.",
                               operation_spelling(node->operation));
    }
    bool wants_age = node->operation == EXPR_AGE;
    Place place = {wants_age ? PLACE_AGE : PLACE_SPACE, TYPE_INT, .object = object.object};
    *result = access_read(evaluation, &place);
    if (!wants_age) {
        const HostText *name = &spaces[SMALLER(result->bits, COUNT_OF(spaces) - 1)];
        *result = (HostValue){.type = TYPE_REFERENCE, .is_text = true, .text = name};
    }
    return !evaluation->error;
}

static bool evaluate_class(Evaluation *evaluation, const Expression *node, HostValue *result) {
    Type type = type_of_letter(*node->class);
    if (is_primitive(type)) {
        HostClass *box = call_load_class(evaluation, box_descriptor(type));
        *result = access_field_in(evaluation, host_reference(0), box, "TYPE");
    } else {
        *result = call_class_object(evaluation, node->class);
    }
    return !evaluation->error;
}

static bool is_instance(Evaluation *evaluation, const Expression *node, HostValue value) {
    JavaType type = access_type(evaluation, value);
    const Lookup *known = cache_find(node->cache, type.class);
    if (known) {
        return known->matches;
    }
    bool matches = lookup_is_subtype(evaluation, type, node->class, NULL);
    cache_remember(node->cache, type.class, (Lookup){.matches = matches});
    return matches;
}

static bool cast_primitive(Evaluation *evaluation, HostValue *value, Type to) {
    HostValue primitive = access_unbox(evaluation, *value);
    if (is_numeric(primitive.type) && is_numeric(to)) {
        *value = arithmetic_convert(primitive, to);
        return true;
    }
    return call_convert(evaluation, value, primitive_descriptor(to), NULL);
}

static bool evaluate_cast(Evaluation *evaluation, const Expression *node, HostValue *result) {
    Type to = type_of_letter(*node->class);
    if (!evaluate_child(evaluation, node, 0, result)) {
        return false;
    }
    if (is_primitive(to)) {
        return cast_primitive(evaluation, result, to);
    }
    if (is_primitive(result->type)) {
        return call_convert(evaluation, result, node->class, NULL);
    }
    return is_instance(evaluation, node, *result) ||
           evaluation_fail(evaluation, "%s cannot be cast to %s.",
                           access_type_name(evaluation, *result),
                           lookup_type_name(evaluation, node->class));
}

static bool evaluate_unary(Evaluation *evaluation, const Expression *node, HostValue *result) {
    HostValue operand;
    if (!evaluate_child(evaluation, node, 0, &operand)) {
        return false;
    }
    HostValue primitive = access_unbox(evaluation, operand);
    if (!arithmetic_unary_type(node->operation, primitive.type)) {
        return evaluation_fail(evaluation, "The operator %s does not apply to %s.",
                               operation_spelling(node->operation),
                               access_type_name(evaluation, operand));
    }
    *result = arithmetic_unary(node->operation, primitive);
    return true;
}

/* Text has no identity, so it equals any String of the same content, as a literal nearly always
   does in Java. */
static bool are_identical(Evaluation *evaluation, HostValue left, HostValue right) {
    if (!left.is_text && !right.is_text) {
        return access_same(evaluation, left.object, right.object);
    }
    if (!access_is_string(evaluation, left) || !access_is_string(evaluation, right)) {
        return false;
    }
    HostText first = access_text(evaluation, left);
    HostText second = access_text(evaluation, right);
    return first.length == second.length && text_matches_at(&first, 0, &second);
}

static bool is_string_operand(Evaluation *evaluation, const Expression *node, HostValue value) {
    return same_text(node->declared, STRING_DESCRIPTOR) || access_is_string(evaluation, value);
}

static bool concatenate(Evaluation *evaluation, HostValue left, HostValue right,
                        HostValue *result) {
    TextBuilder built = {0};
    text_append_value(evaluation, &built, left);
    text_append_value(evaluation, &built, right);
    *result = text_finish(evaluation, &built);
    return !evaluation->error;
}

/* `node` has the two operands as its children. */
static bool apply(Evaluation *evaluation, const Expression *node, Operation operation,
                  HostValue left, HostValue right, HostValue *result) {
    if (UNLIKELY(left.type == TYPE_REFERENCE || right.type == TYPE_REFERENCE)) {
        if (left.type == right.type && (operation == EXPR_EQUAL || operation == EXPR_NOT_EQUAL)) {
            bool identical = are_identical(evaluation, left, right);
            *result = host_value(TYPE_BOOLEAN, identical == (operation == EXPR_EQUAL));
            return !evaluation->error;
        }
        if (operation == EXPR_ADD && (is_string_operand(evaluation, node->children[0], left) ||
                                      is_string_operand(evaluation, node->children[1], right))) {
            return concatenate(evaluation, left, right, result);
        }
        left = access_unbox(evaluation, left);
        right = access_unbox(evaluation, right);
    }
    if (!arithmetic_binary_type(operation, left.type, right.type)) {
        return evaluation_fail(evaluation, "The operator %s does not apply to %s and %s.",
                               operation_spelling(operation), access_type_name(evaluation, left),
                               access_type_name(evaluation, right));
    }
    return arithmetic_binary(operation, left, right, result) ||
           evaluation_fail(evaluation, "Division by zero.");
}

static bool evaluate_binary(Evaluation *evaluation, const Expression *node, HostValue *result) {
    HostValue left;
    HostValue right;
    if (!evaluate_child(evaluation, node, 0, &left) ||
        !evaluate_child(evaluation, node, 1, &right)) {
        return false;
    }
    /* Every operator that comes here applies to two integers, which is the usual case. */
    if (is_integral(left.type) && is_integral(right.type) &&
        arithmetic_binary(node->operation, host_value(left.type, left.bits),
                          host_value(right.type, right.bits), result)) {
        return true;
    }
    return apply(evaluation, node, node->operation, left, right, result);
}

static const char *place_descriptor(Evaluation *evaluation, const Expression *node, Place *place) {
    if (place->kind == PLACE_ELEMENT) {
        return evaluation->host->descriptor(evaluation, place->class) + 1;
    }
    if (place->kind == PLACE_FIELD || place->kind == PLACE_STATIC) {
        return place->field->descriptor;
    }
    if (*node->declared || place->kind == PLACE_VARIABLE) {
        return node->declared;
    }
    place->type = access_read(evaluation, place).type;
    return is_primitive(place->type) ? primitive_descriptor(place->type) : OBJECT_DESCRIPTOR;
}

static bool evaluate_assignment(Evaluation *evaluation, const Expression *node, HostValue *result) {
    Place place;
    if (!expression_locate(evaluation, node->children[0], &place)) {
        return false;
    }
    const char *descriptor = place_descriptor(evaluation, node->children[0], &place);
    bool updates = node->operation != EXPR_ASSIGN;
    HostValue old = updates ? access_read(evaluation, &place) : host_reference(0);
    if (evaluation->error || !evaluate_child(evaluation, node, 1, result) ||
        (updates && !apply(evaluation, node, (Operation)node->number, old, *result, result))) {
        return false;
    }
    Type narrow = updates ? unboxed_type(descriptor) : 0;
    if ((narrow && !cast_primitive(evaluation, result, narrow)) ||
        !call_assign(evaluation, &place, descriptor, result)) {
        return false;
    }
    *result = node->operation == EXPR_UPDATE_AFTER ? old : *result;
    return true;
}

static bool evaluate_arguments(Evaluation *evaluation, const Expression *node,
                               Argument *arguments) {
    for (size_t i = 0; i < node->child_count; i++) {
        arguments[i].declared = node->children[i]->declared;
        if (!evaluate_child(evaluation, node, i, &arguments[i].value)) {
            return false;
        }
    }
    return true;
}

static bool evaluate_call(Evaluation *evaluation, const Expression *node, HostValue *result) {
    Argument few[ARGUMENTS_ON_STACK] = {0};
    size_t count = node->child_count;
    Argument *arguments =
        count <= COUNT_OF(few) ? few : ARENA_ARRAY(&evaluation->arena, Argument, count);
    if (!evaluate_arguments(evaluation, node, arguments)) {
        return false;
    }
    CallSite site = {.name = node->operation == EXPR_NEW ? "<init>" : node->name,
                     .arguments = arguments,
                     .count = count,
                     .signature = *node->signature ? node->signature : NULL,
                     .owner = node->class,
                     .is_in_doubt = node->number == MEMBER_IN_DOUBT};
    if (node->operation == EXPR_CALL_STATIC || node->operation == EXPR_NEW) {
        site.kind = node->operation == EXPR_NEW ? CALL_CONSTRUCT : CALL_STATIC;
        site.class = call_load_class(evaluation, node->class);
        return site.class && call_overload(evaluation, &site, result);
    }
    site.kind = node->operation == EXPR_CALL ? CALL_VIRTUAL : CALL_SPECIAL;
    site.receiver = *site.arguments++;
    site.count--;
    if (place_is_on_null(evaluation, node, site.receiver.value)) {
        return false;
    }
    if (site.receiver.value.type != TYPE_REFERENCE) {
        return evaluation_fail(evaluation, "%s has no methods.",
                               access_type_name(evaluation, site.receiver.value));
    }
    return site.kind == CALL_VIRTUAL && accessor_answer(evaluation, &site, result)
               ? !evaluation->error
               : call_overload(evaluation, &site, result);
}

static bool new_arrays(Evaluation *evaluation, const char *descriptor, const HostValue *lengths,
                       size_t dimensions, HostValue *array) {
    bool made = call_new_array(evaluation, descriptor, (int32_t)lengths->integer, array);
    for (int64_t i = 0; made && dimensions > 1 && i < lengths->integer; i++) {
        HostValue row;
        made = new_arrays(evaluation, descriptor + 1, lengths + 1, dimensions - 1, &row) &&
               call_assign_element(evaluation, *array, i, row);
    }
    return made;
}

/* The operations that take any number of plain values. */
static bool evaluate_list(Evaluation *evaluation, const Expression *node, HostValue *result) {
    size_t count = node->child_count;
    HostValue *values = ARENA_ARRAY(&evaluation->arena, HostValue, count);
    for (size_t i = 0; i < count; i++) {
        if (node->operation == EXPR_NEW_ARRAY
                ? !evaluate_as(evaluation, node->children[i], TYPE_INT, &values[i])
                : !evaluate_child(evaluation, node, i, &values[i])) {
            return false;
        }
    }
    if (node->operation == EXPR_FORMAT) {
        return text_format(evaluation, &node->text, values, count, result);
    }
    if (node->operation == EXPR_NEW_ARRAY) {
        return new_arrays(evaluation, node->class, values, count, result);
    }
    bool made = call_new_array(evaluation, node->class, (int32_t)count, result);
    for (size_t i = 0; made && i < count; i++) {
        made = call_assign_element(evaluation, *result, (int64_t)i, values[i]);
    }
    return made;
}

/* The bits come from outside, so they are brought into the type's range. */
static HostValue constant_of(const Expression *node) {
    Type type = type_of_letter(*node->declared);
    if (type == TYPE_INT) {
        return host_value(type, (uint64_t)(int32_t)node->number);
    }
    return is_primitive(type) ? arithmetic_convert(host_value(type, node->number), type)
                              : host_reference(0);
}

static bool evaluate_instanceof(Evaluation *evaluation, const Expression *node, HostValue *result) {
    HostValue value;
    if (!evaluate_child(evaluation, node, 0, &value)) {
        return false;
    }
    *result = host_value(TYPE_BOOLEAN, !is_null(value) && is_instance(evaluation, node, value));
    if (node->number && result->integer) {
        binding_set(evaluation, node->number - 1, value);
    }
    return !evaluation->error;
}

static bool evaluate_lambda(Evaluation *evaluation, const Expression *node, HostValue *result) {
    if (!evaluation->host->new_lambda) {
        evaluation->needs_program = true;
        return evaluation_fail(evaluation, "A lambda cannot be made here.");
    }
    *result = host_reference(0);
    return evaluation->host->new_lambda(evaluation, node, &result->object);
}

static bool evaluate_operation(Evaluation *evaluation, const Expression *node, HostValue *result) {
    Place place;
    switch (node->operation) {
    case EXPR_TEXT:
        *result = (HostValue){.type = TYPE_REFERENCE, .is_text = true, .text = &node->text};
        return true;
    case EXPR_OPERAND:
    case EXPR_VARIABLE:
    case EXPR_STATIC:
    case EXPR_FIELD:
        return place_locate(evaluation, node, &place) && read_place(evaluation, &place, result);
    case EXPR_OBJECT:
    case EXPR_EXCEPTION:
        place = (Place){node->operation == EXPR_OBJECT ? PLACE_OBJECT : PLACE_EXCEPTION,
                        TYPE_REFERENCE, .index = node->number};
        return read_place(evaluation, &place, result);
    case EXPR_BCI:
    case EXPR_DEPTH:
        place = (Place){node->operation == EXPR_BCI ? PLACE_BCI : PLACE_DEPTH, .type = TYPE_INT};
        return read_place(evaluation, &place, result);
    case EXPR_SPACE:
    case EXPR_AGE:
        return evaluate_generation(evaluation, node, result);
    case EXPR_CLASS:
        return evaluate_class(evaluation, node, result);
    case EXPR_INDEX:
        return evaluate_index(evaluation, node, result);
    case EXPR_CAST:
        return evaluate_cast(evaluation, node, result);
    case EXPR_INSTANCEOF:
        return evaluate_instanceof(evaluation, node, result);
    case EXPR_PLUS:
    case EXPR_NEGATE:
    case EXPR_COMPLEMENT:
    case EXPR_NOT:
        return evaluate_unary(evaluation, node, result);
    case EXPR_AND_THEN:
    case EXPR_OR_ELSE:
        return evaluate_as(evaluation, node->children[0], TYPE_BOOLEAN, result) &&
               (result->integer == (node->operation == EXPR_OR_ELSE) ||
                evaluate_as(evaluation, node->children[1], TYPE_BOOLEAN, result));
    case EXPR_CHOICE:
        return evaluate_as(evaluation, node->children[0], TYPE_BOOLEAN, result) &&
               evaluate_child(evaluation, node, result->integer ? 1 : 2, result);
    case EXPR_ASSIGN:
    case EXPR_UPDATE:
    case EXPR_UPDATE_AFTER:
        return evaluate_assignment(evaluation, node, result);
    case EXPR_BINDING:
    case EXPR_BIND:
    case EXPR_BLOCK:
    case EXPR_STATEMENTS:
    case EXPR_YIELD:
    case EXPR_IF:
    case EXPR_SWITCH:
    case EXPR_THROW:
        return statement_evaluate(evaluation, node, result);
    case EXPR_LAMBDA:
        return evaluate_lambda(evaluation, node, result);
    case EXPR_SLICE:
    case EXPR_SEARCH:
    case EXPR_COUNT:
        return selection_evaluate(evaluation, node, result);
    case EXPR_CALL:
    case EXPR_CALL_SUPER:
    case EXPR_CALL_STATIC:
    case EXPR_NEW:
        return evaluate_call(evaluation, node, result);
    case EXPR_NEW_ARRAY:
    case EXPR_ARRAY_OF:
    case EXPR_FORMAT:
        return evaluate_list(evaluation, node, result);
    default:
        return evaluate_binary(evaluation, node, result);
    }
}

/* Half of a condition's nodes are constants and slots, which skip the general case. */
bool expression_evaluate(Evaluation *evaluation, const Expression *expression, HostValue *result) {
    if (expression->operation == EXPR_CONSTANT) {
        *result = constant_of(expression);
        return true;
    }
    if (expression->operation == EXPR_SLOT) {
        Place slot = frame_place(PLACE_SLOT, expression);
        return read_place(evaluation, &slot, result) || blame(evaluation, expression);
    }
    return (evaluate_operation(evaluation, expression, result) && !evaluation->error) ||
           blame(evaluation, expression);
}

bool expression_test(Evaluation *evaluation, const Expression *expression, bool *holds) {
    HostValue value = {0};
    bool evaluated = evaluate_as(evaluation, expression, TYPE_BOOLEAN, &value);
    *holds = evaluated && value.integer;
    return evaluated;
}

bool expression_print(Evaluation *evaluation, const Expression *expression, Buffer *out) {
    HostValue value;
    TextBuilder built = {0};
    if (!expression_evaluate(evaluation, expression, &value) ||
        !text_append_value(evaluation, &built, value)) {
        return false;
    }
    utf8_encode(out, built.items, built.count, UTF8_STANDARD);
    return true;
}
