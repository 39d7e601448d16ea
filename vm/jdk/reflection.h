/* Between the VM's metadata and the objects of java.lang.reflect. */
#pragma once

#include "vm/core/class.h"
#include "vm/link/hooks.h"

/* The access flags that the library may see. */
enum { METHOD_MODIFIERS = 0x1dff, FIELD_MODIFIERS = 0x50df };

/* A new Method, or for <init> a Constructor. */
Object *reflect_method(Thread *thread, Method *method);
Object *reflect_field(Thread *thread, Field *field);

/* What a Method or Constructor, and a Field, stand for. */
Method *reflected_method(const Object *executable);
Field *reflected_field(const Object *field);

bool class_is_record(const Class *class);
/* A final field that not even reflection may change. */
bool field_is_trusted_final(const Field *field);
bool method_is_constructor(const Method *method);
