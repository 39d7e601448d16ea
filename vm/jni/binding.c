#include "vm/jni/binding.h"

#include <ctype.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "vm/core/names.h"
#include "vm/heap/metaspace.h"
#include "vm/jdk/libjava.h"
#include "vm/jni/script.h"
#include "vm/link/link.h"
#include "vm/link/loader.h"
#include "vm/options/options.h"
#include "vm/outside/events.h"
#include "vm/runtime/call.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/strings.h"

typedef struct Prefix {
    struct Prefix *next;
    const char *text;
} Prefix;

static void *agent_library;
static Prefix *_Atomic prefixes; /* the newest first */

void binding_add_agent_library(void *library) {
    agent_library = library;
}

void binding_add_prefix(const char *prefix) {
    Prefix *entry = allocate_zeroed(sizeof *entry);
    *entry = (Prefix){prefixes, strdup(prefix)};
    while (!atomic_compare_exchange_weak(&prefixes, &entry->next, entry)) {
    }
}

static ffi_type *c_type_of(Type type) {
    static ffi_type *const types[TYPE_COUNT] = {
        [TYPE_BOOLEAN] = &ffi_type_uint8,     [TYPE_BYTE] = &ffi_type_sint8,
        [TYPE_CHAR] = &ffi_type_uint16,       [TYPE_SHORT] = &ffi_type_sint16,
        [TYPE_INT] = &ffi_type_sint32,        [TYPE_LONG] = &ffi_type_sint64,
        [TYPE_FLOAT] = &ffi_type_float,       [TYPE_DOUBLE] = &ffi_type_double,
        [TYPE_REFERENCE] = &ffi_type_pointer, [TYPE_VOID] = &ffi_type_void,
    };
    return types[type];
}

NativeBinding *binding_of(Method *method) {
    NativeBinding *existing = __atomic_load_n(&method->native, __ATOMIC_ACQUIRE);
    if (existing) {
        return existing;
    }
    unsigned count = HIDDEN_ARGUMENTS + descriptor_argument_count(method->descriptor->text);
    NativeBinding *binding = metaspace_allocate(method->holder, sizeof *binding + count);
    ffi_type **types = METASPACE_ARRAY(method->holder, ffi_type *, count);
    binding->result = descriptor_result(method->descriptor->text);
    types[0] = types[1] = &ffi_type_pointer;
    binding->only_words = count <= MOST_WORD_ARGUMENTS && !type_is_floating(method->result);
    EACH_PARAMETER (parameter, method->descriptor->text) {
        Type type = type_of_letter(*parameter);
        types[HIDDEN_ARGUMENTS + binding->parameter_count] = c_type_of(type);
        binding->parameters[binding->parameter_count++] = type;
        binding->only_words &= !type_is_floating(type);
    }
    ffi_prep_cif(&binding->interface, FFI_DEFAULT_ABI, count, c_type_of(method->result), types);
    if (is_deterministic()) {
        binding->own = own_native_of(method);
        binding->effects = script_effects_of(method);
    }
    bool first = __atomic_compare_exchange_n(&method->native, &existing, binding, false,
                                             __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
    return first ? binding : existing;
}

/* The escapes of the JNI specification, "Resolving Native Method Names". */
static void append_mangled(Buffer *out, const char *text, size_t length) {
    static const char escaped[] = "_;[";
    AUTO_FREE uint16_t *units = reallocate(NULL, (length + 1) * sizeof *units);
    size_t count = utf8_decode(text, length, units);
    for (size_t i = 0; i < count; i++) {
        uint16_t unit = units[i];
        const char *escape = unit < 128 ? memchr(escaped, unit, sizeof escaped - 1) : NULL;
        if (unit < 128 && (isalnum(unit) || unit == '/')) {
            buffer_append_byte(out, unit == '/' ? '_' : unit);
        } else if (escape) {
            buffer_format(out, "_%d", (int)(escape - escaped) + 1);
        } else {
            buffer_format(out, "_0%04x", unit);
        }
    }
}

/* From JDK 25 on the library also checks that the method's module may use native code. */
static void *ask_loader(Thread *thread, const Method *method, const char *symbol) {
    HANDLE_SCOPE(thread);
    const Class *holder = method->holder;
    Handle entry = handle_new(thread, string_new(thread, symbol));
    if (upcall_exists(UPCALL_FIND_NATIVE)) {
        return (void *)call_library(thread, UPCALL_FIND_NATIVE, holder->loader->object, entry).j;
    }
    Handle name = entry ? handle_new(thread, string_from_symbol(thread, method->name)) : NULL;
    return (void *)call_library(thread, UPCALL_FIND_NATIVE_CHECKED, holder->loader->object,
                                holder->mirror, entry, name)
        .j;
}

/* A replay needs to know only whether each search found something. */
#define SEARCH(expression) ((void *)RECORDED(EVENT_VALUE, (intptr_t)(expression)))

static void *find_symbol(Thread *thread, const Method *method, const char *symbol) {
    void *function = method->holder->loader == &boot_loader ? SEARCH(libjava_find(symbol)) : NULL;
    if (!function && !thread->exception) {
        function = ask_loader(thread, method, symbol);
    }
    return function ? function : SEARCH(agent_library ? dlsym(agent_library, symbol) : NULL);
}

/* The short name first, then the one with the parameters. */
static void *find_function(Thread *thread, const Method *method, const char *name) {
    const Class *holder = method->holder;
    AUTO_BUFFER Buffer symbol = {0};
    buffer_append_text(&symbol, "Java_");
    append_mangled(&symbol, holder->name->text, holder->name->length);
    buffer_append_byte(&symbol, '_');
    append_mangled(&symbol, name, strlen(name));
    void *function = find_symbol(thread, method, buffer_text(&symbol));
    if (function) {
        return function;
    }
    const char *descriptor = method->descriptor->text;
    buffer_append_text(&symbol, "__");
    append_mangled(&symbol, descriptor + 1, descriptor_result(descriptor) - descriptor - 2);
    return find_symbol(thread, method, buffer_text(&symbol));
}

static const char *without_prefixes(const char *name) {
    for (const Prefix *prefix = prefixes; prefix; prefix = prefix->next) {
        size_t length = strlen(prefix->text);
        name += strncmp(name, prefix->text, length) == 0 ? length : 0;
    }
    return name;
}

void *binding_look_up(Thread *thread, Method *method) {
    const char *name = method->name->text;
    void *function = find_function(thread, method, name);
    if (!function && without_prefixes(name) != name) {
        function = find_function(thread, method, without_prefixes(name));
    }
    if (thread->exception) {
        return NULL;
    }
    if (function) {
        binding_of(method)->function = function;
    } else {
        AUTO_RELEASE Arena arena = {0};
        throw_new(thread, "java/lang/UnsatisfiedLinkError", "'%s'", method_name(&arena, method));
    }
    return function;
}

/* The native method that an agent has renamed and wrapped in a Java method of the old name. */
static Method *find_wrapped(const Method *wrapper) {
    const Class *class = wrapper->holder;
    for (unsigned i = 0; i < class->method_count; i++) {
        Method *method = class->methods[i];
        if (method->access & ACC_NATIVE && method->descriptor == wrapper->descriptor &&
            same_text(without_prefixes(method->name->text), wrapper->name->text)) {
            return method;
        }
    }
    return NULL;
}

static bool register_native(Thread *thread, Class *class, const JNINativeMethod *entry) {
    Symbol *name = symbol_of(entry->name);
    Symbol *descriptor = symbol_of(entry->signature);
    Method *named = class_find_method(class, name, descriptor);
    Method *method = !named || named->access & ACC_NATIVE ? named : find_wrapped(named);
    if (method) {
        binding_of(method)->function = entry->fnPtr;
        return true;
    }
    AUTO_RELEASE Arena arena = {0};
    const char *text = descriptor_is_method(entry->signature)
                           ? signature_name(&arena, named ? named->holder : class, name, descriptor)
                           : arena_format(&arena, "%s.%s%s", class_name(&arena, class), name->text,
                                          descriptor->text);
    throw_new(thread, "java/lang/NoSuchMethodError", "Method '%s' %s", text,
              named ? "is not declared as native" : "name or signature does not match");
    return false;
}

static jint register_natives(JNIEnv *env, jclass class, const JNINativeMethod *entries,
                             jint count) {
    ENTER_JNI(env);
    for (jint i = 0; i < count; i++) {
        SCRIPT(thread, register_native, class, entries[i].name, entries[i].signature,
               (int64_t)(entries[i].fnPtr != NULL));
        if (!register_native(thread, jni_class(class), &entries[i])) {
            return JNI_ERR;
        }
    }
    return JNI_OK;
}

static jint unregister_natives(JNIEnv *env, jclass reference) {
    ENTER_VM(env);
    SCRIPT(thread, unregister_natives, reference);
    const Class *class = jni_class(reference);
    for (unsigned i = 0; i < class->method_count; i++) {
        if (class->methods[i]->native) {
            class->methods[i]->native->function = NULL;
        }
    }
    return JNI_OK;
}

/* ---- In a replay ---- */

PERFORM(register_native) {
    JNINativeMethod entry = {script_text(arguments[1]), script_text(arguments[2]), ARGUMENT(3)};
    register_natives(env, ARGUMENT(0), &entry, 1);
    return (Value){0};
}

PERFORM(unregister_natives) {
    unregister_natives(env, ARGUMENT(0));
    return (Value){0};
}

/* ---- The table ---- */

void jni_add_binding(JniTable *table) {
    table->RegisterNatives = register_natives;
    table->UnregisterNatives = unregister_natives;
}
