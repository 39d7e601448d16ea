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
    CallSite site = {CALL_STATIC, .class = class, name, arguments, .count = count};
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

static HostValue class_object(Evaluation *evaluation, HostClass *class) {
    return access_read(evaluation, &(Place){PLACE_CLASS_OBJECT, TYPE_REFERENCE, .class = class});
}

/* Class.forName, with the loader of `user`, which may be NULL. */
static HostValue ask_loader(Evaluation *evaluation, const char *descriptor, HostClass *user,
                            bool initializes) {
    Argument arguments[] = {{reflective_name(evaluation, descriptor), ""},
                            {host_value(TYPE_BOOLEAN, initializes), ""},
                            {host_reference(0), ""}};
    if (user) {
        call_by_name(evaluation, class_object(evaluation, user), "getClassLoader", NULL, 0,
                     &arguments[2].value);
    }
    HostValue loaded = host_reference(0);
    call_static(evaluation, CLASS_DESCRIPTOR, "forName", arguments, COUNT_OF(arguments), &loaded);
    return loaded;
}

static bool may_load(Evaluation *evaluation, const char *descriptor) {
    if (evaluation->is_dump) {
        return evaluation_fail(evaluation,
                               "%s is not among the dump's classes, and a dump cannot load it.",
                               lookup_type_name(evaluation, descriptor));
    }
    return descriptor[1] && !same_text(descriptor, CLASS_DESCRIPTOR) && may_run(evaluation);
}

HostClass *call_load_class(Evaluation *evaluation, const char *descriptor) {
    const ExpressionHost *host = evaluation->host;
    HostClass *class = host->find_class(evaluation, evaluation->frame_class, descriptor);
    if (!class && may_load(evaluation, descriptor)) {
        HostValue loaded = ask_loader(evaluation, descriptor, evaluation->frame_class, false);
        class = host->find_class(evaluation, evaluation->frame_class, descriptor);
        /* JDWP tells nothing of a class until it is linked, which reflection brings about. */
        if (!class && !evaluation->error) {
            call_by_name(evaluation, loaded, "getFields", NULL, 0, &(HostValue){0});
            class = host->find_class(evaluation, evaluation->frame_class, descriptor);
        }
    }
    if (!class) {
        evaluation_fail(evaluation, "%s is not loaded.", lookup_type_name(evaluation, descriptor));
    }
    return evaluation->error ? NULL : class;
}

HostValue call_class_object(Evaluation *evaluation, const char *descriptor) {
    HostClass *user = evaluation->frame_class;
    HostClass *class = evaluation->host->find_class(evaluation, user, descriptor);
    if (class) {
        return class_object(evaluation, class);
    }
    return may_load(evaluation, descriptor) ? ask_loader(evaluation, descriptor, user, false)
                                            : host_reference(0);
}

bool call_initialize(Evaluation *evaluation, HostClass *class) {
    const ExpressionHost *host = evaluation->host;
    if (!host->is_initialized || host->is_initialized(evaluation, class)) {
        return true;
    }
    const char *descriptor = host->descriptor(evaluation, class);
    if (evaluation->is_dump || evaluation->never_initializes) {
        return evaluation_fail(evaluation, "%s has not been initialised yet.",
                               lookup_type_name(evaluation, descriptor));
    }
    if (may_run(evaluation)) {
        ask_loader(evaluation, descriptor, class, true);
    }
    return !evaluation->error;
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

static bool find_named(Evaluation *evaluation, const CallSite *site, Overload *chosen) {
    HostClass *class = site->class;
    if (!class) {
        JavaType type = access_type(evaluation, site->receiver.value);
        class = type.class ? type.class : call_load_class(evaluation, type.descriptor);
        class = lookup_ancestor(evaluation, class, site->owner);
    }
    if (!class) {
        return evaluation_fail(evaluation, "%s cannot be cast to %s.",
                               access_type_name(evaluation, site->receiver.value),
                               lookup_type_name(evaluation, site->owner));
    }
    return (lookup_method(evaluation, class, site->name, site->signature, chosen) &&
            chosen->parameter_count == site->count) ||
           lookup_explain(evaluation, SELECTION_NO_SUCH_NAME, class, site->name, NULL, 0);
}

/* Whether this class and these types choose a method that does not lead to `chosen`. */
static bool gives_other(Evaluation *evaluation, const CallSite *site, HostClass *class,
                        const JavaType *types, const Overload *chosen) {
    Overload other;
    if (lookup_overload(evaluation, class, site->name, types, site->count, &other) !=
        SELECTION_FOUND) {
        return false;
    }
    const char *descriptor = other.method.descriptor;
    size_t length = (size_t)(descriptor_result(descriptor) - descriptor);
    bool is_bridged =
        lookup_method(evaluation, chosen->method.owner, site->name, descriptor, &other) &&
        other.method.flags & ACC_BRIDGE;
    return !is_bridged && strncmp(descriptor, chosen->method.descriptor, length) != 0;
}

/* Whether the widest static types that the operands may have had give another overload. */
static bool has_rival(Evaluation *evaluation, const CallSite *site, const Overload *chosen,
                      HostClass *class, JavaType *types) {
    HostClass *super = NULL;
    if (!site->class && !*site->receiver.declared &&
        evaluation->host->supertype(evaluation, chosen->method.owner, 0, &super) && super &&
        gives_other(evaluation, site, super, types, chosen)) {
        return true;
    }
    for (size_t i = 0; i < site->count; i++) {
        if (!*site->arguments[i].declared && site->arguments[i].value.type == TYPE_REFERENCE) {
            types[i] = (JavaType){OBJECT_DESCRIPTOR, NULL};
        }
    }
    return gives_other(evaluation, site, class, types, chosen);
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
    if (selection == SELECTION_FOUND && site->is_in_doubt &&
        has_rival(evaluation, site, chosen, declared_class, declared)) {
        return evaluation_fail(evaluation,
                               "Which %s Java would call depends on a type argument that the "
                               "class file does not keep. Add a cast.",
                               *site->name == '<' ? "constructor" : site->name);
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

static bool read_getter(Evaluation *evaluation, const CallSite *site, HostValue *result) {
    const ExpressionHost *host = evaluation->host;
    Overload chosen;
    return host->read_getter && site->kind == CALL_VIRTUAL && !site->count &&
           is_object(site->receiver.value) &&
           (site->signature ? find_named : choose)(evaluation, site, &chosen) &&
           !chosen.parameter_count &&
           host->read_getter(evaluation, &chosen.method, site->receiver.value.object, result);
}

bool call_overload(Evaluation *evaluation, const CallSite *site, HostValue *result) {
    Overload chosen;
    if ((*site->name == '<') != (site->kind == CALL_CONSTRUCT)) {
        return evaluation_fail(evaluation, "%s cannot be called.", site->name);
    }
    if (read_getter(evaluation, site, result)) {
        return true;
    }
    if (!may_run(evaluation) ||
        !(site->signature ? find_named : choose)(evaluation, site, &chosen)) {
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
           (call.receiver || call_initialize(evaluation, chosen.method.owner)) &&
           evaluation->host->call(evaluation, &call, result);
}

bool call_by_name(Evaluation *evaluation, HostValue receiver, const char *name,
                  const Argument *arguments, size_t count, HostValue *result) {
    CallSite site = {CALL_VIRTUAL, {receiver, ""}, NULL, name, arguments, .count = count};
    return call_overload(evaluation, &site, result);
}
