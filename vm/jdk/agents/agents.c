#include "vm/jdk/agents/agents.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "vm/jdk/agents/environment.h"
#include "vm/jdk/jni/binding.h"
#include "vm/runtime/options.h"

bool agents_load(void) {
    if (!options.java_agents.count) {
        return true;
    }
    AUTO_FREE char *path = format_string("%s/lib/libinstrument.so", options.java_home);
    void *library = dlopen(path, RTLD_LAZY);
    jint (*on_load)(JavaVM *, char *, void *) = library ? dlsym(library, "Agent_OnLoad") : NULL;
    if (!on_load) {
        fprintf(stderr, "Vitro cannot load the JDK's library for Java agents: %s\n", dlerror());
        return false;
    }
    binding_add_agent_library(library);
    VECTOR_EACH (agent, &options.java_agents) {
        AUTO_FREE char *text = strdup(*agent);
        if (on_load(&java_vm, text, NULL) != JNI_OK) {
            puts("Error occurred during initialization of VM\n"
                 "agent library failed to init: instrument");
            return false;
        }
    }
    return true;
}

void agents_start(Thread *thread) {
    JNIEnv *env = (JNIEnv *)thread;
    agents_phase = JVMTI_PHASE_LIVE;
    for (Environment *agent = environments; agent; agent = agent->next) {
        if (agent->wants_start && agent->callbacks.VMInit) {
            (*env)->PushLocalFrame(env, 1);
            jthread self = (*env)->NewLocalRef(env, (jobject)&thread->object);
            agent->callbacks.VMInit(&agent->functions, env, self);
            (*env)->PopLocalFrame(env, NULL);
        }
    }
}
