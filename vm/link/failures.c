#include "vm/link/failures.h"

#include "vm/jdk/known.h"
#include "vm/link/loader.h"
#include "vm/link/versions.h"
#include "vm/runtime/exception.h"
#include "vm/runtime/strings.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void throw_again(Thread *thread, Handle error) {
    const Class *class = object_class(*error);
    if (class->loader != &boot_loader) {
        thread->exception = *error;
        return;
    }
    AUTO_FREE char *message = string_text(object_get(*error, offsets.Throwable_detailMessage));
    Object *cause = object_get(*error, offsets.Throwable_cause);
    thread->exception = cause == *error ? NULL : cause;
    throw_wrapped(thread, class->name->text, message ? "%s" : NULL, message);
}

bool failure_rethrow(Thread *thread, ConstantPool *pool, unsigned index) {
    pthread_mutex_lock(&lock);
    Handle error = table_get(&pool->failures, index);
    pthread_mutex_unlock(&lock);
    if (error) {
        throw_again(thread, error);
    }
    return error;
}

void failure_remember(Thread *thread, ConstantPool *pool, unsigned index) {
    pthread_mutex_lock(&lock);
    if (exception_is(thread, "java/lang/LinkageError") && !table_get(&pool->failures, index)) {
        table_put(&pool->failures, index, version_new_root(pool, thread->exception));
    }
    pthread_mutex_unlock(&lock);
}
