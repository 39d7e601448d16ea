/* Keeping a suspended virtual thread off the carriers, and scheduling it again afterwards.

   The library knows of no such state, so the thread leaves as if it were parking. The rescheduler
   later makes it runnable as Thread.yield would have, which leaves its permit alone. A real unpark
   meanwhile makes the library schedule it and use the permit up, so the VM gives that back. */
#include "vm/continuations/context.h"
#include "vm/continuations/hooks.h"
#include "vm/continuations/virtual_thread.h"
#include "vm/host/mutex.h"
#include "vm/library/continuation_fields.h"

static Mutex lock = MUTEX(SET_ASIDE);

bool virtual_thread_awaits_rescheduling(const Thread *context) {
    return context->virtual && context->virtual->is_set_aside &&
           !(context->requests & REQUEST_SUSPEND);
}

void virtual_thread_on_released(Thread *context) {
    if (virtual_thread_awaits_rescheduling(context)) {
        rescheduler_wake();
    }
}

void set_aside(Thread *context) {
    *virtual_object_state(context->object) = VIRTUAL_PARKING;
    context->virtual->is_set_aside = true;
    if (context->virtual->stop.waiter) {
        monitor_pass_turn(context->virtual->stop.waiter);
    }
    virtual_thread_on_released(context); /* it may have been resumed already */
}

bool set_aside_admit(Thread *context) {
    VirtualContext *virtual = context->virtual;
    mutex_lock(&lock);
    virtual->owes_permit |= virtual->is_set_aside; /* the rescheduler would have cleared that */
    virtual->is_set_aside = false;
    mutex_unlock(&lock);
    if (context->requests & REQUEST_SUSPEND) {
        set_aside(context);
        continuation_note_held(virtual_object_continuation(context->object));
        return false;
    }
    if (virtual->owes_permit) {
        virtual->owes_permit = false;
        virtual_object_give_permit(context->object);
    }
    return true;
}

Claim virtual_thread_claim_resumed(Object *object) {
    Thread *context = thread_of(object);
    Claim claim = CLAIM_NOT_NEEDED;
    mutex_lock(&lock);
    if (context && virtual_thread_awaits_rescheduling(context)) {
        /* It is parked only once its last carrier has finished with it. */
        bool is_taken = virtual_object_change_state(object, VIRTUAL_PARKED, VIRTUAL_YIELDED);
        context->virtual->is_set_aside = !is_taken;
        claim = is_taken ? CLAIM_TAKEN : CLAIM_TOO_EARLY;
    }
    mutex_unlock(&lock);
    return claim;
}
