/* JNI's invocation interface: creating the VM, attaching threads to it, and ending it. */
#include <fcntl.h>
#include <unistd.h>

#include "vm/agents/agents.h"
#include "vm/debug/debug.h"
#include "vm/jdk/thread_object.h"
#include "vm/jni/script.h"
#include "vm/jni/script_output.h"
#include "vm/library/image.h"
#include "vm/options/main_stack.h"
#include "vm/options/properties.h"
#include "vm/options/run_mode.h"
#include "vm/outside/events.h"
#include "vm/outside/raw_memory.h"
#include "vm/replay/front.h"
#include "vm/runtime/exception.h"
#include "vm/start/boot.h"
#include "vm/start/recording.h"
#include "vm/start/signals.h"
#include "vm/threads/turn.h"

typedef enum VmState { VM_ABSENT, VM_STARTING, VM_RUNNING, VM_ENDED } VmState;

/* The start of JNI 1.1's arguments, through which the JDK's launchers ask for a stack size. */
typedef struct OldInitArguments {
    jint version;
    char **properties;
    jint check_source;
    jint native_stack_size;
    jint java_stack_size;
} OldInitArguments;

static _Atomic VmState state;

/* Gives the thread its place in Java, or else detaches it. */
static bool introduce(Thread *thread, const char *name, jobject group, bool daemon) {
    SCRIPT(thread, attach_thread, name, group, (int64_t)daemon);
    if (!thread_create_object(thread, name, (Handle)group, daemon)) {
        exception_take(thread);
        thread_detach(thread);
        return false;
    }
    if (debug_wants(DEBUG_THREADS)) {
        debug_on_thread_start(thread);
    }
    return true;
}

static jint attach(void **env, const JavaVMAttachArgs *arguments, bool daemon) {
    if (!current_thread) {
        if (state != VM_RUNNING) {
            return JNI_ERR;
        }
        Thread *thread = thread_attach();
        if (!thread) {
            return JNI_ENOMEM;
        }
        JavaVMAttachArgs given = arguments && jni_version_is_supported(arguments->version)
                                     ? *arguments
                                     : (JavaVMAttachArgs){0};
        script_open_outermost(thread);
        if (!introduce(thread, given.name, given.group, daemon)) {
            return JNI_ERR;
        }
        gate_close(&thread);
    }
    *env = jni_env(current_thread);
    return JNI_OK;
}

static jint attach_thread(UNUSED JavaVM *vm, void **env, void *arguments) {
    return attach(env, arguments, false);
}

static jint attach_daemon(UNUSED JavaVM *vm, void **env, void *arguments) {
    return attach(env, arguments, true);
}

static jint detach_thread(UNUSED JavaVM *vm) {
    Thread *thread = current_thread;
    if (thread && thread->frame) {
        return JNI_ERR;
    }
    if (thread && state == VM_RUNNING) {
        gate_open(thread);
        SCRIPT(thread, detach_thread);
        script_close_outermost(thread);
        thread_detach(thread);
    }
    return JNI_OK;
}

static jint get_env(UNUSED JavaVM *vm, void **env, jint version) {
    if (agents_serve_version(version)) {
        return agents_new_environment(env);
    }
    bool supported = jni_version_is_supported(version);
    *env = supported && current_thread ? jni_env(current_thread) : NULL;
    return !current_thread ? JNI_EDETACHED : supported ? JNI_OK : JNI_EVERSION;
}

static jint destroy_vm(UNUSED JavaVM *vm) {
    JavaVMAttachArgs arguments = {.version = JNI_VERSION_10, .name = "DestroyJavaVM"};
    void *env;
    jint result = attach(&env, &arguments, false);
    if (result == JNI_OK) {
        Thread *thread = gate_open(current_thread);
        SCRIPT(thread, destroy_vm);
        turn_keep(thread);
        vm_shut_down(thread);
        state = VM_ENDED;
    }
    return result;
}

JavaVM java_vm = &(const struct JNIInvokeInterface_){
    .DestroyJavaVM = destroy_vm,
    .AttachCurrentThread = attach_thread,
    .AttachCurrentThreadAsDaemon = attach_daemon,
    .DetachCurrentThread = detach_thread,
    .GetEnv = get_env,
};

/* ---- The same in a replay ---- */

PERFORM(attach_thread) {
    jobject group =
        arguments[1].handle ? script_instance_of(arguments[1], known.ThreadGroup) : NULL;
    introduce(jni_env_thread(env), ARGUMENT(0), group, arguments[2].j);
    return (Value){0};
}

PERFORM(detach_thread) {
    Thread *thread = jni_env_thread(env);
    if (!thread->frame) {
        script_close_outermost(thread);
        thread_detach(thread);
    }
    return (Value){0};
}

/* The script has no further action, so the replay ends here as its recording did. */
PERFORM(destroy_vm) {
    vm_shut_down(jni_env_thread(env));
    return (Value){0};
}

/* ---- Creation ---- */

static bool parse_options(const JavaVMInitArgs *arguments) {
    AUTO_FREE const char **texts = allocate_zeroed((arguments->nOptions + 1) * sizeof *texts);
    OptionSources sources = {"", texts, arguments->nOptions, arguments->ignoreUnrecognized};
    for (jint i = 0; i < arguments->nOptions; i++) {
        texts[i] = arguments->options[i].optionString;
        sources.is_replay |= starts_with(texts[i], REPLAY_OPTION);
        if (same_text(texts[i], "exit")) {
            vm_exit_hook = arguments->options[i].extraInfo;
        }
    }
    if (sources.is_replay) {
        return options_parse(&sources); /* its recording stands in for the JDK */
    }
    if (!properties_set_defaults() || !image_open()) {
        return false;
    }
    AUTO_FREE char *linked = image_linked_options();
    sources.linked = linked;
    return options_parse(&sources);
}

/* A daemon may be started with these closed. The VM's first files and sockets would then take their
   numbers, and the program's output would land in a log, a dump or a debugger's connection. */
static void occupy_standard_descriptors(void) {
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        if (fcntl(descriptor, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0) {
            return;
        }
    }
}

static Thread *boot(void) {
    Thread *thread = raw_memory_initialize() && agents_load() ? vm_boot() : NULL;
    if (!thread) {
        record_finish();
        exit(1);
    }
    state = VM_RUNNING;
    return thread;
}

/* The launcher's own calls are a script too, so this ends only with the process. */
static void replay(UNUSED void *argument) {
    turn_replay_attached = script_perform_outermost;
    script_perform_outermost(boot());
}

JNIEXPORT jint JNI_CreateJavaVM(JavaVM **pvm, void **penv, void *args) {
    const JavaVMInitArgs *arguments = args;
    if (!jni_version_is_supported(arguments->version) || arguments->version == JNI_VERSION_1_1) {
        return JNI_EVERSION;
    }
    VmState absent = VM_ABSENT;
    if (!atomic_compare_exchange_strong(&state, &absent, VM_STARTING)) {
        return JNI_EEXIST;
    }
    occupy_standard_descriptors();
    jni_initialize();
    if (!parse_options(arguments)) {
        state = VM_ENDED;
        return JNI_EINVAL;
    }
    signals_prepare_process();
    if (!recording_start() || !front_start()) {
        exit(1);
    }
    if (is_replaying()) {
        turn_run_replay(replay, NULL);
    }
    Thread *thread = boot();
    script_output_capture();
    script_open_outermost(thread);
    gate_close(&thread);
    agents_start(thread);
    if (!agents_start_management(thread)) {
        exit(1);
    }
    *pvm = &java_vm;
    *penv = jni_env(thread);
    return JNI_OK;
}

JNIEXPORT jint JNI_GetCreatedJavaVMs(JavaVM **vms, jsize capacity, jsize *count) {
    bool exists = state == VM_RUNNING;
    if (exists && capacity > 0) {
        *vms = &java_vm;
    }
    if (count) {
        *count = exists;
    }
    return JNI_OK;
}

JNIEXPORT jint JNI_GetDefaultJavaVMInitArgs(void *args) {
    OldInitArguments *arguments = args;
    if (arguments->version != JNI_VERSION_1_1) {
        return jni_version_is_supported(arguments->version) ? JNI_OK : JNI_ERR;
    }
    arguments->version = JNI_VERSION_1_2;
    arguments->java_stack_size = (jint)main_native_stack_size(options.stack_size);
    return JNI_ERR;
}
