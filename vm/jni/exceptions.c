/* JNI's functions on the pending exception. */
#include <stdio.h>

#include "vm/jni/script.h"
#include "vm/library/thread_fields.h"
#include "vm/outside/output.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/strings.h"

static jint throw_object(JNIEnv *env, jthrowable exception) {
    ENTER_VM(env);
    SCRIPT(thread, throw_object, exception);
    exception_take(thread);
    thread->exception = jni_object(exception);
    return JNI_OK;
}

static jint throw_class(JNIEnv *env, jclass class, const char *message) {
    ENTER_JNI(env);
    SCRIPT(thread, throw_class, class, message);
    exception_take(thread);
    Handle text = handle_new(thread, string_new(thread, message));
    Object *exception =
        call_new(thread, jni_class(class), message ? "(Ljava/lang/String;)V" : "()V", text);
    if (exception) {
        thread->exception = exception;
    }
    return JNI_OK;
}

static jthrowable pending(JNIEnv *env) {
    ENTER_JNI(env);
    if (thread->exception) {
        SCRIPT(thread, pending_exception);
    }
    return LOCAL(thread->exception);
}

/* A collection may be moving the exception, but never makes it null; so this needs no gate. */
static jboolean is_pending(JNIEnv *env) {
    return jni_env_thread(env)->exception != NULL;
}

static void clear(JNIEnv *env) {
    ENTER_VM(env);
    if (thread->exception) {
        SCRIPT(thread, clear_exception);
    }
    exception_take(thread);
}

static void describe(JNIEnv *env) {
    ENTER_JNI(env);
    SCRIPT(thread, describe_exception);
    Handle exception = handle_new(thread, exception_take(thread));
    if (!exception || object_class(*exception)->name == SYMBOL("java/lang/ThreadDeath")) {
        return;
    }
    AUTO_FREE char *name = thread->object ? string_text(thread_object_name(thread->object)) : NULL;
    output_format(STANDARD_ERROR, "Exception in thread \"%s\" ", name ? name : "");
    call_virtual(thread, exception, "printStackTrace", "()V");
    if (thread->exception) {
        exception_take(thread);
        output_format(STANDARD_ERROR, "%s\n", object_class(*exception)->name->text);
    }
}

static void fatal_error(UNUSED JNIEnv *env, const char *message) {
    printf("FATAL ERROR in native method: %s\n", message);
    fflush(stdout);
    abort();
}

/* ---- In a replay ---- */

PERFORM(throw_object) {
    throw_object(env,
                 arguments[0].handle ? script_instance(arguments[0], "java/lang/Throwable") : NULL);
    return (Value){0};
}

PERFORM(throw_class) {
    throw_class(env, script_subclass_of(arguments[0], known.Throwable), ARGUMENT(1));
    return (Value){0};
}

PERFORM(pending_exception) {
    return RESULT_OF(pending(env));
}

PERFORM(clear_exception) {
    clear(env);
    return (Value){0};
}

PERFORM(describe_exception) {
    describe(env);
    return (Value){0};
}

/* ---- The table ---- */

void jni_add_exceptions(JniTable *table) {
    table->Throw = throw_object;
    table->ThrowNew = throw_class;
    table->ExceptionOccurred = pending;
    table->ExceptionCheck = is_pending;
    table->ExceptionClear = clear;
    table->ExceptionDescribe = describe;
    table->FatalError = fatal_error;
}
