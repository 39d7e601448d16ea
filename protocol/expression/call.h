/* All that the evaluator does by running or changing the program: calls, boxing, new objects,
   loading classes and assignment. */
#pragma once

#include "protocol/expression/lookup.h"

typedef struct Argument {
    HostValue value;
    const char *declared; /* "" if it is not known */
} Argument;

typedef struct CallSite {
    CallKind kind;
    Argument receiver; /* for CALL_VIRTUAL and CALL_SPECIAL */
    HostClass *class;  /* for the other two */
    const char *name;
    const Argument *arguments;
    size_t count;
    /* The descriptors of the method and of its class, or NULL if it is still to be chosen. */
    const char *signature;
    const char *owner;
    bool is_in_doubt; /* see MEMBER_IN_DOUBT */
} CallSite;

/* Without a signature, chooses the overload by the declared types, or failing that by the values'
   own. */
bool call_overload(Evaluation *evaluation, const CallSite *site, HostValue *result);
bool call_by_name(Evaluation *evaluation, HostValue receiver, const char *name,
                  const Argument *arguments, size_t count, HostValue *result);

/* The class as the frame's code sees it, loaded first if need be but not initialised; NULL after a
   failure. */
HostClass *call_load_class(Evaluation *evaluation, const char *descriptor);
/* Its java.lang.Class, likewise. */
HostValue call_class_object(Evaluation *evaluation, const char *descriptor);
/* Before a static member or a constructor is used. */
bool call_initialize(Evaluation *evaluation, HostClass *class);
bool call_new_array(Evaluation *evaluation, const char *descriptor, int32_t length,
                    HostValue *array);

/* Java's assignment conversion to a type that `user`, which may be NULL, names. An int also narrows
   where it loses nothing. Text becomes a real String. */
bool call_convert(Evaluation *evaluation, HostValue *value, const char *descriptor,
                  HostClass *user);
/* Converts the value to the place's type, and stores it. */
bool call_assign(Evaluation *evaluation, const Place *place, const char *descriptor,
                 HostValue *value);
bool call_assign_element(Evaluation *evaluation, HostValue array, int64_t index, HostValue value);
