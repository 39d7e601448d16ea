/* A replay's switches: each goes to the fiber that the recording names. */
#include <inttypes.h>

#include "vm/host/memory.h"
#include "vm/options/options.h"
#include "vm/outside/events.h"
#include "vm/threads/stacks.h"
#include "vm/threads/turn_parts.h"

static VECTOR(Turn *) turns; /* by number; NULL once ended */
static Turn *running;
static Fiber first_fiber;
static Turn *ended; /* its stack was still in use when it left */

static void bury_ended(void) {
    if (ended) {
        fiber_destroy(&ended->fiber);
        free(ended);
        ended = NULL;
    }
}

static void resume(Turn *turn) {
    bury_ended();
    current_thread = turn->thread->carrier->running;
    thread_enter(current_thread);
    turn_begin(current_thread);
}

static void bind_to_fiber(Thread *thread, const Fiber *fiber) {
    thread->carrier->native_end = fiber->stack;
    thread->carrier->native_base = fiber->stack + fiber->stack_size;
    thread->native_limit = fiber->stack + NATIVE_STACK_SPARE;
}

static void run_fiber(void *argument) {
    Turn *turn = argument;
    bind_to_fiber(turn->thread, &turn->fiber);
    resume(turn);
    turn_await_resumption(turn->thread);
    turn->body(turn->thread);
}

void turn_run_replay(void (*body)(void *argument), void *argument) {
    size_t size = options.stack_size * REPLAY_STACK_FACTOR + NATIVE_STACK_SPARE;
    if (!fiber_create(&first_fiber, size, NATIVE_STACK_GUARD, body, argument)) {
        memory_exit_refused(size, "the main thread's stack");
    }
    fiber_switch(&(Fiber){0}, &first_fiber);
    fatal("a replay has left its fibers");
}

bool follow_admit(Turn *turn) {
    if (!turn->body) {
        turn->fiber = first_fiber;
        bind_to_fiber(turn->thread, &turn->fiber);
        running = turn;
    } else if (!fiber_create(&turn->fiber, turn->thread->stack_size + NATIVE_STACK_SPARE,
                             NATIVE_STACK_GUARD, run_fiber, turn)) {
        return false;
    }
    turn->number = (int64_t)turns.count;
    VECTOR_PUSH(&turns, turn);
    return true;
}

bool follow_next_is(Departure departure) {
    /* At the end of a recording that still grows, the switch may be yet to come. */
    const RecordedEvent *next = replay_peek()->tick > clock_now() ? replay_peek() : replay_await();
    Fields fields = next->fields;
    uint64_t recorded;
    return replay_next_is(EVENT_SWITCH) && fields_take_number(&fields, &recorded) &&
           recorded == departure;
}

static uint64_t read_destination(Thread *thread, Departure departure) {
    replay_begin(EVENT_SWITCH);
    if (replay_number() != departure) {
        replay_diverge("thread %" PRId64 " gave up its turn for another reason than it did",
                       running->number);
    }
    uint64_t destination = replay_number_below(2 * (turns.count + 1));
    if (departure == DEPARTURE_PREEMPTED && replay_number() != turn_place_digest(thread)) {
        replay_diverge("thread %" PRId64 " was preempted at another place than it had been",
                       running->number);
    }
    replay_end();
    return destination;
}

/* The caller is outside, or has ended. */
static Turn *find_turn(uint64_t destination) {
    size_t number = destination >> 1;
    if (number == turns.count && !thread_attach_in_replay(turn_replay_attached)) {
        replay_diverge("there is no room for a thread that attached");
    }
    if (!turns.items[number]) {
        replay_diverge("thread %zu has ended, but the recording goes on with it", number);
    }
    turns.items[number]->timed_out = destination & 1;
    return turns.items[number];
}

static void go_to(Turn *next) {
    Turn *turn = running;
    running = next;
    if (next != turn) {
        fiber_switch(&turn->fiber, &next->fiber);
    }
}

void follow_switch(Thread *thread, Departure departure) {
    Turn *turn = running;
    uint64_t destination = read_destination(thread, departure);
    thread_leave(thread, THREAD_BLOCKED);
    go_to(find_turn(destination));
    resume(turn);
}

static uint64_t destination_after_end;

/* The recording may end here, and a debugger then needs a thread to stop on. */
void follow_prepare_end(void) {
    destination_after_end = read_destination(NULL, DEPARTURE_ENDED);
}

void follow_end(void) {
    turns.items[running->number] = NULL;
    ended = running;
    go_to(find_turn(destination_after_end));
    fatal("a thread has been resumed after its end");
}
