#include "vm/interp/timing.h"

#include "vm/interp/frames.h"
#include "vm/interp/hooks.h"
#include "vm/outside/events.h"
#include "vm/runtime/exception.h"
#include "vm/threads/stacks.h"

/* ---- Moments ---- */

/* What a moment needs of a frame. */
typedef struct Position {
    uint32_t offset;
    uint32_t progress; /* as in moment_at; 0 if the frame's entry has ticked */
} Position;

static bool is_entering(const FrameCursor *cursor) {
    if (cursor->tier != TIER_INTERPRETED) {
        return jit_frame_is_entering(cursor);
    }
    Handler handler = cursor->frame->pc->plain;
    return handler == HANDLER_LOCK || handler_enters(handler);
}

/* A native method, and one that has not begun, count as leaves at their entry. A method that C has
   called is no leaf, since that call has ticked, and the calling instruction goes on after it. */
static Position position_of(const FrameCursor *cursor) {
    enum { AT_ENTRY = 1, AT_FIRST_INSTRUCTION };
    bool is_called_from_c = cursor->body && frame_called_from_vm(cursor);
    if (!cursor->body || is_entering(cursor) || body_timing(cursor->body) == TIMING_ATOMIC) {
        return (Position){0, is_called_from_c ? 0 : AT_ENTRY};
    }
    bool has_ticked = is_called_from_c || body_timing(cursor->body) == TIMING_TICKS;
    return (Position){cursor->bci, has_ticked ? 0 : AT_FIRST_INSTRUCTION + cursor->bci};
}

/* The frames above the outermost atomic one do not count. */
Moment moment_of(Thread *thread) {
    Position innermost[2] = {0};
    uint32_t height = 0;
    EACH_FRAME (cursor, thread) {
        if (cursor.body && body_timing(cursor.body) == TIMING_ATOMIC) {
            height = 0;
        }
        if (height < COUNT_OF(innermost)) {
            innermost[height] = position_of(&cursor);
        }
        if (height == COUNT_OF(innermost) && !the_clock.is_paused) {
            height += frame_height(&cursor); /* no atomic frame is left */
            break;
        }
        height++;
    }
    if (!innermost[0].progress) {
        return moment_at(clock_now(), height, innermost[0].offset, 0);
    }
    return moment_at(clock_now(), height - 1, height > 1 ? innermost[1].offset : 0,
                     innermost[0].progress);
}

void timing_before_instruction(Thread *thread) {
    for (Ring ring; !thread->exception && (ring = clock_take_due_alarm(thread, moment_of));) {
        ring(thread);
    }
    if (!handler_enters(thread->frame->pc->plain)) {
        clock_count_instruction();
    }
}

/* ---- StackOverflowError ---- */

static void overflow(Thread *thread) {
    if (!stack_overflow_try_reserve(thread)) {
        thread->frame->flags |= FRAME_OVERFLOWED;
        throw_stack_overflow(thread);
    }
}

/* The call that passed the limit may have been a leaf's, which has returned by now. */
static void record_overflow(Thread *thread) {
    Frame *frame = thread->frame;
    bool fits = frame_fits(thread, frame->body, frame->slots) &&
                (char *)__builtin_frame_address(0) >= thread->native_limit;
    if (!fits && frame->pc->bci == 0 && body_timing(frame->body) == TIMING_TICKS) {
        record_begin(EVENT_STACK_OVERFLOW);
        record_end();
        overflow(thread);
    }
}

bool timing_defer_overflow(Thread *thread) {
    if (!stacks_may_overdraw(thread)) {
        return false;
    }
    clock_set_alarm_at_tick(ALARM_OVERFLOW, clock_now() + 1, record_overflow);
    return true;
}

void timing_replay_overflow(Thread *thread) {
    replay_begin(EVENT_STACK_OVERFLOW);
    replay_end();
    overflow(thread);
}
