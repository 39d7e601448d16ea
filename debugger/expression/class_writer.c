#include "debugger/expression/class_writer.h"

#include "debugger/support/failure.h"
#include "protocol/bytecode/class_format.h"

#define CLASS_FILE_MAGIC 0xcafebabe

enum {
    JAVA_8 = 52,
    /* A call's arguments take at most 255 slots, and little else is ever on the stack. */
    MOST_OPERANDS = 264,
    /* Every jump then fits its 16 bits. */
    LONGEST_CODE = INT16_MAX,
};

/* JVMS 4.7.4 */
enum { FRAME_SAME_EXTENDED = 251, FRAME_FULL = 255 };
enum { ITEM_INTEGER = 1, ITEM_FLOAT, ITEM_DOUBLE, ITEM_LONG, ITEM_OBJECT = 7 };

static void put_number(Buffer *out, uint64_t number, int size) {
    while (size--) {
        buffer_append_byte(out, (uint8_t)(number >> size * 8));
    }
}

static void put_all(Buffer *out, const Buffer *part) {
    buffer_append(out, buffer_text(part), part->length);
}

static void check_size(size_t size, size_t limit) {
    if (size > limit) {
        fail("The lambda is too large.");
    }
}

/* ---- The constant pool ---- */

/* Drops the entry that was just appended at `start` if there is one like it. A long or a double
   takes two indexes, of which the second matches nothing. */
static uint16_t intern(ClassWriter *class, size_t start) {
    Buffer *pool = class->pool;
    size_t length = pool->length - start;
    for (size_t i = 0; i < class->constants.count; i++) {
        if (memcmp(pool->bytes + class->constants.items[i], pool->bytes + start, length) == 0) {
            buffer_truncate(pool, start);
            return (uint16_t)(i + 1);
        }
    }
    check_size(class->constants.count, INT16_MAX);
    uint16_t index = (uint16_t)(class->constants.count + 1);
    SCRATCH_PUSH(&class->constants, start);
    if (pool->bytes[start] == CONSTANT_LONG || pool->bytes[start] == CONSTANT_DOUBLE) {
        SCRATCH_PUSH(&class->constants, start);
    }
    return index;
}

static uint16_t constant(ClassWriter *class, ConstantTag tag, uint64_t content, int size) {
    size_t start = class->pool->length;
    put_number(class->pool, tag, 1);
    put_number(class->pool, content, size);
    return intern(class, start);
}

static uint16_t text_constant(ClassWriter *class, const char *text) {
    size_t start = class->pool->length;
    check_size(strlen(text), UINT16_MAX);
    put_number(class->pool, CONSTANT_UTF8, 1);
    put_number(class->pool, strlen(text), 2);
    buffer_append_text(class->pool, text);
    return intern(class, start);
}

static uint16_t pair_constant(ClassWriter *class, ConstantTag tag, uint16_t first,
                              uint16_t second) {
    return constant(class, tag, (uint32_t)first << 16 | second, 4);
}

static uint16_t class_constant(ClassWriter *class, const char *name) {
    return constant(class, CONSTANT_CLASS, text_constant(class, name), 2);
}

/* ---- Classes ---- */

ClassWriter class_writer_begin(const char *name) {
    return (ClassWriter){name, scratch_buffer(), .fields = scratch_buffer(),
                         .methods = scratch_buffer()};
}

static void put_member(ClassWriter *class, Buffer *out, uint16_t flags, const char *name,
                       const char *descriptor) {
    put_number(out, flags, 2);
    put_number(out, text_constant(class, name), 2);
    put_number(out, text_constant(class, descriptor), 2);
}

/* As the only attribute of what precedes it. */
static void put_attribute(ClassWriter *class, Buffer *out, const char *name,
                          const Buffer *content) {
    put_number(out, 1, 2);
    put_number(out, text_constant(class, name), 2);
    put_number(out, content->length, 4);
    put_all(out, content);
}

void write_field(ClassWriter *class, uint16_t flags, const char *name, const char *descriptor) {
    put_member(class, class->fields, flags, name, descriptor);
    put_number(class->fields, 0, 2);
    class->field_count++;
}

Buffer *class_writer_end(ClassWriter *class, const char *interface) {
    Buffer *rest = scratch_buffer();
    put_number(rest, ACC_FINAL | ACC_SUPER | ACC_SYNTHETIC, 2);
    put_number(rest, class_constant(class, class->name), 2);
    put_number(rest, class_constant(class, "java/lang/Object"), 2);
    put_number(rest, 1, 2);
    put_number(rest, class_constant(class, interface), 2);
    put_number(rest, class->field_count, 2);
    put_all(rest, class->fields);
    put_number(rest, class->method_count, 2);
    put_all(rest, class->methods);
    put_number(rest, 0, 2);

    Buffer *file = scratch_buffer();
    put_number(file, CLASS_FILE_MAGIC, 4);
    put_number(file, JAVA_8, 4);
    put_number(file, class->constants.count + 1, 2);
    put_all(file, class->pool);
    put_all(file, rest);
    return file;
}

/* ---- Instructions ---- */

uint16_t new_local(MethodWriter *method, Type type) {
    uint32_t slot = method->slot_count;
    check_size(method->slot_count += type_info[type].slots, INT16_MAX);
    SCRATCH_PUSH(&method->locals, type);
    return (uint16_t)slot;
}

Label new_label(MethodWriter *method) {
    SCRATCH_PUSH(&method->labels, 0);
    return method->labels.count - 1;
}

static void need_frame(MethodWriter *method) {
    if (method->frames.count == 0 || VECTOR_LAST(&method->frames) != method->code->length) {
        SCRATCH_PUSH(&method->frames, method->code->length);
    }
}

void put_label(MethodWriter *method, Label label) {
    method->labels.items[label] = method->code->length;
    need_frame(method);
}

Opcode typed_opcode(Opcode for_int, Type type) {
    static const uint8_t places[TYPE_COUNT] = {[TYPE_LONG] = 1,
                                               [TYPE_FLOAT] = 2,
                                               [TYPE_DOUBLE] = 3,
                                               [TYPE_REFERENCE] = 4,
                                               [TYPE_VOID] = 5};
    return for_int + places[type];
}

/* Even code that nothing reaches needs a frame. */
void put_opcode(MethodWriter *method, Opcode opcode) {
    put_number(method->code, opcode, 1);
    if (opcode_info[opcode].flags & ENDS_FLOW) {
        need_frame(method);
    }
}

static void put_with_index(MethodWriter *method, Opcode opcode, uint16_t index) {
    put_number(method->code, opcode, 1);
    put_number(method->code, index, 2);
}

void put_local(MethodWriter *method, Opcode for_int, Type type, uint16_t slot) {
    bool is_wide = slot > UINT8_MAX;
    put_number(method->code, OP_WIDE, is_wide);
    put_number(method->code, typed_opcode(for_int, type), 1);
    put_number(method->code, slot, 1 + is_wide);
}

void put_jump(MethodWriter *method, Opcode opcode, Label label) {
    SCRATCH_PUSH(&method->jumps, (Jump){method->code->length, label});
    put_with_index(method, opcode, 0);
    if (opcode == OP_GOTO) {
        need_frame(method);
    }
}

void put_constant(MethodWriter *method, Type type, uint64_t bits) {
    ClassWriter *class = method->class;
    if (type == TYPE_REFERENCE) {
        put_opcode(method, OP_ACONST_NULL);
    } else if (type_info[type].slots == 2) {
        ConstantTag tag = type == TYPE_LONG ? CONSTANT_LONG : CONSTANT_DOUBLE;
        put_with_index(method, OP_LDC2_W, constant(class, tag, bits, 8));
    } else {
        ConstantTag tag = type == TYPE_FLOAT ? CONSTANT_FLOAT : CONSTANT_INTEGER;
        put_with_index(method, OP_LDC_W, constant(class, tag, bits, 4));
    }
}

void put_string_constant(MethodWriter *method, const char *modified_utf8) {
    uint16_t text = text_constant(method->class, modified_utf8);
    put_with_index(method, OP_LDC_W, constant(method->class, CONSTANT_STRING, text, 2));
}

void put_class_instruction(MethodWriter *method, Opcode opcode, const char *class) {
    put_with_index(method, opcode, class_constant(method->class, class));
}

void put_member_instruction(MethodWriter *method, Opcode opcode, const char *class,
                            const char *name, const char *descriptor) {
    ClassWriter *writer = method->class;
    uint16_t name_index = text_constant(writer, name);
    uint16_t member = pair_constant(writer, CONSTANT_NAME_AND_TYPE, name_index,
                                    text_constant(writer, descriptor));
    ConstantTag tag = *descriptor == '(' ? CONSTANT_METHOD : CONSTANT_FIELD;
    put_with_index(method, opcode,
                   pair_constant(writer, tag, class_constant(writer, class), member));
}

/* ---- Methods ---- */

MethodWriter method_writer_begin(ClassWriter *class, const char *name, const char *descriptor) {
    MethodWriter method = {class, name, descriptor, scratch_buffer(), .slot_count = 1};
    EACH_PARAMETER (parameter, descriptor) {
        new_local(&method, type_of_letter(*parameter));
    }
    return method;
}

static void put_frame_item(ClassWriter *class, Buffer *out, Type type, const char *name) {
    put_number(out,
               type == TYPE_REFERENCE ? ITEM_OBJECT
               : type == TYPE_LONG    ? ITEM_LONG
               : type == TYPE_DOUBLE  ? ITEM_DOUBLE
               : type == TYPE_FLOAT   ? ITEM_FLOAT
                                      : ITEM_INTEGER,
               1);
    if (type == TYPE_REFERENCE) {
        put_number(out, class_constant(class, name), 2);
    }
}

/* `start` is where the method's own code begins, after the prologue. */
static Buffer *stack_map(const MethodWriter *method, size_t start) {
    Buffer *map = scratch_buffer();
    put_number(map, method->frames.count, 2);
    for (size_t i = 0; i < method->frames.count; i++) {
        size_t offset = method->frames.items[i];
        put_number(map, i ? FRAME_SAME_EXTENDED : FRAME_FULL, 1);
        put_number(map, i ? offset - method->frames.items[i - 1] - 1 : start + offset, 2);
        if (i == 0) {
            put_number(map, method->locals.count + 1, 2);
            put_frame_item(method->class, map, TYPE_REFERENCE, method->class->name);
            VECTOR_EACH (type, &method->locals) {
                put_frame_item(method->class, map, *type, "java/lang/Object");
            }
            put_number(map, 0, 2);
        }
    }
    return map;
}

static Buffer *prologue_of(const MethodWriter *method) {
    MethodWriter prologue = {method->class, .code = scratch_buffer()};
    uint32_t slot = 1;
    for (size_t i = 0; i < method->locals.count; i++) {
        Type type = method->locals.items[i];
        if (i >= descriptor_argument_count(method->descriptor)) {
            put_constant(&prologue, type, 0);
            put_local(&prologue, OP_ISTORE, type, (uint16_t)slot);
        }
        slot += type_info[type].slots;
    }
    return prologue.code;
}

void method_writer_end(MethodWriter *method) {
    ClassWriter *class = method->class;
    Buffer *code = prologue_of(method);
    size_t start = code->length;
    check_size(start + method->code->length, LONGEST_CODE);
    VECTOR_EACH (jump, &method->jumps) {
        size_t distance = method->labels.items[jump->label] - jump->offset;
        method->code->bytes[jump->offset + 1] = (char)(distance >> 8);
        method->code->bytes[jump->offset + 2] = (char)distance;
    }
    put_all(code, method->code);
    method->frames.count--; /* nothing follows the last instruction */

    Buffer *attribute = scratch_buffer();
    put_number(attribute, MOST_OPERANDS, 2);
    put_number(attribute, method->slot_count, 2);
    put_number(attribute, code->length, 4);
    put_all(attribute, code);
    put_number(attribute, 0, 2); /* no handlers */
    put_attribute(class, attribute, "StackMapTable", stack_map(method, start));
    put_member(class, class->methods, ACC_PUBLIC, method->name, method->descriptor);
    put_attribute(class, class->methods, "Code", attribute);
    class->method_count++;
}
