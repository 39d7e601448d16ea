#include "protocol/expression/arithmetic.h"

#include <math.h>

#include "protocol/bytecode/arithmetic.h"

static bool is_shift(Operation operation) {
    return operation >= EXPR_SHIFT_LEFT && operation <= EXPR_SHIFT_UNSIGNED;
}

static bool is_comparison(Operation operation) {
    return operation >= EXPR_LESS && operation <= EXPR_NOT_EQUAL;
}

static int rank(Type type) {
    static const uint8_t ranks[TYPE_COUNT] = {
        [TYPE_BYTE] = 1, [TYPE_SHORT] = 2, [TYPE_CHAR] = 2,   [TYPE_INT] = 3,
        [TYPE_LONG] = 4, [TYPE_FLOAT] = 5, [TYPE_DOUBLE] = 6,
    };
    return ranks[type];
}

bool arithmetic_widens(Type from, Type to) {
    return from == to || (is_numeric(from) && to != TYPE_CHAR && rank(from) < rank(to));
}

Type arithmetic_promote(Type left, Type right) {
    Type wider = rank(left) > rank(right) ? left : right;
    return rank(wider) > rank(TYPE_INT) ? wider : TYPE_INT;
}

static HostValue integer_value(Type type, int64_t integer) {
    HostValue value = {.type = type};
    value.integer = type == TYPE_LONG    ? integer
                    : type == TYPE_INT   ? (int32_t)integer
                    : type == TYPE_SHORT ? (int16_t)integer
                    : type == TYPE_CHAR  ? (uint16_t)integer
                    : type == TYPE_BYTE  ? (int8_t)integer
                                         : integer != 0;
    return value;
}

static HostValue float_value(float number) {
    HostValue value = host_value(TYPE_FLOAT, 0);
    value.as_float = number;
    return value;
}

static HostValue floating_value(Type type, double number) {
    return type == TYPE_FLOAT ? float_value((float)number)
                              : (HostValue){.type = TYPE_DOUBLE, .as_double = number};
}

static double floating_of(HostValue value) {
    return value.type == TYPE_FLOAT ? value.as_float : value.as_double;
}

HostValue arithmetic_convert(HostValue value, Type to) {
    if (type_is_floating(value.type)) {
        double number = floating_of(value);
        return type_is_floating(to) ? floating_value(to, number)
                                    : integer_value(to, to == TYPE_LONG ? double_to_long(number)
                                                                        : double_to_int(number));
    }
    /* A long goes to float in one step: through double it would be rounded twice. */
    return to == TYPE_FLOAT    ? float_value((float)value.integer)
           : to == TYPE_DOUBLE ? floating_value(to, (double)value.integer)
                               : integer_value(to, value.integer);
}

bool arithmetic_fits(HostValue value, Type type) {
    return is_integral(value.type) && value.type != TYPE_LONG && is_integral(type) &&
           integer_value(type, value.integer).integer == value.integer;
}

Type arithmetic_unary_type(Operation operation, Type operand) {
    if (operation == EXPR_NOT) {
        return operand == TYPE_BOOLEAN ? TYPE_BOOLEAN : 0;
    }
    bool applies = operation == EXPR_COMPLEMENT ? is_integral(operand) : is_numeric(operand);
    return applies ? arithmetic_promote(operand, operand) : 0;
}

Type arithmetic_binary_type(Operation operation, Type left, Type right) {
    bool bitwise = operation >= EXPR_AND && operation <= EXPR_OR;
    bool logical = operation == EXPR_AND_THEN || operation == EXPR_OR_ELSE;
    if (left == TYPE_BOOLEAN && right == TYPE_BOOLEAN) {
        bool equality = operation == EXPR_EQUAL || operation == EXPR_NOT_EQUAL;
        return bitwise || logical || equality ? TYPE_BOOLEAN : 0;
    }
    if (logical || !is_numeric(left) || !is_numeric(right) ||
        ((bitwise || is_shift(operation)) && (type_is_floating(left) || type_is_floating(right)))) {
        return 0;
    }
    return is_comparison(operation) ? TYPE_BOOLEAN
                                    : arithmetic_promote(left, is_shift(operation) ? left : right);
}

HostValue arithmetic_unary(Operation operation, HostValue operand) {
    Type type = arithmetic_unary_type(operation, operand.type);
    switch (operation) {
    case EXPR_NOT:
        return integer_value(type, !operand.integer);
    case EXPR_COMPLEMENT:
        return integer_value(type, ~operand.integer);
    case EXPR_NEGATE:
        return type_is_floating(type) ? floating_value(type, -floating_of(operand))
                                      : integer_value(type, -operand.integer);
    default:
        return arithmetic_convert(operand, type);
    }
}

/* Where one side is NaN, it is neither less, equal nor greater. */
static HostValue compare(Operation operation, bool less, bool equal, bool greater) {
    bool holds = operation == EXPR_EQUAL        ? equal
                 : operation == EXPR_NOT_EQUAL  ? !equal
                 : operation == EXPR_LESS       ? less
                 : operation == EXPR_GREATER    ? greater
                 : operation == EXPR_LESS_EQUAL ? less || equal
                                                : greater || equal;
    return host_value(TYPE_BOOLEAN, holds);
}

/* A double has over twice a float's digits, so rounding its result to float is exact. */
static HostValue floating_binary(Operation operation, Type type, double left, double right) {
    switch (operation) {
    case EXPR_MULTIPLY:
        return floating_value(type, left * right);
    case EXPR_DIVIDE:
        return floating_value(type, left / right);
    case EXPR_REMAINDER:
        return floating_value(type, fmod(left, right));
    case EXPR_ADD:
        return floating_value(type, left + right);
    case EXPR_SUBTRACT:
        return floating_value(type, left - right);
    default:
        return compare(operation, (left < right), left == right, (left > right));
    }
}

static const IntegerOperator integer_operators[EXPR_OPERATION_COUNT] = {
    [EXPR_ADD] = INTEGER_ADD,
    [EXPR_SUBTRACT] = INTEGER_SUBTRACT,
    [EXPR_MULTIPLY] = INTEGER_MULTIPLY,
    [EXPR_DIVIDE] = INTEGER_DIVIDE,
    [EXPR_REMAINDER] = INTEGER_REMAINDER,
    [EXPR_AND] = INTEGER_AND,
    [EXPR_OR] = INTEGER_OR,
    [EXPR_XOR] = INTEGER_XOR,
    [EXPR_SHIFT_LEFT] = INTEGER_SHIFT_LEFT,
    [EXPR_SHIFT_RIGHT] = INTEGER_SHIFT_RIGHT,
    [EXPR_SHIFT_UNSIGNED] = INTEGER_SHIFT_UNSIGNED,
    [EXPR_AND_THEN] = INTEGER_AND,
    [EXPR_OR_ELSE] = INTEGER_OR,
};

bool arithmetic_binary(Operation operation, HostValue left, HostValue right, HostValue *result) {
    int64_t first = left.integer;
    int64_t second = right.integer;
    if (type_is_floating(left.type) || type_is_floating(right.type)) {
        Type type = arithmetic_promote(left.type, right.type);
        *result = floating_binary(operation, type, floating_of(arithmetic_convert(left, type)),
                                  floating_of(arithmetic_convert(right, type)));
    } else if (is_comparison(operation)) {
        *result = compare(operation, (first < second), first == second, (first > second));
    } else {
        bool is_long = left.type == TYPE_LONG || (right.type == TYPE_LONG && !is_shift(operation));
        Type type = is_long ? TYPE_LONG : left.type == TYPE_BOOLEAN ? TYPE_BOOLEAN : TYPE_INT;
        int64_t integer;
        if (!integer_evaluate(integer_operators[operation], is_long, first, second, &integer)) {
            return false;
        }
        *result = integer_value(type, integer);
    }
    return true;
}
