#include "vm/link/redefine.h"

#include "vm/classfile/parser.h"
#include "vm/core/names.h"
#include "vm/heap/metaspace.h"
#include "vm/library/fields.h"
#include "vm/library/known.h"
#include "vm/link/hooks.h"
#include "vm/link/link.h"
#include "vm/link/loader.h"
#include "vm/link/swap_methods.h"
#include "vm/link/swap_rules.h"
#include "vm/link/verify.h"
#include "vm/link/versions.h"
#include "vm/options/options.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/strings.h"
#include "vm/threads/safepoint.h"

/* ---- Preparing ---- */

static RedefineResult parse(Swap *swap, Bytes file) {
    ParseOptions parse_options = {.name = swap->class->name->text,
                                  .privileged = loader_is_privileged(swap->class->loader),
                                  .mortal = true,
                                  .preview = options.enable_preview};
    ParseFailure failure;
    file.data = arena_copy(&swap->version.arena, file.data, file.length);
    if (class_parse(&swap->version, file, &parse_options, &failure)) {
        return REDEFINE_DONE;
    }
    AUTO_FREE char *message = failure.message;
    bool bad_version = same_text(failure.error_class, "java/lang/UnsupportedClassVersionError");
    return swap_refuse(swap, bad_version ? REDEFINE_BAD_VERSION : REDEFINE_BAD_FORMAT, "%s",
                       message);
}

static RedefineResult refuse_for_exception(Thread *thread, Swap *swap) {
    const Object *error = exception_take(thread);
    AUTO_FREE char *message = string_text(throwable_message(error));
    return swap_refuse(swap, REDEFINE_FAILS_VERIFICATION, "%s: %s",
                       class_name(&swap->version.arena, object_class(error)),
                       message ? message : "");
}

static RedefineResult prepare(Thread *thread, Swap *swap, Bytes file) {
    Class *class = swap->class;
    if (class_is_array(class) || class_is_primitive(class) || class->hidden) {
        return swap_refuse(swap, REDEFINE_UNMODIFIABLE, "it has no class file to replace");
    }
    RedefineResult result = parse(swap, file);
    if (result) {
        return result;
    }
    /* A debugger may swap a class while it is stopped at the event for its preparation. */
    if (class->state < CLASS_LINKED && !class_link(thread, class)) {
        return refuse_for_exception(thread, swap);
    }
    result = swap_compare(swap);
    if (!result && !class->magic && !verify_version(thread, class, &swap->version)) {
        return refuse_for_exception(thread, swap);
    }
    return result;
}

/* ---- Installing, at a safepoint ---- */

static void install(Swap *swap, MethodChanges *changes) {
    Class *class = swap->class;
    Class *version = &swap->version;
    swap_install_methods(swap, changes);
    version->pool->redefinition = ++class->redefinitions;
    version->pool->holder = class;
    version->pool->previous = class->pool;
    version->pool->resolved[version->pool->this_class] = class;
    class->pool = version->pool;
    class->attributes = version->attributes;
    class->interface_indexes = version->interface_indexes;
    class->super_index = version->super_index;
    class->major_version = version->major_version;
    class->minor_version = version->minor_version;
    for (unsigned i = 0; i < class->field_count; i++) {
        class->fields[i].attributes = version->fields[i].attributes;
        class->fields[i].constant_value = version->fields[i].constant_value;
    }
    metaspace_adopt(version->pool, &version->arena);
    version->pool = NULL;
}

/* Reflection's caches, which hold inherited members too, are good for one value of this count. */
static void outdate_reflection(const Swap *swaps, size_t count) {
    for (Loader *loader = &boot_loader; loader; loader = loader->next) {
        VECTOR_EACH (class, &loader->defined) {
            for (size_t i = 0; i < count; i++) {
                if (class_is_subtype(*class, swaps[i].class)) {
                    mirror_count_redefinition(class_mirror(*class));
                }
            }
        }
    }
}

static void install_all(Thread *thread, Swap *swaps, size_t count) {
    AUTO_FREE Class **classes = allocate_zeroed(count * sizeof *classes);
    MethodChanges changes = {0};
    debug_begin_swap(thread);
    safepoint_begin(thread);
    for (size_t i = 0; i < count; i++) {
        classes[i] = swaps[i].class;
        install(&swaps[i], &changes);
    }
    relink_methods(thread, &changes);
    for (size_t i = 0; i < count; i++) {
        relink_finalizer(thread, classes[i]);
    }
    outdate_reflection(swaps, count);
    jit_commit_invalidations(thread);
    versions_free_replaced(thread, classes, count);
    for (size_t i = 0; i < count; i++) {
        debug_on_class_redefined(classes[i]);
    }
    safepoint_end(thread);
    debug_end_swap(thread, classes, count);
}

RedefineResult redefine_classes(Thread *thread, const Redefinition *redefinitions, size_t count,
                                Buffer *reason) {
    AUTO_RELEASE Arena arena = {0};
    Swap *swaps = ARENA_ARRAY(&arena, Swap, count);
    RedefineResult result = REDEFINE_DONE;
    for (size_t i = 0; i < count && !result; i++) {
        swaps[i].class = redefinitions[i].class;
        swaps[i].keeps_names = redefinitions[i].is_retransformation;
        swaps[i].reason = reason;
        result = prepare(thread, &swaps[i], redefinitions[i].file);
    }
    for (size_t i = 0; i < count && !result; i++) {
        result = swap_check_relatives(thread, &swaps[i], swaps, count);
        result = thread->exception ? refuse_for_exception(thread, &swaps[i]) : result;
    }
    if (!result) {
        install_all(thread, swaps, count);
    }
    for (size_t i = 0; i < count; i++) {
        if (swaps[i].version.pool) {
            pool_release(swaps[i].version.pool);
        }
        arena_release(&swaps[i].version.arena);
    }
    return result;
}
