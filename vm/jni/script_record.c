/* Writing scripts. Only the token's holder is here, so the tables need no lock. */
#include "vm/heap/roots.h"
#include "vm/jni/script_output.h"
#include "vm/jni/script_parts.h"
#include "vm/outside/events.h"

/* From an address to its number plus one. An address that is used again keeps its number, which the
   replay then gives a new meaning. */
static Table globals;
static Table members;

static uint64_t number_in(const Table *table, const void *address) {
    return (uintptr_t)table_get(table, (uintptr_t)address) - 1;
}

static uint64_t give_number(Table *table, const void *address) {
    if (!table_get(table, (uintptr_t)address)) {
        table_put(table, (uintptr_t)address, (void *)(table->count + 1));
    }
    return number_in(table, address);
}

/* ---- Fields of events ---- */

static void record_name(NameKind kind, uint64_t index) {
    record_number(index << NAME_KIND_BITS | kind);
}

static bool is_local(const Thread *thread, Handle cell) {
    return cell >= thread->handle_base && cell < thread->handle_limit;
}

/* What native code got by no action has no number. It gets one that a replay refuses. */
static void record_reference(Thread *thread, Handle cell) {
    if (!handle_get(cell)) {
        record_name(NAME_NULL, 0);
    } else if (is_local(thread, cell)) {
        const Script *script = jni_thread(thread)->script;
        unsigned levels = 0;
        for (; script->outer && cell < script->locals; script = script->outer) {
            levels++;
        }
        if (levels) {
            record_name(NAME_OUTER, levels);
        }
        record_name(NAME_LOCAL, (uint64_t)(cell - script->locals));
    } else {
        record_name(NAME_GLOBAL, number_in(&globals, cell));
    }
}

/* A jvalue's small members are the low bytes of `i`, and the others are unset. */
static void record_typed(Thread *thread, Type type, Value value) {
    if (type == TYPE_REFERENCE) {
        record_reference(thread, value.handle);
    } else if (type == TYPE_BOOLEAN) {
        record_signed((uint8_t)value.i);
    } else if (type != TYPE_VOID) {
        record_signed(type_info[type].slots == 2 ? value.j : value_narrow(value, type).i);
    }
}

static void record_call_arguments(Thread *thread, const Method *method, const Value *values) {
    EACH_PARAMETER (parameter, method->descriptor->text) {
        record_typed(thread, type_of_letter(*parameter), *values++);
    }
}

static void record_arguments(Thread *thread, const char *letters, va_list list) {
    const void *member = NULL;
    for (; *letters; letters++) {
        switch (*letters) {
        case 'I':
            record_signed(va_arg(list, int64_t));
            break;
        case 'T':
            record_text(va_arg(list, const char *));
            break;
        case 'B': {
            const void *bytes = va_arg(list, const void *);
            record_bytes(bytes, va_arg(list, size_t));
            break;
        }
        case 'F':
        case 'M':
            member = va_arg(list, const void *);
            record_number(number_in(&members, member));
            break;
        case 'V':
            INVARIANT(member);
            record_call_arguments(thread, member, va_arg(list, const Value *));
            break;
        case 'W':
            INVARIANT(member);
            record_typed(thread, ((const Field *)member)->type, va_arg(list, Value));
            break;
        default:
            record_reference(thread, va_arg(list, Handle));
        }
    }
}

/* ---- Actions and results ---- */

void script_record_action(Thread *thread, Action action, ...) {
    if (!script_is_open(thread)) {
        return;
    }
    script_output_catch_up();
    record_begin(EVENT_ACTION);
    record_number(action);
    va_list list;
    va_start(list, action);
    record_arguments(thread, action_rows[action].arguments, list);
    va_end(list);
    record_end();
}

void script_record_reference(Thread *thread, jobject result) {
    if (!result || !script_is_open(thread)) {
        return;
    }
    if (!is_local(thread, (Handle)result)) {
        give_number(&globals, result);
    }
    record_begin(EVENT_ACTION_RESULT);
    record_reference(thread, (Handle)result);
    record_end();
}

void script_record_member(Thread *thread, const void *result) {
    if (result && script_is_open(thread)) {
        record_begin(EVENT_ACTION_RESULT);
        record_number(give_number(&members, result));
        record_end();
    }
}

void script_record_deletion(Thread *thread, jobject global) {
    if (table_get(&globals, (uintptr_t)global)) {
        script_record_action(thread, ACTION_delete_global, number_in(&globals, global));
    }
}

/* With an exception pending, the result means nothing and may be anything. */
void script_record_return(Thread *thread, Type type, Value result) {
    script_output_catch_up();
    record_begin(EVENT_RETURN);
    if (!thread->exception) {
        record_typed(thread, type, result);
    }
    record_end();
}

/* ---- Arrays that native code writes to directly ---- */

static size_t elements_size(const Object *array) {
    return (size_t)array_length(array) << object_class(array)->element_shift;
}

void script_record_changes(Thread *thread, jarray array, const void *before, const void *after) {
    enum {
        PIECE_SIZE = 64
    }; /* a whole number of any elements, and several times an event's cost */
    const Object *object = jni_object(array);
    size_t size = script_is_open(thread) ? elements_size(object) : 0;
    const char *old = before;
    const char *new = after;
    for (size_t start = 0, end = 0; start < size; end += PIECE_SIZE) {
        end = SMALLER(end, size);
        if (end < size && memcmp(old + end, new + end, SMALLER(size - end, PIECE_SIZE)) != 0) {
            continue;
        }
        if (end > start) {
            script_record_action(thread, ACTION_write_array, array,
                                 (int64_t)(start >> object_class(object)->element_shift),
                                 new + start, end - start);
        }
        start = end + PIECE_SIZE;
    }
}

void script_trust_pinning(Thread *thread) {
    jni_thread(thread)->script->trusts_pinning = true;
}

void script_record_pinning(Thread *thread, jarray array) {
    Script *script = jni_thread(thread)->script;
    if (script_is_open(thread) && !script->trusts_pinning) {
        size_t size = elements_size(jni_object(array));
        const void *elements = ELEMENTS(void, jni_object(array));
        void *copy = memcpy(reallocate(NULL, size + 1), elements, size);
        VECTOR_PUSH(&script->pinned, (PinnedArray){elements, copy});
    }
}

void script_record_release(Thread *thread, jarray array) {
    Script *script = jni_thread(thread)->script;
    for (size_t i = script_is_open(thread) ? script->pinned.count : 0; i-- > 0;) {
        PinnedArray pinned = script->pinned.items[i];
        if (pinned.elements == ELEMENTS(void, jni_object(array))) {
            script_record_changes(thread, array, pinned.copy, pinned.elements);
            free(pinned.copy);
            VECTOR_SWAP_REMOVE(&script->pinned, i);
            return;
        }
    }
}
