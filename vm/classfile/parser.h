/* Turns a class file into metadata. It loads nothing and touches no Java object. */
#pragma once

#include "vm/core/class.h"

typedef struct ParseOptions {
    const char *name; /* for messages; NULL when the caller does not know it */
    bool trusted;     /* a boot class: only its bounds are checked */
    bool privileged;  /* the VM's annotations count */
    bool lax_names;   /* a generated accessor or hidden class, whose names HotSpot lets pass */
    bool mortal;      /* the class or version may be freed; then pool_release must be called */
    bool preview;     /* --enable-preview */
} ParseOptions;

typedef struct ParseFailure {
    const char *error_class; /* such as "java/lang/ClassFormatError" */
    char *message;           /* for the caller to free */
} ParseFailure;

/* Fills the parsed members of a zeroed class from its own arena. The metadata points into `file`,
   which must live as long as the class. */
bool class_parse(Class *class, Bytes file, const ParseOptions *options, ParseFailure *failure);
