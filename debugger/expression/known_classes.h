/* The classes that an expression can speak of. A class that the VM has not loaded is read from its
   class file, so that typing an expression changes nothing in the program. */
#pragma once

#include "debugger/mirror/method.h"
#include "debugger/symbols/sources.h"
#include "protocol/expression/host.h"

typedef struct UnloadedClass {
    const char *descriptor;
    ClassMirror *class; /* NULL if it has no class file either */
} UnloadedClass;

typedef struct ClassScope {
    Debuggee *debuggee;    /* may be NULL */
    ClassPath *class_path; /* may be NULL, and then so may `sources` */
    Sources *sources;
    CodeLocation location; /* where the expression stands; its method may be NULL */
    ClassMirror *class;    /* that method's, or NULL */
    Evaluation *loader;    /* by which a class with no file may be loaded; NULL if none may */
    /* Counts the times that a class was needed and not to be had, which leaves types in doubt. */
    unsigned misses;
    VECTOR(UnloadedClass) unloaded; /* what has been looked up so far */
} ClassScope;

/* Loaded or from its file, or else NULL. It runs no code. */
ClassMirror *scope_find_class(ClassScope *scope, const char *descriptor);
/* Asks the frame's loader, without initialising the class. NULL if that fails or is not allowed. */
ClassMirror *scope_load_class(ClassScope *scope, const char *descriptor);
/* Either of those, for a class that is known to exist. NULL counts as a miss. */
ClassMirror *scope_need_class(ClassScope *scope, const char *descriptor);
/* The class itself, or its file where a dump has left its code out; or NULL. */
ClassMirror *scope_with_code(ClassScope *scope, ClassMirror *class);
/* The class that this one is declared in, or NULL. */
ClassMirror *scope_outer_class(ClassScope *scope, const ClassMirror *class);
/* NULL if there is none to be found. */
const SourceFile *scope_source(ClassScope *scope);

/* Whether it is declared in a method or an initialiser, with or without a name. */
bool class_is_local(const ClassMirror *class);
bool in_same_package(const char *descriptor, const char *other);
/* Whether they lie in the same top-level class, and so share their private members. */
bool in_same_nest(const char *descriptor, const char *other);
