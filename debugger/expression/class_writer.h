/* Writes a small class file, in scratch memory.

   Its methods keep to a form that makes their stack maps trivial: each intermediate value has a
   local of its own, every reference there counts as an Object, and the operand stack is empty at
   every label. All locals are set on entry, so one frame describes all the labels of a method. */
#pragma once

#include "debugger/support/scratch.h"
#include "protocol/bytecode/bytecode.h"
#include "protocol/bytecode/descriptor.h"

typedef struct ClassWriter {
    const char *name; /* in internal form, as are all classes here */
    Buffer *pool;
    VECTOR(size_t) constants; /* where each begins in the pool, by its index less one */
    Buffer *fields;
    Buffer *methods;
    uint16_t field_count;
    uint16_t method_count;
} ClassWriter;

typedef size_t Label;

typedef struct Jump {
    size_t offset; /* of the instruction */
    Label label;
} Jump;

typedef struct MethodWriter {
    ClassWriter *class;
    const char *name;
    const char *descriptor;
    Buffer *code;
    VECTOR(Type) locals; /* after `this`; the parameters come first */
    uint32_t slot_count;
    VECTOR(size_t) labels; /* their offsets */
    VECTOR(size_t) frames; /* the offsets that need one, in order */
    VECTOR(Jump) jumps;
} MethodWriter;

ClassWriter class_writer_begin(const char *name);
void write_field(ClassWriter *class, uint16_t flags, const char *name, const char *descriptor);
/* A final class that extends Object and implements the interface. */
Buffer *class_writer_end(ClassWriter *class, const char *interface);

/* A public instance method. Its code must not run off its end. */
MethodWriter method_writer_begin(ClassWriter *class, const char *name, const char *descriptor);
void method_writer_end(MethodWriter *method);

/* Returns its slot. */
uint16_t new_local(MethodWriter *method, Type type);
Label new_label(MethodWriter *method);
void put_label(MethodWriter *method, Label label);

/* For the opcodes that come in runs of int, long, float, double and reference. */
Opcode typed_opcode(Opcode for_int, Type type);
void put_opcode(MethodWriter *method, Opcode opcode);
/* `for_int` is OP_ILOAD or OP_ISTORE. */
void put_local(MethodWriter *method, Opcode for_int, Type type, uint16_t slot);
void put_jump(MethodWriter *method, Opcode opcode, Label label);
/* A reference is null. */
void put_constant(MethodWriter *method, Type type, uint64_t bits);
void put_string_constant(MethodWriter *method, const char *modified_utf8);
void put_class_instruction(MethodWriter *method, Opcode opcode, const char *class);
/* A field instruction, or an invoke of a class's method. */
void put_member_instruction(MethodWriter *method, Opcode opcode, const char *class,
                            const char *name, const char *descriptor);
