/* JNI's local, global and weak references. */
#include "vm/heap/heap.h"
#include "vm/heap/roots.h"
#include "vm/jni/script.h"
#include "vm/runtime/exception.h"

/* Handles that stay free for the VM's own use, however many references native code keeps. */
enum { HANDLE_RESERVE = 1024 };

static bool has_room(const Thread *thread, jint count) {
    return count >= 0 && thread->handle_limit - thread->handle_top - HANDLE_RESERVE >= count;
}

static jobject make_local(HandleScope *scope, Object *object) {
    Thread *thread = scope->thread;
    handle_scope_close(scope);
    if (!object) {
        return NULL;
    }
    JniThread *state = jni_thread(thread);
    if (state->deleted.count > state->frame.first_deleted) {
        Handle cell = VECTOR_POP(&state->deleted);
        *cell = object;
        return (jobject)cell;
    }
    if (!has_room(thread, 1)) {
        throw_out_of_memory(thread, "too many JNI local references");
        return NULL;
    }
    Handle cell = handle_cell(thread, object);
    scope->top = thread->handle_top;
    return (jobject)cell;
}

jobject local_escape(HandleScope *scope, Object *object) {
    return script_keep(scope->thread, make_local(scope, object));
}

static jobject new_local(JNIEnv *env, jobject reference) {
    ENTER_JNI(env);
    SCRIPT(thread, new_reference, reference);
    return LOCAL(jni_object(reference));
}

static bool is_on_handle_stack(const Thread *thread, Handle cell) {
    return cell >= thread->handle_base && cell < thread->handle_top;
}

/* An argument's reference is a slot of its frame, and stays. */
static void delete_local(JNIEnv *env, jobject reference) {
    ENTER_VM(env);
    Handle cell = (Handle)reference;
    if (!is_on_handle_stack(thread, cell) || !*cell) {
        return;
    }
    *cell = NULL;
    JniThread *state = jni_thread(thread);
    if (cell >= state->frame.base) {
        VECTOR_PUSH(&state->deleted, cell);
    }
}

static jint ensure_capacity(JNIEnv *env, jint capacity) {
    return has_room(jni_env_thread(env), capacity) ? JNI_OK : JNI_ERR;
}

static jint push_frame(JNIEnv *env, jint capacity) {
    ENTER_VM(env);
    if (!has_room(thread, capacity)) {
        return JNI_ERR;
    }
    JniThread *state = jni_thread(thread);
    size_t first_pushed = state->frame.first_pushed;
    VECTOR_PUSH(&state->pushed, local_frame_open(thread));
    state->frame.first_pushed = first_pushed;
    return JNI_OK;
}

static jobject pop_frame(JNIEnv *env, jobject result) {
    ENTER_JNI(env);
    JniThread *state = jni_thread(thread);
    Object *object = jni_object(result);
    SCRIPT(thread, new_reference, result);
    if (state->pushed.count > state->frame.first_pushed) {
        scope_.top = state->frame.base;
        state->deleted.count = state->frame.first_deleted;
        state->frame = VECTOR_POP(&state->pushed);
    }
    return LOCAL(object);
}

static jobject new_global(JNIEnv *env, jobject reference) {
    ENTER_VM(env);
    SCRIPT(thread, new_reference, reference);
    Object *object = jni_object(reference);
    return object ? script_keep(thread, (jobject)heap_new_jni_global(object)) : NULL;
}

static jweak new_weak(JNIEnv *env, jobject reference) {
    ENTER_VM(env);
    SCRIPT(thread, new_reference, reference);
    Object *object = jni_object(reference);
    return object ? script_keep(thread, (jweak)heap_new_weak(object)) : NULL;
}

static void delete_root(JNIEnv *env, jobject reference) {
    ENTER_VM(env);
    if (roots_kind_of(reference) & (ROOT_JNI_GLOBAL | ROOT_WEAK)) {
        if (is_recording()) {
            script_record_deletion(thread, reference);
        }
        heap_delete_root((Handle)reference);
    }
}

static jobjectRefType reference_type(JNIEnv *env, jobject reference) {
    ENTER_VM(env);
    unsigned kind = roots_kind_of(reference);
    if (kind) {
        return kind == ROOT_WEAK ? JNIWeakGlobalRefType : JNIGlobalRefType;
    }
    bool is_argument = (char *)reference >= thread->java_base && (Frame *)reference < thread->frame;
    return is_argument || is_on_handle_stack(thread, (Handle)reference) ? JNILocalRefType
                                                                        : JNIInvalidRefType;
}

static jboolean is_same_object(JNIEnv *env, jobject one, jobject other) {
    ENTER_VM(env);
    return jni_object(one) == jni_object(other);
}

/* ---- In a replay ---- */

/* The script says what kind of reference the result becomes. */
PERFORM(new_reference) {
    return arguments[0];
}

/* ---- The table ---- */

void jni_add_references(JniTable *table) {
    table->NewLocalRef = new_local;
    table->DeleteLocalRef = delete_local;
    table->EnsureLocalCapacity = ensure_capacity;
    table->PushLocalFrame = push_frame;
    table->PopLocalFrame = pop_frame;
    table->NewGlobalRef = new_global;
    table->DeleteGlobalRef = delete_root;
    table->NewWeakGlobalRef = new_weak;
    table->DeleteWeakGlobalRef = delete_root;
    table->GetObjectRefType = reference_type;
    table->IsSameObject = is_same_object;
}
