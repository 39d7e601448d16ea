/* What the files of the JNI function table share. Each fills its own part of the table. */
#pragma once

#include "vm/jdk/native.h"
#include "vm/library/known.h"

typedef struct JNINativeInterface_ JniTable;

/* X(name in JNI's functions, C type, member of Value, Type) */
#define JNI_PRIMITIVES(X)                 \
    X(Boolean, jboolean, i, TYPE_BOOLEAN) \
    X(Byte, jbyte, i, TYPE_BYTE)          \
    X(Char, jchar, i, TYPE_CHAR)          \
    X(Short, jshort, i, TYPE_SHORT)       \
    X(Int, jint, i, TYPE_INT)             \
    X(Long, jlong, j, TYPE_LONG)          \
    X(Float, jfloat, f, TYPE_FLOAT)       \
    X(Double, jdouble, d, TYPE_DOUBLE)

/* A local reference is a cell of the thread's handle stack. Those of one native call, or of one
   PushLocalFrame, lie above `base`; the ones deleted among them are reused. */
typedef struct LocalFrame {
    Handle base;
    size_t first_deleted; /* in JniThread's `deleted` */
    size_t first_pushed;  /* in JniThread's `pushed` */
} LocalFrame;

typedef struct JniThread {
    LocalFrame frame;
    VECTOR(Handle) deleted;
    VECTOR(LocalFrame) pushed; /* the frames that PopLocalFrame returns to */
    VECTOR(Handle) monitors;   /* global roots, one for each MonitorEnter */
    struct Script *script;     /* the innermost; see script.h */
} JniThread;

static inline JniThread *jni_thread(Thread *thread) {
    if (UNLIKELY(!thread->jni)) {
        JniThread *state = thread->jni = allocate_zeroed(sizeof *state);
        state->frame.base = thread->handle_top;
    }
    return thread->jni;
}

/* Returns the enclosing frame. Does not collect. */
static inline LocalFrame local_frame_open(Thread *thread) {
    JniThread *state = jni_thread(thread);
    LocalFrame outer = state->frame;
    state->frame = (LocalFrame){thread->handle_top, state->deleted.count, state->pushed.count};
    return outer;
}

static inline void local_frame_close(Thread *thread, LocalFrame outer) {
    JniThread *state = thread->jni;
    state->deleted.count = state->frame.first_deleted;
    state->pushed.count = state->frame.first_pushed;
    state->frame = outer;
}

/* Between these the thread is outside, in a local frame of its own. The caller frees the handles.
 */
static inline LocalFrame foreign_call_begin(Thread *thread) {
    LocalFrame outer = local_frame_open(thread);
    gate_close(&thread);
    return outer;
}

static inline void foreign_call_end(Thread *thread, LocalFrame outer) {
    gate_open(thread);
    local_frame_close(thread, outer);
}

void jni_add_references(JniTable *table);
void jni_add_classes(JniTable *table);
void jni_add_exceptions(JniTable *table);
void jni_add_objects(JniTable *table);
void jni_add_fields(JniTable *table);
void jni_add_calls(JniTable *table);
void jni_add_strings(JniTable *table);
void jni_add_arrays(JniTable *table);
void jni_add_binding(JniTable *table);

/* Fills the table, before the first thread attaches. */
void jni_initialize(void);

/* GetStringUTFLengthAsLong, for which JniTable may have no member. */
jlong jni_string_utf8_length(JNIEnv *env, jstring string);
