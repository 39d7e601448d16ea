#include "vm/agents/agents.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "vm/agents/environment.h"
#include "vm/jdk/entry.h"
#include "vm/jni/binding.h"
#include "vm/jni/hooks.h"
#include "vm/jni/script.h"
#include "vm/options/options.h"
#include "vm/options/release.h"

typedef jint AgentEntry(JavaVM *vm, char *text, void *reserved);

static AgentEntry *find_entry(const char *name) {
    AUTO_FREE char *path = format_string("%s/lib/libinstrument.so", options.java_home);
    void *library = dlopen(path, RTLD_LAZY);
    AgentEntry *entry = library ? dlsym(library, name) : NULL;
    if (entry) {
        binding_add_agent_library(library);
    } else {
        fprintf(stderr, "Vitro cannot load the JDK's library for Java agents: %s\n", dlerror());
    }
    return entry;
}

bool agents_load(void) {
    if (is_in_replay()) {
        return true;
    }
    VECTOR_EACH (agent, &options.java_agents) {
        AUTO_FREE char *text = strdup(*agent);
        AgentEntry *on_load = find_entry("Agent_OnLoad");
        if (!on_load || on_load(&java_vm, text, NULL) != JNI_OK) {
            printf(
                "Error occurred during initialization of VM\nagent library failed %s: instrument\n",
                jdk_release < 21 ? "to init" : "Agent_OnLoad");
            return false;
        }
    }
    return true;
}

static jthread current_thread_object(JNIEnv *env) {
    ENTER_JNI(env);
    SCRIPT(thread, current_thread);
    return LOCAL(thread->object);
}

PERFORM(current_thread) {
    return RESULT_OF(current_thread_object(env));
}

void agents_start(Thread *thread) {
    JNIEnv *env = jni_env(thread);
    agents_phase = JVMTI_PHASE_LIVE;
    if (environments) {
        agents_enable_transformers(env);
    }
    for (Environment *agent = environments; agent; agent = agent->next) {
        if (agent->wants_start && agent->callbacks.VMInit) {
            (*env)->PushLocalFrame(env, 1);
            agent->callbacks.VMInit(&agent->functions, env, current_thread_object(env));
            (*env)->PopLocalFrame(env, NULL);
        }
    }
}

bool agents_start_management(Thread *thread) {
    if (!options.management_agent) {
        return true;
    }
    JNIEnv *env = jni_env(thread);
    jclass class = (*env)->FindClass(env, "jdk/internal/agent/Agent");
    jmethodID start = class ? (*env)->GetStaticMethodID(env, class, "startAgent", "()V") : NULL;
    if (start) {
        (*env)->CallStaticVoidMethod(env, class, start);
    }
    bool failed = (*env)->ExceptionCheck(env);
    (*env)->ExceptionDescribe(env);
    return !failed;
}

static Value run_on_attach(Thread *thread, void *text) {
    gate_close(&thread);
    agents_enable_transformers(jni_env(thread));
    AgentEntry *on_attach = find_entry("Agent_OnAttach");
    jint result = on_attach ? on_attach(&java_vm, text, NULL) : JNI_ERR;
    gate_open(thread);
    return (Value){.i = result};
}

jint agents_attach(Thread *thread, char *text) {
    HANDLE_SCOPE(thread);
    if (!load_system_module(thread, "java.instrument")) {
        return JNI_ERR;
    }
    return script_run(thread, thread->handle_top, "I", run_on_attach, text).i;
}
