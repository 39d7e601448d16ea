/* What a slice or a search has selected, as a value to show. */
#pragma once

#include "debugger/values/value.h"
#include "protocol/expression/selection.h"

typedef struct Excerpt {
    VECTOR(Selected) elements; /* the first of them */
    size_t count;
} Excerpt;

/* Keeps as many elements as the style shows. In scratch memory. */
Excerpt *excerpt_collect(Evaluation *evaluation, const Expression *selection, ValueStyle style);
/* Adds `text`, `count` and `children`: VALUEs whose `name` is an index in brackets, or a key.
   If those are not all, `shown` tells how many they are. */
void excerpt_describe(cJSON *into, Debuggee *debuggee, const Excerpt *excerpt, ValueStyle style);
