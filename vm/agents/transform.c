/* Class files pass first through the transformers that cannot retransform, and then through those
   that can. Retransformation starts again from the file between the two stages. */
#include <string.h>

#include "vm/agents/environment.h"
#include "vm/host/mutex.h"
#include "vm/jni/script.h"
#include "vm/library/fields.h"
#include "vm/link/loader.h"
#include "vm/link/module.h"
#include "vm/outside/events.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exception.h"

typedef struct Request {
    Loader *loader;
    const Symbol *name;
    Class *redefined;
    Handle protection_domain;
} Request;

/* The file between the stages, kept only where the second stage changed it. */
typedef struct Baseline {
    uint32_t length;
    uint8_t data[];
} Baseline;

static Table baselines; /* Class -> Baseline */
static Table awaiting;  /* the address of a file whose class is not yet defined -> Baseline */
static Mutex baselines_lock = MUTEX(AGENT_BASELINES);

/* Stores a baseline or none, and returns the one that was there. */
static Baseline *exchange(Table *table, const void *key, Baseline *baseline) {
    mutex_lock(&baselines_lock);
    Baseline *before = table_remove(table, (uintptr_t)key);
    if (baseline) {
        table_put(table, (uintptr_t)key, baseline);
    }
    mutex_unlock(&baselines_lock);
    return before;
}

static Baseline *baseline_new(Bytes file) {
    Baseline *baseline = reallocate(NULL, sizeof *baseline + file.length);
    baseline->length = file.length;
    memcpy(baseline->data, file.data, file.length);
    return baseline;
}

static Baseline *copy_baseline(const Class *class) {
    mutex_lock(&baselines_lock);
    const Baseline *kept = table_get(&baselines, (uintptr_t) class);
    Baseline *copy = baseline_new(kept ? (Bytes){kept->data, kept->length} : class->pool->file);
    mutex_unlock(&baselines_lock);
    return copy;
}

/* A replay has no environments, so it learns this from a script. */
static _Atomic bool has_transformers;

void agents_enable_transformers(JNIEnv *env) {
    ENTER_VM(env);
    SCRIPT(thread, enable_transformers);
    has_transformers = true;
}

void agents_keep_class(const Class *class) {
    if (has_transformers && !class_is_permanent(class)) {
        heap_new_global(class_mirror(class));
    }
}

PERFORM(enable_transformers) {
    AUTO_RELEASE Arena arena = {0};
    ClassList classes = loaders_list_classes(&arena);
    has_transformers = true;
    VECTOR_EACH (class, &classes) {
        agents_keep_class(*class);
    }
    return (Value){0};
}

typedef struct Stage {
    bool retransformers;
    const Symbol *name;
    jclass class;
    jobject loader;
    jobject domain;
    Bytes file;
    Bytes changed;
} Stage;

static void ask_agent(JNIEnv *env, Environment *agent, Stage *stage) {
    Bytes file = stage->changed.data ? stage->changed : stage->file;
    unsigned char *data = NULL;
    jint length = 0;
    agent->callbacks.ClassFileLoadHook(&agent->functions, env, stage->class, stage->loader,
                                       stage->name ? stage->name->text : NULL, stage->domain,
                                       (jint)file.length, file.data, &length, &data);
    if (data) {
        free((void *)stage->changed.data);
        stage->changed = (Bytes){data, length};
    }
}

static Value ask_agents(Thread *thread, void *context) {
    Stage *stage = context;
    for (Environment *agent = environments; agent; agent = agent->next) {
        if (agent->wants_class_files && agent->callbacks.ClassFileLoadHook &&
            agent->capabilities.can_retransform_classes == stage->retransformers) {
            gate_close(&thread);
            ask_agent(jni_env(thread), agent, stage);
            gate_open(thread);
        }
    }
    return (Value){0};
}

/* An empty file stands for none. */
static Bytes pass_through_recording(Bytes changed) {
    if (is_recording()) {
        record_begin(EVENT_TRANSFORMED);
        record_bytes(changed.data, changed.length);
        record_end();
    } else if (is_replaying()) {
        replay_begin(EVENT_TRANSFORMED);
        size_t size;
        const void *bytes = replay_bytes(&size);
        changed =
            (Bytes){size ? memcpy(reallocate(NULL, size), bytes, size) : NULL, (uint32_t)size};
        replay_end();
    }
    return changed;
}

static jobject argument_of(Thread *thread, Object *object) {
    Handle cell = handle_cell(thread, object);
    return object ? (jobject)cell : NULL;
}

/* A new file, or absent bytes. */
static Bytes run_stage(Thread *thread, bool retransformers, const Request *request, Bytes file) {
    if (!has_transformers || run_mode == RUN_OFF_THE_RECORD) {
        return (Bytes){0};
    }
    HANDLE_SCOPE(thread);
    Handle arguments = thread->handle_top;
    Stage stage = {retransformers, request->name, .file = file};
    stage.class = argument_of(thread, request->redefined ? class_mirror(request->redefined) : NULL);
    stage.loader = argument_of(thread, handle_get(request->loader->object));
    stage.domain = argument_of(thread, handle_get(request->protection_domain));
    script_run(thread, arguments, "V", ask_agents, &stage);
    return pass_through_recording(stage.changed);
}

static Bytes run_stages(Thread *thread, const Request *request, Bytes file, bool both,
                        Baseline **baseline) {
    Bytes first = both ? run_stage(thread, false, request, file) : (Bytes){0};
    Bytes between = first.data ? first : file;
    Bytes second = run_stage(thread, true, request, between);
    if (!second.data) {
        *baseline = NULL;
        return first;
    }
    *baseline = baseline_new(between);
    free((void *)first.data);
    return second;
}

Bytes agents_transform(Thread *thread, Loader *loader, const Symbol *name, Handle protection_domain,
                       Bytes file) {
    if (LIKELY(!has_transformers)) {
        return (Bytes){0};
    }
    Baseline *baseline;
    Request request = {loader, name, NULL, protection_domain};
    Bytes changed = run_stages(thread, &request, file, true, &baseline);
    free(exchange(&awaiting, file.data, baseline));
    return changed;
}

/* Transformed code in a named module may call the agent's own classes. */
static void open_module_to_agents(Thread *thread, const Class *class) {
    const Module *module = class_module(class);
    if (!module->name || thread->is_opening_module_to_agents) {
        return;
    }
    HANDLE_SCOPE(thread);
    thread->is_opening_module_to_agents = true; /* the call may load and transform classes */
    call_library(thread, UPCALL_OPEN_TO_AGENT, module->object);
    exception_take(thread);
    thread->is_opening_module_to_agents = false;
}

void agents_on_defined(Thread *thread, Class *class, Bytes original) {
    free(exchange(&baselines, class, exchange(&awaiting, original.data, NULL)));
    open_module_to_agents(thread, class);
}

void agents_forget_class(Class *class) {
    if (has_transformers) {
        free(exchange(&baselines, class, NULL));
    }
}

static Bytes transform_again(Thread *thread, Redefinition given, bool both, Baseline **baseline) {
    HANDLE_SCOPE(thread);
    Class *class = given.class;
    Object *domain = mirror_protection_domain(class_mirror(class));
    Request request = {class->loader, class->name, class, handle_new(thread, domain)};
    return run_stages(thread, &request, given.file, both, baseline);
}

static RedefineResult transform_and_swap(Thread *thread, const Redefinition *given, size_t count,
                                         bool both_stages, Buffer *reason) {
    AUTO_RELEASE Arena arena = {0};
    Redefinition *swaps = ARENA_ARRAY(&arena, Redefinition, count);
    Baseline **new_baselines = ARENA_ARRAY(&arena, Baseline *, count);
    for (size_t i = 0; i < count; i++) {
        Bytes changed = transform_again(thread, given[i], both_stages, &new_baselines[i]);
        swaps[i] = (Redefinition){.class = given[i].class,
                                  .file = changed.data ? changed : given[i].file,
                                  .is_retransformation = !both_stages};
    }
    RedefineResult result = redefine_classes(thread, swaps, count, reason);
    for (size_t i = 0; i < count; i++) {
        bool done = result == REDEFINE_DONE;
        free(done ? exchange(&baselines, swaps[i].class, new_baselines[i]) : new_baselines[i]);
        if (swaps[i].file.data != given[i].file.data) {
            free((void *)swaps[i].file.data);
            open_module_to_agents(thread, swaps[i].class);
        }
    }
    return result;
}

RedefineResult agents_redefine(Thread *thread, const Redefinition *redefinitions, size_t count,
                               Buffer *reason) {
    return transform_and_swap(thread, redefinitions, count, true, reason);
}

RedefineResult agents_retransform(Thread *thread, Class *const *classes, size_t count,
                                  Buffer *reason) {
    AUTO_RELEASE Arena arena = {0};
    Redefinition *starts = ARENA_ARRAY(&arena, Redefinition, count);
    for (size_t i = 0; i < count; i++) {
        AUTO_FREE Baseline *baseline = copy_baseline(classes[i]);
        Bytes file = {arena_copy(&arena, baseline->data, baseline->length), baseline->length};
        starts[i] = (Redefinition){.class = classes[i], .file = file};
    }
    return transform_and_swap(thread, starts, count, false, reason);
}
