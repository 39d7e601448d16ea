/* The methods in which work changes threads: those that are given a task, and those that
   run one. Nothing here collects. */
#pragma once

#include "protocol/jdwp/jdwp.h"
#include "vm/core/class.h"

typedef enum HandoverRole {
    HANDOVER_GIVES,   /* the method's entry hands the task over */
    HANDOVER_CREATES, /* the same, and where the library passes the task on later does not count */
    HANDOVER_SPLITS,  /* as GIVES, but so often and so cheaply that only the first ones are noted */
    HANDOVER_RUNS,    /* a frame of the method, or of an override, is running the task */
} HandoverRole;

typedef struct HandoverPoint {
    const char *class_name;
    const char *method_name;
    uint16_t slot; /* that holds the task */
    HandoverRole role;
    JdwpHandoverKind kind;
    int first_release; /* where an earlier one has another method of that name */
} HandoverPoint;

/* Must see a class before the lookups know its points; false if it has none. Needs the debugger's
   lock. */
bool handover_points_bind(Class *class);
/* A counter for each point, which the other call zeroes. */
_Atomic int *handover_point_passes(const HandoverPoint *point);
void handover_points_reset(void);
/* Each gives NULL for any other method. */
const HandoverPoint *handover_point_giving(const Method *method);
const HandoverPoint *handover_point_running(const Method *method);
/* The task that this one is a part of, as a parallel stream's are; else NULL. */
Object *handover_enclosing_task(const Object *task);
