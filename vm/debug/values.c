#include "vm/debug/values.h"

#include <string.h>

#include "protocol/bytecode/bytecode.h"
#include "vm/classfile/attributes.h"
#include "vm/core/names.h"
#include "vm/debug/ids.h"
#include "vm/library/fields.h"
#include "vm/library/known.h"
#include "vm/link/link.h"
#include "vm/link/loader.h"
#include "vm/runtime/strings.h"

static JdwpBytes keep(Arena *arena, const Buffer *text) {
    return (JdwpBytes){arena_string(arena, buffer_text(text), text->length), text->length};
}

const char *values_signature(Arena *arena, const Class *class) {
    AUTO_BUFFER Buffer text = {0};
    class_append_descriptor(&text, class);
    return keep(arena, &text).bytes;
}

JdwpBytes values_wire_text(Arena *arena, const char *modified_text) {
    AUTO_BUFFER Buffer text = {0};
    utf8_convert(&text, modified_text, strlen(modified_text), UTF8_STANDARD);
    return keep(arena, &text);
}

JdwpBytes values_string_text(Arena *arena, const Object *string) {
    AUTO_BUFFER Buffer text = {0};
    if (string) {
        string_append(&text, string, UTF8_STANDARD);
    }
    return keep(arena, &text);
}

Class *values_find_class(const Class *from, const char *descriptor) {
    if (*descriptor == '[') {
        const Class *component = values_find_class(from, descriptor + 1);
        return component ? component->array_class : NULL;
    }
    if (*descriptor != 'L') {
        return primitive_classes[type_of_letter(*descriptor)];
    }
    const Symbol *name = symbol_intern(descriptor + 1, strcspn(descriptor + 1, ";"));
    if (from && from->name == name) {
        return (Class *)from;
    }
    /* A loader that has not been asked for the name yet would ask its parents first. */
    for (Loader *loader = from ? from->loader : &boot_loader;;
         loader = loader_of(loader_object_parent(*loader->object))) {
        Class *class = loader_find(loader, name);
        if (class || loader == &boot_loader) {
            return class;
        }
    }
}

/* Works for an array type that has no class yet, such as Object[][] for a String[][]. */
static bool is_assignable(Class *class, const Class *from, const char *descriptor) {
    if (*descriptor == '[') {
        return class_is_array(class) && is_assignable(class->component, from, descriptor + 1);
    }
    Class *wanted = values_find_class(from, descriptor);
    return wanted &&
           (class == wanted || (!class_is_primitive(class) && !class_is_primitive(wanted) &&
                                class_is_subtype(class, wanted)));
}

static JdwpError unpack(JdwpValue given, Type type, Value *out) {
    *out = (Value){0};
    if (type == TYPE_REFERENCE) {
        if (!jdwp_tag_is_object(given.tag)) {
            return JDWP_ERROR_TYPE_MISMATCH;
        }
        return given.bits ? ids_object(given.bits, &out->object) : JDWP_OK;
    }
    if (type_info[type].slots == 2) {
        out->j = (int64_t)given.bits;
    } else {
        out->i = (int32_t)given.bits;
    }
    return given.tag == (JdwpTag)type_info[type].letter ? JDWP_OK : JDWP_ERROR_TYPE_MISMATCH;
}

JdwpError values_accept(JdwpValue given, Type type, Class *class, Value *out) {
    JDWP_TRY(unpack(given, type, out));
    bool fits =
        type != TYPE_REFERENCE || !out->object || (class && object_is_instance(out->object, class));
    return fits ? JDWP_OK : JDWP_ERROR_TYPE_MISMATCH;
}

bool values_fit_descriptor(const Object *object, const Class *from, const char *descriptor) {
    return !object || is_assignable(object_class(object), from, descriptor);
}

JdwpError values_accept_declared(JdwpValue given, const Class *from, const char *descriptor,
                                 Value *out) {
    Type type = type_of_letter(*descriptor);
    JDWP_TRY(unpack(given, type, out));
    bool fits = type != TYPE_REFERENCE || values_fit_descriptor(out->object, from, descriptor);
    return fits ? JDWP_OK : JDWP_ERROR_TYPE_MISMATCH;
}

Type values_type_of_kind(Kind kind) {
    static const Type types[KIND_RETURN_ADDRESS + 1] = {
        [KIND_INT] = TYPE_INT,       [KIND_FLOAT] = TYPE_FLOAT,         [KIND_LONG] = TYPE_LONG,
        [KIND_DOUBLE] = TYPE_DOUBLE, [KIND_REFERENCE] = TYPE_REFERENCE,
    };
    return types[kind];
}

/* A frame knows a boolean, byte, char or short only as an int. */
static Type type_in_frame(Type type) {
    return type_info[type].size < sizeof(int32_t) ? TYPE_INT : type;
}

static bool is_ever_stored(const Body *body, unsigned slot) {
    Bytecode instruction;
    for (uint32_t bci = 0; bci < body->code_length &&
                           bytecode_decode(body->code, body->code_length, bci, &instruction);
         bci += instruction.length) {
        if (instruction.opcode == OP_ASTORE && instruction.index == slot) {
            return true;
        }
    }
    return false;
}

/* The descriptor of the variable in the slot, or of a parameter that keeps its slot; else NULL. */
static const char *declared_descriptor(const FrameCursor *frame, unsigned slot) {
    AUTO_RELEASE Arena arena = {0};
    size_t count = 0;
    const LocalVariable *variables = body_variables(frame->body, &arena, &count);
    for (size_t i = 0; variables && i < count; i++) {
        if (variables[i].slot == slot &&
            (unsigned)(LARGER(frame->bci, 0) - variables[i].start) < variables[i].length) {
            return variables[i].descriptor->text;
        }
    }
    unsigned place = !method_is_static(frame->method);
    EACH_PARAMETER (parameter, frame->method->descriptor->text) {
        if (place == slot) {
            return is_ever_stored(frame->body, slot) ? NULL : parameter;
        }
        place += type_info[type_of_letter(*parameter)].slots;
    }
    return NULL;
}

bool values_fit_frame(const FrameCursor *frame, unsigned slot, Type type, Value value) {
    unsigned slots = frame->body->max_slots;
    TypedValue old = slot < slots ? frame_slot(frame, slot) : frame_operand(frame, slot - slots);
    if (values_type_of_kind(old.kind) != type_in_frame(type)) {
        return false;
    }
    if (type != TYPE_REFERENCE) {
        return true;
    }
    if (!value.object) {
        return slot || method_is_static(frame->method); /* all code trusts `this` not to be null */
    }
    /* Whatever the verifier knows of the place holds for the class of what is there. */
    const char *declared = slot < slots ? declared_descriptor(frame, slot) : NULL;
    return (old.value.object && object_is_instance(value.object, object_class(old.value.object))) ||
           (declared && is_assignable(object_class(value.object), frame->method->holder, declared));
}

static bool holds_argument(const FrameCursor *frame, unsigned slot, const char *parameter) {
    TypedValue held = frame_slot(frame, slot);
    Type type = type_of_letter(*parameter);
    if (values_type_of_kind(held.kind) != type_in_frame(type)) {
        return false;
    }
    if (type != TYPE_REFERENCE || !held.value.object) {
        return true;
    }
    const char *declared = declared_descriptor(frame, slot);
    return (declared && starts_with(parameter, declared)) ||
           is_assignable(object_class(held.value.object), frame->method->holder, parameter);
}

bool values_hold_arguments(const FrameCursor *frame) {
    unsigned slot = !method_is_static(frame->method);
    TypedValue receiver = frame_slot(frame, 0);
    bool holds = !slot || (kind_is_object(receiver.kind) &&
                           object_is_instance(receiver.value.object, frame->method->holder));
    EACH_PARAMETER (parameter, frame->method->descriptor->text) {
        holds &= holds_argument(frame, slot, parameter);
        slot += type_info[type_of_letter(*parameter)].slots;
    }
    return holds;
}

unsigned values_operand_place(const FrameCursor *frame, unsigned index) {
    unsigned count = frame_operand_count(frame);
    unsigned place = 0;
    for (; index && place < count; index--) {
        place += frame_operand(frame, place + 1).kind == KIND_UPPER ? 2 : 1;
    }
    return place;
}
