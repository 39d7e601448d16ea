#include "vm/link/linkage.h"

#include "vm/library/known.h"
#include "vm/runtime/call.h"
#include "vm/runtime/classes.h"
#include "vm/threads/thread.h"

#define CLASS "Ljava/lang/Class;"
#define OBJECT "Ljava/lang/Object;"
#define STRING "Ljava/lang/String;"
#define MEMBER_NAME "Ljava/lang/invoke/MemberName;"

static Class *natives(Thread *thread) {
    return thread->exception ? NULL : KNOWN(thread, MethodHandleNatives);
}

Object *linkage_method_type(Thread *thread, Handle result, Handle parameters) {
    return call_static(thread, natives(thread), "findMethodHandleType",
                       "(" CLASS "[" CLASS ")Ljava/lang/invoke/MethodType;", result, parameters)
        .object;
}

Object *linkage_method_handle(Thread *thread, const Linkage *linkage, ReferenceKind kind,
                              Handle owner) {
    return call_static(thread, natives(thread), "linkMethodHandleConstant",
                       "(" CLASS "I" CLASS STRING OBJECT ")Ljava/lang/invoke/MethodHandle;",
                       linkage->caller, kind, owner, linkage->name, linkage->type)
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
    if (jdk_release >= 21) {
        return call_static(thread, natives(thread), "linkDynamicConstant",
                           "(" OBJECT OBJECT OBJECT OBJECT OBJECT ")" OBJECT, linkage->caller,
                           linkage->bootstrap, linkage->name, linkage->type, arguments)
            .object;
    }
    return call_static(thread, natives(thread), "linkDynamicConstant",
                       "(" OBJECT "I" OBJECT OBJECT OBJECT OBJECT ")" OBJECT, linkage->caller,
                       linkage->index, linkage->bootstrap, linkage->name, linkage->type, arguments)
        .object;
}

Object *linkage_call_site(Thread *thread, const Linkage *linkage, Handle appendix_box) {
    Handle arguments = packed_arguments(thread, linkage);
    if (jdk_release >= 21) {
        return call_static(thread, natives(thread), "linkCallSite",
                           "(" OBJECT OBJECT OBJECT OBJECT OBJECT "[" OBJECT ")" MEMBER_NAME,
                           linkage->caller, linkage->bootstrap, linkage->name, linkage->type,
                           arguments, appendix_box)
            .object;
    }
    return call_static(thread, natives(thread), "linkCallSite",
                       "(" OBJECT "I" OBJECT OBJECT OBJECT OBJECT "[" OBJECT ")" MEMBER_NAME,
                       linkage->caller, linkage->index, linkage->bootstrap, linkage->name,
                       linkage->type, arguments, appendix_box)
        .object;
}

Object *linkage_polymorphic_call(Thread *thread, const Linkage *linkage, Handle owner,
                                 Handle appendix_box) {
    return call_static(thread, natives(thread), "linkMethod",
                       "(" CLASS "I" CLASS STRING OBJECT "[" OBJECT ")" MEMBER_NAME,
                       linkage->caller, REF_INVOKE_VIRTUAL, owner, linkage->name, linkage->type,
                       appendix_box)
        .object;
}
