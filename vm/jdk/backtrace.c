/* Stack traces. Most are never looked at, so recording one names nothing and looks nothing up.

   Debuggers show Throwable.backtrace and can write to it, so it holds no address, and whatever is
   read from it is checked. It is an Object[] of the arrays that Column lists. */
#include "vm/jdk/backtrace.h"

#include <string.h>

#include "protocol/bytecode/bytecode.h"
#include "vm/classfile/attributes.h"
#include "vm/heap/heap.h"
#include "vm/jdk/builtin.h"
#include "vm/jdk/entry.h"
#include "vm/link/link.h"
#include "vm/link/module.h"
#include "vm/link/versions.h"
#include "vm/options/options.h"
#include "vm/runtime/arrays.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/strings.h"
#include "vm/threads/safepoint.h"
#include "vm/threads/walker.h"

typedef enum Column {
    CLASSES, /* Class[], innermost first, which also keeps them loaded */
    METHODS, /* char[]: indexes among those classes' methods */
    PLACES,  /* int[] */
    TOP,     /* int[], for a NullPointerException's message: the top frame's offset, or -1 if it is
                hidden or native, and the version of its class */
    COLUMN_COUNT
} Column;

enum { TOP_OFFSET, TOP_VERSION, TOP_LENGTH };

/* A place is a number, and below it the form that says what that is. An offset is into the method's
   first body, which is never freed; once a class has been swapped, lines are noted instead. A
   TraceFrame has the two on either side of the address of a Method. */
enum { BY_OFFSET, BY_LINE, NO_LINE, NATIVE, FORM_BITS = 2, FORM_MASK = 3 };
enum { NUMBER_SHIFT = 48, NATIVE_LINE = -2 };

static uint32_t place_of(const FrameCursor *frame) {
    if (!frame->body) {
        return NATIVE;
    }
    unsigned bci = LARGER(frame->bci, 0);
    if (!frame->method->holder->redefinitions) {
        return bci << FORM_BITS | BY_OFFSET;
    }
    int line = body_line_at(frame->body, bci);
    return line < 0 ? NO_LINE : (unsigned)line << FORM_BITS | BY_LINE;
}

static TraceFrame pack(const Method *method, uint32_t place) {
    return (uint64_t)(place >> FORM_BITS) << NUMBER_SHIFT | (uintptr_t)method | (place & FORM_MASK);
}

TraceFrame trace_frame_of(const FrameCursor *frame) {
    return pack(frame->method, place_of(frame));
}

const Method *trace_frame_method(TraceFrame frame) {
    return (Method *)(frame & ((UINT64_C(1) << NUMBER_SHIFT) - 1) & ~(uint64_t)FORM_MASK);
}

/* NULL if that version has been freed. */
static Body *body_in_version(const Method *method, uint32_t redefinition) {
    Body *body = method->body;
    while (body && body_pool(body)->redefinition != redefinition) {
        body = body->previous;
    }
    return body;
}

static int32_t line_in(TraceFrame frame) {
    unsigned number = frame >> NUMBER_SHIFT;
    const Body *first = body_in_version(trace_frame_method(frame), 0);
    switch (frame & FORM_MASK) {
    case BY_OFFSET:
        return first ? body_line_at(first, number) : -1;
    case BY_LINE:
        return (int32_t)number;
    default:
        return (frame & FORM_MASK) == NATIVE ? NATIVE_LINE : -1;
    }
}

/* ---- Recording ---- */

typedef struct NotedFrame {
    const Method *method;
    uint32_t place;
} NotedFrame;

typedef struct Recording {
    Arena *arena;
    VECTOR(NotedFrame) frames;
    int32_t top[TOP_LENGTH];
} Recording;

/* Steps over the calls of the throwable's own methods of this name. */
static bool skip_own_frames(FrameCursor *frame, Class *throwable, const Symbol *name) {
    while (frame->method->name == name && class_is_subtype(throwable, frame->method->holder)) {
        if (!frame_next(frame)) {
            return false;
        }
    }
    return true;
}

size_t trace_depth_limit(void) {
    return options.maximum_trace_depth ? options.maximum_trace_depth : SIZE_MAX;
}

static void record_stack(Recording *recording, Thread *thread, Class *throwable) {
    FrameCursor frame;
    bool more = frame_first(&frame, thread) &&
                skip_own_frames(&frame, throwable, SYMBOL("fillInStackTrace")) &&
                skip_own_frames(&frame, throwable, SYMBOL("<init>"));
    bool is_explicable = more && frame.body && !(frame.method->traits & TRAIT_HIDDEN);
    recording->top[TOP_OFFSET] = is_explicable ? LARGER(frame.bci, 0) : -1;
    recording->top[TOP_VERSION] = is_explicable ? (int32_t)body_pool(frame.body)->redefinition : 0;
    size_t limit = trace_depth_limit();
    for (; more && recording->frames.count < limit; more = frame_next(&frame)) {
        if (!(frame.method->traits & TRAIT_HIDDEN)) {
            VECTOR_PUSH_IN(recording->arena, &recording->frames,
                           (NotedFrame){frame.method, place_of(&frame)});
        }
    }
}

static Class *element_class(Column column) {
    return column == CLASSES ? known.Class
                             : primitive_classes[column == METHODS ? TYPE_CHAR : TYPE_INT];
}

static Object *store_recording(Thread *thread, const Recording *recording) {
    int32_t depth = (int32_t)recording->frames.count;
    Handle backtrace = handle_new(thread, array_new_of(thread, known.Object, COLUMN_COUNT));
    for (Column column = 0; column < COLUMN_COUNT; column++) {
        Object *array = backtrace ? array_new_of(thread, element_class(column),
                                                 column == TOP ? TOP_LENGTH : depth)
                                  : NULL;
        if (!array) {
            return NULL;
        }
        array_set(*backtrace, column, array);
    }
    Object *classes = array_get(*backtrace, CLASSES);
    uint16_t *methods = ELEMENTS(uint16_t, array_get(*backtrace, METHODS));
    uint32_t *places = ELEMENTS(uint32_t, array_get(*backtrace, PLACES));
    for (int32_t i = 0; i < depth; i++) {
        NotedFrame frame = recording->frames.items[i];
        array_set(classes, i, class_mirror(frame.method->holder));
        methods[i] = frame.method->index;
        places[i] = frame.place;
    }
    memcpy(ELEMENTS(int32_t, array_get(*backtrace, TOP)), recording->top, sizeof recording->top);
    return *backtrace;
}

void backtrace_fill(Thread *thread, Handle throwable) {
    object_set(*throwable, offsets.Throwable_backtrace, NULL);
    object_set(*throwable, offsets.Throwable_stackTrace, NULL);
    FIELD(int32_t, *throwable, offsets.Throwable_depth) = 0;
    /* The OutOfMemoryError of a trace that does not fit gets no trace itself. */
    if (thread->is_filling_backtrace) {
        return;
    }
    HANDLE_SCOPE(thread);
    AUTO_RELEASE Arena arena = {0};
    NotedFrame room[128]; /* most traces need no arena */
    Recording recording = {.arena = &arena, .frames = {.items = room, .capacity = COUNT_OF(room)}};
    record_stack(&recording, thread, object_class(*throwable));

    Handle noticed = handle_new(thread, thread->noticed_exception);
    Handle pending = handle_new(thread, exception_take(thread));
    thread->is_filling_backtrace = true;
    Object *backtrace = store_recording(thread, &recording);
    thread->is_filling_backtrace = false;
    thread->exception = handle_get(pending);
    thread->noticed_exception = handle_get(noticed);
    if (backtrace) {
        object_set(*throwable, offsets.Throwable_backtrace, backtrace);
        FIELD(int32_t, *throwable, offsets.Throwable_depth) = (int32_t)recording.frames.count;
    }
}

JNIEXPORT void JVM_FillInStackTrace(JNIEnv *env, jobject throwable) {
    ENTER_VM(env);
    backtrace_fill(thread, (Handle)throwable);
}

BUILTIN(fill_in_stack_trace) {
    backtrace_fill(thread, &slots[0].object);
    return slots[0];
}

/* ---- Reading ---- */

/* NULL unless it is there, of its type, and long enough to have that index. */
static const Object *column_of(const Object *backtrace, Column column, int32_t index) {
    if (!backtrace || object_class(backtrace)->component != known.Object ||
        array_length(backtrace) != COLUMN_COUNT) {
        return NULL;
    }
    const Object *array = array_get(backtrace, column);
    bool fits = array && object_class(array)->component == element_class(column) &&
                index < array_length(array);
    return fits ? array : NULL;
}

/* 0 if the backtrace has no such frame. */
static TraceFrame recorded_frame(const Object *backtrace, int32_t depth) {
    const Object *classes = column_of(backtrace, CLASSES, depth);
    const Object *methods = column_of(backtrace, METHODS, depth);
    const Object *places = column_of(backtrace, PLACES, depth);
    const Object *mirror = classes && methods && places ? array_get(classes, depth) : NULL;
    if (!mirror) {
        return 0;
    }
    const Class *class = mirror_class(mirror);
    unsigned index = ELEMENTS(uint16_t, methods)[depth];
    return index < class->method_count
               ? pack(class->methods[index], ELEMENTS(uint32_t, places)[depth])
               : 0;
}

bool trace_element_fill(Thread *thread, Handle element, TraceFrame frame) {
    KEEP_VERSIONS;
    const Method *method = trace_frame_method(frame);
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

/* JDK 17 passes the throwable, and later releases its backtrace. */
JNIEXPORT void JVM_InitStackTraceElementArray(JNIEnv *env, jobjectArray elements, jobject source) {
    ENTER_JNI(env);
    Handle backtrace =
        jdk_release < 21
            ? handle_new(thread, object_get(jni_object(source), offsets.Throwable_backtrace))
            : (Handle)source;
    for (int32_t i = 0; i < array_length(jni_object(elements)) && !thread->exception; i++) {
        HANDLE_SCOPE(thread);
        TraceFrame frame = recorded_frame(handle_get(backtrace), i);
        if (!frame) {
            throw_new(thread, "java/lang/IndexOutOfBoundsException", NULL);
            return;
        }
        handle_new(thread, class_mirror(trace_frame_method(frame)->holder));
        trace_element_fill(thread, handle_new(thread, array_get(jni_object(elements), i)), frame);
    }
}

JNIEXPORT jstring JVM_GetExtendedNPEMessage(JNIEnv *env, jthrowable throwable) {
    ENTER_VM(env);
    const Object *backtrace = object_get(jni_object(throwable), offsets.Throwable_backtrace);
    TraceFrame frame = recorded_frame(backtrace, 0);
    const Object *top = column_of(backtrace, TOP, TOP_LENGTH - 1);
    if (!options.detailed_null_messages || !frame || !top) {
        return NULL;
    }
    Body *body = body_in_version(trace_frame_method(frame), ELEMENTS(uint32_t, top)[TOP_VERSION]);
    int32_t bci = ELEMENTS(int32_t, top)[TOP_OFFSET];
    if (!body || bci < 0 ||
        bytecode_start_of(body->code, body->code_length, (uint32_t)bci) != bci) {
        return NULL;
    }
    AUTO_FREE char *message = null_pointer_message(body, (unsigned)bci);
    return jni_local(thread, string_new(thread, message));
}
