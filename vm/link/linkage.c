#include "vm/link/linkage.h"

#include "vm/core/object.h"
#include "vm/runtime/call.h"
#include "vm/threads/thread.h"

Object *linkage_method_type(Thread *thread, Handle result, Handle parameters) {
    return call_library(thread, UPCALL_FIND_METHOD_TYPE, result, parameters).object;
}

Object *linkage_method_handle(Thread *thread, const Linkage *linkage, ReferenceKind kind,
                              Handle owner) {
    return call_library(thread, UPCALL_LINK_METHOD_HANDLE, linkage->caller, kind, owner,
                        linkage->name, linkage->type)
        .object;
}

/* The library has faster paths for no argument, and for a single one that it cannot mistake. */
static Handle packed_arguments(Thread *thread, const Linkage *linkage) {
    if (thread->exception || !array_length(*linkage->arguments)) {
        return NULL;
    }
    Object *first = array_get(*linkage->arguments, 0);
    bool alone =
        array_length(*linkage->arguments) == 1 && first && !class_is_array(object_class(first));
    return alone ? handle_new(thread, first) : linkage->arguments;
}

Object *linkage_dynamic_constant(Thread *thread, const Linkage *linkage) {
    Handle arguments = packed_arguments(thread, linkage);
    if (upcall_exists(UPCALL_LINK_CONSTANT)) {
        return call_library(thread, UPCALL_LINK_CONSTANT, linkage->caller, linkage->bootstrap,
                            linkage->name, linkage->type, arguments)
            .object;
    }
    return call_library(thread, UPCALL_LINK_INDEXED_CONSTANT, linkage->caller, linkage->index,
                        linkage->bootstrap, linkage->name, linkage->type, arguments)
        .object;
}

Object *linkage_call_site(Thread *thread, const Linkage *linkage, Handle appendix_box) {
    Handle arguments = packed_arguments(thread, linkage);
    if (upcall_exists(UPCALL_LINK_CALL_SITE)) {
        return call_library(thread, UPCALL_LINK_CALL_SITE, linkage->caller, linkage->bootstrap,
                            linkage->name, linkage->type, arguments, appendix_box)
            .object;
    }
    return call_library(thread, UPCALL_LINK_INDEXED_CALL_SITE, linkage->caller, linkage->index,
                        linkage->bootstrap, linkage->name, linkage->type, arguments, appendix_box)
        .object;
}

Object *linkage_polymorphic_call(Thread *thread, const Linkage *linkage, Handle owner,
                                 Handle appendix_box) {
    return call_library(thread, UPCALL_LINK_METHOD, linkage->caller, REF_INVOKE_VIRTUAL, owner,
                        linkage->name, linkage->type, appendix_box)
        .object;
}
