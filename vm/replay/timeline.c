#include "vm/replay/timeline.h"

#include <math.h>
#include <stdio.h>

#include "protocol/support/vector.h"
#include "vm/host/machine.h"
#include "vm/options/options.h"
#include "vm/replay/waiting.h"

enum {
    MOST_CHECKPOINTS = 200, /* each is a process, and a descriptor of the front's */
    /* On the way to a place from which to look back, a checkpoint is left each time that the
       distance has shrunk by this factor. The next look then starts from one of those. */
    LADDER_RATIO = 32,
    /* The checkpoint before a visited position counts as so much more useful. */
    VISIT_WEIGHT = 64,
    /* A gap that is this much smaller than its distance from the present saves nothing. */
    NEGLIGIBLE_RATIO = 4096,
    /* Going anywhere leaves a checkpoint this many ticks before, which take about a millisecond.
       The next stop is often near. */
    LANDING_REACH = 16384,
};

/* In nanoseconds. The recorder waits for a trailer that is behind, so that going back can begin at
   once. If a debugger has come late, that starts only when the trailer has nearly caught up. */
enum { AWAITED_LAG = 150 * 1000 * 1000, CLOSE_LAG = 2000 * 1000 * 1000 };

typedef struct Checkpoint {
    Process *process;
    size_t memory; /* its share, when that was last measured */
    bool is_visited;
} Checkpoint;

static struct {
    VECTOR(Checkpoint) checkpoints; /* in the order of their positions */
    size_t next_measured;
    unsigned holds;   /* while there are any, no checkpoint is closed */
    uint64_t present; /* the tick of the last visit */
    Process *trailer;
    Position trailed; /* where it was last sent */
    Position recorded;
    uint64_t recorded_at, trailed_at; /* when those two were recorded, in nanoseconds */
    bool is_close;
} timeline;

static Checkpoint *checkpoint_at(size_t index) {
    return &timeline.checkpoints.items[index];
}

static Position position_of(size_t index) {
    return checkpoint_at(index)->process->position;
}

/* How many checkpoints precede the position. */
static size_t count_before(Position position) {
    size_t count = timeline.checkpoints.count;
    while (count && !position_precedes(position_of(count - 1), position)) {
        count--;
    }
    return count;
}

static bool has_checkpoint_at(size_t index, Position position) {
    return index < timeline.checkpoints.count && !position_precedes(position, position_of(index));
}

/* The last checkpoint that is not later, or else the first. */
static size_t index_for(Position position) {
    size_t count = count_before(position);
    return count == 0 || has_checkpoint_at(count, position) ? count : count - 1;
}

void timeline_begin(Process *first) {
    VECTOR_PUSH(&timeline.checkpoints, (Checkpoint){first});
}

bool timeline_has_begun(void) {
    return timeline.checkpoints.count > 0;
}

Position timeline_start(void) {
    return position_of(0);
}

JdwpId timeline_first_thread(void) {
    return checkpoint_at(0)->process->thread;
}

Position timeline_end(void) {
    Position last = position_of(timeline.checkpoints.count - 1);
    return last.phase == PHASE_END ? last : POSITION_LAST;
}

/* ---- Thinning ---- */

/* The proportional set size divides each page among the processes that share it, so the sizes of
   all checkpoints add up to what they cost. */
static void measure(size_t index) {
    Checkpoint *checkpoint = checkpoint_at(index);
    AUTO_FREE char *path = format_string("/proc/%d/smaps_rollup", (int)checkpoint->process->pid);
    FILE *file = fopen(path, "re");
    for (char line[128]; file && fgets(line, sizeof line, file);) {
        if (starts_with(line, "Pss:")) {
            checkpoint->memory = strtoull(line + strlen("Pss:"), NULL, 10) * KIB;
        }
    }
    if (file) {
        fclose(file);
    }
}

static bool is_over_cap(void) {
    static size_t cap;
    if (!cap) {
        cap = options.checkpoint_memory ? options.checkpoint_memory : machine_memory() / 4;
    }
    size_t memory = 0;
    VECTOR_EACH (checkpoint, &timeline.checkpoints) {
        memory += checkpoint->memory;
    }
    return memory > cap || timeline.checkpoints.count > MOST_CHECKPOINTS;
}

/* The gap that dropping it would open, relative to its distance from the present. Dropping the
   least leaves gaps that grow in proportion to that distance. */
static double usefulness(size_t index) {
    double tick = (double)position_of(index).moment.tick;
    double gap = (double)(position_of(index + 1).moment.tick - position_of(index - 1).moment.tick);
    double distance = fabs(tick - (double)timeline.present);
    return gap / (distance + 1) * (checkpoint_at(index)->is_visited ? VISIT_WEIGHT : 1);
}

/* Never the first or the last. */
static size_t least_useful(void) {
    size_t least = 1;
    for (size_t i = 2; i + 1 < timeline.checkpoints.count; i++) {
        least = usefulness(i) < usefulness(least) ? i : least;
    }
    return least;
}

static void drop(size_t index) {
    Checkpoint *dropped = checkpoint_at(index);
    /* Its neighbours inherit what it shared with them, which the next measurements will show. */
    checkpoint_at(index - 1)->is_visited |= dropped->is_visited;
    process_close(dropped->process);
    VECTOR_REMOVE(&timeline.checkpoints, index);
}

static void thin(void) {
    while (!timeline.holds && timeline.checkpoints.count > 2) {
        size_t least = least_useful();
        if (!is_over_cap() && usefulness(least) * NEGLIGIBLE_RATIO > 1) {
            return;
        }
        drop(least);
    }
}

/* Returns its index, or 0 if there is one there already. */
static size_t insert(Process *process) {
    size_t index = count_before(process->position);
    if (index == 0 || has_checkpoint_at(index, process->position)) {
        process_close(process);
        return 0;
    }
    VECTOR_PUSH(&timeline.checkpoints, (Checkpoint){0});
    memmove(checkpoint_at(index + 1), checkpoint_at(index),
            (timeline.checkpoints.count - 1 - index) * sizeof(Checkpoint));
    *checkpoint_at(index) = (Checkpoint){process};
    return index;
}

/* Measuring walks the page tables, which takes 10 ms for a GiB. So each paced checkpoint pays for
   two: its predecessor, whose pages the replayer has now left, and the others in turn. */
void timeline_add(Process *checkpoint) {
    waiting_note_progress(checkpoint->position.moment.tick);
    size_t index = insert(checkpoint);
    if (index) {
        measure(index - 1);
        measure(timeline.next_measured++ % timeline.checkpoints.count);
        thin();
    }
}

void timeline_note_visit(Position position) {
    timeline.present = position.moment.tick;
    checkpoint_at(index_for(position))->is_visited = true;
}

Process *timeline_hold_latest(void) {
    timeline.holds++;
    return VECTOR_LAST(&timeline.checkpoints).process;
}

void timeline_release(void) {
    timeline.holds--;
    thin();
}

/* ---- The trailer ---- */

Process *timeline_trailer(void) {
    return timeline.trailer;
}

void timeline_tend(void) {
    Process *trailer = timeline.trailer;
    if (!trailer) {
        return;
    }
    process_skip_events(trailer);
    if (!trailer->is_running && position_precedes(timeline.trailed, timeline.recorded)) {
        timeline.is_close |= timeline.recorded_at - timeline.trailed_at < CLOSE_LAG;
        timeline.trailed = timeline.recorded;
        timeline.trailed_at = timeline.recorded_at;
        process_start(trailer, BACK_END_IGNORE, timeline.recorded, 0);
    }
}

void timeline_extend(Position recorded) {
    if (!timeline.trailer) {
        process_fork(checkpoint_at(0)->process, &timeline.trailer);
        timeline.trailed = timeline_start();
        /* A debugger that is there from the start has a trailer that is close. */
        timeline.is_close = !position_precedes(timeline.trailed, recorded);
    }
    timeline.recorded = recorded;
    timeline.recorded_at = monotonic_nanoseconds();
    timeline.present = recorded.phase == PHASE_END ? timeline.present : recorded.moment.tick;
    timeline_tend();
}

bool timeline_lags(void) {
    const Process *trailer = timeline.trailer;
    uint64_t lag = timeline.recorded_at - timeline.trailed_at;
    return trailer && trailer->is_running && process_is_alive(trailer) && timeline.is_close &&
           lag > AWAITED_LAG;
}

void timeline_end_trailing(void) {
    process_close(timeline.trailer);
    timeline.trailer = NULL;
}

/* Until the trailer has passed the position, or stands at the end of what is recorded. */
static JdwpError await_trailer(Position position) {
    while (timeline.trailer && process_is_alive(timeline.trailer) && timeline.trailer->is_running &&
           count_before(position) == timeline.checkpoints.count) {
        if (waiting_is_cancelled()) {
            return JDWP_ERROR_CANCELLED;
        }
        waiting_turn(NULL);
    }
    return JDWP_OK;
}

/* ---- Getting somewhere ---- */

static JdwpError fork_checkpoint(size_t index, Process **copy) {
    timeline.holds++;
    JdwpError error = process_fork(checkpoint_at(index)->process, copy);
    timeline.holds--;
    return error;
}

/* On failure the process is closed. */
static JdwpError run_to(Process *process, Position target) {
    if (process->position.phase == PHASE_END || !position_precedes(process->position, target)) {
        return JDWP_OK;
    }
    process_start(process, BACK_END_IGNORE, target, 0);
    JdwpError error = process_await(process);
    if (error != JDWP_OK) {
        process_close(process);
    }
    return error;
}

/* A checkpoint that is close to another costs next to no memory, and is not measured. */
static void leave_checkpoint(Process *process) {
    Process *copy;
    if (process_fork(process, &copy) == JDWP_OK) {
        insert(copy);
        thin();
    }
}

static bool trailer_stands_at(Position target) {
    const Process *trailer = timeline.trailer;
    return trailer && !trailer->is_running && process_is_alive(trailer) &&
           !position_precedes(target, timeline.recorded);
}

JdwpError timeline_reach(Position target, Process **out) {
    JDWP_TRY(await_trailer(target));
    if (trailer_stands_at(target)) {
        return process_fork(timeline.trailer, out);
    }
    size_t index = index_for(target);
    bool is_far = target.phase != PHASE_END && position_of(index).phase != PHASE_END &&
                  position_precedes(position_of(index), target);
    JDWP_TRY(is_far ? timeline_approach(target, LANDING_REACH, out) : fork_checkpoint(index, out));
    return run_to(*out, target);
}

void timeline_keep(Process *process) {
    bool is_passing_end = timeline.trailer && process->position.phase == PHASE_END;
    if (!is_passing_end && !has_checkpoint_at(count_before(process->position), process->position)) {
        leave_checkpoint(process);
    }
}

void timeline_keep_if_latest(Process *process) {
    if (!timeline.trailer && count_before(process->position) == timeline.checkpoints.count) {
        leave_checkpoint(process);
    }
}

static uint64_t ticks_between(const Process *process, Position end) {
    return end.moment.tick - process->position.moment.tick;
}

JdwpError timeline_approach(Position end, uint64_t reach, Process **out) {
    JDWP_TRY(await_trailer(end));
    JDWP_TRY(fork_checkpoint(count_before(end) - 1, out));
    timeline.present = end.moment.tick;
    while (ticks_between(*out, end) / 2 > reach) {
        uint64_t rung = reach;
        while (ticks_between(*out, end) / 2 / LADDER_RATIO > rung) {
            rung *= LADDER_RATIO;
        }
        JDWP_TRY(run_to(*out, position_at_tick(end.moment.tick - rung)));
        if ((*out)->position.phase == PHASE_END) {
            return JDWP_OK; /* `end` lies beyond the history */
        }
        if (!position_precedes((*out)->position, end)) {
            process_close(*out); /* no instruction ran between the rung and the end */
            return fork_checkpoint(count_before(end) - 1, out);
        }
        leave_checkpoint(*out);
    }
    return JDWP_OK;
}
