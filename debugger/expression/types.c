#include "debugger/expression/types.h"

#include "protocol/expression/arithmetic.h"
#include "protocol/expression/lookup.h"

/* Bounds that refer to each other in a circle are no class file of javac's, but may be read. */
enum { LONGEST_CHAIN_OF_BOUNDS = 64 };

SourceType *type_new(TypeKind kind, const char *descriptor) {
    SourceType *type = SCRATCH_NEW(SourceType);
    *type = (SourceType){.kind = kind, .descriptor = descriptor};
    return type;
}

SourceType *type_unknown(void) {
    return type_new(KIND_UNKNOWN, OBJECT_DESCRIPTOR);
}

SourceType *type_object(void) {
    return type_new(KIND_CLASS, OBJECT_DESCRIPTOR);
}

SourceType *type_primitive(Type type) {
    return type_new(KIND_PRIMITIVE, primitive_descriptor(type));
}

SourceType *type_array_of(SourceType *component) {
    SourceType *array = type_new(KIND_ARRAY, NULL);
    array->component = component;
    return array;
}

SourceType *type_wildcard(SourceType *upper, SourceType *lower) {
    SourceType *wildcard = type_new(KIND_WILDCARD, NULL);
    wildcard->upper = upper ? upper : type_object();
    wildcard->lower = lower;
    return wildcard;
}

SourceType *type_from_descriptor(const char *descriptor, SourceType *filler) {
    if (!*descriptor) {
        return type_unknown();
    }
    if (*descriptor == '[') {
        return type_array_of(type_from_descriptor(descriptor + 1, filler));
    }
    if (*descriptor != 'L') {
        return type_primitive(type_of_letter(*descriptor));
    }
    descriptor = scratch_copy(descriptor, (size_t)(descriptor_skip(descriptor) - descriptor));
    SourceType *type =
        type_new(same_text(descriptor, NULL_DESCRIPTOR) ? KIND_NULL : KIND_CLASS, descriptor);
    type->filler = filler;
    return type;
}

SourceType *type_of_class(ClassMirror *class, SourceType *filler) {
    SourceType *type = type_from_descriptor(class->descriptor, filler);
    type->class = type->kind == KIND_CLASS ? class : NULL;
    return type;
}

SourceType *type_resolved(SourceType *type) {
    while (type->solution) {
        type = type->solution;
    }
    return type;
}

bool type_is_vague(SourceType *type) {
    TypeKind kind = type_resolved(type)->kind;
    return kind == KIND_UNKNOWN || kind == KIND_ERASED;
}

static const char *erasure_within(SourceType *type, unsigned steps) {
    type = type_resolved(type);
    if (steps == 0 || type->kind == KIND_INFERRED) {
        return OBJECT_DESCRIPTOR;
    }
    switch (type->kind) {
    case KIND_ARRAY:
        return scratch_format("[%s", erasure_within(type->component, steps));
    case KIND_VARIABLE:
    case KIND_WILDCARD:
        return erasure_within(type->upper, steps - 1);
    case KIND_INTERSECTION:
        return erasure_within(type->arguments.items[0], steps - 1);
    default:
        return type->descriptor;
    }
}

const char *type_erasure(SourceType *type) {
    return erasure_within(type, LONGEST_CHAIN_OF_BOUNDS);
}

/* A type variable means nothing elsewhere, so an argument that is one becomes a wildcard. */
static bool append_signature(Buffer *out, SourceType *type, bool is_argument) {
    type = type_resolved(type);
    if (type_is_vague(type) || type->filler || type->outer) {
        return false;
    }
    if (type->kind == KIND_ARRAY || type->kind == KIND_WILDCARD) {
        buffer_append_text(out, type->component ? "[" : type->lower ? "-" : "+");
        return append_signature(out,
                                type->component ? type->component
                                : type->lower   ? type->lower
                                                : type->upper,
                                false);
    }
    if (type->kind != KIND_CLASS || type->arguments.count == 0) {
        buffer_format(out, "%s%s", is_argument && type->kind != KIND_CLASS ? "+" : "",
                      type_erasure(type));
        return true;
    }
    buffer_format(out, "%.*s<", (int)strlen(type->descriptor) - 1, type->descriptor);
    bool is_known = true;
    VECTOR_EACH (argument, &type->arguments) {
        is_known &= append_signature(out, *argument, true);
    }
    buffer_append_text(out, ">;");
    return is_known;
}

const char *type_signature(SourceType *type) {
    Buffer *signature = scratch_buffer();
    return append_signature(signature, type, false) ? buffer_text(signature) : NULL;
}

Type type_as_primitive(SourceType *type) {
    return type->kind == KIND_PRIMITIVE ? type_of_letter(*type->descriptor) : 0;
}

SourceType *type_boxed(SourceType *type) {
    Type primitive = type_as_primitive(type);
    return is_primitive(primitive) ? type_new(KIND_CLASS, box_descriptor(primitive)) : type;
}

static bool lists_are_identical(TypeList one, TypeList other) {
    bool identical = one.count == other.count;
    for (size_t i = 0; identical && i < one.count; i++) {
        identical = types_are_identical(one.items[i], other.items[i]);
    }
    return identical;
}

bool types_are_identical(SourceType *one, SourceType *other) {
    if (!one || !other) {
        return one == other;
    }
    one = type_resolved(one);
    other = type_resolved(other);
    if (one == other || one->kind != other->kind) {
        return one == other;
    }
    switch (one->kind) {
    case KIND_VARIABLE:
    case KIND_INFERRED:
        return false;
    case KIND_ARRAY:
        return types_are_identical(one->component, other->component);
    case KIND_WILDCARD:
        return types_are_identical(one->upper, other->upper) &&
               types_are_identical(one->lower, other->lower);
    case KIND_INTERSECTION:
        return lists_are_identical(one->arguments, other->arguments);
    default:
        return same_text(one->descriptor, other->descriptor) &&
               lists_are_identical(one->arguments, other->arguments);
    }
}

ClassMirror *type_class(TypeSystem *types, SourceType *type) {
    if (!type->class) {
        type->class = scope_need_class(types->classes, type->descriptor);
    }
    return type->class;
}
