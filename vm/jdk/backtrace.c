/* Stack traces. Most are never looked at, so recording one is a single long[]: a word of flags, and
   then a word for each frame.

       | offset, or NATIVE_FRAME: 16 | Body, or for a native frame its Method: 48 |

   When a frame's class could be unloaded, Throwable.backtrace is instead an Object[] that holds the
   long[] and then those classes' mirrors. */
#include "vm/jdk/backtrace.h"

#include <string.h>

#include "vm/classfile/attributes.h"
#include "vm/heap/heap.h"
#include "vm/jdk/boot.h"
#include "vm/jdk/builtin.h"
#include "vm/jdk/entry.h"
#include "vm/link/link.h"
#include "vm/link/module.h"
#include "vm/runtime/arrays.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/options.h"
#include "vm/runtime/safepoint.h"
#include "vm/runtime/strings.h"
#include "vm/runtime/walker.h"

enum { ADDRESS_BITS = 48, NATIVE_FRAME = UINT16_MAX, TOP_FRAME_HIDDEN = 1, NATIVE_LINE = -2 };

/* ---- Recording ---- */

typedef struct Recording {
    Arena *arena;
    VECTOR(uint64_t) words;
    ClassList mortal_classes;
} Recording;

static uint64_t pack_frame(const FrameCursor *frame) {
    return frame->body ? (uint64_t)LARGER(frame->bci, 0) << ADDRESS_BITS | (uintptr_t)frame->body
                       : (uint64_t)NATIVE_FRAME << ADDRESS_BITS | (uintptr_t)frame->method;
}

static TraceFrame unpack_frame(uint64_t word) {
    void *address = (void *)(word & ((UINT64_C(1) << ADDRESS_BITS) - 1));
    int32_t bci = (int32_t)(word >> ADDRESS_BITS);
    if (bci == NATIVE_FRAME) {
        return (TraceFrame){address, NULL, -1};
    }
    return (TraceFrame){((Body *)address)->method, address, bci};
}

static void record_frame(Recording *recording, const FrameCursor *frame) {
    VECTOR_PUSH_IN(recording->arena, &recording->words, pack_frame(frame));
    Class *holder = frame->method->holder;
    ClassList *mortal = &recording->mortal_classes;
    if (!class_is_permanent(holder) && (!mortal->count || VECTOR_LAST(mortal) != holder)) {
        VECTOR_PUSH_IN(recording->arena, mortal, holder);
    }
}

/* Steps over the calls of the throwable's own methods of this name. */
static bool skip_own_frames(FrameCursor *frame, Class *throwable, const Symbol *name) {
    while (frame->method->name == name && class_is_subtype(throwable, frame->method->holder)) {
        if (!frame_next(frame)) {
            return false;
        }
    }
    return true;
}

static void record_stack(Recording *recording, Thread *thread, Class *throwable) {
    VECTOR_PUSH_IN(recording->arena, &recording->words, 0);
    FrameCursor frame;
    bool more = frame_first(&frame, thread) &&
                skip_own_frames(&frame, throwable, SYMBOL("fillInStackTrace")) &&
                skip_own_frames(&frame, throwable, SYMBOL("<init>"));
    if (more && frame.method->traits & TRAIT_HIDDEN) {
        recording->words.items[0] = TOP_FRAME_HIDDEN;
    }
    size_t limit = options.maximum_trace_depth ? options.maximum_trace_depth : SIZE_MAX;
    for (; more && recording->words.count <= limit; more = frame_next(&frame)) {
        if (!(frame.method->traits & TRAIT_HIDDEN)) {
            record_frame(recording, &frame);
        }
    }
}

static Object *store_recording(Thread *thread, const Recording *recording) {
    Object *words = array_new_primitive(thread, TYPE_LONG, (int32_t)recording->words.count);
    if (!words) {
        return NULL;
    }
    memcpy(ELEMENTS(uint64_t, words), recording->words.items,
           recording->words.count * sizeof(uint64_t));
    ClassList mortal = recording->mortal_classes;
    if (!mortal.count) {
        return words;
    }
    Handle held = handle_new(thread, words);
    Object *holder = array_new_of(thread, known.Object, (int32_t)mortal.count + 1);
    for (size_t i = 0; holder && i <= mortal.count; i++) {
        array_set(holder, (int32_t)i, i ? class_mirror(mortal.items[i - 1]) : *held);
    }
    return holder;
}

void backtrace_fill(Thread *thread, Handle throwable) {
    /* The OutOfMemoryError of a trace that does not fit gets no trace itself. */
    static _Thread_local bool filling;
    object_set(*throwable, offsets.Throwable_backtrace, NULL);
    object_set(*throwable, offsets.Throwable_stackTrace, NULL);
    FIELD(int32_t, *throwable, offsets.Throwable_depth) = 0;
    if (filling) {
        return;
    }
    HANDLE_SCOPE(thread);
    AUTO_RELEASE Arena arena = {0};
    uint64_t room[128]; /* most traces need no arena */
    Recording recording = {.arena = &arena, .words = {.items = room, .capacity = COUNT_OF(room)}};
    record_stack(&recording, thread, object_class(*throwable));

    Handle noticed = handle_new(thread, thread->noticed_exception);
    Handle pending = handle_new(thread, exception_take(thread));
    filling = true;
    Object *backtrace = store_recording(thread, &recording);
    filling = false;
    thread->exception = handle_get(pending);
    thread->noticed_exception = handle_get(noticed);
    if (backtrace) {
        object_set(*throwable, offsets.Throwable_backtrace, backtrace);
        FIELD(int32_t, *throwable, offsets.Throwable_depth) = (int32_t)recording.words.count - 1;
    }
}

JNIEXPORT void JVM_FillInStackTrace(JNIEnv *env, jobject throwable) {
    ENTER_VM(env);
    backtrace_fill(thread, (Handle)throwable);
}

BUILTIN(fill_in_stack_trace, "java/lang/Throwable", "fillInStackTrace",
        "(I)Ljava/lang/Throwable;") {
    backtrace_fill(thread, &slots[0].object);
    return slots[0];
}

/* ---- Reading ---- */

/* NULL when the throwable has no trace. */
static const Object *words_of(const Object *backtrace) {
    bool wrapped = backtrace && object_class(backtrace)->element_type == TYPE_REFERENCE;
    return wrapped ? array_get(backtrace, 0) : backtrace;
}

bool trace_element_fill(Thread *thread, Handle element, TraceFrame frame) {
    const Class *class = frame.method->holder;
    const Module *module = class_module(class);
    const Object *loader = handle_get(class->loader->object);
    object_set(*element, offsets.StackTraceElement_declaringClassObject, class_mirror(class));
    object_set(*element, offsets.StackTraceElement_classLoaderName,
               loader ? object_get(loader, offsets.ClassLoader_name) : NULL);
    FIELD(int32_t, *element, offsets.StackTraceElement_lineNumber) =
        frame.body ? body_line_at(frame.body, LARGER(frame.bci, 0)) : NATIVE_LINE;
    return put_field(thread, element, offsets.StackTraceElement_declaringClass,
                     class_name_string(thread, class)) &&
           put_field(thread, element, offsets.StackTraceElement_methodName,
                     string_from_symbol(thread, frame.method->name)) &&
           put_field(thread, element, offsets.StackTraceElement_moduleName,
                     optional_string(thread, module->name)) &&
           put_field(thread, element, offsets.StackTraceElement_moduleVersion,
                     optional_string(thread, module->version)) &&
           put_field(thread, element, offsets.StackTraceElement_fileName,
                     optional_string(thread, attribute_symbol(class->attributes, "SourceFile")));
}

Object *trace_elements_new(Thread *thread, const TraceFrame *frames, size_t count) {
    HANDLE_SCOPE(thread);
    Handle array = new_array(thread, KNOWN(thread, StackTraceElement), count);
    for (size_t i = 0; array && i < count; i++) {
        HANDLE_SCOPE(thread);
        Handle element = new_instance(thread, known.StackTraceElement);
        if (!element || !trace_element_fill(thread, element, frames[i])) {
            return NULL;
        }
        array_set(*array, (int32_t)i, *element);
    }
    return handle_get(array);
}

JNIEXPORT void JVM_InitStackTraceElementArray(JNIEnv *env, jobjectArray elements,
                                              jobject throwable) {
    ENTER_VM(env);
    Handle backtrace =
        handle_cell(thread, object_get(jni_object(throwable), offsets.Throwable_backtrace));
    int32_t depth = *backtrace ? array_length(words_of(*backtrace)) - 1 : 0;
    if (depth != array_length(jni_object(elements))) {
        throw_new(thread, "java/lang/IndexOutOfBoundsException", NULL);
        return;
    }
    for (int32_t i = 0; i < depth && !thread->exception; i++) {
        HANDLE_SCOPE(thread);
        TraceFrame frame = unpack_frame(ELEMENTS(uint64_t, words_of(*backtrace))[1 + i]);
        trace_element_fill(thread, handle_new(thread, array_get(jni_object(elements), i)), frame);
    }
}

JNIEXPORT jstring JVM_GetExtendedNPEMessage(JNIEnv *env, jthrowable throwable) {
    ENTER_VM(env);
    const Object *words = words_of(object_get(jni_object(throwable), offsets.Throwable_backtrace));
    if (!options.detailed_null_messages || !words || array_length(words) < 2 ||
        ELEMENTS(uint64_t, words)[0] & TOP_FRAME_HIDDEN) {
        return NULL;
    }
    TraceFrame top = unpack_frame(ELEMENTS(uint64_t, words)[1]);
    AUTO_FREE char *message = top.body ? null_pointer_message(top.body, top.bci) : NULL;
    return jni_local(thread, string_new(thread, message));
}

/* ---- Other threads ---- */

/* The target runs on once it has been read, so roots keep its frames' classes alive. */
static Object *trace_of_thread(Thread *thread, Thread *target) {
    AUTO_RELEASE Arena arena = {0};
    VECTOR(TraceFrame) frames = {0};
    VECTOR(Handle) roots = {0};
    thread_hold(thread, target);
    EACH_FRAME (frame, target) {
        VECTOR_PUSH_IN(&arena, &frames, (TraceFrame){frame.method, frame.body, frame.bci});
        if (!class_is_permanent(frame.method->holder)) {
            VECTOR_PUSH_IN(&arena, &roots, heap_new_global(class_mirror(frame.method->holder)));
        }
    }
    thread_release(thread, target);
    Object *elements = trace_elements_new(thread, frames.items, frames.count);
    VECTOR_EACH (root, &roots) {
        heap_delete_root(*root);
    }
    return elements;
}

/* A thread that is not alive gets null. */
JNIEXPORT jobjectArray JVM_DumpThreads(JNIEnv *env, UNUSED jclass self, jobjectArray threads) {
    ENTER_VM(env);
    Class *element = KNOWN(thread, StackTraceElement);
    Class *trace = element ? class_array_of(thread, element) : NULL;
    Handle traces = new_array(thread, trace, array_length(jni_object(threads)));
    for (int32_t i = 0; traces && i < array_length(*traces); i++) {
        Thread *target = thread_of(array_get(jni_object(threads), i));
        if (target && !put_element(thread, traces, i, trace_of_thread(thread, target))) {
            return NULL;
        }
    }
    return (jobjectArray)traces;
}
