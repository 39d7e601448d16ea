#include "protocol/expression/call.h"

#include <string.h>

#include "protocol/expression/access.h"
#include "protocol/expression/arithmetic.h"
#include "protocol/expression/text.h"
#include "protocol/support/unicode.h"

static bool may_run(Evaluation *evaluation) {
    if (!evaluation->error && !evaluation->host->call) {
        evaluation->needs_program = true;
        evaluation_fail(evaluation, "That would run or change the program.");
    }
    return !evaluation->error;
}

static bool call_static(Evaluation *evaluation, const char *descriptor, const char *name,
                        const Argument *arguments, size_t count, HostValue *result) {
    HostClass *class = call_load_class(evaluation, descriptor);
    CallSite site = {CALL_STATIC, .class = class, name, arguments, count};
    return class && call_overload(evaluation, &site, result);
}

static bool mismatch(Evaluation *evaluation, HostValue value, const char *descriptor) {
    return evaluation_fail(evaluation, "A value of type %s cannot be converted to %s.",
                           access_type_name(evaluation, value),
                           lookup_type_name(evaluation, descriptor));
}

bool call_convert(Evaluation *evaluation, HostValue *value, const char *descriptor,
                  HostClass *user) {
    Type wanted = unboxed_type(descriptor);
    bool to_primitive = is_primitive(type_of_letter(*descriptor));
    HostValue converted = to_primitive ? access_unbox(evaluation, *value) : *value;
    if (wanted &&
        (arithmetic_widens(converted.type, wanted) || arithmetic_fits(converted, wanted))) {
        converted = arithmetic_convert(converted, wanted);
    }
    bool boxes = !to_primitive && is_primitive(converted.type);
    JavaType type = boxes ? (JavaType){box_descriptor(converted.type), NULL}
                          : access_type(evaluation, converted);
    if (!lookup_is_subtype(evaluation, type, descriptor, user)) {
        return mismatch(evaluation, *value, descriptor);
    }
    *value = converted;
    if (boxes) {
        return call_static(evaluation, type.descriptor, "valueOf", &(Argument){converted, ""}, 1,
                           value);
    }
    if (converted.is_text && may_run(evaluation)) {
        *value = host_reference(0);
        return evaluation->host->new_string(evaluation, converted.text, &value->object);
    }
    return !evaluation->error;
}

bool call_assign(Evaluation *evaluation, const Place *place, const char *descriptor,
                 HostValue *value) {
    if (place->kind == PLACE_STATIC && place->field->flags & ACC_FINAL) {
        return evaluation_fail(evaluation, "%s is static and final.", place->field->name);
    }
    HostClass *user = place->kind == PLACE_ELEMENT ? place->class
                      : place->field               ? place->field->owner
                                                   : evaluation->frame_class;
    return (place->kind == PLACE_VARIABLE || call_convert(evaluation, value, descriptor, user)) &&
           may_run(evaluation) && evaluation->host->write(evaluation, place, *value);
}

bool call_assign_element(Evaluation *evaluation, HostValue array, int64_t index, HostValue value) {
    Place place;
    return access_element_place(evaluation, array, index, &place) &&
           call_assign(evaluation, &place, access_type(evaluation, array).descriptor + 1, &value);
}

/* The name that Class.forName takes. */
static HostValue reflective_name(Evaluation *evaluation, const char *descriptor) {
    bool is_array = *descriptor == '[';
    size_t length = strlen(descriptor) - (is_array ? 0 : 2);
    TextBuilder name = {.items = ARENA_ARRAY(&evaluation->arena, uint16_t, length)};
    name.count = utf8_decode(descriptor + !is_array, length, name.items);
    VECTOR_EACH (unit, &name) {
        *unit = *unit == '/' ? '.' : *unit;
    }
    return text_finish(evaluation, &name);
}

static void ask_loader(Evaluation *evaluation, const char *descriptor) {
    Argument arguments[] = {{reflective_name(evaluation, descriptor), ""},
                            {host_value(TYPE_BOOLEAN, true), ""},
                            {host_reference(0), ""}};
    if (evaluation->frame_class) {
        Place user = {PLACE_CLASS_OBJECT, TYPE_REFERENCE, .class = evaluation->frame_class};
        call_by_name(evaluation, access_read(evaluation, &user), "getClassLoader", NULL, 0,
                     &arguments[2].value);
    }
    HostValue loaded;
    call_static(evaluation, CLASS_DESCRIPTOR, "forName", arguments, COUNT_OF(arguments), &loaded);
}

HostClass *call_load_class(Evaluation *evaluation, const char *descriptor) {
    const ExpressionHost *host = evaluation->host;
    HostClass *class = host->find_class(evaluation, evaluation->frame_class, descriptor);
    if (!class && descriptor[1] && !same_text(descriptor, CLASS_DESCRIPTOR) &&
        may_run(evaluation)) {
        ask_loader(evaluation, descriptor);
        class = host->find_class(evaluation, evaluation->frame_class, descriptor);
    }
    if (!class) {
        evaluation_fail(evaluation, "%s is not loaded.", lookup_type_name(evaluation, descriptor));
    }
    return evaluation->error ? NULL : class;
}

bool call_new_array(Evaluation *evaluation, const char *descriptor, int32_t length,
                    HostValue *array) {
    if (length < 0) {
        return evaluation_fail(evaluation, "An array cannot have the length %d.", length);
    }
    HostClass *class = call_load_class(evaluation, descriptor);
    *array = host_reference(0);
    return may_run(evaluation) &&
           evaluation->host->new_array(evaluation, class, length, &array->object);
}

static bool choose(Evaluation *evaluation, const CallSite *site, Overload *chosen) {
    HostClass *class = site->class;
    HostClass *declared_class = class;
    if (!class) {
        JavaType type = access_type(evaluation, site->receiver.value);
        class = type.class ? type.class : call_load_class(evaluation, type.descriptor);
        declared_class = lookup_ancestor(evaluation, class, site->receiver.declared);
    }
    if (!class) {
        return false;
    }
    declared_class = declared_class ? declared_class : class;
    class = site->kind == CALL_SPECIAL ? declared_class : class;

    JavaType *declared = ARENA_ARRAY(&evaluation->arena, JavaType, site->count);
    JavaType *actual = ARENA_ARRAY(&evaluation->arena, JavaType, site->count);
    for (size_t i = 0; i < site->count; i++) {
        const Argument *argument = &site->arguments[i];
        actual[i] = access_type(evaluation, argument->value);
        declared[i] = *argument->declared ? (JavaType){argument->declared, NULL} : actual[i];
    }
    Selection selection =
        lookup_overload(evaluation, declared_class, site->name, declared, site->count, chosen);
    if (selection < SELECTION_AMBIGUOUS) {
        selection = lookup_overload(evaluation, class, site->name, actual, site->count, chosen);
    }
    return selection == SELECTION_FOUND ||
           lookup_explain(evaluation, selection, class, site->name, declared, site->count);
}

static bool collect_varargs(Evaluation *evaluation, const char *descriptor, const Argument *rest,
                            size_t count, HostValue *array) {
    bool stored = call_new_array(evaluation, descriptor, (int32_t)count, array);
    for (size_t i = 0; stored && i < count; i++) {
        stored = call_assign_element(evaluation, *array, (int64_t)i, rest[i].value);
    }
    return stored;
}

static bool pass_arguments(Evaluation *evaluation, const CallSite *site, const Overload *chosen,
                           HostValue *values) {
    size_t fixed = chosen->parameter_count - chosen->collects_varargs;
    for (size_t i = 0; i < fixed; i++) {
        values[i] = site->arguments[i].value;
        if (!call_convert(evaluation, &values[i], chosen->parameters[i], chosen->method.owner)) {
            return false;
        }
    }
    return !chosen->collects_varargs ||
           collect_varargs(evaluation, chosen->parameters[fixed], site->arguments + fixed,
                           site->count - fixed, &values[fixed]);
}

bool call_overload(Evaluation *evaluation, const CallSite *site, HostValue *result) {
    Overload chosen;
    if ((*site->name == '<') != (site->kind == CALL_CONSTRUCT)) {
        return evaluation_fail(evaluation, "%s cannot be called.", site->name);
    }
    if (!may_run(evaluation) || !choose(evaluation, site, &chosen)) {
        return false;
    }
    HostValue *values = ARENA_ARRAY(&evaluation->arena, HostValue, chosen.parameter_count);
    HostCall call = {site->kind, chosen.method, 0, values, chosen.parameter_count};
    if (chosen.method.flags & ACC_STATIC) {
        call.kind = CALL_STATIC;
    } else if (site->kind == CALL_STATIC) {
        return evaluation_fail(evaluation, "%s is not static, so it needs an object.", site->name);
    } else if (site->kind != CALL_CONSTRUCT) {
        HostValue receiver = site->receiver.value;
        call_convert(evaluation, &receiver, OBJECT_DESCRIPTOR, NULL);
        call.receiver = receiver.object;
        call.kind = chosen.method.flags & ACC_PRIVATE ? CALL_SPECIAL : site->kind;
    }
    *result = host_value(TYPE_VOID, 0);
    return pass_arguments(evaluation, site, &chosen, values) && !evaluation->error &&
           evaluation->host->call(evaluation, &call, result);
}

bool call_by_name(Evaluation *evaluation, HostValue receiver, const char *name,
                  const Argument *arguments, size_t count, HostValue *result) {
    CallSite site = {CALL_VIRTUAL, {receiver, ""}, NULL, name, arguments, count};
    return call_overload(evaluation, &site, result);
}
