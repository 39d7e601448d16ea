/* The evaluator's host for reading the debuggee's classes and heap through the mirrors. It has no
   frame and runs nothing. A mirror's failure jumps straight through the evaluator. */
#pragma once

#include "debugger/values/value.h"
#include "protocol/expression/host.h"

/* An evaluation's context is a Reader, or starts with one. */
typedef struct Reader {
    Debuggee *debuggee; /* NULL when there is no program */
    /* The stretch of an array that was read last, which spares a round trip for each element.
       Whoever runs or changes the program zeroes it. */
    struct ArrayWindow {
        ObjectHandle array;
        uint32_t length;
        uint32_t first;
        Datum *elements;
    } window;
    bool reads_ahead; /* the nodes of a collection are being walked, and all their fields used */
    size_t reads;
} Reader;

extern const ExpressionHost reader_host;

/* In scratch memory. `context` is kept. */
Evaluation *evaluation_begin(const ExpressionHost *host, void *context, ClassMirror *frame_class);
/* Calls `fail_at` if the evaluation has failed. `source` may be NULL. */
void evaluation_check(const Evaluation *evaluation, const char *source);

static inline HostClass *host_class(ClassMirror *class) {
    return (HostClass *)class;
}

static inline ClassMirror *mirror_class(HostClass *class) {
    return (ClassMirror *)class;
}

HostValue value_from_datum(Datum datum);
Datum datum_from_value(HostValue value);
HostValue value_from_result(const Result *result);
Result result_from_value(HostValue value, const char *declared);
JavaText java_text(const HostText *text);
