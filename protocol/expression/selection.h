/* Slices and searches: some of the elements of an array or a collection, read in place. A selection
   is no value of Java's. It can be walked, counted, indexed and narrowed by another. */
#pragma once

#include "protocol/expression/expression.h"

typedef struct Selected {
    int64_t index; /* in the array or the collection */
    bool has_key;  /* it is a map's */
    HostValue key;
    HostValue value;
} Selected;

/* Returns whether to go on. */
typedef bool SelectionVisitor(void *context, const Selected *element);

/* A slice of a String is a String, and so no selection. */
bool is_selection(const Expression *node);
bool selection_walk(Evaluation *evaluation, const Expression *node, SelectionVisitor *visit,
                    void *context);
/* `index` counts within the selection. */
bool selection_element(Evaluation *evaluation, const Expression *node, int64_t index,
                       HostValue *result);
/* For SLICE, SEARCH and COUNT, where a value is wanted. */
bool selection_evaluate(Evaluation *evaluation, const Expression *node, HostValue *result);
