/* The text of a VerifyError, laid out as HotSpot's, which people know how to read and search for.
 */
#include "vm/core/names.h"
#include "vm/link/verify/verifier.h"

const char *type_text(Verifier *verifier, Cell type) {
    static const char *const names[] = {
        [KIND_UNSET] = "top", [KIND_INT] = "integer",   [KIND_FLOAT] = "float",
        [KIND_LONG] = "long", [KIND_DOUBLE] = "double", [KIND_RETURN_ADDRESS] = "return address"};
    switch (cell_kind(type)) {
    case KIND_UPPER:
        return TEXT(verifier, "%s_2nd", names[cell_detail(type)]);
    case KIND_UNINITIALIZED:
        return type == CELL_UNINITIALIZED_THIS
                   ? "uninitializedThis"
                   : TEXT(verifier, "uninitialized %u", cell_detail(type));
    case KIND_REFERENCE:
        return type == CELL_NULL ? "null"
                                 : TEXT(verifier, "'%.*s'", (int)type_name(verifier, type)->length,
                                        type_name(verifier, type)->text);
    default:
        return names[cell_kind(type)];
    }
}

const char *cell_text(Verifier *verifier, const FlowState *state, unsigned index) {
    unsigned slots = verifier->body->max_slots;
    return TEXT(verifier, "%s (%s, %s[%u])", type_text(verifier, state->cells[index]),
                state == verifier->state ? "current frame" : "stack map",
                index < slots ? "locals" : "stack", index < slots ? index : index - slots);
}

const char *mismatch_text(Verifier *verifier, const char *given, const char *wanted) {
    return wanted ? TEXT(verifier, "Type %s is not assignable to %s", given, wanted)
                  : TEXT(verifier, "Invalid type: %s", given);
}

static void append_cells(Verifier *verifier, Buffer *out, const char *label, const Cell *cells,
                         unsigned count) {
    buffer_format(out, "    %s: {", label);
    for (unsigned i = 0; i < count; i++) {
        buffer_format(out, "%s %s", i ? "," : "", type_text(verifier, cells[i]));
    }
    buffer_append_text(out, " }\n");
}

static void append_frame(Verifier *verifier, Buffer *out, const char *title, const Declared *frame,
                         unsigned depth) {
    const FlowState *state = frame->state;
    buffer_format(out, "  %s Frame:\n    bci: @%u\n    flags: {%s }\n", title, frame->bci,
                  state->constructing ? " flagThisUninit" : "");
    append_cells(verifier, out, "locals", state->cells, frame->slot_count);
    append_cells(verifier, out, "stack", state->cells + verifier->body->max_slots, depth);
}

static void append_code(Buffer *out, const Body *body) {
    enum { ROW = 16 };
    buffer_append_text(out, "  Bytecode:\n");
    for (unsigned i = 0; i < body->code_length; i++) {
        if (i % ROW == 0) {
            buffer_format(out, "    %07x:", i);
        }
        bool last = i % ROW == ROW - 1 || i + 1 == body->code_length;
        buffer_format(out, "%s%02x%s", i % 2 ? "" : " ", body->code[i], last ? "\n" : "");
    }
    for (unsigned i = 0; i < body->handler_count; i++) {
        const ExceptionHandler *handler = &body->handlers[i];
        buffer_format(out, "%s    bci [%u, %u] => handler: %u\n",
                      i ? "" : "  Exception Handler Table:\n", handler->start, handler->end,
                      handler->target);
    }
}

static void append_details(Verifier *verifier, Buffer *out, const Fault *fault) {
    const Body *body = verifier->body;
    unsigned opcode = verifier->bci < body->code_length ? body->code[verifier->bci] : OPCODE_COUNT;
    buffer_format(out,
                  "\nException Details:\n  Location:\n    %s.%s%s @%u: %s\n  Reason:\n    %s\n",
                  verifier->class->name->text, body->method->name->text,
                  body->method->descriptor->text, verifier->bci,
                  opcode < OPCODE_COUNT               ? opcode_info[opcode].mnemonic
                  : verifier->bci < body->code_length ? "<illegal>"
                                                      : "<invalid>",
                  fault->reason ? fault->reason : "Error exists in the bytecode");
    if (fault->shows_frame) {
        Declared current = {verifier->state, verifier->slot_count, verifier->bci};
        append_frame(verifier, out, "Current", &current, verifier->first_depth);
    }
    if (fault->declared) {
        append_frame(verifier, out, "Stackmap", fault->declared, fault->declared->state->depth);
    }
    append_code(out, body);
}

void verifier_abandon(Verifier *verifier) {
    longjmp(verifier->escape, 1);
}

static _Noreturn void refuse_as(Verifier *verifier, const char *error_class, const char *message) {
    const Method *method = verifier->body->method;
    if (verifier->inferring) {
        message =
            TEXT(verifier, "(class: %s, method: %s signature: %s) %s", verifier->class->name->text,
                 method->name->text, method->descriptor->text, message);
    }
    verifier->error_class = error_class;
    verifier->error_message = verifier->error_message ? verifier->error_message : message;
    verifier_abandon(verifier);
}

static const char *detailed_text(Verifier *verifier, const Fault *fault) {
    AUTO_BUFFER Buffer text = {0};
    buffer_append_text(&text, fault->message);
    append_details(verifier, &text, fault);
    return arena_string(&verifier->arena, text.bytes, text.length);
}

void refuse(Verifier *verifier, const Fault *fault) {
    const char *brief = fault->old_message ? fault->old_message : fault->message;
    refuse_as(verifier, "java/lang/VerifyError",
              verifier->inferring ? brief : detailed_text(verifier, fault));
}

void refuse_format(Verifier *verifier, const char *message) {
    const Method *method = verifier->body->method;
    if (!verifier->inferring) {
        message = TEXT(
            verifier, "%s in method '%s'", message,
            signature_name(&verifier->arena, verifier->class, method->name, method->descriptor));
    }
    refuse_as(verifier, "java/lang/ClassFormatError", message);
}

void refuse_operand(Verifier *verifier, const char *wanted, const char *message,
                    const char *old_message) {
    const char *given =
        cell_text(verifier, verifier->state, verifier->body->max_slots + verifier->state->depth);
    REFUSE(verifier, message, old_message, mismatch_text(verifier, given, wanted), true);
}
