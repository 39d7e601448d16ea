/* What a class's name means in an expression (JLS 6.5.5). Imports are read from the source. Where
   that is missing, or has no such name, the classes that the class file mentions stand in for
   them. Each function gives a descriptor, or NULL if there is no such class. */
#pragma once

#include "debugger/expression/known_classes.h"
#include "debugger/expression/parser.h"

/* `at` is for the message when the name is ambiguous. */
const char *resolve_simple_class(ClassScope *scope, const char *name, const char *at);
const char *resolve_nested_class(ClassScope *scope, const char *outer, const char *name);
/* `package` is dotted. */
const char *resolve_package_member(ClassScope *scope, const char *package, const char *name);
/* Also takes primitives. It leaves out the type's dimensions. */
const char *resolve_element_type(ClassScope *scope, const TypeName *type);
/* The classes whose static members of this name are imported: by that name, or else on demand.
   Without the source, they are those that could have been: whose member of the name is in use. */
ClassList static_import_owners(ClassScope *scope, const char *name, bool on_demand);
