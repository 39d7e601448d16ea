/* Resolution of symbolic references, on first use. A result, or a LinkageError, is kept. */
#pragma once

#include "protocol/bytecode/bytecode.h"
#include "vm/core/class.h"

Class *resolve_class(Thread *thread, ConstantPool *pool, unsigned index);

/* Finds the member and checks access and loader constraints; a NULL `from` skips the checks. */
Field *resolve_field_in(Thread *thread, Class *from, Class *owner, Symbol *name,
                        Symbol *descriptor);
/* invokeBasic and the linkTo methods resolve to their Method for this descriptor. The other
   signature-polymorphic methods resolve to their one declaration. */
Method *resolve_method_in(Thread *thread, Class *from, Class *owner, Symbol *name,
                          Symbol *descriptor, bool interface);
/* Throws unless the method is static exactly when the instruction wants it to be. */
bool resolve_check_static(Thread *thread, const Method *method, Opcode opcode);
/* The method that invokespecial from `from` runs, given what `owner` resolved to. */
Method *resolve_special(Thread *thread, Class *from, Class *owner, Method *resolved);

/* The reference of a field or invoke instruction, with that instruction's own checks. For
   invokespecial the result is the method to run. */
Field *resolve_field(Thread *thread, Body *body, unsigned index, Opcode opcode);
Method *resolve_method(Thread *thread, ConstantPool *pool, unsigned index, Opcode opcode);

/* Any loadable constant as an object, numbers boxed. The cell holds null for a dynamic null. */
Handle resolve_constant(Thread *thread, ConstantPool *pool, unsigned index);

/* An invokedynamic, or a call of MethodHandle.invoke and kin: a static call of `adapter` with the
   site's arguments and then the appendix, if there is one. */
typedef struct LinkedCall {
    Method *adapter;
    Handle appendix; /* a class root, or NULL */
    Handle failure;  /* instead of both: the LinkageError that this site throws */
} LinkedCall;

bool method_is_polymorphic(const Method *method);
/* Whether a call of this resolved method needs a LinkedCall. */
bool method_needs_linking(const Method *method);
/* Each call links anew; the instruction keeps the first answer. A new failure is left pending. */
LinkedCall *resolve_linked_call(Thread *thread, ConstantPool *pool, unsigned index);
