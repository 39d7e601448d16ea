/* Java's operators and conversions on primitives. The compiler types with the same rules. */
#pragma once

#include "protocol/expression/expression.h"

static inline bool is_primitive(Type type) {
    return type >= TYPE_BOOLEAN && type <= TYPE_LONG;
}

static inline bool is_numeric(Type type) {
    return is_primitive(type) && type != TYPE_BOOLEAN;
}

static inline bool is_integral(Type type) {
    return type == TYPE_CHAR || (type >= TYPE_BYTE && type <= TYPE_LONG);
}

/* True for equal types too. */
bool arithmetic_widens(Type from, Type to);
/* A cast between numeric types, or from boolean to boolean. */
HostValue arithmetic_convert(HostValue value, Type to);
/* Whether an int or a narrower integer is within the range of another integral type. */
bool arithmetic_fits(HostValue value, Type type);
Type arithmetic_promote(Type left, Type right);

/* The result's type, or 0 if the operator does not apply. */
Type arithmetic_unary_type(Operation operation, Type operand);
Type arithmetic_binary_type(Operation operation, Type left, Type right);

/* The operator applies to these types. */
HostValue arithmetic_unary(Operation operation, HostValue operand);
/* False for an integer division by zero. */
bool arithmetic_binary(Operation operation, HostValue left, HostValue right, HostValue *result);
