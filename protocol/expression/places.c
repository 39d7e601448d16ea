#include "protocol/expression/places.h"

#include <string.h>

#include "protocol/expression/access.h"
#include "protocol/expression/cache.h"
#include "protocol/expression/call.h"

bool place_is_on_null(Evaluation *evaluation, const Expression *node, HostValue receiver) {
    if (is_null(receiver)) {
        const char *name = node->children[0]->name;
        bool is_call = node->children[0]->operation >= EXPR_CALL;
        evaluation_fail(evaluation, "Cannot %s%s, because %s%s is null.",
                        node->operation == EXPR_FIELD   ? "read "
                        : node->operation == EXPR_INDEX ? "take an element"
                                                        : "call ",
                        node->name, *name ? name : "the value", is_call ? "()" : "");
    }
    return is_null(receiver);
}

static bool no_such_field(Evaluation *evaluation, const char *descriptor, const char *name) {
    return evaluation_fail(evaluation, "%s has no field %s.",
                           lookup_type_name(evaluation, descriptor), name);
}

/* Gives the field a place that lasts: the node's cache, or else the evaluation's arena. */
static const HostMember *keep_field(Evaluation *evaluation, const Expression *node, HostClass *key,
                                    const HostMember *field) {
    cache_remember(node->cache, key, (Lookup){.field = *field});
    return arena_copy(&evaluation->arena, field, sizeof *field);
}

static bool hides_another(Evaluation *evaluation, const HostMember *field) {
    HostClass *super;
    HostMember hidden;
    for (size_t i = 0; evaluation->host->supertype(evaluation, field->owner, i, &super); i++) {
        if (lookup_field(evaluation, super, field->name, &hidden)) {
            return true;
        }
    }
    return false;
}

static const HostMember *find_field(Evaluation *evaluation, const Expression *node, JavaType type) {
    HostMember field;
    const char *owner = *node->class ? node->class : node->children[0]->declared;
    HostClass *declared = lookup_ancestor(evaluation, type.class, owner);
    if (!lookup_field(evaluation, declared, node->name, &field) &&
        !lookup_field(evaluation, type.class, node->name, &field)) {
        no_such_field(evaluation, type.descriptor, node->name);
    } else if (node->number == MEMBER_IN_DOUBT && hides_another(evaluation, &field)) {
        evaluation_fail(evaluation,
                        "%s has more than one field %s, and the class file does not keep the type "
                        "that would tell which is meant. Add a cast.",
                        lookup_type_name(evaluation, type.descriptor), node->name);
    } else if (field.flags & ACC_STATIC) {
        call_initialize(evaluation, field.owner);
    }
    return evaluation->error ? NULL : keep_field(evaluation, node, type.class, &field);
}

static bool locate_field(Evaluation *evaluation, const Expression *node, Place *place) {
    HostValue object;
    if (!evaluate_child(evaluation, node, 0, &object) ||
        place_is_on_null(evaluation, node, object) ||
        (object.is_text && !call_convert(evaluation, &object, STRING_DESCRIPTOR, NULL))) {
        return false;
    }
    JavaType type = access_type(evaluation, object);
    if (*type.descriptor == '[' && same_text(node->name, "length")) {
        *place = (Place){.kind = PLACE_LENGTH, .type = TYPE_INT, .object = object.object};
        return true;
    }
    const Lookup *known = cache_find(node->cache, type.class);
    const HostMember *field = known ? &known->field : find_field(evaluation, node, type);
    if (field) {
        *place = access_field_place(object, field);
    }
    return field;
}

static const HostMember *find_static(Evaluation *evaluation, const Expression *node) {
    HostMember field;
    if (!lookup_field(evaluation, call_load_class(evaluation, node->class), node->name, &field)) {
        no_such_field(evaluation, node->class, node->name);
    } else if (!(field.flags & ACC_STATIC)) {
        evaluation_fail(evaluation, "%s is not static, so it needs an object.", node->name);
    } else {
        call_initialize(evaluation, field.owner);
    }
    return evaluation->error ? NULL : keep_field(evaluation, node, evaluation->frame_class, &field);
}

static bool locate_static(Evaluation *evaluation, const Expression *node, Place *place) {
    if (node->child_count && !evaluate_child(evaluation, node, 0, &(HostValue){0})) {
        return false;
    }
    const Lookup *known = cache_find(node->cache, evaluation->frame_class);
    const HostMember *field = known ? &known->field : find_static(evaluation, node);
    if (field) {
        *place = access_field_place(host_reference(0), field);
    }
    return field;
}

bool place_index_parts(Evaluation *evaluation, const Expression *node, HostValue *container,
                       HostValue *key) {
    return evaluate_child(evaluation, node, 0, container) &&
           evaluate_child(evaluation, node, 1, key) &&
           !place_is_on_null(evaluation, node, *container);
}

bool place_of_element(Evaluation *evaluation, HostValue array, HostValue index, Place *place) {
    return (index.type == TYPE_INT || call_convert(evaluation, &index, "I", NULL)) &&
           access_element_place(evaluation, array, index.integer, place);
}

bool place_locate(Evaluation *evaluation, const Expression *node, Place *place) {
    HostValue container;
    HostValue key;
    switch (node->operation) {
    case EXPR_SLOT:
        *place = frame_place(PLACE_SLOT, node);
        return true;
    case EXPR_OPERAND:
        *place = frame_place(PLACE_OPERAND, node);
        return true;
    case EXPR_VARIABLE:
        *place = frame_place(PLACE_VARIABLE, node);
        return true;
    case EXPR_STATIC:
        return locate_static(evaluation, node, place);
    case EXPR_FIELD:
        return locate_field(evaluation, node, place);
    case EXPR_INDEX:
        return place_index_parts(evaluation, node, &container, &key) &&
               (*access_type(evaluation, container).descriptor == '[' ||
                evaluation_fail(evaluation,
                                "Only an array's elements are variables; those of %s are changed "
                                "by its methods.",
                                access_type_name(evaluation, container))) &&
               place_of_element(evaluation, container, key, place);
    default:
        return evaluation_fail(evaluation, "That is not a variable, a field or an array element.");
    }
}

bool expression_locate(Evaluation *evaluation, const Expression *expression, Place *place) {
    bool located = place_locate(evaluation, expression, place) &&
                   (place->kind != PLACE_LENGTH ||
                    evaluation_fail(evaluation, "An array's length never changes."));
    return located || blame(evaluation, expression);
}
