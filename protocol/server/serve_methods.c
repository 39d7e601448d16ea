/* The commands that describe a method, and those that call one. */
#include <stdlib.h>

#include "protocol/bytecode/descriptor.h"
#include "protocol/server/command.h"

/* Rows with one offset keep the class file's order, which decides among them. */
static int compare_rows(const void *first, const void *second) {
    const TargetLine *a = *(const TargetLine *const *)first;
    const TargetLine *b = *(const TargetLine *const *)second;
    return a->offset != b->offset ? (a->offset > b->offset) - (a->offset < b->offset)
                                  : (a > b) - (a < b);
}

/* JDWP orders the table by offset, which a class file need not. */
static void put_lines(Command *command, const TargetMethod *method) {
    size_t count = method->lines.count;
    const TargetLine **rows = ARENA_ARRAY(command->call.arena, const TargetLine *, count + 1);
    for (size_t i = 0; i < count; i++) {
        rows[i] = &method->lines.items[i];
    }
    qsort(rows, count, sizeof *rows, compare_rows);
    jdwp_put_int(command->out, (int32_t)count);
    for (size_t i = 0; i < count; i++) {
        jdwp_put_long(command->out, rows[i]->offset);
        jdwp_put_int(command->out, rows[i]->line);
    }
}

JdwpError serve_Method_LineTable(Command *command) {
    TargetMethod method;
    JDWP_TRY(command_method(command, &method));
    if (method.member.modifiers & ACC_NATIVE) {
        return JDWP_ERROR_NATIVE_METHOD;
    }
    /* A method whose code a dump left out still has a start, where an IDE may set a breakpoint. */
    bool is_abstract = method.member.modifiers & ACC_ABSTRACT;
    jdwp_put_long(command->out, is_abstract ? -1 : 0);
    jdwp_put_long(command->out, is_abstract ? -1 : (int64_t)LARGER(method.code.length, 1) - 1);
    put_lines(command, &method);
    return JDWP_OK;
}

static JdwpError put_variables(Command *command, bool with_generic) {
    TargetMethod method;
    JDWP_TRY(command_method(command, &method));
    if (method.member.modifiers & ACC_NATIVE) {
        return JDWP_ERROR_NATIVE_METHOD;
    }
    if (!method.has_variables) {
        return JDWP_ERROR_ABSENT_INFORMATION;
    }
    unsigned receiver = !(method.member.modifiers & ACC_STATIC);
    jdwp_put_int(command->out,
                 (int32_t)(receiver + descriptor_argument_slots(method.member.descriptor)));
    jdwp_put_int(command->out, (int32_t)method.variables.count);
    VECTOR_EACH (variable, &method.variables) {
        jdwp_put_long(command->out, variable->start);
        command_put_name(command, variable->name);
        command_put_name(command, variable->descriptor);
        if (with_generic) {
            command_put_name(command, variable->generic_signature);
        }
        jdwp_put_int(command->out, variable->length);
        jdwp_put_int(command->out, variable->slot);
    }
    return JDWP_OK;
}

JdwpError serve_Method_VariableTable(Command *command) {
    return put_variables(command, false);
}

JdwpError serve_Method_VariableTableWithGeneric(Command *command) {
    return put_variables(command, true);
}

JdwpError serve_Method_Bytecodes(Command *command) {
    TargetMethod method;
    JDWP_TRY(command_method(command, &method));
    if (!method.code.length && !(method.member.modifiers & (ACC_NATIVE | ACC_ABSTRACT))) {
        return JDWP_ERROR_NOT_CAPTURED;
    }
    jdwp_put_bytes(command->out, method.code.bytes, method.code.length);
    return JDWP_OK;
}

/* The frames of replaced code have the method id 0. */
JdwpError serve_Method_IsObsolete(Command *command) {
    JDWP_TRY(command_class(command, &(JdwpId){0}, &(TargetClass){0}));
    JdwpId id = jdwp_read_id(&command->in);
    TargetMethod method = {.is_obsolete = !id};
    if (id) {
        ASK(describe_method, id, &method);
    }
    jdwp_put_byte(command->out, method.is_obsolete);
    return JDWP_OK;
}

JdwpError serve_VitroCode_MethodInfo(Command *command) {
    TargetMethod method;
    JDWP_TRY(command_method(command, &method));
    jdwp_put_int(command->out, method.max_stack);
    jdwp_put_int(command->out, method.max_locals);
    jdwp_put_byte(command->out, method.tier);
    jdwp_put_int(command->out, (int32_t)method.handlers.count);
    VECTOR_EACH (handler, &method.handlers) {
        jdwp_put_int(command->out, handler->start);
        jdwp_put_int(command->out, handler->end);
        jdwp_put_int(command->out, handler->handler);
        jdwp_put_int(command->out, handler->catch_type);
    }
    return JDWP_OK;
}

JdwpError serve_VitroCode_OldMethod(Command *command) {
    TargetMethod method;
    JDWP_TRY(command_method(command, &method));
    command_put_name(command, method.member.name);
    command_put_name(command, method.member.descriptor);
    command_put_name(command, method.member.generic_signature);
    jdwp_put_int(command->out, (int32_t)method.member.modifiers);
    jdwp_put_int(command->out, method.pool.count);
    jdwp_put_bytes(command->out, method.pool.bytes.bytes, method.pool.bytes.length);
    return JDWP_OK;
}

JdwpError serve_VitroCode_MachineCode(Command *command) {
    TargetMethod method;
    JDWP_TRY(command_method(command, &method));
    TargetListing listing = {0};
    TELL(machine_code, method.member.id, &listing);
    jdwp_put_int(command->out, (int32_t)listing.count);
    VECTOR_EACH (instruction, &listing) {
        jdwp_put_long(command->out, (int64_t)instruction->address);
        jdwp_put_int(command->out, instruction->offset);
        jdwp_put_string(command->out, instruction->text);
    }
    return JDWP_OK;
}

/* Reads what every invoke ends with. The reply comes from the thread that runs the call. */
static JdwpError start_invoke(Command *command, TargetInvoke *invoke) {
    invoke->ticket = command->ticket;
    /* JDWP promises that, but vdb pins what it needs and must show the heap as the program has it.
     */
    invoke->keeps_results = !command->session->knows_vitro;
    invoke->method = jdwp_read_id(&command->in);
    size_t left;
    JDWP_TRY(command_count(command, &left));
    for (; left; left--) {
        VECTOR_PUSH_IN(command->call.arena, &invoke->arguments, jdwp_read_value(&command->in));
    }
    invoke->options = jdwp_read_int(&command->in);
    TELL(invoke, invoke);
    command->replies_later = true;
    return JDWP_OK;
}

static JdwpError invoke_on_class(Command *command, TargetInvokeKind kind) {
    TargetInvoke invoke = {.kind = kind};
    JDWP_TRY(command_class(command, &invoke.class_id, &(TargetClass){0}));
    JDWP_TRY(command_object(command, JDWP_TAG_THREAD, &invoke.thread, &(TargetObject){0}));
    return start_invoke(command, &invoke);
}

JdwpError serve_ClassType_InvokeMethod(Command *command) {
    return invoke_on_class(command, TARGET_INVOKE_STATIC);
}

JdwpError serve_InterfaceType_InvokeMethod(Command *command) {
    JdwpReader start = command->in;
    TargetClass type;
    JDWP_TRY(command_class(command, &(JdwpId){0}, &type));
    if (type.tag != JDWP_TYPE_INTERFACE) {
        return JDWP_ERROR_INVALID_CLASS;
    }
    command->in = start;
    return invoke_on_class(command, TARGET_INVOKE_STATIC);
}

JdwpError serve_ClassType_NewInstance(Command *command) {
    return invoke_on_class(command, TARGET_INVOKE_NEW);
}

JdwpError serve_ObjectReference_InvokeMethod(Command *command) {
    TargetInvoke invoke = {.kind = TARGET_INVOKE_INSTANCE};
    JDWP_TRY(command_object(command, JDWP_TAG_OBJECT, &invoke.receiver, &(TargetObject){0}));
    JDWP_TRY(command_object(command, JDWP_TAG_THREAD, &invoke.thread, &(TargetObject){0}));
    JDWP_TRY(command_class(command, &invoke.class_id, &(TargetClass){0}));
    return start_invoke(command, &invoke);
}
