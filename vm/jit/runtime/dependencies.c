#include "vm/jit/runtime/dependencies.h"

#include "vm/heap/heap.h"
#include "vm/jit/front/intrinsics/intrinsics.h"
#include "vm/jit/jit.h"
#include "vm/jit/queue.h"
#include "vm/jit/runtime/activation.h"
#include "vm/library/fields.h"
#include "vm/library/known.h"
#include "vm/options/run_mode.h"
#include "vm/threads/safepoint.h"

_Atomic uint32_t watch_version;
_Atomic uint32_t write_version;
_Atomic bool strings_are_unsealed;
/* Some invalidated code may still have activations that have not been told. */
static _Atomic bool uncommitted;

/* The identity hashes of the call sites whose targets code may have assumed. Most that change are
   not among them, and need no search. */
static Table bound_call_sites;

Hierarchy *hierarchy_of(Class *class) {
    if (!class->hierarchy) {
        class->hierarchy = allocate_zeroed(sizeof(Hierarchy));
    }
    return class->hierarchy;
}

/* In a recording a hash is the program's to draw, and all call sites share one key. */
static uint64_t call_site_key(Object *call_site, bool assigns_hash) {
    if (is_deterministic()) {
        return 1;
    }
    return assigns_hash ? (uint32_t)object_identity_hash(current_thread, call_site)
                        : call_site->status >> STATUS_HASH_SHIFT;
}

static bool admit(Assumption *assumption) {
    switch (assumption->kind) {
    case ASSUME_BODY: {
        Body *body = assumption->subject;
        body->compilations->contained = true;
        return body->compilations->version == assumption->version;
    }
    case ASSUME_NOT_OVERRIDDEN: {
        Method *method = assumption->subject;
        method->assumed_final = true;
        return !method->overridden;
    }
    case ASSUME_CLASS:
        return hierarchy_of(assumption->subject);
    case ASSUME_CALL_SITE: {
        const CallSiteBinding *binding = assumption->subject;
        assumption->subject = binding->call_site->handle;
        table_put(&bound_call_sites, call_site_key(*binding->call_site->handle, true),
                  &bound_call_sites);
        return call_site_target(*binding->call_site->handle) == *binding->target->handle;
    }
    case ASSUME_UNWRITTEN:
        return assumption->version == write_version;
    case ASSUME_SEALED_STRINGS:
        return !strings_are_unsealed;
    default:
        return assumption->version == watch_version;
    }
}

bool dependencies_admit(Graph *graph) {
    VECTOR_EACH (assumption, &graph->assumptions) {
        if (!admit(assumption)) {
            return false;
        }
    }
    return true;
}

static bool concerns(const Assumption *assumption, const void *subject) {
    switch (assumption->kind) {
    case ASSUME_CALL_SITE:
        return *(Handle)assumption->subject == subject;
    case ASSUME_CLASS:
        return !((const Class *)assumption->subject)->marked;
    default:
        return assumption->subject == subject;
    }
}

/* With code_lock. */
static void invalidate_dependents(AssumptionKind kind, const void *subject) {
    VECTOR_EACH (each, &all_code) {
        Code *code = *each;
        for (uint32_t i = 0; i < code->assumption_count && code->state != CODE_INVALIDATED; i++) {
            const Assumption *assumption = &code->assumptions[i];
            if (assumption->kind == kind && concerns(assumption, subject)) {
                code_withdraw(code, CODE_INVALIDATED);
                uncommitted = true;
            }
        }
    }
}

/* At a safepoint. Returns whether it has freed any code. */
static bool sweep(void) {
    mutex_lock(&code_lock);
    EACH_THREAD (thread) {
        EACH_ACTIVATION(activation, thread) {
            activation.code->active = true;
            if (activation.code->state == CODE_INVALIDATED) {
                activation_schedule_deopt(&activation);
            }
        }
    }
    size_t kept = 0;
    has_withdrawn_code = false;
    VECTOR_EACH (code, &all_code) {
        if ((*code)->state == CODE_CURRENT || (*code)->active) {
            has_withdrawn_code = has_withdrawn_code || (*code)->state != CODE_CURRENT;
            (*code)->active = false;
            all_code.items[kept++] = *code;
        } else {
            code_free(*code);
        }
    }
    bool has_freed = kept < all_code.count;
    all_code.count = kept;
    uncommitted = false;
    mutex_unlock(&code_lock);
    return has_freed;
}

bool dependencies_sweep(Thread *thread) {
    safepoint_begin(thread);
    bool has_freed = sweep();
    safepoint_end(thread);
    return has_freed;
}

void jit_before_full_collection(void) {
    queue_resume();
    if (has_withdrawn_code) {
        sweep();
    }
}

void jit_commit_invalidations(Thread *thread) {
    if (uncommitted) {
        dependencies_sweep(thread);
    }
}

void jit_invalidate_body(Body *body) {
    Compilations *compilations = compilations_of(body);
    mutex_lock(&code_lock);
    compilations->version++;
    if (compilations->contained) {
        compilations->contained = false;
        invalidate_dependents(ASSUME_BODY, body);
    }
    mutex_unlock(&code_lock);
}

void jit_invalidate_everything(void) {
    mutex_lock(&code_lock);
    VECTOR_EACH (code, &all_code) {
        code_withdraw(*code, CODE_INVALIDATED);
        uncommitted = true;
    }
    mutex_unlock(&code_lock);
}

void jit_invalidate_intrinsics(void) {
    mutex_lock(&code_lock);
    watch_version++;
    invalidate_dependents(ASSUME_UNWATCHED, NULL);
    mutex_unlock(&code_lock);
}

void jit_invalidate_native(const Method *method) {
    if (has_expander(method)) {
        jit_invalidate_intrinsics();
    }
}

/* The others may be running, but one that is seen elsewhere loads all its values afterwards. */
static bool is_another_in_compiled_code(const Thread *thread) {
    bool found = false;
    atomic_thread_fence(memory_order_seq_cst);
    thread_list_lock();
    EACH_THREAD (other) {
        const Frame *top = __atomic_load_n(&other->frame, __ATOMIC_ACQUIRE);
        found |= other != thread && top && top->kind == FRAME_COMPILED;
    }
    thread_list_unlock();
    return found;
}

/* A frame that is in a call has kept no load across it, but those of final fields. */
static void forget_loads(Thread *thread, bool final_ones_too) {
    jit_deoptimize_top_frame(thread);
    if (final_ones_too || uncommitted || is_another_in_compiled_code(thread)) {
        safepoint_begin(thread);
        EACH_THREAD (each) {
            (final_ones_too ? jit_deoptimize_thread : jit_deoptimize_top_frame)(each);
        }
        jit_commit_invalidations(thread);
        safepoint_end(thread);
    }
}

void jit_on_debugger_write(Thread *thread, const Object *holder, const Field *field) {
    bool is_final = field && field->access & ACC_FINAL;
    if (!field || is_final || field->traits & TRAIT_STABLE) {
        mutex_lock(&code_lock);
        write_version++;
        invalidate_dependents(ASSUME_UNWRITTEN, field ? (const void *)field : object_class(holder));
        mutex_unlock(&code_lock);
    }
    forget_loads(thread, is_final);
}

void jit_on_debugger_call_ended(Thread *thread) {
    forget_loads(thread, false);
}

void jit_on_class_linked(Thread *thread, Class *class) {
    if (!compiler_is_available()) {
        return;
    }
    for (unsigned i = 0; i < class->method_count; i++) {
        services_prepare_entry(class->methods[i]);
    }
    mutex_lock(&code_lock);
    for (uint32_t i = 0; i < class->vtable_length; i++) {
        Method *inherited =
            class->super && i < class->super->vtable_length ? class->super->vtable[i] : NULL;
        if (!class->vtable[i]->compiled_entry) {
            services_prepare_entry(class->vtable[i]);
        }
        if (inherited && inherited != class->vtable[i] && !inherited->overridden) {
            inherited->overridden = true;
            if (inherited->assumed_final) {
                invalidate_dependents(ASSUME_NOT_OVERRIDDEN, inherited);
            }
        }
    }
    mutex_unlock(&code_lock);
    jit_commit_invalidations(thread);
}

void jit_on_call_site_changed(Thread *thread, Handle call_site) {
    mutex_lock(&code_lock);
    uint64_t key = call_site_key(*call_site, false);
    if (key && table_get(&bound_call_sites, key)) {
        invalidate_dependents(ASSUME_CALL_SITE, *call_site);
    }
    mutex_unlock(&code_lock);
    jit_commit_invalidations(thread);
}

void jit_on_field_located(Thread *thread, const Field *field) {
    if (field->holder != known.String || field_is_static(field) || !(field->access & ACC_FINAL)) {
        return;
    }
    mutex_lock(&code_lock);
    if (!atomic_exchange(&strings_are_unsealed, true)) {
        invalidate_dependents(ASSUME_SEALED_STRINGS, NULL);
    }
    mutex_unlock(&code_lock);
    jit_commit_invalidations(thread);
}

void jit_on_class_unloaded(Class *class) {
    mutex_lock(&code_lock);
    queue_forget_class(class);
    if (class->hierarchy) {
        /* One search serves all the classes that die in a collection. */
        static uint64_t searched_in = UINT64_MAX;
        if (searched_in != heap_epoch) {
            searched_in = heap_epoch;
            invalidate_dependents(ASSUME_CLASS, NULL);
            VECTOR_EACH (code, &all_code) {
                constants_forget_dead(&(*code)->roots);
            }
        }
        VECTOR_FREE(&class->hierarchy->spare_roots);
        free(class->hierarchy);
    }
    mutex_unlock(&code_lock);
    if (uncommitted) {
        sweep();
    }
}
