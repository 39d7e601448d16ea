/* What an IR_VECTOR_LOOP node does. Its first input is the number of elements, a multiple of the
   number of lanes; it gives the result of its reduction, if it has one. */
#pragma once

#include "vm/jit/machine.h"

/* Each step takes a vector register, and each input a general one. */
enum { MOST_STEPS = 14, MOST_VECTOR_INPUTS = 12 };

/* One node of the scalar loop, done on all lanes. Step n keeps its value in vector register n. */
typedef struct Step {
    const Node *node;
    Operation operation; /* the node's, or what its selection amounts to */
    bool is_invariant;   /* the node is from outside the loop, and fills every lane */
    /* For an invariant, its input; for an access, that of its array, which its first index follows.
       Outside the heap they are null and an address. 0 for a number. */
    uint8_t input;
    uint8_t operands[2]; /* earlier steps */
} Step;

typedef struct VectorLoop {
    Step steps[MOST_STEPS];
    unsigned step_count;
    unsigned lane_size;
    int term; /* the step that is reduced, or -1 */
    Operation reduction;
} VectorLoop;
