/* Resolution of loadable constants and of call sites. */
#include "vm/heap/metaspace.h"
#include "vm/library/known.h"
#include "vm/link/access.h"
#include "vm/link/failures.h"
#include "vm/link/linkage.h"
#include "vm/link/loader.h"
#include "vm/link/relink.h"
#include "vm/link/resolve.h"
#include "vm/link/versions.h"
#include "vm/runtime/arrays.h"
#include "vm/runtime/boxes.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/strings.h"

/* Each of these does nothing when an exception is pending, so a sequence is checked at its end. */

static Handle type_constant(Thread *thread, Class *from, const char *descriptor) {
    Class *class =
        thread->exception ? NULL : loader_load_descriptor(thread, from->loader, descriptor);
    return class && (class_is_primitive(class) || access_check_class(thread, from, class))
               ? class->mirror
               : NULL;
}

static Handle method_type(Thread *thread, Class *from, const Symbol *descriptor) {
    if (thread->exception) {
        return NULL;
    }
    Handle parameters =
        handle_new(thread, array_new_of(thread, known.Class,
                                        (int32_t)descriptor_argument_count(descriptor->text)));
    int32_t index = 0;
    EACH_PARAMETER (parameter, descriptor->text) {
        Handle type = type_constant(thread, from, parameter);
        if (type) {
            array_set(*parameters, index++, *type);
        }
    }
    return handle_new(
        thread,
        linkage_method_type(
            thread, type_constant(thread, from, descriptor_result(descriptor->text)), parameters));
}

static Linkage describe(Thread *thread, ConstantPool *pool, const MemberReference *member) {
    const char *descriptor = member->descriptor->text;
    Linkage linkage = {.caller = pool->holder->mirror};
    linkage.type = *descriptor == '(' ? method_type(thread, pool->holder, member->descriptor)
                                      : type_constant(thread, pool->holder, descriptor);
    linkage.name =
        thread->exception ? NULL : handle_new(thread, string_from_symbol(thread, member->name));
    return linkage;
}

/* Whether what has just been linked, or has failed to be, must be linked again; see relink.h. */
static bool is_outdated(Thread *thread, const ConstantPool *pool, unsigned renamings_before) {
    if (lambda_renamings == renamings_before || pool == pool->holder->pool) {
        return false;
    }
    exception_take(thread);
    return true;
}

static Object *method_handle(Thread *thread, ConstantPool *pool, unsigned index) {
    HandleReference reference = pool_handle(pool, index);
    MemberReference member = pool_member(pool, reference.member);
    Class *owner = resolve_class(thread, pool, member.owner);
    if (!owner) {
        return NULL;
    }
    Linkage linkage = describe(thread, pool, &member);
    return linkage_method_handle(thread, &linkage, reference.kind, owner->mirror);
}

static Handle bootstrap_arguments(Thread *thread, ConstantPool *pool, const Bootstrap *bootstrap) {
    Handle arguments =
        thread->exception
            ? NULL
            : handle_new(thread, array_new_of(thread, known.Object, bootstrap->argument_count));
    for (int32_t i = 0; i < bootstrap->argument_count && !thread->exception; i++) {
        Handle argument =
            resolve_constant(thread, pool, read_big_endian_16(bootstrap->arguments + 2 * i));
        array_set(*arguments, i, handle_get(argument));
    }
    return arguments;
}

static Linkage describe_dynamic(Thread *thread, ConstantPool *pool, unsigned index) {
    MemberReference member = pool_member(pool, index);
    Bootstrap bootstrap = pool_bootstrap(pool, member.owner);
    Handle method = resolve_constant(thread, pool, bootstrap.method_handle);
    Linkage linkage = describe(thread, pool, &member);
    linkage.index = index;
    linkage.bootstrap = method;
    linkage.arguments = bootstrap_arguments(thread, pool, &bootstrap);
    return linkage;
}

static void wrap_bootstrap_failure(Thread *thread) {
    if (thread->exception && !exception_is(thread, "java/lang/Error")) {
        throw_wrapped(thread, "java/lang/BootstrapMethodError", NULL);
    }
}

static Object *dynamic_constant(Thread *thread, ConstantPool *pool, unsigned index) {
    /* A constant may be among its own arguments. */
    if (!thread_check_native_stack(thread)) {
        return NULL;
    }
    Linkage linkage = describe_dynamic(thread, pool, index);
    Object *constant = linkage_dynamic_constant(thread, &linkage);
    wrap_bootstrap_failure(thread);
    return constant;
}

static Object *make_constant(Thread *thread, ConstantPool *pool, unsigned index) {
    HANDLE_SCOPE(thread);
    switch (pool_tag(pool, index)) {
    case CONSTANT_STRING:
        return string_from_symbol(thread, pool_name(pool, index));
    case CONSTANT_METHOD_TYPE:
        return handle_get(method_type(thread, pool->holder, pool_name(pool, index)));
    case CONSTANT_METHOD_HANDLE:
        return method_handle(thread, pool, index);
    case CONSTANT_DYNAMIC:
        return dynamic_constant(thread, pool, index);
    default:
        return box_new(thread, pool_constant_type(pool, index), pool_number(pool, index));
    }
}

Handle resolve_constant(Thread *thread, ConstantPool *pool, unsigned index) {
    if (pool_tag(pool, index) == CONSTANT_CLASS) {
        const Class *class = resolve_class(thread, pool, index);
        return class ? class->mirror : NULL;
    }
    void *winner = pool_resolved(pool, index);
    if (winner || failure_rethrow(thread, pool, index)) {
        return winner;
    }
    unsigned renamings = lambda_renamings;
    Object *constant = make_constant(thread, pool, index);
    if (pool_tag(pool, index) == CONSTANT_METHOD_HANDLE && is_outdated(thread, pool, renamings)) {
        return resolve_constant(thread, pool, index);
    }
    Handle root = thread->exception ? NULL : version_new_root(pool, constant);
    return resolution_settle(thread, pool, index, root);
}

static Object *link_adapter(Thread *thread, ConstantPool *pool, unsigned index,
                            Handle appendix_box) {
    if (pool_tag(pool, index) == CONSTANT_INVOKE_DYNAMIC) {
        Linkage linkage = describe_dynamic(thread, pool, index);
        Object *adapter = linkage_call_site(thread, &linkage, appendix_box);
        wrap_bootstrap_failure(thread);
        return adapter;
    }
    MemberReference member = pool_member(pool, index);
    Linkage linkage = describe(thread, pool, &member);
    const Method *declared = pool_resolved(pool, index);
    return linkage_polymorphic_call(thread, &linkage, declared->holder->mirror, appendix_box);
}

LinkedCall *resolve_linked_call(Thread *thread, ConstantPool *pool, unsigned index) {
    HANDLE_SCOPE(thread);
    Handle appendix_box = handle_new(thread, array_new_of(thread, known.Object, 1));
    unsigned renamings = lambda_renamings;
    Object *adapter = appendix_box ? link_adapter(thread, pool, index, appendix_box) : NULL;
    if (is_outdated(thread, pool, renamings)) {
        return resolve_linked_call(thread, pool, index);
    }
    if (!adapter && !exception_is(thread, "java/lang/LinkageError")) {
        return NULL;
    }
    LinkedCall *call = VERSION_ARRAY(pool, LinkedCall, 1);
    if (adapter) {
        call->adapter = member_name_target(adapter);
        version_new_root(pool, class_mirror(call->adapter->holder));
        Object *appendix = array_get(*appendix_box, 0);
        call->appendix = appendix ? version_new_root(pool, appendix) : NULL;
    } else {
        call->failure = version_new_root(pool, thread->exception);
    }
    return call;
}
