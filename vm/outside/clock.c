#include "vm/outside/clock.h"

/* No run comes to this tick, and no arithmetic on it overflows. */
#define LAST_TICK (INT64_MAX / 2)

Clock the_clock = {.fuel = LAST_TICK, .limit = LAST_TICK, .ceiling = LAST_TICK};

static struct {
    Ring ring; /* NULL unless it is set */
    Moment when;
} alarms[ALARM_COUNT];

static unsigned countdown;

/* Gives the clock the fuel that takes it from `now` to the first alarm. */
static void wind(int64_t now) {
    uint64_t limit = LAST_TICK;
    for (Alarm alarm = 0; !the_clock.is_paused && alarm < ALARM_COUNT; alarm++) {
        limit = alarms[alarm].ring ? SMALLER(limit, alarms[alarm].when.tick) : limit;
    }
    the_clock.ceiling = the_clock.is_paused ? now : LAST_TICK;
    the_clock.limit = (int64_t)limit;
    the_clock.fuel = the_clock.limit - now;
}

void clock_set_alarm(Alarm alarm, Moment when, Ring ring) {
    alarms[alarm].ring = ring;
    alarms[alarm].when = when;
    wind((int64_t)clock_now());
}

void clock_clear_alarm(Alarm alarm) {
    if (clock_alarm_is_set(alarm)) {
        clock_set_alarm(alarm, MOMENT_NEVER, NULL);
    }
}

bool clock_alarm_is_set(Alarm alarm) {
    return alarms[alarm].ring;
}

void clock_count_down(unsigned instructions, Ring ring) {
    countdown = instructions;
    clock_set_alarm_at_tick(ALARM_COUNTDOWN, 0, ring);
}

void clock_count_instruction(void) {
    countdown -= countdown > 0;
}

void clock_set_paused(bool paused) {
    int64_t now = (int64_t)clock_now();
    the_clock.is_paused = paused;
    wind(now);
}

void clock_tick_for_switch(void) {
    alarms[ALARM_COUNTDOWN].ring = NULL;
    wind((int64_t)clock_now() + 1);
}

static bool is_due(Alarm alarm, Thread *thread, Moment (*find_moment)(Thread *thread)) {
    Moment when = alarms[alarm].when;
    if (!alarms[alarm].ring || when.tick > clock_now()) {
        return false;
    }
    if (alarm == ALARM_COUNTDOWN) {
        return !countdown;
    }
    return when.tick < clock_now() || !when.place || !moment_precedes(find_moment(thread), when);
}

Ring clock_take_due_alarm(Thread *thread, Moment (*find_moment)(Thread *thread)) {
    for (Alarm alarm = 0; clock_is_due() && alarm < ALARM_COUNT; alarm++) {
        if (is_due(alarm, thread, find_moment)) {
            Ring ring = alarms[alarm].ring;
            clock_clear_alarm(alarm);
            return ring;
        }
    }
    return NULL;
}
