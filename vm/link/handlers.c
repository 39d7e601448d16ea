#include "vm/link/handlers.h"
#include "vm/core/lookup.h"
#include "vm/library/known.h"
#include "vm/link/resolve.h"
#include "vm/runtime/exception.h"
#include "vm/threads/thread.h"

static bool catches(Thread *thread, ConstantPool *pool, unsigned class_index) {
    Class *class = pool_resolved(pool, class_index);
    if (!class) {
        HANDLE_SCOPE(thread);
        bool noticed = thread->noticed_exception == thread->exception;
        Handle exception = handle_new(thread, exception_take(thread));
        if (!(class = resolve_class(thread, pool, class_index))) {
            return false;
        }
        thread->exception = *exception;
        thread->noticed_exception = noticed ? *exception : NULL;
    }
    return object_is_instance(thread->exception, class);
}

int32_t exception_find_handler(Thread *thread, Body *body, unsigned bci) {
    for (const ExceptionHandler *handler = body->handlers;
         handler < body->handlers + body->handler_count; handler++) {
        if (bci >= handler->start && bci < handler->end &&
            (!handler->class_index || catches(thread, body_pool(body), handler->class_index))) {
            return handler->target;
        }
    }
    return -1;
}

static bool would_catch(const Object *exception, ConstantPool *pool, unsigned class_index) {
    Class *resolved = pool_resolved(pool, class_index);
    for (const Class *class = object_class(exception); class; class = class->super) {
        if (resolved ? class == resolved : class->name == pool_name(pool, class_index)) {
            return true;
        }
    }
    return false;
}

int32_t exception_foresee_handler(const Object *exception, Body *body, unsigned bci) {
    for (const ExceptionHandler *handler = body->handlers;
         handler < body->handlers + body->handler_count; handler++) {
        if (bci >= handler->start && bci < handler->end &&
            (!handler->class_index ||
             would_catch(exception, body_pool(body), handler->class_index))) {
            return handler->target;
        }
    }
    return -1;
}

bool exception_is_surely_caught(const Object *exception, Body *body, unsigned bci) {
    for (const ExceptionHandler *handler = body->handlers;
         handler < body->handlers + body->handler_count; handler++) {
        if (bci >= handler->start && bci < handler->end) {
            Class *class = handler->class_index
                               ? pool_resolved(body_pool(body), handler->class_index)
                               : known.Object;
            if (!class || object_is_instance(exception, class)) {
                return class;
            }
        }
    }
    return false;
}
