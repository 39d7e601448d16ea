/* Between the wire's values and the VM's, with the checks that keep a debugger's writes from
   breaking verified types. Nothing here collects or loads a class. */
#pragma once

#include "protocol/jdwp/jdwp.h"
#include "vm/threads/walker.h"

const char *values_signature(Arena *arena, const Class *class);
/* Standard UTF-8, of a class file's text and of a String, which may be null. */
JdwpBytes values_wire_text(Arena *arena, const char *modified_text);
JdwpBytes values_string_text(Arena *arena, const Object *string);

/* The loaded class that the descriptor starting here names in `from`'s loader, or NULL. */
Class *values_find_class(const Class *from, const char *descriptor);
/* The value for a place of this type. A reference must be null or an instance of `class`, so a
   NULL class admits only null. */
JdwpError values_accept(JdwpValue given, Type type, Class *class, Value *out);
/* The same, for a place that `from` declares with this descriptor. */
JdwpError values_accept_declared(JdwpValue given, const Class *from, const char *descriptor,
                                 Value *out);

/* Whether that place could hold the object, which may be null. */
bool values_fit_descriptor(const Object *object, const Class *from, const char *descriptor);

/* The type of an int, float, long, double or reference; 0 for the other kinds. */
Type values_type_of_kind(Kind kind);
/* Checks a new value for one of the frame's slots, or with `slot` past them for an operand, against
   what is there and what is declared. A reference is raw. */
bool values_fit_frame(const FrameCursor *frame, unsigned slot, Type type, Value value);
/* Whether the first slots still hold values of the method's parameter types. */
bool values_hold_arguments(const FrameCursor *frame);
/* The place among the operands' slots of the operand that counts a long or a double as one. */
unsigned values_operand_place(const FrameCursor *frame, unsigned index);
