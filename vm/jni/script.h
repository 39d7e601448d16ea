/* Scripts: how native code is recorded, and replayed without it.

   All that native code can do to a program, it does through the VM: by JNI, JVMTI or an upcall. A
   recording logs each such *action* that changes something, can throw or yields a reference, and
   then the native's result. That is the call's script. A replay performs the script through the
   same functions, callbacks included, and never enters the library. What native code only reads
   needs no log, and what it writes outside the heap is logged when Java reads it: raw_memory.h.

   A script holds no address. It numbers local references within each call, and global references,
   methods and fields within the run. A replay checks each number, and the kind of what it names.

   The natives that are the VM's own have no script, and run again: own_natives.h. */
#pragma once

#include "vm/jni/table.h"
#include "vm/options/run_mode.h"

typedef enum Action {
#define ACTION(name, number, arguments, result) ACTION_##name = (number),
#include "vm/jni/script_table.h"
} Action;

/* Begins the function that performs an action in a replay. It is called inside, and may return
   outside. A reference is a handle, in its arguments and in its result. Those of the layers above
   lie beside their features, as builtins do. */
#define PERFORM(name) Value perform_##name(UNUSED JNIEnv *env, UNUSED const Value *arguments)
/* Its arguments, as JNI's functions take them. */
#define ARGUMENT(index) ((void *)(intptr_t)arguments[index].j)
#define RESULT_OF(pointer) ((Value){.j = (intptr_t)(pointer)})

#define ACTION(name, number, arguments, result) PERFORM(name);
#include "vm/jni/script_table.h"

/* An argument that native code cannot have left NULL. */
char *script_text(Value argument);
/* One that must be an instance of this boot class, or of the class. */
jobject script_instance(Value argument, const char *class_name);
jobject script_instance_of(Value argument, Class *class);
/* One that must be the class or a subclass. */
jclass script_subclass_of(Value argument, Class *class);

static inline jobject script_loader(Value argument) {
    return argument.handle ? script_instance_of(argument, known.ClassLoader) : NULL;
}

/* ---- Calling native code ---- */

/* It is called inside, and passes the gate around the native code itself. A reference
   that it returns is a handle. */
typedef Value NativeCode(Thread *thread, void *context);

/* Runs the code, or in a replay its script; off the record it throws instead. The handles from
   `arguments` to the top are those that the code is given. `result` is a descriptor, and a
   resulting reference is raw. */
Value script_run(Thread *thread, Handle arguments, const char *result, NativeCode *code,
                 void *context);

/* Whether a script is being recorded for the code that calls this. It is inside. */
bool script_is_open(Thread *thread);

/* A thread that native code has attached is in a script until it detaches. So is the one that
   creates the VM. Called inside; a plain run has nothing to do. */
void script_open_outermost(Thread *thread);
void script_close_outermost(Thread *thread);
/* Performs that script in a replay. Its last action ends the thread or the VM. */
_Noreturn void script_perform_outermost(Thread *thread);

/* ---- Recording actions. The caller is inside. None of these collects. ---- */

/* Logs the action that the caller is about to take, if a script is open. Its arguments follow the
   table's letters: a number is an int64_t, a count of bytes a size_t, and a value a Value. */
#define SCRIPT(thread, name, ...)                                       \
    do {                                                                \
        if (is_recording()) {                                           \
            script_record_action(thread, ACTION_##name, ##__VA_ARGS__); \
        }                                                               \
    } while (0)

void script_record_action(Thread *thread, Action action, ...);

/* The action's result, unless it is NULL, must then get its number. LOCAL does that by itself. */
void script_record_reference(Thread *thread, jobject result);
void script_record_member(Thread *thread, const void *result);
/* A global reference is about to be deleted. */
void script_record_deletion(Thread *thread, jobject global);

static inline jobject script_keep(Thread *thread, jobject result) {
    if (is_recording()) {
        script_record_reference(thread, result);
    }
    return result;
}

static inline void *script_keep_member(Thread *thread, void *result) {
    if (is_recording()) {
        script_record_member(thread, result);
    }
    return result;
}

/* Logs the elements that differ between two copies of an array of primitives. */
void script_record_changes(Thread *thread, jarray array, const void *before, const void *after);
/* Between these two, native code may write to the array's own elements. */
void script_record_pinning(Thread *thread, jarray array);
void script_record_release(Thread *thread, jarray array);
/* The caller will log what the open script's native writes to pinned arrays, so they need not be
   copied and compared. */
void script_trust_pinning(Thread *thread);
