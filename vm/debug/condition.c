/* The evaluator's host inside the VM. An expression first runs on raw pointers, which costs no
   handle, id or lock. Only if it needs to run the program is it repeated on handles. */
#include "vm/debug/condition.h"

#include <string.h>

#include "protocol/bytecode/bytecode.h"
#include "vm/core/names.h"
#include "vm/debug/back_end/off_record.h"
#include "vm/debug/ids.h"
#include "vm/debug/invoke.h"
#include "vm/debug/values.h"
#include "vm/heap/heap.h"
#include "vm/jit/jit.h"
#include "vm/library/fields.h"
#include "vm/library/known.h"
#include "vm/library/string_layout.h"
#include "vm/link/intrinsics.h"
#include "vm/link/link.h"
#include "vm/link/loader.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/strings.h"

static const Occurrence *occurrence_of(const Evaluation *evaluation) {
    return evaluation->context;
}

static bool uses_handles(const Evaluation *evaluation) {
    return evaluation->host->call;
}

/* A walk through a huge collection would use up the handles, and calls need their share. */
static bool has_handles_left(Evaluation *evaluation) {
    const Thread *thread = occurrence_of(evaluation)->thread;
    return !uses_handles(evaluation) ||
           thread->handle_limit - thread->handle_top >
               (thread->handle_limit - thread->handle_base) / 4 ||
           evaluation_fail(evaluation, "the expression touches too many objects");
}

static HostObject to_host(const Evaluation *evaluation, Object *object) {
    return uses_handles(evaluation)
               ? (uintptr_t)handle_new(occurrence_of(evaluation)->thread, object)
               : (uintptr_t)object;
}

static Object *from_host(const Evaluation *evaluation, HostObject object) {
    return uses_handles(evaluation) ? handle_get((Handle)object) : (Object *)object;
}

static HostValue value_to_host(const Evaluation *evaluation, Type type, Value value) {
    return host_value(type, type == TYPE_REFERENCE ? to_host(evaluation, value.object)
                                                   : ids_typed_value(type, value).bits);
}

/* A reference stays a handle. */
static Value value_from_host(HostValue value) {
    return (Value){.j = (int64_t)value.bits};
}

/* ---- Classes ---- */

static const char *descriptor_of(UNUSED Evaluation *evaluation, HostClass *host_class) {
    Class *class = (Class *)host_class;
    if (!class->descriptor) {
        AUTO_BUFFER Buffer text = {0};
        class_append_descriptor(&text, class);
        class->descriptor = symbol_of(buffer_text(&text));
    }
    return class->descriptor->text;
}

static bool supertype(UNUSED Evaluation *evaluation, HostClass *host_class, size_t index,
                      HostClass **out) {
    const Class *class = (Class *)host_class;
    if (index > class->interface_count) {
        return false;
    }
    *out = (HostClass *)(index ? class->interfaces[index - 1] : class->super);
    return true;
}

#define HOST_MEMBER(member)                                                                      \
    (HostMember) {                                                                               \
        member, (HostClass *)(member)->holder, (member)->name->text, (member)->descriptor->text, \
            (member)->access                                                                     \
    }

static bool declared_field(UNUSED Evaluation *evaluation, HostClass *host_class, size_t index,
                           HostMember *out) {
    const Class *class = (Class *)host_class;
    if (index < class->field_count) {
        *out = HOST_MEMBER(&class->fields[index]);
    }
    return index < class->field_count;
}

static bool declared_method(UNUSED Evaluation *evaluation, HostClass *host_class, size_t index,
                            HostMember *out) {
    const Class *class = (Class *)host_class;
    /* The index counts only current methods, and only a hot swap makes others. */
    for (size_t i = 0; class->redefinitions && i <= index && i < class->method_count; i++) {
        index += !method_is_current(class->methods[i]);
    }
    if (index < class->method_count) {
        *out = HOST_MEMBER(class->methods[index]);
    }
    return index < class->method_count;
}

static HostClass *find_class(Evaluation *evaluation, HostClass *from, const char *descriptor) {
    Class *found = values_find_class((Class *)from, descriptor);
    AUTO_RELEASE Arena arena = {0};
    ClassList classes = found ? (ClassList){0} : loaders_list_classes(&arena);
    VECTOR_EACH (class, &classes) {
        if (!found && same_text(descriptor_of(evaluation, (HostClass *)*class), descriptor)) {
            found = *class;
        }
    }
    return (HostClass *)found;
}

/* A class that another thread is still initialising is read as it stands: a condition should not
   make its thread wait. */
static bool is_initialized(UNUSED Evaluation *evaluation, HostClass *class) {
    return ((Class *)class)->state >= CLASS_INITIALIZING;
}

static HostClass *class_of(Evaluation *evaluation, HostObject object) {
    return (HostClass *)object_class(from_host(evaluation, object));
}

/* ---- Places ---- */

/* Operands are numbered after the slots, as values_fit_frame has them. */
static bool frame_place(Evaluation *evaluation, const Place *place, unsigned *slot) {
    const FrameCursor *frame = &occurrence_of(evaluation)->frame;
    if (!frame->method || !frame->body) {
        return evaluation_fail(evaluation, "there is no Java frame here");
    }
    unsigned slots = frame->body->max_slots;
    if (place->index >= (place->kind == PLACE_SLOT ? slots : frame->body->max_stack)) {
        return evaluation_fail(evaluation, "the frame has no such %s",
                               place->kind == PLACE_SLOT ? "slot" : "operand");
    }
    *slot = place->kind == PLACE_SLOT ? (unsigned)place->index
                                      : slots + values_operand_place(frame, (unsigned)place->index);
    return true;
}

/* A frame knows a boolean, byte, char or short only as an int. */
static Type narrowed(Type type, const Place *place) {
    return type == TYPE_INT && place->type && type_info[place->type].size < sizeof(int32_t)
               ? place->type
               : type;
}

static bool read_frame(Evaluation *evaluation, const Place *place, HostValue *out) {
    const FrameCursor *frame = &occurrence_of(evaluation)->frame;
    unsigned slot = 0;
    if (!frame_place(evaluation, place, &slot)) {
        return false;
    }
    TypedValue found = place->kind == PLACE_SLOT
                           ? frame_slot(frame, slot)
                           : frame_operand(frame, slot - frame->body->max_slots);
    if (found.kind == KIND_RELEASED) {
        return evaluation_fail(evaluation, "slot %u was released when memory was short", slot);
    }
    Type type = narrowed(values_type_of_kind(found.kind), place);
    if (!type || (place->type && place->type != type)) {
        return evaluation_fail(
            evaluation, "%s %u holds no %s here", place->kind == PLACE_SLOT ? "slot" : "operand",
            (unsigned)place->index, place->type ? type_info[place->type].name : "value");
    }
    *out = value_to_host(evaluation, type, found.value);
    return true;
}

static Object *heap_place(const Evaluation *evaluation, const Place *place, size_t *offset) {
    const Field *field = place->field ? place->field->handle : NULL;
    Object *object = place->kind == PLACE_STATIC ? class_mirror(field->holder)
                                                 : from_host(evaluation, place->object);
    *offset = place->kind == PLACE_ELEMENT
                  ? array_offset(object_class(object), (int32_t)place->index)
                  : field->offset;
    return object;
}

static int32_t read_number(const Evaluation *evaluation, const Place *place) {
    const FrameCursor *frame = &occurrence_of(evaluation)->frame;
    if (place->kind == PLACE_BCI || place->kind == PLACE_DEPTH) {
        return !frame->method             ? 0
               : place->kind == PLACE_BCI ? frame->bci
                                          : (int32_t)frame_height(frame);
    }
    const Object *object = from_host(evaluation, place->object);
    if (place->kind == PLACE_SPACE) {
        Space space = heap_space_of(object);
        return (space != SPACE_EDEN) + (space == SPACE_OLD);
    }
    return place->kind == PLACE_AGE ? (int32_t)(object->status & STATUS_AGE_MASK)
                                    : array_length(object);
}

static bool read_variable(Evaluation *evaluation, const Place *place, HostValue *out) {
    const Occurrence *occurrence = occurrence_of(evaluation);
    Type type = occurrence->type;
    if (place->index > VARIABLE_NEW || !type || type == TYPE_VOID) {
        return evaluation_fail(evaluation, "the debugger's variables cannot be used inside the VM");
    }
    Value value = place->index == VARIABLE_OLD ? occurrence->old_value : occurrence->value;
    if (type == TYPE_REFERENCE) {
        value.object = handle_get(value.handle);
    }
    *out = value_to_host(evaluation, narrowed(type, place), value);
    return true;
}

static bool read_place(Evaluation *evaluation, const Place *place, HostValue *out) {
    Value value = {0};
    size_t offset;
    switch (place->kind) {
    case PLACE_SLOT:
    case PLACE_OPERAND:
        return read_frame(evaluation, place, out);
    case PLACE_FIELD:
    case PLACE_STATIC:
    case PLACE_ELEMENT:
        value.object = heap_place(evaluation, place, &offset);
        *out =
            value_to_host(evaluation, place->type, object_read(value.object, offset, place->type));
        return has_handles_left(evaluation);
    case PLACE_VARIABLE:
        return read_variable(evaluation, place, out);
    case PLACE_OBJECT:
        if (!(value.object = *(Handle)place->index)) {
            return evaluation_fail(evaluation, "the object has been collected");
        }
        break;
    case PLACE_CLASS_OBJECT:
        value.object = class_mirror((Class *)place->class);
        break;
    case PLACE_EXCEPTION:
        value.object =
            occurrence_of(evaluation)->is_throw ? *occurrence_of(evaluation)->object : NULL;
        break;
    default:
        *out = host_value(TYPE_INT, (uint64_t)(int64_t)read_number(evaluation, place));
        return true;
    }
    *out = value_to_host(evaluation, TYPE_REFERENCE, value);
    return true;
}

static bool write_place(Evaluation *evaluation, const Place *place, HostValue given) {
    Value value = value_from_host(given);
    if (given.type == TYPE_REFERENCE) {
        value.object = handle_get(value.handle);
    }
    if (place->kind >= PLACE_FIELD && place->kind <= PLACE_ELEMENT) {
        size_t offset;
        Object *object = heap_place(evaluation, place, &offset);
        object_write(object, offset, place->type, value);
        jit_on_debugger_write(occurrence_of(evaluation)->thread, object,
                              place->kind == PLACE_ELEMENT ? NULL : place->field->handle);
        return true;
    }
    const FrameCursor *frame = &occurrence_of(evaluation)->frame;
    unsigned slot = 0;
    if (place->kind != PLACE_SLOT || !frame_place(evaluation, place, &slot) ||
        !values_fit_frame(frame, slot, given.type, value)) {
        return evaluation_fail(evaluation, "that cannot be assigned inside the VM");
    }
    frame_set_slot(frame, slot, value);
    return true;
}

static bool read_text(Evaluation *evaluation, HostObject object, HostText *out) {
    const Object *string = from_host(evaluation, object);
    uint32_t length = (uint32_t)string_length(string);
    *out = (HostText){length ? ELEMENTS(char, string_bytes(string)) : "", length,
                      string_coder(string) == UTF16};
    return true;
}

/* The field that the method's code returns, if that is all it does; otherwise NULL. */
static const Field *returned_field(const Method *method) {
    enum { GETTER_LENGTH = 5 }; /* aload_0, getfield and a return */
    const Body *body = method->body;
    if (!body || method->access & (ACC_STATIC | ACC_SYNCHRONIZED) ||
        intrinsic_find(method) != NO_INTRINSIC || body->code_length != GETTER_LENGTH ||
        body->code[0] != OP_ALOAD_0 || body->code[1] != OP_GETFIELD) {
        return NULL;
    }
    ConstantPool *pool = body_pool(body);
    MemberReference member = pool_member(pool, (unsigned)body->code[2] << 8 | body->code[3]);
    const Field *field = member.owner == pool->this_class
                             ? class_find_field(method->holder, member.name, member.descriptor)
                             : NULL;
    return field && !field_is_static(field) && field->type == method->result ? field : NULL;
}

/* Most calls in conditions are of getters. Running one would leave compiled code, and in a history
   take a fork. */
static bool read_getter(Evaluation *evaluation, const HostMember *declared, HostObject receiver,
                        HostValue *out) {
    Object *object = from_host(evaluation, receiver);
    const Method *method = method_select_quietly(object_class(object), declared->handle);
    const Field *field = method ? returned_field(method) : NULL;
    if (field) {
        *out =
            value_to_host(evaluation, field->type, object_read(object, field->offset, field->type));
    }
    return field;
}

/* ---- Running the program ---- */

static bool same_object(Evaluation *evaluation, HostObject a, HostObject b) {
    return from_host(evaluation, a) == from_host(evaluation, b);
}

static bool check_exception(Evaluation *evaluation) {
    const Object *thrown = exception_take(occurrence_of(evaluation)->thread);
    if (!thrown) {
        return true;
    }
    AUTO_FREE char *message = string_text(throwable_message(thrown));
    return evaluation_fail(evaluation, "the call threw %s%s%s",
                           class_name(&evaluation->arena, object_class(thrown)),
                           message ? ": " : "", message ? message : "");
}

static bool call_in_program(Evaluation *evaluation, const HostCall *wanted, HostValue *result) {
    Value arguments[MAXIMUM_ARGUMENTS];
    for (size_t i = 0; i < wanted->argument_count; i++) {
        arguments[i] = value_from_host(wanted->arguments[i]);
    }
    Method *method = wanted->method.handle;
    Value value = invoke_call(occurrence_of(evaluation)->thread, method, (Handle)wanted->receiver,
                              arguments, wanted->kind == CALL_VIRTUAL);
    *result = value_to_host(
        evaluation, wanted->kind == CALL_CONSTRUCT ? TYPE_REFERENCE : method->result, value);
    return check_exception(evaluation);
}

static bool new_string(Evaluation *evaluation, const HostText *text, HostObject *out) {
    uint16_t *units = ARENA_ARRAY(&evaluation->arena, uint16_t, text->length);
    for (size_t i = 0; i < text->length; i++) {
        units[i] = text_unit(text, i);
    }
    *out = to_host(evaluation,
                   string_from_units(occurrence_of(evaluation)->thread, units, text->length));
    return check_exception(evaluation);
}

static bool new_array(Evaluation *evaluation, HostClass *array_class, int32_t length,
                      HostObject *out) {
    *out = to_host(evaluation,
                   heap_new_array(occurrence_of(evaluation)->thread, (Class *)array_class, length));
    return check_exception(evaluation) && has_handles_left(evaluation);
}

#define READING_HOST                                                                       \
    .descriptor = descriptor_of, .supertype = supertype, .field = declared_field,          \
    .method = declared_method, .find_class = find_class, .is_initialized = is_initialized, \
    .class_of = class_of, .read = read_place, .text = read_text

static const ExpressionHost raw_host = {READING_HOST, .read_getter = read_getter};
static const ExpressionHost running_host = {READING_HOST,
                                            .same_object = same_object,
                                            .write = write_place,
                                            .call = call_in_program,
                                            .new_string = new_string,
                                            .new_array = new_array};

/* With `text` the expression is printed there, and otherwise tested. */
static bool run(Evaluation *evaluation, const Expression *expression, Buffer *text, bool *holds) {
    return text ? expression_print(evaluation, expression, text)
                : expression_test(evaluation, expression, holds);
}

static bool run_with_program(Evaluation *evaluation, const Expression *expression, Buffer *text,
                             bool *holds) {
    Thread *thread = occurrence_of(evaluation)->thread;
    DebugThread *record = threads_record(thread);
    if (!record) {
        return false;
    }
    HANDLE_SCOPE(thread);
    evaluation->host = &running_host;
    evaluation->error = NULL;
    evaluation->needs_program = false;
    evaluation->bindings.count = 0; /* they are raw pointers */
    threads_change_state(record, STATE_IN_PROGRAM, STATE_EVALUATING);
    SavedThreadState saved = invoke_begin(thread);
    bool succeeded = run(evaluation, expression, text, holds);
    invoke_end(thread, saved);
    threads_change_state(record, STATE_EVALUATING, STATE_IN_PROGRAM);
    return succeeded;
}

typedef struct Trial {
    Evaluation *evaluation;
    const Expression *expression;
    bool prints;
} Trial;

/* The first byte of a trial's findings. The printed text or the error follows. */
enum { TRIAL_FAILED = 'E', TRIAL_TRUE = 'T', TRIAL_FALSE = 'F' };

static void conduct_trial(void *argument, Buffer *out) {
    const Trial *trial = argument;
    AUTO_BUFFER Buffer text = {0};
    bool holds = true;
    if (run_with_program(trial->evaluation, trial->expression, trial->prints ? &text : NULL,
                         &holds)) {
        buffer_append_byte(out, holds ? TRIAL_TRUE : TRIAL_FALSE);
        buffer_append(out, buffer_text(&text), text.length);
    } else {
        buffer_format(out, "%c%s", TRIAL_FAILED, trial->evaluation->error);
    }
}

/* Even a call that seems to change nothing may load a class or cache a hash, and so change what a
   recorded program does later. */
static bool run_in_copy(Evaluation *evaluation, const Expression *expression, Buffer *text,
                        bool *holds) {
    AUTO_BUFFER Buffer findings = {0};
    bool has_findings = off_record_try(occurrence_of(evaluation)->thread, conduct_trial,
                                       &(Trial){evaluation, expression, text}, &findings);
    if (!has_findings || findings.bytes[0] == TRIAL_FAILED) {
        evaluation->error = arena_format(&evaluation->arena, "%s", findings.bytes + has_findings);
        return false;
    }
    *holds = findings.bytes[0] == TRIAL_TRUE;
    if (text) {
        buffer_truncate(text, 0);
        buffer_append(text, findings.bytes + 1, findings.length - 1);
    }
    return true;
}

static bool evaluate(const Expression *expression, Occurrence *occurrence, Buffer *text,
                     char **failure) {
    Evaluation evaluation = {
        .host = &raw_host,
        .context = occurrence,
        .frame_class =
            (HostClass *)(occurrence->frame.method ? occurrence->frame.method->holder : NULL)};
    bool holds = true;
    if (!run(&evaluation, expression, text, &holds) &&
        !(evaluation.needs_program && (off_record_is_needed() ? run_in_copy : run_with_program)(
                                          &evaluation, expression, text, &holds))) {
        *failure = format_string("%s", evaluation.error);
        holds = true;
    }
    if (evaluation.arena.chunks) {
        arena_release(&evaluation.arena);
    }
    return holds;
}

bool condition_holds(const Expression *expression, Occurrence *occurrence, char **failure) {
    return evaluate(expression, occurrence, NULL, failure);
}

char *condition_print(const Expression *expression, Occurrence *occurrence, char **failure) {
    AUTO_BUFFER Buffer text = {0};
    evaluate(expression, occurrence, &text, failure);
    if (*failure) {
        return NULL;
    }
    /* A NUL would end the text, so it takes the two bytes of modified UTF-8. */
    AUTO_BUFFER Buffer whole = {0};

    for (size_t done = 0; done < text.length; done += strlen(text.bytes + done) + 1) {
        buffer_append_text(&whole, text.bytes + done);
        buffer_append_text(&whole,
                           done + strlen(text.bytes + done) < text.length ? "\xc0\x80" : "");
    }
    return buffer_take(&whole);
}

/* Replaces each object id by the address of a weak root, so that reading it needs no lock. */
static JdwpError bind_objects(Request *request, Expression *expression) {
    if (expression->operation == EXPR_OBJECT) {
        Object *object;
        JDWP_TRY(ids_object(expression->number, &object));
        VECTOR_PUSH_IN(&request->arena, &request->named_objects, heap_new_weak(object));
        expression->number = (uintptr_t)VECTOR_LAST(&request->named_objects);
    }
    for (size_t i = 0; i < expression->child_count; i++) {
        JDWP_TRY(bind_objects(request, expression->children[i]));
    }
    return JDWP_OK;
}

JdwpError condition_prepare(TargetCall *call, Request *request, JdwpBytes encoded,
                            Expression **out) {
    const char *reason = "";
    *out = expression_decode(&request->arena, encoded.bytes, encoded.length, &reason);
    if (!*out) {
        buffer_append_text(&call->detail, reason);
        return JDWP_ERROR_ILLEGAL_ARGUMENT;
    }
    return bind_objects(request, *out);
}
