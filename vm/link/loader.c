/* Finding classes, by delegation. */
#include "vm/link/loader.h"

#include <string.h>

#include "vm/core/names.h"
#include "vm/heap/heap.h"
#include "vm/host/mutex.h"
#include "vm/library/fields.h"
#include "vm/library/known.h"
#include "vm/link/boot_path.h"
#include "vm/link/constraints.h"
#include "vm/link/define.h"
#include "vm/link/module.h"
#include "vm/runtime/call.h"
#include "vm/runtime/classes.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/hooks.h"
#include "vm/runtime/strings.h"
#include "vm/threads/monitor.h"

Handle system_class_loader;
Handle platform_class_loader;
Mutex loaders_lock = MUTEX(LOADERS);

Loader *loader_of(Object *object) {
    if (!object) {
        return &boot_loader;
    }
    Loader *_Atomic *field = loader_object_record(object);
    if (!*field) {
        mutex_lock(&loaders_lock);
        if (!*field) {
            Loader *loader = allocate_zeroed(sizeof *loader);
            *loader = (Loader){.object = heap_new_weak(object), .next = boot_loader.next};
            *field = loader;
            boot_loader.next = loader;
        }
        mutex_unlock(&loaders_lock);
    }
    return *field;
}

static bool is_of_class(const Loader *loader, const Class *class) {
    const Object *object = handle_get(loader->object);
    return object && object_class(object) == class;
}

bool loader_is_privileged(const Loader *loader) {
    return loader == &boot_loader || is_of_class(loader, known.PlatformClassLoader);
}

void loader_register(Class *class) {
    VECTOR_PUSH(&class->loader->defined, class);
}

ClassList loaders_list_classes(Arena *arena) {
    ClassList classes = {0};
    mutex_lock(&loaders_lock);
    for (const Loader *loader = &boot_loader; loader; loader = loader->next) {
        VECTOR_EACH (class, &loader->defined) {
            if (!class_is_primitive(*class)) {
                VECTOR_PUSH_IN(arena, &classes, *class);
            }
        }
    }
    mutex_unlock(&loaders_lock);
    return classes;
}

Class *loader_record(Thread *thread, Loader *loader, Class *class, bool defining) {
    mutex_lock(&loaders_lock);
    Class *earlier = table_get(&loader->classes, (uintptr_t) class->name);
    AUTO_FREE char *violation = earlier ? NULL : constraints_admit(loader, class);
    if (!earlier && !violation) {
        Class **entry = loader == &boot_loader ? known_entry(class->name) : NULL;
        if (entry) {
            known_record(entry, class);
        }
        table_put(&loader->classes, (uintptr_t) class->name, class);
        if (defining) {
            loader_register(class);
        }
    }
    mutex_unlock(&loaders_lock);
    if (violation) {
        throw_new(thread, "java/lang/LinkageError", "%s", violation);
        return NULL;
    }
    return earlier ? earlier : class;
}

/* The name of an array descriptor's element class, borrowed; NULL for a primitive or malformed one.
 */
static Symbol *element_class_name(const char *element) {
    size_t length = strlen(element);
    return *element == 'L' && length > 2 && element[1] != '[' && element[length - 1] == ';'
               ? symbol_borrow(element + 1, length - 2)
               : NULL;
}

static Class *primitive_element(const char *element) {
    Type type = type_of_letter(*element);
    return type && type < TYPE_REFERENCE && !element[1] ? primitive_classes[type] : NULL;
}

Class *loader_find(Loader *loader, const Symbol *name) {
    size_t dimensions = strspn(name->text, "[");
    if (!dimensions) {
        mutex_lock(&loaders_lock);
        Class *class = table_get(&loader->classes, (uintptr_t)name);
        mutex_unlock(&loaders_lock);
        return class;
    }
    AUTO_SYMBOL Symbol *element = element_class_name(name->text + dimensions);
    Class *class =
        element ? loader_find(loader, element) : primitive_element(name->text + dimensions);
    while (class && dimensions--) {
        class = class->array_class;
    }
    return class;
}

static Class *load_array(Thread *thread, Loader *loader, const Symbol *name) {
    size_t dimensions = strspn(name->text, "[");
    if (dimensions > MOST_DIMENSIONS) {
        return NULL;
    }
    AUTO_SYMBOL Symbol *element = element_class_name(name->text + dimensions);
    Class *class = element ? loader_try_load(thread, loader, element)
                           : primitive_element(name->text + dimensions);
    while (class && dimensions--) {
        class = class_array_of(thread, class);
    }
    return class;
}

static Class *load_from_boot_path(Thread *thread, Symbol *name) {
    BootFile file = boot_path_read(boot_module_of(name), name);
    if (!file.bytes.data) {
        return NULL;
    }
    return loader_define(thread, &(Definition){.loader = &boot_loader,
                                               .name = name,
                                               .file = file.bytes,
                                               .permanent = true,
                                               .source = file.source});
}

Handle loader_lock(Thread *thread, const Loader *loader) {
    if (!loader->object || loader_object_is_parallel_capable(*loader->object)) {
        return NULL;
    }
    monitor_enter(thread, loader->object);
    return loader->object;
}

void loader_unlock(Thread *thread, Handle locked) {
    if (locked) {
        monitor_exit(thread, *locked);
    }
}

static Class *ask_loader(Thread *thread, Loader *loader, Symbol *name) {
    HANDLE_SCOPE(thread);
    AUTO_RELEASE Arena arena = {0};
    Handle text = handle_new(thread, string_new(thread, dotted_name(&arena, name->text)));
    Object *mirror = call_virtual(thread, loader->object, "loadClass",
                                  "(Ljava/lang/String;)Ljava/lang/Class;", text)
                         .object;
    Class *class = mirror ? mirror_class(mirror) : NULL;
    return class && class->name == name && !class_is_primitive(class)
               ? loader_record(thread, loader, class, false)
               : NULL;
}

/* ---- Loaders that are not parallel capable ----

   Such a loader is locked for a whole load, but may let go with wait(), as old containers do to
   avoid deadlocks. A second thread must not then define the same class. Like HotSpot, it wakes
   those that wait on the loader, and waits for the first thread's result. */

/* A call of loadClass that is under way. It lives on its thread's native stack. */
typedef struct Load {
    const Symbol *name;
    const Thread *thread;
    bool is_queued; /* its thread is waiting for another's load, and has not begun this one */
    bool is_awaited;
    struct Load *next;
} Load;

static bool has_queued_load(const Loader *loader, const Thread *thread) {
    const Load *load = loader->loads;
    while (load && !(load->thread == thread && load->is_queued)) {
        load = load->next;
    }
    return load;
}

/* Another thread's load of the same class. Nobody waits for a thread that is itself waiting, so
   classes that extend each other end in a ClassCircularityError and not in a deadlock. */
static Load *find_rival(const Loader *loader, const Load *own) {
    for (Load *load = loader->loads; load; load = load->next) {
        if (load->name == own->name && load->thread != own->thread &&
            !has_queued_load(loader, load->thread)) {
            return load;
        }
    }
    return NULL;
}

static void end_load(Thread *thread, Loader *loader, const Load *own) {
    Load **link = &loader->loads;
    while (*link != own) {
        link = &(*link)->next;
    }
    *link = own->next;
    if (own->is_awaited) {
        monitor_notify(thread, *loader->object, true);
    }
}

/* The thread holds the loader's monitor. */
static Class *ask_locked_loader(Thread *thread, Loader *loader, Symbol *name) {
    Load own = {name, thread, .is_queued = true, .next = loader->loads};
    loader->loads = &own;
    for (Load *rival; !loader_find(loader, name) && (rival = find_rival(loader, &own));) {
        rival->is_awaited = true;
        monitor_hand_over(thread, loader->object);
    }
    own.is_queued = false;
    Class *class = loader_find(loader, name);
    class = class ? class : ask_loader(thread, loader, name);
    end_load(thread, loader, &own);
    return class;
}

/* ---- Loading by name ---- */

Loader *loader_effective(Loader *loader) {
    if (is_of_class(loader, known.DelegatingClassLoader)) {
        return loader_of(loader_object_parent(*loader->object));
    }
    return loader;
}

Class *loader_try_load(Thread *thread, Loader *loader, Symbol *name) {
    if (name->text[0] == '[') {
        return load_array(thread, loader, name);
    }
    Class *class = loader_find(loader, name);
    if (class) {
        return class;
    }
    if (loader_effective(loader) != loader) {
        return loader_try_load(thread, loader_effective(loader), name);
    }
    if (loader == &boot_loader) {
        return load_from_boot_path(thread, name);
    }
    Handle locked = loader_lock(thread, loader);
    class = locked ? ask_locked_loader(thread, loader, name) : ask_loader(thread, loader, name);
    loader_unlock(thread, locked);
    return class;
}

Class *loader_load(Thread *thread, Loader *loader, Symbol *name) {
    Class *class = loader_try_load(thread, loader, name);
    if (!class &&
        (!thread->exception || exception_is(thread, "java/lang/ClassNotFoundException"))) {
        throw_wrapped(thread, "java/lang/NoClassDefFoundError", "%s", name->text);
    }
    return class;
}

Class *loader_load_descriptor(Thread *thread, Loader *loader, const char *descriptor) {
    Type type = type_of_letter(*descriptor);
    if (type != TYPE_REFERENCE) {
        return primitive_classes[type];
    }
    size_t length = (size_t)(descriptor_skip(descriptor) - descriptor);
    AUTO_SYMBOL Symbol *name = *descriptor == 'L' ? symbol_borrow(descriptor + 1, length - 2)
                                                  : symbol_borrow(descriptor, length);
    return loader_load(thread, loader, name);
}

Class *boot_class(Thread *thread, const char *name) {
    Class *class = loader_load(thread, &boot_loader, symbol_of(name));
    return class && class_initialize(thread, class) ? class : NULL;
}

bool loader_is_permanent(const Loader *loader) {
    const Object *object = handle_get(loader->object);
    return loader == &boot_loader || (object && (object == handle_get(system_class_loader) ||
                                                 object == handle_get(platform_class_loader)));
}

bool class_is_permanent(const Class *class) {
    return !class->weakly_held && loader_is_permanent(class->loader);
}
