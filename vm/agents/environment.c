/* The JVMTI functions that concern an environment itself. */
#include "vm/agents/environment.h"

#include <string.h>

#include "vm/jni/binding.h"
#include "vm/jni/script.h"

Environment *_Atomic environments;
_Atomic jvmtiPhase agents_phase = JVMTI_PHASE_ONLOAD;

static const jvmtiCapabilities offered = {
    .can_redefine_classes = true,
    .can_retransform_classes = true,
    .can_set_native_method_prefix = true,
    .can_maintain_original_method_order = true,
};

static Environment *self(jvmtiEnv *env) {
    return (Environment *)env;
}

static jvmtiError get_phase(UNUSED jvmtiEnv *env, jvmtiPhase *phase) {
    *phase = agents_phase;
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_capabilities(jvmtiEnv *env, jvmtiCapabilities *capabilities) {
    *capabilities = self(env)->capabilities;
    return JVMTI_ERROR_NONE;
}

static jvmtiError get_offered(UNUSED jvmtiEnv *env, jvmtiCapabilities *capabilities) {
    *capabilities = offered;
    return JVMTI_ERROR_NONE;
}

static jvmtiError add_capabilities(jvmtiEnv *env, const jvmtiCapabilities *wanted) {
    jvmtiCapabilities sum = self(env)->capabilities;
    for (size_t i = 0; i < sizeof sum; i++) {
        uint8_t bits = ((const uint8_t *)wanted)[i];
        if (bits & ~((const uint8_t *)&offered)[i]) {
            return JVMTI_ERROR_NOT_AVAILABLE;
        }
        ((uint8_t *)&sum)[i] |= bits;
    }
    self(env)->capabilities = sum;
    return JVMTI_ERROR_NONE;
}

static jvmtiError set_callbacks(jvmtiEnv *env, const jvmtiEventCallbacks *given, jint size) {
    jvmtiEventCallbacks callbacks = {0};
    if (given) {
        memcpy(&callbacks, given, SMALLER((size_t)size, sizeof callbacks));
    }
    self(env)->callbacks = callbacks;
    return JVMTI_ERROR_NONE;
}

static jvmtiError set_notification(jvmtiEnv *env, jvmtiEventMode mode, jvmtiEvent event,
                                   UNUSED jthread thread, ...) {
    switch (event) {
    case JVMTI_EVENT_VM_INIT:
        self(env)->wants_start = mode == JVMTI_ENABLE;
        return JVMTI_ERROR_NONE;
    case JVMTI_EVENT_CLASS_FILE_LOAD_HOOK:
        self(env)->wants_class_files = mode == JVMTI_ENABLE;
        return JVMTI_ERROR_NONE;
    default:
        return JVMTI_ERROR_NOT_AVAILABLE;
    }
}

static jvmtiError get_storage(jvmtiEnv *env, void **data) {
    *data = (void *)self(env)->storage;
    return JVMTI_ERROR_NONE;
}

static jvmtiError set_storage(jvmtiEnv *env, const void *data) {
    self(env)->storage = data;
    return JVMTI_ERROR_NONE;
}

/* These two serve only the calling thread, which a null `thread` means. */
static jvmtiError get_thread_storage(jvmtiEnv *env, jthread thread, void **data) {
    *data = pthread_getspecific(self(env)->thread_storage);
    return thread ? JVMTI_ERROR_NOT_AVAILABLE : JVMTI_ERROR_NONE;
}

static jvmtiError set_thread_storage(jvmtiEnv *env, jthread thread, const void *data) {
    if (thread) {
        return JVMTI_ERROR_NOT_AVAILABLE;
    }
    pthread_setspecific(self(env)->thread_storage, data);
    return JVMTI_ERROR_NONE;
}

static jvmtiError allocate(UNUSED jvmtiEnv *env, jlong size, unsigned char **memory) {
    *memory = size > 0 ? malloc(size) : NULL;
    return *memory || !size ? JVMTI_ERROR_NONE : JVMTI_ERROR_OUT_OF_MEMORY;
}

static jvmtiError deallocate(UNUSED jvmtiEnv *env, unsigned char *memory) {
    free(memory);
    return JVMTI_ERROR_NONE;
}

PERFORM(add_prefix) {
    binding_add_prefix(script_text(arguments[0]));
    return (Value){0};
}

/* libinstrument calls it only once the VM runs. */
static jvmtiError set_prefixes(UNUSED jvmtiEnv *env, jint count, char **prefixes) {
    ENTER_VM(jni_env(current_thread));
    for (jint i = 0; i < count; i++) {
        SCRIPT(thread, add_prefix, prefixes[i]);
        binding_add_prefix(prefixes[i]);
    }
    return JVMTI_ERROR_NONE;
}

static jvmtiError dispose(jvmtiEnv *env) {
    self(env)->wants_start = self(env)->wants_class_files = false;
    return JVMTI_ERROR_NONE;
}

static jvmtiError refuse(void) {
    return JVMTI_ERROR_NOT_AVAILABLE;
}

static struct jvmtiInterface_1_ functions;

static void fill_functions(void) {
    for (size_t i = 0; i < sizeof functions / sizeof(void *); i++) {
        ((void **)&functions)[i] = refuse;
    }
    functions.GetPhase = get_phase;
    functions.GetCapabilities = get_capabilities;
    functions.GetPotentialCapabilities = get_offered;
    functions.AddCapabilities = add_capabilities;
    functions.SetEventCallbacks = set_callbacks;
    functions.SetEventNotificationMode = set_notification;
    functions.GetEnvironmentLocalStorage = get_storage;
    functions.SetEnvironmentLocalStorage = set_storage;
    functions.GetThreadLocalStorage = get_thread_storage;
    functions.SetThreadLocalStorage = set_thread_storage;
    functions.Allocate = allocate;
    functions.Deallocate = deallocate;
    functions.SetNativeMethodPrefixes = set_prefixes;
    functions.DisposeEnvironment = dispose;
    jvmti_add_class_functions(&functions);
}

bool agents_serve_version(jint version) {
    return (version & JVMTI_VERSION_MASK_INTERFACE_TYPE) == JVMTI_VERSION_INTERFACE_JVMTI;
}

jint agents_new_environment(void **result) {
    static pthread_once_t filled = PTHREAD_ONCE_INIT;
    pthread_once(&filled, fill_functions);
    Environment *environment = allocate_zeroed(sizeof *environment);
    environment->functions = &functions;
    if (pthread_key_create(&environment->thread_storage, NULL) != 0) {
        free(environment);
        return JNI_ENOMEM;
    }
    Environment *_Atomic *end = &environments;
    for (Environment *found = NULL; !atomic_compare_exchange_strong(end, &found, environment);
         found = NULL) {
        end = &found->next;
    }
    *result = environment;
    return JNI_OK;
}
