/* An expander builds the nodes that replace a call of a library method: the EXPAND column of
   library/intrinsic_table.h. This is what the files of this folder share. */
#pragma once

#include "vm/jit/front/builder.h"

/* Begins the definition of the function that the table calls EXPAND(name, detail). It leaves the
   call's value, if any, in `result`. If it declines, it builds nothing and returns false. */
#define EXPANDER(name)                                                                           \
    bool expand_##name(UNUSED Builder *builder, UNUSED const Call *call, UNUSED intptr_t detail, \
                       UNUSED Node **result)

#define EXPAND(name, detail) EXPANDER(name);
#include "vm/library/intrinsic_table.h"

/* A C routine gets all its arguments in registers. */
enum { MOST_INPUTS = 6 };

/* Copies the arguments without the empty halves of longs and doubles, and returns their count. */
unsigned call_gather(const Call *call, Node **inputs);
/* If so, an expander that writes to the heap declines, as it would hide the write. */
bool debugger_watches_writes(void);
/* Whether a debugger has probed or replaced the method, or what it has been seen to call, so many
   levels down. The code is invalidated if one does so later. */
bool method_is_watched(Graph *graph, const Method *method, unsigned levels);
/* Calls a routine that may write anywhere. A case that it declines goes to the method itself. */
bool call_or_fall_back(Builder *builder, const Call *call, intptr_t routine, unsigned count,
                       Node *const *inputs, Node **result);
/* Whether an access with this base may have to go through outside/raw_memory.h. */
bool may_be_shadowed(const Builder *builder, Node *base);
/* The Class of a mirror that is not null, as a constant where it is known. */
Node *build_mirrored(Builder *builder, Node *mirror);

static inline Node *build_truth(Builder *builder, Test test) {
    return build_select(builder, test, int_constant(builder, 1), int_constant(builder, 0));
}
