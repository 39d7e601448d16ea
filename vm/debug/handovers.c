#include "vm/debug/handovers.h"

#include "vm/debug/connection.h"
#include "vm/debug/handover_points.h"
#include "vm/debug/handover_store.h"
#include "vm/debug/ids.h"
#include "vm/debug/operations.h"
#include "vm/debug/sites.h"
#include "vm/debug/threads.h"
#include "vm/heap/weak_map.h"
#include "vm/library/known.h"
#include "vm/threads/safepoint.h"

/* A task's note is its Handover's number, and these. */
enum {
    NOTE_IS_FINAL = HANDOVER_NUMBERS,       /* made at a HANDOVER_CREATES point */
    NOTE_IS_SHARED = HANDOVER_NUMBERS << 1, /* the task was also handed over at another place */
};

enum {
    /* A fork costs far less than its note. This many notes take about 10 ms, and then that probe is
       removed. */
    MOST_SPLITS = 20000,
    /* A parallel stream's tree of tasks is no deeper. */
    DEEPEST_ENCLOSING_TASK = 64,
};

static uint32_t number_in(uint32_t note) {
    return note % HANDOVER_NUMBERS;
}

void handovers_begin(void) {
    weak_map_open();
    handover_points_reset();
}

static void forget_all(void) {
    weak_map_clear();
    handover_store_sweep();
}

void handovers_end(void) {
    if (!*requests_of(JDWP_EVENT_HANDOVER)) {
        safepoint_begin(current_thread);
        forget_all();
        safepoint_end(current_thread);
    }
}

bool handovers_need_probe(const Method *method) {
    const HandoverPoint *point = handover_point_giving(method);
    return point && method->body &&
           (point->role != HANDOVER_SPLITS || *handover_point_passes(point) < MOST_SPLITS);
}

/* ---- Finding the note of the task that a frame runs ---- */

static Object *task_in(const FrameCursor *frame, const HandoverPoint *point) {
    TypedValue held = frame_slot(frame, point->slot);
    return kind_is_object(held.kind) ? held.value.object : NULL;
}

static uint32_t note_of_running_task(const FrameCursor *frame) {
    const HandoverPoint *point = handover_point_running(frame->method);
    const Object *task = point ? task_in(frame, point) : NULL;
    for (int level = 0; task && level < DEEPEST_ENCLOSING_TASK; level++) {
        uint32_t note = weak_map_get(task);
        if (note) {
            return note;
        }
        task = handover_enclosing_task(task);
    }
    return 0;
}

/* ---- Noting ---- */

static HandoverFrame place_of(const FrameCursor *frame) {
    bool is_current = frame->body && frame->body == frame->method->body;
    return (HandoverFrame){(uintptr_t)frame->method, is_current ? LARGER(frame->bci, 0) : -1};
}

/* Takes the frames down to the one that runs the thread's own task; those below it are a pool's. */
static Handover *capture(FrameCursor frame, JdwpHandoverKind kind) {
    HandoverFrame frames[HANDOVER_MOST_FRAMES];
    Handover wanted = {.kind = kind, .frames = frames};
    uint32_t earlier = 0;
    bool has_more = true;
    for (; has_more && !earlier && wanted.frame_count < HANDOVER_MOST_FRAMES;
         has_more = frame_next(&frame)) {
        if (!(frame.method->traits & TRAIT_HIDDEN)) {
            frames[wanted.frame_count++] = place_of(&frame);
            earlier = note_of_running_task(&frame);
        }
    }
    if (!earlier && !has_more) {
        earlier = weak_map_get(frame.thread->object);
    }
    /* A shared task's note may be of another run, so a chain does not go on through it. */
    wanted.earlier = earlier & NOTE_IS_SHARED ? NULL : handover_numbered(number_in(earlier));
    wanted.is_cut = earlier ? !wanted.earlier : has_more;
    return handover_intern(&wanted);
}

static void keep_noted(uint32_t note) {
    handover_keep(number_in(note));
}

/* If the living tasks alone crowd the store, it starts afresh, so that this stays rare. */
static void make_room(Thread *thread) {
    safepoint_begin(thread);
    weak_map_each_number(keep_noted);
    handover_store_sweep();
    if (handover_store_is_crowded()) {
        forget_all();
    }
    safepoint_end(thread);
}

/* False if the store is full. */
static bool note_task(const FrameCursor *frame, const HandoverPoint *point) {
    const Object *task = task_in(frame, point);
    bool is_new = point->role == HANDOVER_CREATES;
    uint32_t before = task && !is_new ? weak_map_get(task) : 0;
    if (!task || before & NOTE_IS_FINAL) {
        return true;
    }
    const Handover *handover = capture(*frame, point->kind);
    if (!handover) {
        return false;
    }
    bool is_shared = before && before != handover->number;
    weak_map_put(task, handover->number | (is_new ? NOTE_IS_FINAL : 0) |
                           (is_shared ? NOTE_IS_SHARED : 0));
    return true;
}

static void remove_probes(Thread *thread, const Method *method) {
    debug_lock(thread);
    EACH_REQUEST(request, requests_of(JDWP_EVENT_HANDOVER)) {
        sites_remove_from_method(request, method);
    }
    sites_commit();
    debug_unlock(thread);
}

/* A submission to a pool ends in the same method as a fork, from JDK 21 on. And the library's way
   of scheduling a virtual thread is no hand-over of the program's. */
static bool is_passed_on(const FrameCursor *frame, const HandoverPoint *point) {
    enum { CALLS_BELOW_SCHEDULER = 2 };
    FrameCursor caller = *frame;
    for (int i = 0; i < CALLS_BELOW_SCHEDULER && frame_next(&caller); i++) {
        if (i == 0 && point->role == HANDOVER_SPLITS && handover_point_giving(caller.method)) {
            return true;
        }
        if (caller.method->holder == known.VirtualThread) {
            return true;
        }
    }
    return false;
}

void handovers_on_entry(const FrameCursor *frame) {
    const HandoverPoint *point = handover_point_giving(frame->method);
    if (!point || !handovers_need_probe(frame->method)) {
        return;
    }
    if (!is_passed_on(frame, point) && !note_task(frame, point)) {
        make_room(frame->thread);
        FrameCursor again;
        frame_first(&again, frame->thread);
        note_task(&again, point);
    }
    if (point->role == HANDOVER_SPLITS && ++*handover_point_passes(point) == MOST_SPLITS) {
        remove_probes(frame->thread, frame->method);
    }
}

/* ---- Answering ---- */

static TargetHandover describe(const Handover *handover, Arena *arena) {
    TargetHandover described = {.kind = handover->kind, .is_cut = handover->is_cut};
    for (unsigned i = 0; i < handover->frame_count; i++) {
        Method *method = (Method *)(uintptr_t)handover->frames[i].method;
        if (method) {
            JdwpLocation location = {ids_type_tag(method->holder), ids_of_class(method->holder),
                                     ids_of_method(method), handover->frames[i].bci};
            VECTOR_PUSH_IN(arena, &described.frames, location);
        }
    }
    return described;
}

JdwpError live_handovers(TargetCall *call, JdwpId thread, TargetHandovers *out) {
    DebugThread *record;
    JDWP_TRY(threads_find_stopped(thread, &record));
    if (!*requests_of(JDWP_EVENT_HANDOVER)) {
        return JDWP_OK;
    }
    uint32_t note = 0;
    FrameCursor frame;
    for (bool more = frame_first(&frame, record->thread); more && !note;
         more = frame_next(&frame)) {
        note = note_of_running_task(&frame);
    }
    note = note ? note : weak_map_get(record->thread->object);
    for (const Handover *link = handover_numbered(number_in(note)); link; link = link->earlier) {
        VECTOR_PUSH_IN(call->arena, out, describe(link, call->arena));
    }
    if (out->count) {
        out->items[0].is_shared = note & NOTE_IS_SHARED;
    }
    return JDWP_OK;
}
