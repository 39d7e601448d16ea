/* A place in the code as the user types it, and the places that it comes to mean. */
#pragma once

#include "debugger/mirror/lambdas.h"

typedef struct Session Session;

/* Either `line`, with `file` or `class`; or `class` and `method`; or `class` alone. */
typedef struct Spec {
    const char *file;    /* perhaps with folders before it */
    const char *package; /* of the file that a path names, as "a/b/" or ""; NULL if not known */
    const char *class;
    const char *method;
    const char *parameters;   /* as typed between the parentheses; NULL for every overload */
    const char *inlined_from; /* the key of the method's file, if it is an inline function */
    int32_t line;
    int32_t offset;    /* -1 for the method's start */
    int32_t lambda;    /* which of the line's lambdas, from 1; 0 for them all and the line itself */
    bool program_only; /* the class path has a class of this name, so the JDK's are not meant */
} Spec;

/* A bare line, offset or method is completed from the selected frame or the main class. */
Spec spec_take(Session *session, const char **cursor);
Spec spec_of_class(Session *session, const char *typed);
Spec spec_of_method(const MethodMirror *method);
bool is_source_file_name(const char *name);
Spec spec_copy(Arena *arena, const Spec *spec);
const char *spec_text(const Spec *spec);

/* The file of the class that a spec with a line means; NULL if it has no code from there. */
const SourceName *spec_source_in(const Spec *spec, ClassMirror *class);
bool spec_covers(const Spec *spec, ClassMirror *class);
ClassList spec_loaded_classes(Session *session, const Spec *spec);
/* The loaded classes, and the class files of those that are not loaded. */
ClassList spec_known_classes(Session *session, const Spec *spec);
/* Only the class files. */
ClassList spec_class_files(Session *session, const Spec *spec);
MethodList spec_methods(const Spec *spec, ClassMirror *class);
/* Where the spec stops in one of its methods, or in one that overrides it. */
void spec_add_method_places(const Spec *spec, MethodMirror *method, LocationList *places);
LocationList spec_locations(Session *session, const Spec *spec, ClassList classes);
/* Fails with the reason if the spec means no place in these classes, and no class still to come can
   change that. */
void spec_check(Session *session, const Spec *spec, ClassList classes);
/* " Did you mean ...?" for a class that is not known, or "". */
const char *spec_class_suggestion(Session *session, const Spec *spec);
