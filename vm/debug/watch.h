/* Watchpoints: the standard field events, which come before the access, and Vitro's WATCH, which
   comes after it. All but the first two functions run on the accessing thread, without a lock. */
#pragma once

#include "protocol/bytecode/bytecode.h"
#include "vm/debug/filters.h"
#include "vm/debug/threads.h"

typedef struct Access {
    JdwpModifierKind place; /* FIELD_ONLY, ELEMENT_ONLY or LOCAL_ONLY; 0 if it accesses nothing */
    bool is_write;
    Type type; /* of an element; BYTE for booleans too */
} Access;

Access access_of(const Bytecode *instruction);
bool watch_wants(const Request *request, bool is_write);

/* The innermost frame is about to execute an instruction whose site has watchpoints. */
void watch_before_instruction(DebugThread *record, Body *body, int32_t bci);
/* The innermost frame has reached this instruction, while the record has pending accesses. True if
   the instruction's breakpoints have been reported along with them. */
bool watch_after_instruction(DebugThread *record, const Body *body, int32_t bci);
/* Begins a field's access anew, since its class's initialiser may have written it meanwhile. */
void watch_after_resolution(DebugThread *record, Body *body, int32_t bci);
/* As watch_after_instruction, before another thread gets its turn, and could write too. It takes no
 * breakpoints. */
void watch_before_switch(DebugThread *record, const Body *body, int32_t bci);
/* A local's scope ends with its frame; for a search backward, which notes hits, at its entry. */
void watch_on_frame_entry(const FrameCursor *frame, Matches *matches);
void watch_on_frame_exit(DebugThread *record);
void watch_before_raw_write(DebugThread *record, const Object *object, size_t offset, size_t size);
void watch_after_raw_write(DebugThread *record);
void watch_on_jni_field(DebugThread *record, Field *field, Handle object, const Value *value);
