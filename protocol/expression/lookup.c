#include "protocol/expression/lookup.h"

#include <string.h>

#include "protocol/expression/arithmetic.h"
#include "protocol/support/vector.h"

static const struct {
    char primitive[2];
    const char *box;
} descriptors[TYPE_COUNT] = {
#define X(name, letter, java_name, c_type, wrapper, code) \
    [TYPE_##name] = {{letter}, "Ljava/lang/" #wrapper ";"},
    PRIMITIVE_TYPES(X)
#undef X
};

const char *primitive_descriptor(Type type) {
    return type == TYPE_VOID ? "V" : descriptors[type].primitive;
}

const char *box_descriptor(Type type) {
    return descriptors[type].box;
}

Type unboxed_type(const char *descriptor) {
    for (Type type = TYPE_LONG; type >= TYPE_BOOLEAN; type--) {
        if (*descriptor == type_info[type].letter || same_text(descriptor, box_descriptor(type))) {
            return type;
        }
    }
    return 0;
}

const char *lookup_type_name(Evaluation *evaluation, const char *descriptor) {
    AUTO_BUFFER Buffer name = {0};
    descriptor_append_name(&name, descriptor);
    return arena_string(&evaluation->arena, buffer_text(&name), name.length);
}

HostClass *lookup_ancestor(Evaluation *evaluation, HostClass *class, const char *descriptor) {
    if (!class || same_text(evaluation->host->descriptor(evaluation, class), descriptor)) {
        return class;
    }
    HostClass *found = NULL;
    HostClass *super;
    for (size_t i = 0; !found && evaluation->host->supertype(evaluation, class, i, &super); i++) {
        found = lookup_ancestor(evaluation, super, descriptor);
    }
    return found;
}

static bool is_reference(const char *descriptor) {
    return *descriptor == 'L' || *descriptor == '[';
}

static bool is_subtype(Evaluation *evaluation, JavaType type, HostClass *from, const char *target,
                       HostClass *user) {
    const char *source = type.descriptor;
    if (!is_reference(source) || !is_reference(target)) {
        return *source == *target;
    }
    if (same_text(source, NULL_DESCRIPTOR) || same_text(target, OBJECT_DESCRIPTOR)) {
        return true;
    }
    if (*source == '[' && *target == '[') {
        return is_subtype(evaluation, (JavaType){source + 1, NULL}, type.class ? type.class : from,
                          target + 1, user);
    }
    if (*source == '[') {
        return same_text(target, "Ljava/lang/Cloneable;") ||
               same_text(target, "Ljava/io/Serializable;");
    }
    const ExpressionHost *host = evaluation->host;
    HostClass *class = type.class ? type.class : host->find_class(evaluation, from, source);
    if (!class) {
        return same_text(source, target);
    }
    HostClass *ancestor = lookup_ancestor(evaluation, class, target);
    return ancestor && (!user || host->find_class(evaluation, user, target) == ancestor);
}

bool lookup_is_subtype(Evaluation *evaluation, JavaType type, const char *descriptor,
                       HostClass *user) {
    return is_subtype(evaluation, type, evaluation->frame_class, descriptor, user);
}

bool lookup_field(Evaluation *evaluation, HostClass *class, const char *name, HostMember *field) {
    if (!class) {
        return false;
    }
    const ExpressionHost *host = evaluation->host;
    for (size_t i = 0; host->field(evaluation, class, i, field); i++) {
        if (same_text(field->name, name)) {
            return true;
        }
    }
    HostClass *super;
    for (size_t i = 0; host->supertype(evaluation, class, i, &super); i++) {
        if (lookup_field(evaluation, super, name, field)) {
            return true;
        }
    }
    return false;
}

typedef VECTOR(Overload) Overloads;

static bool is_overridden(const Overloads *overloads, const HostMember *method) {
    size_t length = (size_t)(descriptor_result(method->descriptor) - method->descriptor);
    VECTOR_EACH (known, overloads) {
        if (strncmp(known->method.descriptor, method->descriptor, length) == 0) {
            return true;
        }
    }
    return false;
}

static Overload overload_of(Arena *arena, const HostMember *method) {
    unsigned count = descriptor_argument_count(method->descriptor);
    Overload overload = {.method = *method, .parameters = ARENA_ARRAY(arena, const char *, count)};
    EACH_PARAMETER (parameter, method->descriptor) {
        overload.parameters[overload.parameter_count++] =
            arena_string(arena, parameter, (size_t)(descriptor_skip(parameter) - parameter));
    }
    return overload;
}

bool lookup_method(Evaluation *evaluation, HostClass *class, const char *name,
                   const char *descriptor, Overload *found) {
    HostMember method;
    for (size_t i = 0; evaluation->host->method(evaluation, class, i, &method); i++) {
        if (same_text(method.name, name) && same_text(method.descriptor, descriptor)) {
            *found = overload_of(&evaluation->arena, &method);
            return true;
        }
    }
    return false;
}

/* An interface's static methods are not inherited, which `hidden` says. */
static void collect(Evaluation *evaluation, HostClass *class, const char *name, uint16_t hidden,
                    Overloads *overloads) {
    const ExpressionHost *host = evaluation->host;
    HostMember method;
    for (size_t i = 0; class && host->method(evaluation, class, i, &method); i++) {
        if (same_text(method.name, name) && !(method.flags & hidden) &&
            !is_overridden(overloads, &method)) {
            VECTOR_PUSH_IN(&evaluation->arena, overloads, overload_of(&evaluation->arena, &method));
        }
    }
    HostClass *super;
    for (size_t i = 0; class && *name != '<' && host->supertype(evaluation, class, i, &super);
         i++) {
        collect(evaluation, super, name, i ? hidden | ACC_STATIC : hidden, overloads);
    }
}

static Overloads overloads_named(Evaluation *evaluation, HostClass *class, const char *name) {
    Overloads overloads = {0};
    collect(evaluation, class, name, ACC_BRIDGE, &overloads);
    if (*name != '<') {
        HostClass *object = evaluation->host->find_class(evaluation, NULL, OBJECT_DESCRIPTOR);
        collect(evaluation, object, name, ACC_BRIDGE, &overloads);
    }
    return overloads;
}

typedef enum Phase { PHASE_STRICT, PHASE_BOXING, PHASE_VARARGS, PHASE_COUNT } Phase;

static bool converts(Evaluation *evaluation, JavaType from, const char *to, bool boxing) {
    if (!is_reference(to)) {
        Type primitive = boxing ? unboxed_type(from.descriptor) : type_of_letter(*from.descriptor);
        return arithmetic_widens(primitive, type_of_letter(*to));
    }
    if (boxing && is_primitive(type_of_letter(*from.descriptor))) {
        from = (JavaType){box_descriptor(type_of_letter(*from.descriptor)), NULL};
    }
    return lookup_is_subtype(evaluation, from, to, NULL);
}

static const char *parameter_at(const Overload *overload, size_t index) {
    size_t last = overload->parameter_count - 1;
    return overload->collects_varargs && index >= last ? overload->parameters[last] + 1
                                                       : overload->parameters[index];
}

static bool applies(Evaluation *evaluation, const Overload *overload, const JavaType *arguments,
                    size_t count, Phase phase) {
    size_t parameters = overload->parameter_count;
    bool variable = overload->method.flags & ACC_VARARGS && parameters &&
                    *overload->parameters[parameters - 1] == '[';
    if (phase == PHASE_VARARGS ? !variable || count + 1 < parameters : count != parameters) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (!converts(evaluation, arguments[i], parameter_at(overload, i), phase != PHASE_STRICT)) {
            return false;
        }
    }
    return true;
}

static bool is_most_specific(Evaluation *evaluation, const Overload *one, const Overloads *all) {
    VECTOR_EACH (other, all) {
        for (size_t i = 0; i < LARGER(one->parameter_count, other->parameter_count); i++) {
            JavaType mine = {parameter_at(one, i), NULL};
            if (!converts(evaluation, mine, parameter_at(other, i), false)) {
                return false;
            }
        }
    }
    return true;
}

static size_t package_length(const char *descriptor) {
    const char *slash = strrchr(descriptor, '/');
    return slash ? (size_t)(slash - descriptor) : 0;
}

static bool is_accessible(Evaluation *evaluation, const HostMember *method) {
    if (method->flags & ACC_PUBLIC || !evaluation->frame_class) {
        return method->flags & ACC_PUBLIC;
    }
    const char *owner = evaluation->host->descriptor(evaluation, method->owner);
    const char *user = evaluation->host->descriptor(evaluation, evaluation->frame_class);
    return package_length(owner) == package_length(user) &&
           strncmp(owner, user, package_length(owner)) == 0;
}

Selection lookup_overload(Evaluation *evaluation, HostClass *class, const char *name,
                          const JavaType *arguments, size_t count, Overload *chosen) {
    Overloads candidates = overloads_named(evaluation, class, name);
    for (int round = 0; round < 2 * PHASE_COUNT; round++) {
        Phase phase = round % PHASE_COUNT;
        Overloads applicable = {0};
        VECTOR_EACH (candidate, &candidates) {
            candidate->collects_varargs = phase == PHASE_VARARGS;
            if ((round >= PHASE_COUNT || is_accessible(evaluation, &candidate->method)) &&
                applies(evaluation, candidate, arguments, count, phase)) {
                VECTOR_PUSH_IN(&evaluation->arena, &applicable, *candidate);
            }
        }
        VECTOR_EACH (candidate, &applicable) {
            if (is_most_specific(evaluation, candidate, &applicable)) {
                *chosen = *candidate;
                return SELECTION_FOUND;
            }
        }
        if (applicable.count) {
            return SELECTION_AMBIGUOUS;
        }
    }
    return candidates.count ? SELECTION_NONE_APPLIES : SELECTION_NO_SUCH_NAME;
}

bool lookup_explain(Evaluation *evaluation, Selection selection, HostClass *class, const char *name,
                    const JavaType *arguments, size_t count) {
    const char *owner =
        lookup_type_name(evaluation, evaluation->host->descriptor(evaluation, class));
    const char *what =
        *name == '<' ? "constructor" : arena_format(&evaluation->arena, "method %s", name);
    if (selection == SELECTION_NO_SUCH_NAME) {
        return evaluation_fail(evaluation, "%s has no %s.", owner, what);
    }
    AUTO_BUFFER Buffer types = {0};
    for (size_t i = 0; i < count; i++) {
        buffer_append_text(&types, i ? ", " : "");
        descriptor_append_name(&types, arguments[i].descriptor);
    }
    return evaluation_fail(evaluation, "%s has %s %s that takes (%s).", owner,
                           selection == SELECTION_AMBIGUOUS ? "more than one" : "no", what,
                           buffer_text(&types));
}
