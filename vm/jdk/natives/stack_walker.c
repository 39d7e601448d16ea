/* java.lang.StackWalker. The VM fills a first batch of frames and calls back into the library,
   which asks for further batches from inside that call; the frames beneath it cannot change. */
#include "vm/continuations/continuation.h"
#include "vm/continuations/virtual_thread.h"
#include "vm/core/names.h"
#include "vm/heap/heap.h"
#include "vm/jdk/backtrace.h"
#include "vm/jdk/entry.h"
#include "vm/jdk/member_name.h"
#include "vm/outside/events.h"
#include "vm/runtime/call.h"
#include "vm/runtime/classes.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/strings.h"
#include "vm/threads/walker.h"

enum WalkMode {
    WALK_CLASSES_ONLY = 0x2,
    WALK_TO_CALLER = 0x4,
    WALK_HIDDEN_FRAMES = 0x20,
    WALK_VALUES = 0x100,
};

enum { FRAME_MODE_INTERPRETED = 1, FRAME_MODE_COMPILED = 2 };
enum { FRAME_RETAINS_CLASS = 1 << 27 }; /* the library's own bit in ClassFrameInfo.flags */

/* Its address is the library's "anchor". */
typedef struct Walk {
    FrameCursor frame; /* the next to report */
    bool more;
    int32_t mode;
    const Frame *end;    /* the first that is outside the scope asked for, if any is */
    Handle continuation; /* a cell, for one that is not mounted; its frames are walked instead */
    FrozenView view;
    uint64_t view_epoch;
} Walk;

static void advance(Walk *walk) {
    walk->more = frame_next(&walk->frame) && walk->frame.frame != walk->end;
}

static Thread *open_view(Walk *walk) {
    walk->view_epoch = heap_epoch;
    return continuation_view(&walk->view, *walk->continuation);
}

/* ---- Slots, operands and monitors, for the library's internal LiveStackFrame ---- */

/* The library expects a long in the second of its two slots. */
static int64_t slot_bits(const TypedValue *value) {
    switch (value->kind) {
    case KIND_INT:
    case KIND_FLOAT:
        return (uint32_t)value->value.i;
    case KIND_UPPER:
        return value[-1].value.j;
    default:
        return 0;
    }
}

/* Each reference has become a handle. */
static Object *value_array(Thread *thread, const TypedValue *values, size_t count) {
    Handle array = new_array(thread, known.Object, count);
    for (size_t i = 0; array && i < count; i++) {
        const Object *element =
            kind_is_object(values[i].kind)
                ? handle_get(values[i].value.handle)
                : call_library(thread, UPCALL_PRIMITIVE_SLOT, slot_bits(&values[i])).object;
        if (!put_element(thread, array, i, element)) {
            return NULL;
        }
    }
    return handle_get(array);
}

static void hold_references(Thread *thread, TypedValue *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (kind_is_object(values[i].kind)) {
            values[i].value.handle = handle_new(thread, values[i].value.object);
        }
    }
}

static bool fill_values(Thread *thread, Handle info, const FrameCursor *frame) {
    AUTO_RELEASE Arena arena = {0};
    FrameValues values = frame_values(frame, &arena);
    TypedValue *monitors = ARENA_ARRAY(&arena, TypedValue, values.monitor_count);
    for (size_t i = 0; i < values.monitor_count; i++) {
        monitors[i] = (TypedValue){KIND_REFERENCE, {.object = values.monitors[i]}};
    }
    hold_references(thread, values.slots, values.slot_count);
    hold_references(thread, values.operands, values.operand_count);
    hold_references(thread, monitors, values.monitor_count);
    bool compiled =
        RECORDED(EVENT_VALUE, frame->tier == TIER_COMPILED || frame->tier == TIER_INLINED);
    FIELD(int32_t, *info, offsets.LiveStackFrameInfo_mode) =
        compiled ? FRAME_MODE_COMPILED : FRAME_MODE_INTERPRETED;
    return put_field(thread, info, offsets.LiveStackFrameInfo_locals,
                     value_array(thread, values.slots, values.slot_count)) &&
           put_field(thread, info, offsets.LiveStackFrameInfo_operands,
                     value_array(thread, values.operands, values.operand_count)) &&
           put_field(thread, info, offsets.LiveStackFrameInfo_monitors,
                     value_array(thread, monitors, values.monitor_count));
}

/* ---- Batches ---- */

/* From JDK 25 on a frame has a ClassFrameInfo in every mode, and no MemberName. */
static bool fill_class_info(Thread *thread, const Walk *walk, Handle info) {
    const Method *method = walk->frame.method;
    Object *identity = class_mirror(method->holder);
    if (!(walk->mode & WALK_CLASSES_ONLY)) {
        identity = handle_get(new_instance(thread, KNOWN(thread, ResolvedMethodName)));
        if (!identity) {
            return false;
        }
        object_set(identity, offsets.ResolvedMethodName_vmholder, class_mirror(method->holder));
    }
    object_set(*info, offsets.ClassFrameInfo_classOrMemberName, identity);
    int32_t *flags = &FIELD(int32_t, *info, offsets.ClassFrameInfo_flags);
    *flags = (*flags & FRAME_RETAINS_CLASS) | member_flags_of_frame(method);
    return true;
}

static bool fill_frame(Thread *thread, Walk *walk, Handle frames, int32_t index) {
    const FrameCursor *frame = &walk->frame;
    if (walk->mode & WALK_CLASSES_ONLY && jdk_release < 25) {
        return put_element(thread, frames, index, class_mirror(frame->method->holder));
    }
    HANDLE_SCOPE(thread);
    Handle info = handle_new(thread, array_get(*frames, index));
    if (jdk_release < 25) {
        member_name_set_method(object_get(*info, offsets.StackFrameInfo_memberName), frame->method);
    } else if (!fill_class_info(thread, walk, info) || walk->mode & WALK_CLASSES_ONLY) {
        return !thread->exception;
    }
    FIELD(TraceFrame, *info, offsets.StackFrameInfo_place) = trace_frame_of(frame);
    FIELD(int32_t, *info, offsets.StackFrameInfo_bci) = LARGER(frame->bci, 0);
    if (!(walk->mode & WALK_VALUES)) {
        return true;
    }
    if (*walk->continuation && walk->view_epoch != heap_epoch) {
        open_view(walk); /* the frames land where they were, with the objects' new addresses */
    }
    return fill_values(thread, info, frame);
}

/* Returns the index after the last frame filled. */
static int32_t fill_batch(Thread *thread, Walk *walk, Handle frames, int32_t start, int32_t count) {
    int32_t end = SMALLER(start + count, array_length(*frames));
    int32_t index = start;
    for (; walk->more && index < end; advance(walk)) {
        bool shown =
            walk->mode & WALK_HIDDEN_FRAMES || !(walk->frame.method->traits & TRAIT_HIDDEN);
        if (shown && !fill_frame(thread, walk, frames, index++)) {
            break;
        }
    }
    return index;
}

static bool is_walker_class(const Class *class) {
    const Symbol *base = SYMBOL("java/lang/StackStreamFactory$AbstractStackWalker");
    return class->name == SYMBOL("java/lang/StackWalker") || class->name == base ||
           (class->super && class->super->name == base);
}

static bool check_caller_may_ask(Thread *thread, const Walk *walk) {
    if (!(walk->mode & WALK_TO_CALLER) || !walk->more ||
        !(walk->frame.method->traits & TRAIT_CALLER_SENSITIVE)) {
        return true;
    }
    AUTO_RELEASE Arena arena = {0};
    throw_new(thread, "java/lang/UnsupportedOperationException",
              "StackWalker::getCallerClass called from @CallerSensitive %s method",
              method_name(&arena, walk->frame.method));
    return false;
}

static void end_walk(Walk *walk) {
    frozen_view_free(&walk->view);
}

/* Both entry points have other parameters in each release. All are integers or pointers, which a
   variadic function receives as any other does. */

/* (mode, frames to skip, [from 21: scope, continuation,] batch size, first index, frames) */
JNIEXPORT jobject JVM_CallStackWalk(JNIEnv *env, jobject walker, jlong mode, jint skip, ...) {
    va_list rest;
    va_start(rest, skip);
    jobject scope = jdk_release >= 21 ? va_arg(rest, jobject) : NULL;
    jobject continuation = jdk_release >= 21 ? va_arg(rest, jobject) : NULL;
    jint count = va_arg(rest, jint);
    jint start = va_arg(rest, jint);
    jobjectArray frames = va_arg(rest, jobjectArray);
    va_end(rest);

    ENTER_VM(env);
    const Mount *mount = continuation_mount_of(thread, jni_object(scope));
    __attribute__((cleanup(end_walk)))
    Walk walk = {.mode = (int32_t)mode,
                 .end = mount ? mount->base : NULL,
                 .continuation = handle_cell(thread, jni_object(continuation))};
    walk.more = frame_first(&walk.frame, continuation ? open_view(&walk) : thread);
    while (walk.more && is_walker_class(walk.frame.method->holder)) {
        advance(&walk);
    }
    for (jint i = 0; walk.more && i < skip; i++) {
        advance(&walk);
    }
    if (!check_caller_may_ask(thread, &walk)) {
        return NULL;
    }
    int32_t end = fill_batch(thread, &walk, (Handle)frames, start, count);
    Value result = call_library(thread, UPCALL_WALK_STACK, (Handle)walker, (jlong)(uintptr_t)&walk,
                                skip, jdk_release < 25 ? count : end - start, start, end);
    return jni_local(thread, result.object);
}

/* (mode, anchor, [from 25: the last batch's count,] batch size, first index, frames). The result is
   the index after the last frame filled, and from 25 on their count. */
JNIEXPORT jint JVM_MoreStackWalk(JNIEnv *env, UNUSED jobject walker, UNUSED jlong mode,
                                 jlong anchor, ...) {
    va_list rest;
    va_start(rest, anchor);
    if (jdk_release >= 25) {
        (void)va_arg(rest, jint);
    }
    jint count = va_arg(rest, jint);
    jint start = va_arg(rest, jint);
    jobjectArray frames = va_arg(rest, jobjectArray);
    va_end(rest);

    ENTER_VM(env);
    int32_t end = fill_batch(thread, (Walk *)(uintptr_t)anchor, (Handle)frames, start, count);
    return jdk_release < 25 ? end : end - start;
}

/* The walk has reached the bottom of one continuation, and goes on in its parent. */
JNIEXPORT void JVM_SetStackWalkContinuation(JNIEnv *env, UNUSED jobject walker, jlong anchor,
                                            UNUSED jobjectArray frames, jobject continuation) {
    ENTER_VM(env);
    Walk *walk = (Walk *)(uintptr_t)anchor;
    *walk->continuation = jni_object(continuation);
    walk->more = frame_first(&walk->frame, open_view(walk));
}

JNIEXPORT void JVM_ExpandStackFrameInfo(JNIEnv *env, jobject frame_info) {
    ENTER_VM(env);
    Handle info = (Handle)frame_info;
    const Method *method =
        trace_frame_method(FIELD(TraceFrame, *info, offsets.StackFrameInfo_place));
    if (put_field(thread, info, offsets.StackFrameInfo_name,
                  string_from_symbol(thread, method->name)) &&
        !object_get(*info, offsets.StackFrameInfo_type)) {
        put_field(thread, info, offsets.StackFrameInfo_type,
                  string_from_symbol(thread, method->descriptor));
    }
}

JNIEXPORT void JVM_InitStackTraceElement(JNIEnv *env, jobject element, jobject frame_info) {
    ENTER_VM(env);
    TraceFrame frame = FIELD(TraceFrame, jni_object(frame_info), offsets.StackFrameInfo_place);
    trace_element_fill(thread, (Handle)element, frame);
}
