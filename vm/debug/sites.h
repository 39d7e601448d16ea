/* Where requests meet code: a site is one probe, shared by every request that can match there.
   Changing sites needs the debugger's lock. */
#pragma once

#include "vm/debug/request.h"

struct ProbeSite {
    Probe probe;
    Body *body;
    int32_t bci;
    SharedRequests requests;
    _Atomic bool has_effects; /* it has, or has had, requests other than breakpoints */
    Handle watched;           /* the cell that `probe.only_object` names when it is set */
    Field *_Atomic field;     /* what a field instruction resolves to, once that is known */
};

/* Whether this kind of event is found by probes all over the program. */
bool sites_are_needed(JdwpEventKind kind);
/* These put the request at each instruction there that it can match. */
void sites_place_in(Request *request, Class *class);
void sites_place_in_method(Request *request, Method *method);
/* Extends a breakpoint to its method's new body, if that does the same as one that has it. */
bool sites_follow_swap(Request *breakpoint);
void sites_remove(Request *request);
void sites_remove_from_method(Request *request, const Method *method);
/* Makes compiled code obey the changes so far. Objects can move. */
void sites_commit(void);
/* At a safepoint, before the class or one version of it is freed. */
void sites_forget_version(Request *request, const ConstantPool *version);
void sites_forget_class(Request *request, const Class *class);
