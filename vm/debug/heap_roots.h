/* The collector's roots, as a person would name them. The world must be stopped. */
#pragma once

#include "include/target.h"
#include "vm/threads/walker.h"

typedef struct HeapRoot {
    JdwpRootKind kind;
    Object *object;
    /* These where they apply. */
    Thread *thread;
    const FrameCursor *frame;
    int32_t depth;
    int32_t slot;
    const Field *field;
    const char *role; /* what the VM keeps it for */
} HeapRoot;

typedef void HeapRootVisitor(void *context, const HeapRoot *root);

/* Frames, threads, JNI's global references, and the classes that are never unloaded, with their
   static fields. */
void heap_roots_of_program(HeapRootVisitor *visit, void *context);
/* The rest, which explain less: local handles, and whatever the VM and the debugger hold. */
void heap_roots_of_vm(HeapRootVisitor *visit, void *context);

TargetRoot heap_root_describe(Arena *arena, const HeapRoot *root);
