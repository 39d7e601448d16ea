/* What a class's name means in an expression. The source's imports are gone, so the classes that
   the frame's own class file mentions stand in for them. Each function gives a descriptor, or NULL
   if there is no such class. */
#pragma once

#include "debugger/expression/parser.h"
#include "debugger/mirror/class.h"

typedef struct ClassScope {
    Debuggee *debuggee; /* may be NULL */
    ClassMirror *class; /* whose code the expression stands in; may be NULL */
    Evaluation *loader; /* by which classes may be loaded; NULL if none may */
} ClassScope;

/* NULL if it is not loaded. */
ClassMirror *scope_find_class(const ClassScope *scope, const char *descriptor);
/* The loaded class that this one is declared in, or NULL. */
ClassMirror *scope_outer_class(const ClassScope *scope, const ClassMirror *class);

/* `at` is for the message when the name is ambiguous. */
const char *resolve_simple_class(const ClassScope *scope, const char *name, const char *at);
const char *resolve_nested_class(const ClassScope *scope, const char *outer, const char *name);
/* `package` is dotted. */
const char *resolve_package_member(const ClassScope *scope, const char *package, const char *name);
/* Also takes primitives and arrays. */
const char *resolve_type(const ClassScope *scope, const TypeName *type);
