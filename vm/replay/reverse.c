#include "vm/replay/reverse.h"

#include "vm/replay/client.h"
#include "vm/replay/step_back.h"

typedef struct Reversal {
    Scan scan;
    StepBack step; /* without a request if there is no step */
    /* Hits of requests that lie before the step's candidate. They count only if it goes further. */
    VECTOR(const Hit *) pending;
    bool has_run_out;
    Arena *arena;
    Finding *finding;
} Reversal;

/* IDEs add such requests to a step, to learn what it calls, returns and throws on its way forward.
 */
static bool serves_step(const Standing *request) {
    return !client_knows_vitro() && standing_first(JDWP_EVENT_SINGLE_STEP) &&
           request->kind != JDWP_EVENT_BREAKPOINT &&
           standing_modifier(request, JDWP_MODIFIER_THREAD_ONLY);
}

static bool stops_backward(const Standing *request) {
    switch (request->kind) {
    case JDWP_EVENT_BREAKPOINT:
    case JDWP_EVENT_EXCEPTION:
    case JDWP_EVENT_FIELD_ACCESS:
    case JDWP_EVENT_FIELD_MODIFICATION:
    case JDWP_EVENT_METHOD_ENTRY:
    case JDWP_EVENT_METHOD_EXIT:
    case JDWP_EVENT_METHOD_EXIT_WITH_RETURN_VALUE:
    case JDWP_EVENT_WATCH:
        return request->policy != JDWP_SUSPEND_NONE &&
               !standing_modifier(request, JDWP_MODIFIER_PRINT) && !serves_step(request);
    default:
        return false;
    }
}

/* Where a replayer shows a hit. */
static Position standpoint(const Hit *hit) {
    bool is_throw = hit->position.phase == PHASE_THROW;
    return (Position){hit->position.moment, is_throw ? PHASE_THROW : PHASE_ARRIVAL};
}

static bool has_found(const Reversal *reversal) {
    return reversal->finding->events.count > 0;
}

static bool is_at_finding(const Reversal *reversal, const Hit *hit) {
    return !position_precedes(standpoint(hit), reversal->finding->position);
}

/* A MESSAGE belongs to the event that follows it. */
static void take_events(Reversal *reversal, const Hit *hit) {
    if (has_found(reversal) && !is_at_finding(reversal, hit)) {
        return;
    }
    Finding *finding = reversal->finding;
    JdwpReader events = hit->events;
    size_t kept = finding->events.count;
    for (size_t left = jdwp_read_count(&events); left; left--) {
        JdwpEvent event = jdwp_read_event(&events);
        VECTOR_PUSH_IN(reversal->arena, &finding->events, event);
        if (event.kind != JDWP_EVENT_MESSAGE) {
            bool passes = standing_counts_hit(standing_find(event.request));
            kept = finding->events.count = passes ? finding->events.count : kept;
        }
    }
    finding->position = standpoint(hit);
}

static void take_pending(Reversal *reversal, Position earliest) {
    size_t taken = 0;
    while (taken < reversal->pending.count &&
           !position_precedes(reversal->pending.items[taken]->position, earliest)) {
        take_events(reversal, reversal->pending.items[taken++]);
    }
    while (taken--) {
        VECTOR_REMOVE(&reversal->pending, 0);
    }
}

static void end_step(Reversal *reversal) {
    StepBack *step = &reversal->step;
    const Hit *goal = step->candidate;
    step->candidate = NULL;
    take_pending(reversal, standpoint(goal));
    if ((!has_found(reversal) || is_at_finding(reversal, goal)) &&
        standing_counts_hit(step->request)) {
        reversal->finding->position = standpoint(goal);
        VECTOR_PUSH_IN(reversal->arena, &reversal->finding->events,
                       (JdwpEvent){.kind = JDWP_EVENT_SINGLE_STEP,
                                   .request = step->request->id,
                                   .thread = goal->thread,
                                   .location = goal->location});
    }
    take_pending(reversal, (Position){0});
}

static void stay_in_place(Reversal *reversal) {
    StepBack *step = &reversal->step;
    reversal->finding->position = step->present->position;
    VECTOR_PUSH_IN(reversal->arena, &reversal->finding->events,
                   (JdwpEvent){.kind = JDWP_EVENT_SINGLE_STEP,
                               .request = step->request->id,
                               .thread = step->thread,
                               .location = process_frame_location(step->present, step->thread, 0)});
}

/* An IDE cannot take a step that ends in another thread, so it finds nothing. A thread that has
   attached itself has no creator, and its step must not run on through the other threads' past. */
static void step_to_creator(Reversal *reversal, const Hit *birth) {
    if (!client_knows_vitro()) {
        reversal->has_run_out = true;
    } else if (birth->location.method) {
        reversal->step.candidate = birth;
        end_step(reversal);
    } else if (!has_found(reversal)) {
        stay_in_place(reversal);
    }
}

static void consider(Reversal *reversal, const Hit *hit) {
    if (hit->kind != BACK_END_HIT_TRACE && hit->kind != BACK_END_HIT_BIRTH) {
        VECTOR_PUSH_IN(reversal->arena, &reversal->pending, hit);
        if (!reversal->step.candidate) {
            take_pending(reversal, hit->position);
        }
        return;
    }
    StepVerdict verdict = step_back_judge(&reversal->step, hit);
    if (verdict == STEP_REACHES) {
        take_pending(reversal, hit->position);
    } else if (verdict == STEP_RUNS_OUT) {
        step_to_creator(reversal, hit);
    } else if (verdict != STEP_IGNORES) {
        end_step(reversal);
    }
}

/* Several hits may share the moment that is found, and are reported together. */
static void search(Reversal *reversal) {
    for (const Hit *hit; !has_found(reversal) && !reversal->has_run_out &&
                         (hit = scan_previous(&reversal->scan));) {
        consider(reversal, hit);
    }
    if (!has_found(reversal) && reversal->step.candidate) {
        end_step(reversal);
    }
    for (const Hit *hit;
         has_found(reversal) &&
         (hit = scan_previous_at(&reversal->scan, reversal->finding->position.moment));) {
        consider(reversal, hit);
    }
}

JdwpError reverse_find_stop(Process *present, Arena *arena, Finding *finding) {
    *finding = (Finding){0};
    Reversal reversal = {.arena = arena, .finding = finding};
    AUTO_BUFFER Buffer script = {0};
    Standings requests = standing_list(arena);
    VECTOR_EACH (request, &requests) {
        if (stops_backward(*request)) {
            standing_put_for_scan(&script, *request);
        }
    }
    Standing *step = standing_first(JDWP_EVENT_SINGLE_STEP);
    if (step) {
        JDWP_TRY(step_back_begin(&reversal.step, step, present));
        step_back_put_trace(&reversal.step, &script);
    }
    if (script.length == 0) {
        return JDWP_OK;
    }
    reversal.scan = scan_begin(&script, present->position, step ? SCAN_NEAR : SCAN_FAR);
    search(&reversal);
    return reversal.scan.error;
}
