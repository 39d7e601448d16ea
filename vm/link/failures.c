#include "vm/link/failures.h"

#include "vm/host/mutex.h"
#include "vm/library/fields.h"
#include "vm/library/known.h"
#include "vm/link/loader.h"
#include "vm/link/versions.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/strings.h"

static Mutex lock = MUTEX(LINK_FAILURES);

void throw_again(Thread *thread, Handle error) {
    const Class *class = object_class(*error);
    if (class->loader != &boot_loader) {
        thread->exception = *error;
        return;
    }
    AUTO_FREE char *message = string_text(throwable_message(*error));
    Object *cause = throwable_cause(*error);
    thread->exception = cause == *error ? NULL : cause;
    throw_wrapped(thread, class->name->text, message ? "%s" : NULL, message);
}

bool failure_rethrow(Thread *thread, ConstantPool *pool, unsigned index) {
    mutex_lock(&lock);
    Handle error = table_get(&pool->failures, index);
    mutex_unlock(&lock);
    if (error) {
        throw_again(thread, error);
    }
    return error;
}

void *resolution_settle(Thread *thread, ConstantPool *pool, unsigned index, void *result) {
    if (!result && !exception_is(thread, "java/lang/LinkageError")) {
        return NULL;
    }
    mutex_lock(&lock);
    Handle earlier_error = table_get(&pool->failures, index);
    void *earlier_result = pool_resolved(pool, index);
    bool is_first = !earlier_error && !earlier_result;
    if (is_first && result) {
        atomic_store_explicit(&pool->resolved[index], result, memory_order_release);
    } else if (is_first) {
        table_put(&pool->failures, index, version_new_root(pool, thread->exception));
    }
    mutex_unlock(&lock);
    if (is_first) {
        return result;
    }
    thread->exception = NULL;
    if (earlier_error) {
        throw_again(thread, earlier_error);
    }
    return earlier_result;
}
