/* The fields and methods that a type has (JLS 8.2), and whether the expression may use them
   (JLS 6.6). Those that Java would refuse are still found, since a debugger may look anywhere. */
#pragma once

#include "debugger/expression/types.h"

typedef struct Member {
    FieldMirror *field;
    MethodMirror *method;
    SourceType *owner; /* the declaring class, as a supertype of the type that was searched */
    bool is_legal;     /* inherited and accessible */
} Member;

typedef VECTOR(Member) MemberList;

/* A legal one if there is any; otherwise the nearest, or one whose `field` is NULL. */
Member find_field(TypeSystem *types, SourceType *type, const char *name);
/* Without those that are overridden or hidden. "<init>" gives the constructors. */
MemberList find_methods(TypeSystem *types, SourceType *type, const char *name);
/* The one abstract method of a functional interface. Its `method` is NULL for any other type. */
Member functional_method(TypeSystem *types, SourceType *type);
/* Whether it is a constant variable (JLS 4.12.4), whose use initialises no class. */
bool field_constant(const FieldMirror *field, HostValue *value);

/* What the compiler calls a captured variable's field, and the field of the outer instance. */
#define CAPTURED_PREFIX "val$"
#define OUTER_PREFIX "this$"

/* What an inner class's constructors take besides the parameters that the source declares. */
typedef struct HiddenParameters {
    const char *outer;  /* the descriptor of the enclosing instance, which comes first; or NULL */
    FieldList captured; /* the fields for the captured variables, which come last */
} HiddenParameters;

HiddenParameters hidden_parameters(ClassScope *scope, ClassMirror *class);
/* The method's descriptor without those. */
const char *declared_descriptor(ClassScope *scope, const MethodMirror *method);
