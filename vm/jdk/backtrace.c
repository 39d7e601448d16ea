/* Stack traces. Most are never looked at, so recording one is a single long[]: a word about the top
   frame, and then a TraceFrame for each frame, in one of these forms.

       | offset: 16 | Body: 46   | BY_BODY: 2 |    until its class is first swapped
       | line: 16   | Method: 46 | BY_LINE: 2 |    afterwards, when bodies get freed
       | 0: 16      | Method: 46 | NO_LINE or NATIVE: 2 |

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
#include "vm/link/versions.h"
#include "vm/runtime/arrays.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/options.h"
#include "vm/runtime/safepoint.h"
#include "vm/runtime/strings.h"
#include "vm/runtime/walker.h"

enum { BY_BODY, BY_LINE, NO_LINE, NATIVE, FORM_MASK = 3, ADDRESS_BITS = 48, NATIVE_LINE = -2 };

/* What a NullPointerException's message is made from. */
typedef union TopFrame {
    uint64_t word;
    struct {
        uint32_t redefinition; /* of its body's pool */
        uint16_t bci;
        bool explicable; /* it has a body, and is not hidden */
    };
} TopFrame;

static TraceFrame pack(unsigned number, const void *address, unsigned form) {
    return (uint64_t)number << ADDRESS_BITS | (uintptr_t)address | form;
}

TraceFrame trace_frame_of(const FrameCursor *frame) {
    if (!frame->body) {
        return pack(0, frame->method, NATIVE);
    }
    unsigned bci = LARGER(frame->bci, 0);
    if (!frame->method->holder->redefinitions) {
        return pack(bci, frame->body, BY_BODY);
    }
    int line = body_line_at(frame->body, bci);
    return line < 0 ? pack(0, frame->method, NO_LINE) : pack(line, frame->method, BY_LINE);
}

static void *address_in(TraceFrame frame) {
    return (void *)(frame & ((UINT64_C(1) << ADDRESS_BITS) - 1) & ~(uint64_t)FORM_MASK);
}

static const Method *method_in(TraceFrame frame) {
    return (frame & FORM_MASK) == BY_BODY ? ((Body *)address_in(frame))->method : address_in(frame);
}

static int32_t line_in(TraceFrame frame) {
    switch (frame & FORM_MASK) {
    case BY_BODY:
        return body_line_at(address_in(frame), frame >> ADDRESS_BITS);
    case BY_LINE:
        return (int32_t)(frame >> ADDRESS_BITS);
    default:
        return (frame & FORM_MASK) == NATIVE ? NATIVE_LINE : -1;
    }
}

/* ---- Recording ---- */

typedef struct Recording {
    Arena *arena;
    VECTOR(uint64_t) words;
    ClassList mortal_classes;
} Recording;

static void record_frame(Recording *recording, const FrameCursor *frame) {
    VECTOR_PUSH_IN(recording->arena, &recording->words, trace_frame_of(frame));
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
    if (more && frame.body && !(frame.method->traits & TRAIT_HIDDEN)) {
        recording->words.items[0] = (TopFrame){.redefinition = body_pool(frame.body)->redefinition,
                                               .bci = LARGER(frame.bci, 0),
                                               .explicable = true}
                                        .word;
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
    KEEP_VERSIONS;
    const Method *method = method_in(frame);
    const Class *class = method->holder;
    const Module *module = class_module(class);
    const Object *loader = handle_get(class->loader->object);
    object_set(*element, offsets.StackTraceElement_declaringClassObject, class_mirror(class));
    object_set(*element, offsets.StackTraceElement_classLoaderName,
               loader ? object_get(loader, offsets.ClassLoader_name) : NULL);
    FIELD(int32_t, *element, offsets.StackTraceElement_lineNumber) = line_in(frame);
    return put_field(thread, element, offsets.StackTraceElement_declaringClass,
                     class_name_string(thread, class)) &&
           put_field(thread, element, offsets.StackTraceElement_methodName,
                     string_from_symbol(thread, method->name)) &&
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
        TraceFrame frame = ELEMENTS(TraceFrame, words_of(*backtrace))[1 + i];
        trace_element_fill(thread, handle_new(thread, array_get(jni_object(elements), i)), frame);
    }
}

JNIEXPORT jstring JVM_GetExtendedNPEMessage(JNIEnv *env, jthrowable throwable) {
    ENTER_VM(env);
    const Object *words = words_of(object_get(jni_object(throwable), offsets.Throwable_backtrace));
    TopFrame top = {.word = words ? ELEMENTS(uint64_t, words)[0] : 0};
    if (!options.detailed_null_messages || !top.explicable) {
        return NULL;
    }
    Body *body = method_in(ELEMENTS(TraceFrame, words)[1])->body;
    while (body && body_pool(body)->redefinition != top.redefinition) {
        body = body->previous;
    }
    AUTO_FREE char *message = body ? null_pointer_message(body, top.bci) : NULL;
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
        VECTOR_PUSH_IN(&arena, &frames, trace_frame_of(&frame));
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
