/* Reading the program's objects through the host, without running its code. After a failure these
   all give null or zero, so a walk can check `evaluation->error` once, at its end. */
#pragma once

#include "protocol/expression/lookup.h"

static inline HostValue host_reference(HostObject object) {
    return host_value(TYPE_REFERENCE, object);
}

static inline bool is_null(HostValue value) {
    return value.type == TYPE_REFERENCE && !value.is_text && !value.object;
}

/* Whether the value is a reference to one of the program's objects. */
static inline bool is_object(HostValue value) {
    return value.type == TYPE_REFERENCE && !value.is_text && value.object;
}

/* The value's own type, whatever it was declared as. */
JavaType access_type(Evaluation *evaluation, HostValue value);
const char *access_type_name(Evaluation *evaluation, HostValue value);
bool access_is_string(Evaluation *evaluation, HostValue value);
bool access_same(Evaluation *evaluation, HostObject left, HostObject right);

HostValue access_read(Evaluation *evaluation, const Place *place);

/* The place keeps the pointer. */
static inline Place access_field_place(HostValue object, const HostMember *field) {
    bool is_static = field->flags & ACC_STATIC;
    return (Place){.kind = is_static ? PLACE_STATIC : PLACE_FIELD,
                   .type = type_of_letter(*field->descriptor),
                   .object = is_static ? 0 : object.object,
                   .field = field};
}

/* Each fails unless the value is an object that has such a field or element. */
HostValue access_field(Evaluation *evaluation, HostValue object, const char *name);
/* As `class` sees it, which is the object's class or one of its ancestors. */
HostValue access_field_in(Evaluation *evaluation, HostValue object, HostClass *class,
                          const char *name);
int32_t access_length(Evaluation *evaluation, HostValue array);
bool access_element_place(Evaluation *evaluation, HostValue array, int64_t index, Place *place);
HostValue access_element(Evaluation *evaluation, HostValue array, int64_t index);
/* The value is a String. */
HostText access_text(Evaluation *evaluation, HostValue string);
/* The primitive in a box; any other value is given back. */
HostValue access_unbox(Evaluation *evaluation, HostValue value);
/* The `name` or `ordinal` that Enum declares, which the constant's own fields may hide. */
HostValue access_enum_field(Evaluation *evaluation, HostValue constant, const char *name);
