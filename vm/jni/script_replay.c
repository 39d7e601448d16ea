/* Performing scripts. A recording is input, so whatever it names is checked before it is used. */
#include "vm/heap/heap.h"
#include "vm/jni/script_output.h"
#include "vm/jni/script_parts.h"
#include "vm/link/link.h"
#include "vm/link/loader.h"
#include "vm/outside/events.h"
#include "vm/runtime/hooks.h"
#include "vm/threads/turn.h"

typedef struct Member {
    void *address;
    char letter;
    Handle holder; /* a global root, which keeps its class from being unloaded */
} Member;

/* By number. A weak reference is strong here: once it was cleared, the log has null for it. */
static VECTOR(Handle) globals;
static VECTOR(Member) members;

static _Noreturn void refuse(const char *what) {
    replay_diverge("native code used %s that the replay does not have", what);
}

/* ---- Fields of events ---- */

static Handle read_local(Thread *thread, uint64_t levels, uint64_t index) {
    const Script *script = jni_thread(thread)->script;
    Handle end = thread->handle_top;
    for (; script && levels; script = script->outer, levels--) {
        end = script->locals;
    }
    return script && index < (uint64_t)(end - script->locals) ? script->locals + index : NULL;
}

static Handle read_reference(Thread *thread) {
    uint64_t name = replay_number();
    uint64_t index = name >> NAME_KIND_BITS;
    Handle cell;
    switch (name % (1 << NAME_KIND_BITS)) {
    case NAME_NULL:
        return NULL;
    case NAME_LOCAL:
        cell = read_local(thread, 0, index);
        break;
    case NAME_GLOBAL:
        cell = index < globals.count ? globals.items[index] : NULL;
        break;
    default:
        cell = read_local(thread, index, replay_number() >> NAME_KIND_BITS);
    }
    if (!handle_get(cell)) {
        refuse("a reference");
    }
    return cell;
}

static bool is_of_kind(const Object *object, char letter) {
    const Class *class = object ? object_class(object) : NULL;
    switch (letter) {
    case 'L':
        return true;
    case 'C':
        return class == known.Class;
    case 'A':
        return class && class->shape == SHAPE_OBJECT_ARRAY;
    case 'P':
        return class && class->shape == SHAPE_PRIMITIVE_ARRAY;
    default:
        return class;
    }
}

static bool has_name(const Class *class, const char *name) {
    return strncmp(class->name->text, name, class->name->length) == 0 &&
           name[class->name->length] == ';';
}

/* By names alone, since nothing may be loaded here. */
static bool fits_descriptor(const Class *class, const char *descriptor) {
    if (class_is_primitive(class) || (*descriptor != 'L' && *descriptor != '[')) {
        return class->type == type_of_letter(*descriptor);
    }
    if (*descriptor == '[') {
        return class->component && fits_descriptor(class->component, descriptor + 1);
    }
    bool fits = has_name(class, descriptor + 1) ||
                (class->super && fits_descriptor(class->super, descriptor));
    for (unsigned i = 0; !fits && i < class->interface_count; i++) {
        fits = fits_descriptor(class->interfaces[i], descriptor);
    }
    return fits;
}

static Value read_typed(Thread *thread, const char *descriptor) {
    Type type = type_of_letter(*descriptor);
    if (type != TYPE_REFERENCE) {
        return (Value){.j = type == TYPE_VOID ? 0 : replay_signed()};
    }
    Handle cell = read_reference(thread);
    if (cell && !fits_descriptor(object_class(*cell), descriptor)) {
        refuse("an object");
    }
    return (Value){.handle = cell};
}

static void *read_member(char letter) {
    uint64_t number = replay_number();
    if (number >= members.count || members.items[number].letter != letter) {
        refuse(letter == 'F' ? "a field" : "a method");
    }
    return members.items[number].address;
}

/* Texts and bytes are copied, since the action may read further events. */
static void read_arguments(Thread *thread, const char *letters, Arena *arena, Value *out) {
    const void *member = NULL;
    for (; *letters; letters++, out++) {
        switch (*letters) {
        case 'I':
            out->j = replay_signed();
            break;
        case 'T': {
            const char *text = replay_text();
            out->j = text ? (intptr_t)arena_string(arena, text, strlen(text)) : 0;
            break;
        }
        case 'B': {
            size_t size;
            const void *bytes = replay_bytes(&size);
            out++->j = (intptr_t)arena_string(arena, bytes, size);
            out->j = (int64_t)size;
            break;
        }
        case 'F':
        case 'M':
            member = read_member(*letters);
            out->j = (intptr_t)member;
            break;
        case 'V':
            INVARIANT(member);
            EACH_PARAMETER (parameter, ((const Method *)member)->descriptor->text) {
                *out++ = read_typed(thread, parameter);
            }
            break;
        case 'W':
            INVARIANT(member);
            *out = read_typed(thread, ((const Field *)member)->descriptor->text);
            break;
        default:
            out->handle = read_reference(thread);
            if (!is_of_kind(handle_get(out->handle), *letters)) {
                refuse("an object");
            }
        }
    }
}

char *script_text(Value argument) {
    if (!argument.j) {
        refuse("a name");
    }
    return (char *)argument.j;
}

jobject script_instance_of(Value argument, Class *class) {
    if (!class || !argument.handle || !object_is_instance(*argument.handle, class)) {
        refuse("an object");
    }
    return (jobject)argument.handle;
}

jclass script_subclass_of(Value argument, Class *class) {
    jclass mirror = script_instance_of(argument, known.Class);
    if (!class_extends(jni_class(mirror), class)) {
        refuse("a class");
    }
    return mirror;
}

jobject script_instance(Value argument, const char *class_name) {
    return script_instance_of(argument, loader_find(&boot_loader, symbol_of(class_name)));
}

/* ---- Results ---- */

/* The cells that the recorded run's VM used for itself are null here. */
static void keep_local(Thread *thread, uint64_t index, Object *object) {
    enum { HANDLES_FOR_THE_VM = 512 };
    Handle locals = jni_thread(thread)->script->locals;
    if (index + HANDLES_FOR_THE_VM >= (uint64_t)(thread->handle_limit - locals)) {
        refuse("a number of references");
    }
    while (thread->handle_top <= locals + index) {
        handle_cell(thread, NULL);
    }
    locals[index] = object;
}

static void delete_global(uint64_t index) {
    if (index < globals.count && globals.items[index]) {
        heap_delete_root(globals.items[index]);
        globals.items[index] = NULL;
    }
}

static void keep_global(uint64_t index, Object *object) {
    if (index > globals.count) {
        refuse("a reference");
    }
    if (index == globals.count) {
        VECTOR_PUSH(&globals, NULL);
    }
    delete_global(index);
    globals.items[index] = heap_new_jni_global(object);
}

PERFORM(delete_global) {
    delete_global((uint64_t)arguments[0].j);
    return (Value){0};
}

static void keep_reference(Thread *thread, Object *object) {
    replay_begin(EVENT_ACTION_RESULT);
    uint64_t name = replay_number();
    replay_end();
    if (name % (1 << NAME_KIND_BITS) == NAME_GLOBAL) {
        keep_global(name >> NAME_KIND_BITS, object);
    } else {
        keep_local(thread, name >> NAME_KIND_BITS, object);
    }
}

static void keep_member(char letter, void *address) {
    replay_begin(EVENT_ACTION_RESULT);
    size_t number = replay_number_below(members.count + 1);
    replay_end();
    if (number == members.count) {
        VECTOR_PUSH(&members, (Member){.holder = heap_new_global(class_mirror(known.Object))});
    }
    Member *member = &members.items[number];
    member->address = address;
    member->letter = letter;
    *member->holder =
        class_mirror(letter == 'F' ? ((Field *)address)->holder : ((Method *)address)->holder);
}

/* ---- Actions ---- */

static void perform_action(Thread *thread) {
    enum { MOST_ARGUMENTS = 8 + MAXIMUM_ARGUMENTS }; /* a call's own, and those of its method */
    AUTO_RELEASE Arena arena = {0};
    Value arguments[MOST_ARGUMENTS];
    replay_begin(EVENT_ACTION);
    const ActionRow *row = &action_rows[replay_number_below(action_limit)];
    if (!row->perform) {
        refuse("a function");
    }
    read_arguments(thread, row->arguments, &arena, arguments);
    replay_end();

    Handle top = thread->handle_top;
    Value result = row->perform(jni_env(thread), arguments);
    gate_open(thread);
    Object *object = row->result == 'L' ? handle_get(result.handle) : NULL;
    thread->handle_top = top;
    if (object) {
        keep_reference(thread, object);
    } else if (result.j && (row->result == 'F' || row->result == 'M')) {
        keep_member(row->result, (void *)result.j);
    }
}

Value script_perform(Thread *thread, const char *result) {
    for (;;) {
        replay_await();
        turn_follow_loan(thread);
        if (replay_next_is(EVENT_RETURN)) {
            break;
        }
        if (replay_next_is(EVENT_OUTPUT)) {
            script_output_catch_up();
        } else {
            perform_action(thread);
        }
    }
    replay_begin(EVENT_RETURN);
    Value value = thread->exception ? (Value){0} : read_typed(thread, result);
    replay_end();
    return value;
}
