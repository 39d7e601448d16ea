#include "debugger/commands/describe.h"

#include "debugger/mirror/flow.h"
#include "debugger/mirror/names.h"
#include "debugger/mirror/pool.h"
#include "debugger/mirror/scopes.h"

ValueStyle full_style(const Shell *shell) {
    return (ValueStyle){.limit = shell->element_limit, .skips_long_strings = !shell->view.json};
}

ValueStyle cell_style(const Shell *shell) {
    return (ValueStyle){.brief = true, .skips_long_strings = !shell->view.json};
}

/* The frame is the caller's, so its name does not tell what runs. */
static void describe_inlining(cJSON *into, CodeLocation location, SourceLine call) {
    put_string(into, "function", marker_function(location_inline_marker(location)));
    put_string(into, "file", call.source->file);
    put_integer(into, "line", call.line);
}

void describe_location(cJSON *into, CodeLocation location) {
    MethodMirror *method = location.method;
    put_string(into, "class", method->owner->name);
    put_string(into, "method", method->name);
    put_optional(into, "bci", location.bci);
    LineRun run = location_run(location);
    put_optional(into, "line", run.at.line);
    put_string(into, "descriptor", method->descriptor);
    put_string(into, "file", location_file(location));
    if (run.inlined_at.source) {
        describe_inlining(put_object(into, "inlined"), location, run.inlined_at);
    }
    if (method_is_obsolete(method)) {
        put_flag(into, "obsolete", true);
    }
    if (location.bci < 0) {
        put_flag(into, "native", true);
    } else if (!location_starts_line(location)) {
        put_flag(into, "mid_line", true);
    }
}

void describe_frame(cJSON *into, const StackFrame *frame) {
    put_integer(into, "index", frame->index);
    describe_location(into, frame->location);
}

void describe_frame_with_arguments(cJSON *into, const StackFrame *frame) {
    describe_frame(into, frame);
    TRY(list_variables(put_list(into, "arguments"), frame, ARGUMENTS, BRIEF));
}

void describe_thread(cJSON *into, Session *session, ObjectHandle thread) {
    put_integer(into, "number", (int64_t)session_thread_number(session, thread));
    put_string(into, "name", thread_name(session->debuggee, thread));
}

void describe_object(cJSON *into, Debuggee *debuggee, ObjectHandle object) {
    value_describe(into, debuggee, datum_object(object), NULL, BRIEF);
}

const char *method_declaration(const MethodMirror *method, bool qualified) {
    const char *result = type_name(descriptor_result(method->descriptor));
    return scratch_format("%s%s%s%s", modifiers_text(method->modifiers),
                          *method->name == '<' ? "" : result, *method->name == '<' ? "" : " ",
                          method_title(method) + (qualified ? 0 : strlen(method->owner->name) + 1));
}

/* `declared` may be NULL. The bytecode knows the small integral types only as ints. */
static void describe_cell(cJSON *into, Debuggee *debuggee, Cell cell, const char *declared,
                          ValueStyle style) {
    switch (cell.kind) {
    case CELL_VALUE:
        if (declared && cell.value.type == TYPE_INT && strchr("ZBCS", *declared)) {
            cell.value.type = type_of_letter(*declared);
        }
        value_describe(into, debuggee, cell.value,
                       declared && strchr("L[", *declared) ? declared : NULL, style);
        break;
    case CELL_RETURN_ADDRESS:
        put_string(into, "type", "returnAddress");
        put_integer(into, "value", cell.value.integer);
        put_string(into, "text", scratch_format("@%d", (int)cell.value.integer));
        break;
    case CELL_RELEASED:
        put_string(into, "type", "released");
        put_string(into, "text", "<released>");
        break;
    case CELL_UNINITIALIZED:
        put_string(into, "type", "uninitialized");
        put_integer(into, "id", (int64_t)cell.value.object);
        put_string(
            into, "text",
            scratch_format("new %s", value_text(debuggee, cell.value,
                                                (ValueStyle){.format = 'r', .brief = true})));
        break;
    default:
        put_string(into, "type", cell.kind == CELL_UNSET ? "unset" : "upper");
    }
}

/* Without a local variable table, every slot that holds something is a local. */
static VariableList unnamed_locals(const StackFrame *frame, CellList slots) {
    VariableList locals = {0};
    for (uint32_t slot = method_argument_slots(frame->location.method); slot < slots.count;
         slot++) {
        if (slots.items[slot].kind != CELL_UNSET && slots.items[slot].kind != CELL_UPPER) {
            SCRATCH_PUSH(&locals,
                         (LocalVariable){.name = scratch_format("$slot%u", slot), .slot = slot});
        }
    }
    return locals;
}

static VariableList variables_in(const StackFrame *frame, VariableSet set) {
    VariableList visible = location_listed_variables(frame->location);
    VariableList chosen = {0};
    VECTOR_EACH (variable, &visible) {
        if (variable_is_argument(frame->location.method, variable) == (set == ARGUMENTS)) {
            SCRATCH_PUSH(&chosen, *variable);
        }
    }
    return chosen;
}

void list_variables(cJSON *list, const StackFrame *frame, VariableSet set, ValueStyle style) {
    bool is_named = method_variables(frame->location.method).count > 0;
    VariableList variables = variables_in(frame, set);
    if (variables.count == 0 && (is_named || set == ARGUMENTS)) {
        return;
    }
    bool by_slot = frame->debuggee->is_vitro || !is_named;
    CellList slots = by_slot ? frame_slots(frame) : (CellList){0};
    const Datum *values = by_slot ? NULL : frame_read_all(frame, variables);
    if (!is_named && set == LOCALS) {
        variables = unnamed_locals(frame, slots);
    }
    for (size_t i = 0; i < variables.count; i++) {
        const LocalVariable *variable = &variables.items[i];
        Cell cell = values                         ? (Cell){CELL_VALUE, values[i]}
                    : variable->slot < slots.count ? slots.items[variable->slot]
                                                   : (Cell){.kind = CELL_UNSET};
        cJSON *entry = append_object(list);
        put_string(entry, "name", variable->name);
        put_integer(entry, "slot", variable->slot);
        describe_cell(entry, frame->debuggee, cell, variable->descriptor, style);
        if (!has(entry, "text")) {
            put_string(entry, "text", "<unset>");
        }
    }
}

static const LocalVariable *variable_in_slot(VariableList variables, uint32_t slot) {
    VECTOR_EACH (variable, &variables) {
        if (variable->slot == slot) {
            return variable;
        }
    }
    return NULL;
}

void list_slots(cJSON *list, const StackFrame *frame, CellList slots, ValueStyle style) {
    bool is_named = method_variables(frame->location.method).count > 0;
    VariableList variables = location_live_variables(frame->location);
    for (uint32_t slot = 0; slot < slots.count; slot++) {
        const LocalVariable *variable = variable_in_slot(variables, slot);
        cJSON *entry = append_object(list);
        put_integer(entry, "slot", slot);
        if (variable && is_named) {
            put_string(entry, "name", variable->name);
        }
        describe_cell(entry, frame->debuggee, slots.items[slot],
                      variable ? variable->descriptor : NULL, style);
    }
}

void list_operands(cJSON *list, Debuggee *debuggee, CellList operands, ValueStyle style) {
    VECTOR_EACH (operand, &operands) {
        describe_cell(append_object(list), debuggee, *operand, NULL, style);
    }
}

static void describe_source_line(cJSON *into, const SourceFile *file, int32_t line) {
    put_integer(into, "line", line);
    put_string(into, "text", file->lines.items[line - 1]);
}

void put_source_line(cJSON *into, Session *session, CodeLocation location) {
    int32_t line = location_line(location);
    const SourceFile *file = session_source_at(session, location);
    if (file && (size_t)line <= file->lines.count) {
        describe_source_line(put_object(into, "source"), file, line);
    }
}

void list_source_lines(cJSON *list, const SourceFile *file, int32_t first, int32_t last,
                       int32_t current) {
    for (int32_t line = LARGER(first, 1); line <= last && (size_t)line <= file->lines.count;
         line++) {
        cJSON *entry = append_object(list);
        describe_source_line(entry, file, line);
        if (line == current) {
            put_flag(entry, "current", true);
        }
    }
}

/* A store's variable comes into scope only after it. */
static const char *slot_name(CodeLocation location, const Bytecode *instruction) {
    bool stores = instruction->opcode >= OP_ISTORE && instruction->opcode <= OP_ASTORE;
    VariableList table = method_variables(location.method);
    VECTOR_EACH (variable, &table) {
        if (variable->slot == instruction->index &&
            (variable_is_live(variable, location.bci) ||
             (stores && variable->start == location.bci + instruction->length))) {
            return variable->name;
        }
    }
    return NULL;
}

static const char *operands_text(const Bytecode *instruction) {
    switch (opcode_info[instruction->written].format) {
    case OPERANDS_BYTE:
    case OPERANDS_SHORT:
        return scratch_format("%d", instruction->value);
    case OPERANDS_SLOT:
        return scratch_format("%u", instruction->index);
    case OPERANDS_INCREMENT:
        return scratch_format("%u, %d", instruction->index, instruction->value);
    case OPERANDS_POOL_BYTE:
    case OPERANDS_POOL:
    case OPERANDS_CALL_SITE:
        return scratch_format("#%u", instruction->index);
    case OPERANDS_DIMENSIONS:
        return scratch_format("#%u, %d", instruction->index, instruction->value);
    case OPERANDS_ARRAY_TYPE:
        return instruction->value < TYPE_REFERENCE ? type_info[instruction->value].name : NULL;
    case OPERANDS_BRANCH:
    case OPERANDS_FAR_BRANCH:
        return scratch_format("%d", instruction->target);
    default:
        return NULL;
    }
}

static const char *comment_on(CodeLocation location, const Bytecode *instruction) {
    int32_t line;
    switch (opcode_info[instruction->opcode].format) {
    case OPERANDS_SLOT:
    case OPERANDS_INCREMENT:
        return slot_name(location, instruction);
    case OPERANDS_POOL_BYTE:
    case OPERANDS_POOL:
    case OPERANDS_CALL_SITE:
    case OPERANDS_DIMENSIONS:
        return pool_describe(method_pool(location.method), instruction->index);
    case OPERANDS_BRANCH:
        line = location_line((CodeLocation){location.method, instruction->target});
        return line > 0 && line != location_line(location) ? scratch_format("to line %d", line)
                                                           : NULL;
    default:
        return NULL;
    }
}

static void list_cases(cJSON *list, const Bytecode *instruction, uint32_t bci) {
    for (uint32_t i = 0; i < instruction->case_count; i++) {
        SwitchCase branch = bytecode_case(instruction, bci, i);
        cJSON *entry = append_object(list);
        put_integer(entry, "key", branch.key);
        put_integer(entry, "target", branch.target);
    }
    put_integer(append_object(list), "target", instruction->target);
}

uint32_t describe_instruction(cJSON *into, CodeLocation location) {
    Bytecode instruction = instruction_at(location.method, location.bci);
    put_integer(into, "bci", location.bci);
    put_string(into, "mnemonic",
               scratch_format("%s%s", instruction.wide ? "wide " : "",
                              opcode_info[instruction.written].mnemonic));
    put_string(into, "operands", operands_text(&instruction));
    put_string(into, "comment", comment_on(location, &instruction));
    put_optional(into, "line", location_line(location));
    if (instruction.opcode == OP_TABLESWITCH || instruction.opcode == OP_LOOKUPSWITCH) {
        list_cases(put_list(into, "cases"), &instruction, location.bci);
    }
    return instruction.length;
}
