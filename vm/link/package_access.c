/* As on HotSpot, a protection domain keeps each class that it has once been given, also one that it
   got before there was a security manager. */
#include "vm/link/package_access.h"

#include "vm/host/mutex.h"
#include "vm/library/fields.h"
#include "vm/library/known.h"
#include "vm/link/link.h"
#include "vm/link/loader.h"
#include "vm/runtime/call.h"
#include "vm/threads/thread.h"

static Mutex lock = MUTEX(PACKAGE_GRANTS);

/* The lock is held. A class's address fits in 32 bits, and the loader keeps the class alive. */
static uint64_t grant_key(Object *domain, const Class *class) {
    static uint32_t last_number;
    uint32_t *number = protection_domain_number(domain);
    if (!*number) {
        *number = ++last_number;
    }
    return (uint64_t)*number << 32 | (uintptr_t) class;
}

static bool ask_manager(Thread *thread, const Loader *loader, const Class *class, Handle domain) {
    /* The manager's own code is not checked, or resolving it would never end. */
    if (thread->is_checking_package_access || !has_security_manager()) {
        return true;
    }
    thread->is_checking_package_access = true;
    call_library(thread, UPCALL_CHECK_PACKAGE_ACCESS, loader->object, class->mirror, domain);
    thread->is_checking_package_access = false;
    return !thread->exception;
}

bool package_access_check_domain(Thread *thread, Handle domain, Loader *loader, Class *class) {
    while (class_is_array(class)) {
        class = class->component;
    }
    if (!upcall_exists(UPCALL_CHECK_PACKAGE_ACCESS)) {
        return true;
    }
    if (!handle_get(domain) || !loader->object || class_is_primitive(class) || class->hidden) {
        return true;
    }
    mutex_lock(&lock);
    uint64_t key = grant_key(*domain, class);
    bool granted = table_get(&loader->package_grants, key);
    mutex_unlock(&lock);
    if (!granted && ask_manager(thread, loader, class, domain)) {
        mutex_lock(&lock);
        table_put(&loader->package_grants, key, class);
        mutex_unlock(&lock);
        granted = true;
    }
    return granted;
}

bool package_access_check(Thread *thread, const Class *from, Loader *loader, Class *class) {
    HANDLE_SCOPE(thread);
    Handle domain = handle_new(thread, mirror_protection_domain(class_mirror(from)));
    return package_access_check_domain(thread, domain, loader, class);
}
