/* The compiler's doors on a processor that has no compiler: everything stays interpreted. */
#include <stdio.h>

#include "vm/jit/jit.h"
#include "vm/options/compiler_settings.h"
#include "vm/options/options.h"
#include "vm/threads/memory_fault.h"

JitSettings jit_settings = {.use_compiler = true};

const char *jit_disable_passes(UNUSED const char *names) {
    return NULL;
}

bool machine_skip_instruction(UNUSED ucontext_t *context) {
    return false;
}

void jit_initialize(UNUSED Thread *thread) {
    if (jit_settings.use_compiler && !options.interpret_only) {
        fprintf(stderr, NO_COMPILER_NOTICE, "it has none for", "this processor");
    }
}

void jit_on_hot_method(UNUSED Thread *thread, UNUSED Body *body) {
}

Resumed jit_on_hot_loop(UNUSED Thread *thread, UNUSED Frame *frame) {
    return (Resumed){.how = RESUME_EXECUTE};
}

Value jit_call(UNUSED Thread *thread, UNUSED Method *method, UNUSED Value *slots) {
    fatal("no compiled code on this processor");
}

bool jit_frame_is_entering(UNUSED const FrameCursor *cursor) {
    return false;
}

void jit_on_class_linked(UNUSED Thread *thread, UNUSED Class *class) {
}

void jit_on_call_site_changed(UNUSED Thread *thread, UNUSED Handle call_site) {
}

void jit_on_field_located(UNUSED Thread *thread, UNUSED const Field *field) {
}

unsigned jit_elided_entries(UNUSED const Thread *owner, UNUSED const Object *object) {
    return 0;
}

void jit_on_class_unloaded(UNUSED Class *class) {
}

bool jit_visit_bodies(UNUSED void (*visit)(const Body *body)) {
    return true;
}

void jit_invalidate_body(UNUSED Body *body) {
}

void jit_on_debugger_write(UNUSED Thread *thread, UNUSED const Object *holder,
                           UNUSED const Field *field) {
}

void jit_on_debugger_call_ended(UNUSED Thread *thread) {
}

void jit_pause_for_collection(UNUSED Thread *thread) {
}

void jit_before_full_collection(void) {
}

void jit_commit_invalidations(UNUSED Thread *thread) {
}

void jit_deoptimize_thread(UNUSED Thread *target) {
}

void jit_deoptimize_top_frame(UNUSED Thread *target) {
}

bool jit_frame_first(UNUSED FrameCursor *cursor) {
    fatal("no compiled code on this processor");
}

bool jit_frame_next(UNUSED FrameCursor *cursor) {
    fatal("no compiled code on this processor");
}

TypedValue jit_frame_slot(UNUSED const FrameCursor *cursor, UNUSED unsigned slot) {
    fatal("no compiled code on this processor");
}

TypedValue jit_frame_operand(UNUSED const FrameCursor *cursor, UNUSED unsigned index) {
    fatal("no compiled code on this processor");
}

unsigned jit_frame_read_cells(UNUSED const FrameCursor *cursor, UNUSED TypedValue *cells) {
    fatal("no compiled code on this processor");
}

unsigned jit_frame_operand_count(UNUSED const FrameCursor *cursor) {
    fatal("no compiled code on this processor");
}

Object *jit_frame_monitor(UNUSED const FrameCursor *cursor, UNUSED unsigned index) {
    fatal("no compiled code on this processor");
}

size_t jit_frame_size(UNUSED const FrameCursor *cursor) {
    fatal("no compiled code on this processor");
}

bool jit_frame_is_outermost(UNUSED const FrameCursor *cursor) {
    fatal("no compiled code on this processor");
}

void jit_frame_set_slot(UNUSED const FrameCursor *cursor, UNUSED unsigned slot,
                        UNUSED Value value) {
    fatal("no compiled code on this processor");
}

void jit_frame_set_marks(UNUSED const FrameCursor *cursor, UNUSED unsigned flags) {
    fatal("no compiled code on this processor");
}

bool jit_frame_build_objects(UNUSED const FrameCursor *cursor) {
    fatal("no compiled code on this processor");
}

unsigned jit_frame_marks(UNUSED const FrameCursor *cursor) {
    fatal("no compiled code on this processor");
}

size_t jit_visit_references(UNUSED Thread *thread, UNUSED Frame *run, UNUSED RootVisitor *visitor) {
    fatal("no compiled code on this processor");
}

Class *jit_frame_constant_owner(UNUSED const FrameCursor *cursor, UNUSED unsigned *next) {
    fatal("no compiled code on this processor");
}

void jit_invalidate_intrinsics(void) {
}

void jit_invalidate_native(UNUSED const Method *method) {
}

bool jit_has_code(UNUSED const Body *body) {
    return false;
}

void jit_list_code(UNUSED const Body *body, UNUSED Arena *arena, UNUSED TargetListing *listing) {
}

Method *jit_skip_crashed_frame(UNUSED Thread *thread, UNUSED const void *context) {
    return NULL;
}

void jit_discard_frames(UNUSED Thread *thread, UNUSED Frame *run, UNUSED Waiter *waiter) {
}

void jit_before_fork(void) {
}

void jit_after_fork(UNUSED bool is_child) {
}
