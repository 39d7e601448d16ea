#include "debugger/expression/remote.h"

#include <inttypes.h>

#include "debugger/expression/lambda_objects.h"
#include "debugger/mirror/debuggee.h"
#include "debugger/mirror/invoke.h"
#include "debugger/mirror/outline.h"
#include "debugger/mirror/pool.h"
#include "protocol/bytecode/bytecode.h"
#include "protocol/expression/access.h"
#include "protocol/expression/call.h"

typedef struct Remote {
    Reader reader;
    const Scope *scope;
    ExpressionHost host;
    bool only_loads_classes;
} Remote;

static void note_change(const Evaluation *evaluation) {
    const Remote *remote = evaluation->context;
    remote->scope->debuggee->has_users_changes |= !remote->only_loads_classes;
}

static const Scope *scope_of(const Evaluation *evaluation) {
    return ((const Remote *)evaluation->context)->scope;
}

static const StackFrame *frame_of(const Evaluation *evaluation) {
    if (!scope_of(evaluation)->frame) {
        fail("That needs a stopped thread.");
    }
    return scope_of(evaluation)->frame;
}

/* Whatever was read of an array may be stale after this. */
static Debuggee *debuggee_to_change(Evaluation *evaluation) {
    Reader *reader = evaluation->context;
    if (!reader->debuggee) {
        fail("That needs a running program.");
    }
    reader->window.array = 0;
    return reader->debuggee;
}

static size_t variable_at(const Scope *scope, const Place *place) {
    if (place->index >= variable_count(scope->variables)) {
        fail("The compiled expression names no variable of the debugger's.");
    }
    return place->index;
}

static Datum read_slot(const StackFrame *frame, uint32_t slot, Type type) {
    if (slot == 0 && type == TYPE_REFERENCE && !method_is_static(frame->location.method)) {
        return datum_object(frame_this(frame));
    }
    return frame_read(frame, slot, type ? type : TYPE_REFERENCE);
}

static bool read_operand(Evaluation *evaluation, uint64_t index, HostValue *value) {
    CellList operands = frame_operands(frame_of(evaluation));
    if (index >= operands.count) {
        return evaluation_fail(evaluation,
                               "There is no $op%" PRIu64 ": the operand stack holds %zu.", index,
                               operands.count);
    }
    *value = value_from_datum(operands.items[index].value);
    return true;
}

static bool read_place(Evaluation *evaluation, const Place *place, HostValue *value) {
    const Scope *scope = scope_of(evaluation);
    const StackFrame *frame;
    Result result = {0};
    switch (place->kind) {
    case PLACE_OPERAND:
        return read_operand(evaluation, place->index, value);
    case PLACE_SLOT:
        result.value = read_slot(frame_of(evaluation), (uint32_t)place->index, place->type);
        break;
    case PLACE_VARIABLE:
        result = variable_get(scope->variables, variable_at(scope, place));
        break;
    case PLACE_EXCEPTION:
        result.value = datum_object(scope->exception);
        break;
    case PLACE_BCI:
        result.value = datum_integer(TYPE_INT, frame_of(evaluation)->location.bci);
        break;
    case PLACE_DEPTH:
        frame = frame_of(evaluation);
        result.value =
            datum_integer(TYPE_INT, thread_depth(frame->debuggee, frame->thread) - frame->index);
        break;
    default:
        return reader_host.read(evaluation, place, value);
    }
    *value = value_from_result(&result);
    return true;
}

static bool write_variable(Evaluation *evaluation, const Place *place, HostValue value) {
    Result result = result_from_value(value, "");
    const Scope *scope = scope_of(evaluation);
    variable_set(scope->variables, variable_at(scope, place), &result);
    return true;
}

static bool write_place(Evaluation *evaluation, const Place *place, HostValue value) {
    if (place->kind == PLACE_VARIABLE) {
        return write_variable(evaluation, place, value);
    }
    Debuggee *debuggee = debuggee_to_change(evaluation);
    if (debuggee_is_dump(debuggee)) {
        return evaluation_fail(evaluation, "A dump cannot be changed.");
    }
    Datum datum = datum_from_value(value);
    note_change(evaluation);
    switch (place->kind) {
    case PLACE_SLOT:
        if (place->index == 0 && !method_is_static(frame_of(evaluation)->location.method)) {
            return evaluation_fail(evaluation, "\"this\" cannot be assigned.");
        }
        frame_write(frame_of(evaluation), (uint32_t)place->index, datum);
        return true;
    case PLACE_FIELD:
        object_write(debuggee, place->object, place->field->handle, datum);
        return true;
    case PLACE_STATIC:
        static_write(place->field->handle, datum);
        return true;
    case PLACE_ELEMENT:
        array_write(debuggee, place->object, (uint32_t)place->index, &datum, 1);
        return true;
    default:
        frame_write_operand(frame_of(evaluation), (uint32_t)place->index, datum);
        return true;
    }
}

static Debuggee *debuggee_to_run(Evaluation *evaluation) {
    Debuggee *debuggee = debuggee_to_change(evaluation);
    if (debuggee_is_dump(debuggee)) {
        fail("That would run the program's code, and this is a dump.");
    }
    return debuggee;
}

/* The field that the called method returns, if that is all that it does; or NULL. */
static FieldMirror *field_of_getter(Debuggee *debuggee, const HostCall *call) {
    enum { GETTER_LENGTH = 5 }; /* aload_0, getfield and its index, and a return */
    MethodMirror *method = call->method.handle;
    if (call->kind == CALL_VIRTUAL) {
        method = class_find_method(object_class(debuggee, call->receiver), method->name,
                                   method->descriptor);
    }
    MethodCode code = method && call->receiver ? method_code(method) : (MethodCode){0};
    if (code.length != GETTER_LENGTH || code.bytes[0] != OP_ALOAD_0 ||
        code.bytes[1] != OP_GETFIELD) {
        return NULL;
    }
    PoolMember member = pool_member(method_pool(method), read_big_endian_16(code.bytes + 2));
    return same_text(member.class, method->owner->name)
               ? class_find_field(method->owner, member.name)
               : NULL;
}

static bool call_remotely(Evaluation *evaluation, const HostCall *call, HostValue *result) {
    FieldMirror *got;
    if (evaluation->is_dump && TRY(got = field_of_getter(scope_of(evaluation)->debuggee, call)) &&
        got) {
        *result = value_from_datum(object_read(got->owner->debuggee, call->receiver, got));
        return true;
    }
    Debuggee *debuggee = debuggee_to_run(evaluation);
    Datum *arguments = SCRATCH_ARRAY(Datum, call->argument_count);
    for (size_t i = 0; i < call->argument_count; i++) {
        arguments[i] = datum_from_value(call->arguments[i]);
    }
    note_change(evaluation);
    Outcome outcome = invoke(&(Invocation){frame_of(evaluation)->thread, call->method.handle,
                                           call->receiver, call->kind == CALL_SPECIAL, arguments});
    if (outcome.exception) {
        const char *thrown = value_text(debuggee, datum_object(outcome.exception),
                                        (ValueStyle){.brief = true, .limit = 200});
        return evaluation_fail(evaluation, "%s threw %s.", method_title(call->method.handle),
                               thrown);
    }
    *result = value_from_datum(outcome.value);
    return true;
}

static bool new_string(Evaluation *evaluation, const HostText *text, HostObject *string) {
    *string = string_create(debuggee_to_run(evaluation), java_text(text));
    return true;
}

static bool new_array_by_reflection(Evaluation *evaluation, ClassMirror *class, int32_t length,
                                    HostObject *array) {
    Argument arguments[] = {{host_reference(0), ""}, {host_value(TYPE_INT, length), ""}};
    CallSite site = {CALL_STATIC, .class = call_load_class(evaluation, "Ljava/lang/reflect/Array;"),
                     "newInstance", arguments, .count = COUNT_OF(arguments)};
    HostValue made = host_reference(0);
    bool is_made = call_by_name(evaluation, host_reference(class_object(class)), "getComponentType",
                                NULL, 0, &arguments[0].value) &&
                   call_overload(evaluation, &site, &made);
    *array = made.object;
    return is_made;
}

/* HotSpot's agent initialises the class of the elements, which Java does not. */
static bool new_array(Evaluation *evaluation, HostClass *host_class, int32_t length,
                      HostObject *array) {
    Debuggee *debuggee = debuggee_to_run(evaluation);
    ClassMirror *class = mirror_class(host_class);
    if (!debuggee->is_vitro && ends_with(class->descriptor, ";")) {
        const char *descriptor = class->descriptor + strspn(class->descriptor, "[");
        ClassMirror *element = class_find(debuggee, descriptor, class);
        if (!element || !(class_status(element) & JDWP_CLASS_INITIALIZED)) {
            return new_array_by_reflection(evaluation, class, length, array);
        }
    }
    *array = array_create(class, (uint32_t)length);
    return true;
}

static bool new_lambda(Evaluation *evaluation, const Expression *lambda, HostObject *object) {
    debuggee_to_run(evaluation);
    frame_of(evaluation);
    return lambda_object_new(evaluation, scope_of(evaluation)->variables, lambda, object);
}

static bool runs_initializer(Debuggee *debuggee, ObjectHandle thread, const ClassMirror *class) {
    StackOutline outline = thread_outline(debuggee, thread, 0, thread_depth(debuggee, thread));
    VECTOR_EACH (site, &outline.sites) {
        if (site->method->owner == class && same_text(site->method->name, "<clinit>")) {
            return true;
        }
    }
    return false;
}

static bool has_initializer(ClassMirror *class) {
    return words_contain(class_method_names(class), "<clinit>");
}

/* JDWP's status does not tell that initialisation is under way. Asking for it then would wait for
   a stopped thread. A dump's class that has no initialiser already holds all that it would. */
static bool is_initialized(Evaluation *evaluation, HostClass *host_class) {
    ClassMirror *class = mirror_class(host_class);
    Debuggee *debuggee = class->debuggee;
    if (class_status(class) & (JDWP_CLASS_INITIALIZED | JDWP_CLASS_ERROR)) {
        return true;
    }
    if (!has_initializer(class)) {
        return evaluation->is_dump || evaluation->never_initializes || !evaluation->host->call;
    }
    JdwpReader threads = request_plain(debuggee, JDWP_VirtualMachine_AllThreads);
    for (size_t count = jdwp_read_count(&threads); count > 0; count--) {
        ObjectHandle thread = jdwp_read_id(&threads);
        bool runs_it = false;
        if (TRY(runs_it = runs_initializer(debuggee, thread, class)) && runs_it) {
            return true;
        }
    }
    return false;
}

static void expect_reads(Evaluation *evaluation, const HostObject *objects, size_t count) {
    if (((Reader *)evaluation->context)->reads_ahead) {
        objects_prefetch(scope_of(evaluation)->debuggee,
                         (ObjectList){(ObjectHandle *)objects, count, count}, 1);
    }
}

Evaluation *remote_evaluation(const Scope *scope, Effects effects) {
    Remote *remote = SCRATCH_NEW(Remote);
    *remote = (Remote){{.debuggee = scope->debuggee}, scope, reader_host};
    remote->host.read = read_place;
    remote->host.expect_reads = expect_reads;
    remote->host.is_initialized = is_initialized;
    if (effects == WITH_EFFECTS) {
        remote->host.write = write_place;
        remote->host.call = call_remotely;
        remote->host.new_string = new_string;
        remote->host.new_array = new_array;
        remote->host.new_lambda = new_lambda;
    }
    ClassMirror *class = scope->frame ? scope->frame->location.method->owner : NULL;
    Evaluation *evaluation = evaluation_begin(&remote->host, remote, class);
    evaluation->is_dump = scope->debuggee && debuggee_is_dump(scope->debuggee);
    return evaluation;
}

Compiler *compiler_at(const Scope *scope, const char *source, CodeLocation location) {
    return compiler_new(
        source, scope->variables,
        (ClassScope){scope->debuggee, scope->class_path, scope->sources, .location = location});
}

Compiler *compiler_in(const Scope *scope, const char *source, Effects effects) {
    const StackFrame *frame = scope->frame;
    Compiler *compiler = compiler_at(scope, source, frame ? frame->location : (CodeLocation){0});
    if (frame && effects == WITH_EFFECTS && !debuggee_is_dump(scope->debuggee)) {
        compiler->classes.loader = remote_evaluation(scope, effects);
        ((Remote *)compiler->classes.loader->context)->only_loads_classes = true;
    }
    return compiler;
}

JavaType peek_type(const Scope *scope, const Expression *expression, const char *source) {
    Evaluation *evaluation = remote_evaluation(scope, WITHOUT_EFFECTS);
    HostValue value;
    if (expression_evaluate(evaluation, expression, &value)) {
        return is_null(value) ? (JavaType){0} : access_type(evaluation, value);
    }
    if (!evaluation->needs_program && !*expression->declared) {
        evaluation_check(evaluation, source);
    }
    return (JavaType){0};
}
