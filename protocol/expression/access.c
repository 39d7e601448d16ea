#include "protocol/expression/access.h"

#include <inttypes.h>
#include <string.h>

JavaType access_type(Evaluation *evaluation, HostValue value) {
    if (value.type != TYPE_REFERENCE) {
        return (JavaType){primitive_descriptor(value.type), NULL};
    }
    if (value.is_text) {
        return (JavaType){STRING_DESCRIPTOR, NULL};
    }
    const ExpressionHost *host = evaluation->host;
    HostClass *class =
        value.object && !evaluation->error ? host->class_of(evaluation, value.object) : NULL;
    return (JavaType){class ? host->descriptor(evaluation, class) : NULL_DESCRIPTOR, class};
}

const char *access_type_name(Evaluation *evaluation, HostValue value) {
    return lookup_type_name(evaluation, access_type(evaluation, value).descriptor);
}

bool access_is_string(Evaluation *evaluation, HostValue value) {
    return same_text(access_type(evaluation, value).descriptor, STRING_DESCRIPTOR);
}

bool access_same(Evaluation *evaluation, HostObject left, HostObject right) {
    const ExpressionHost *host = evaluation->host;
    return left == right ||
           (left && right && host->same_object && host->same_object(evaluation, left, right));
}

HostValue access_read(Evaluation *evaluation, const Place *place) {
    HostValue value = {0};
    bool read = !evaluation->error && evaluation->host->read(evaluation, place, &value);
    return read ? value : host_reference(0);
}

HostValue access_field_in(Evaluation *evaluation, HostValue object, HostClass *class,
                          const char *name) {
    HostMember field;
    if (!lookup_field(evaluation, class, name, &field)) {
        evaluation_fail(evaluation, "%s has no field %s.", access_type_name(evaluation, object),
                        name);
        return host_reference(0);
    }
    Place place = access_field_place(object, &field);
    return access_read(evaluation, &place);
}

HostValue access_field(Evaluation *evaluation, HostValue object, const char *name) {
    return access_field_in(evaluation, object, access_type(evaluation, object).class, name);
}

HostValue access_enum_field(Evaluation *evaluation, HostValue constant, const char *name) {
    HostClass *class = access_type(evaluation, constant).class;
    return access_field_in(evaluation, constant,
                           lookup_ancestor(evaluation, class, ENUM_DESCRIPTOR), name);
}

int32_t access_length(Evaluation *evaluation, HostValue array) {
    if (*access_type(evaluation, array).descriptor != '[') {
        evaluation_fail(evaluation, "%s is not an array.", access_type_name(evaluation, array));
    }
    Place place = {.kind = PLACE_LENGTH, .type = TYPE_INT, .object = array.object};
    return (int32_t)access_read(evaluation, &place).integer;
}

bool access_element_place(Evaluation *evaluation, HostValue array, int64_t index, Place *place) {
    int32_t length = access_length(evaluation, array);
    if (index < 0 || index >= length) {
        return evaluation_fail(evaluation, "Index %" PRId64 " is out of bounds for length %d.",
                               index, length);
    }
    JavaType type = access_type(evaluation, array);
    *place = (Place){.kind = PLACE_ELEMENT,
                     .type = type_of_letter(type.descriptor[1]),
                     .index = (uint64_t)index,
                     .object = array.object,
                     .class = type.class};
    return true;
}

HostValue access_element(Evaluation *evaluation, HostValue array, int64_t index) {
    Place place;
    return access_element_place(evaluation, array, index, &place) ? access_read(evaluation, &place)
                                                                  : host_reference(0);
}

HostText access_text(Evaluation *evaluation, HostValue string) {
    if (string.is_text) {
        return *string.text;
    }
    HostText text;
    bool read = !evaluation->error && evaluation->host->text(evaluation, string.object, &text);
    return read ? text : (HostText){0};
}

HostValue access_unbox(Evaluation *evaluation, HostValue value) {
    bool boxed = is_object(value) && unboxed_type(access_type(evaluation, value).descriptor);
    return boxed ? access_field(evaluation, value, "value") : value;
}
