#include "vm/threads/turn.h"

void (*turn_replay_attached)(Thread *thread);

Loan turn_lend(UNUSED Thread *thread) {
    return NULL;
}

Loan turn_keep(UNUSED Thread *thread) {
    return NULL;
}

void turn_restore(UNUSED Thread *thread, UNUSED Loan outer) {
}

void turn_follow_loan(UNUSED Thread *thread) {
}

void turn_await_outside(Thread *thread, void (*wait)(void *argument), void *argument) {
    thread_leave(thread, THREAD_BLOCKED);
    wait(argument);
    thread_enter(thread);
}

void turn_preempt(UNUSED Thread *thread) {
}
