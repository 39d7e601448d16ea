#include "vm/jdk/package_access.h"

#include "vm/jdk/known.h"
#include "vm/link/link.h"
#include "vm/link/loader.h"
#include "vm/runtime/call.h"
#include "vm/runtime/thread.h"

bool package_access_check(Thread *thread, const Class *from, const Loader *loader, Class *class) {
    /* The manager's own code is not checked, or resolving it would never end. */
    static _Thread_local bool checking;
    if (!from || !loader->object || checking ||
        !object_get(class_mirror(known.System), offsets.System_security)) {
        return true;
    }
    HANDLE_SCOPE(thread);
    Handle domain =
        handle_new(thread, object_get(class_mirror(from), offsets.Class_protection_domain));
    if (domain) {
        checking = true;
        Method *check =
            class_declared_method(known.ClassLoader, SYMBOL("checkPackageAccess"),
                                  SYMBOL("(Ljava/lang/Class;Ljava/security/ProtectionDomain;)V"));
        call_method(thread, check, loader->object,
                    (Value[]){{.handle = class->mirror}, {.handle = domain}});
        checking = false;
    }
    return !thread->exception;
}
