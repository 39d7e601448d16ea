#include "vm/replay/waiting.h"

#include <poll.h>

#include "vm/replay/client.h"
#include "vm/replay/commands.h"
#include "vm/replay/present.h"
#include "vm/replay/standing.h"
#include "vm/replay/timeline.h"

enum { TURN_MILLISECONDS = 50, PROGRESS_NANOSECONDS = 200 * 1000 * 1000 };

static struct {
    bool is_on;
    SearchKind kind;
    uint64_t from, to;
    uint64_t done; /* ticks */
    uint64_t next_report;
} search;

/* Sends what is queued for it. Its input may have been read meanwhile, and then needs no wait. */
static struct pollfd prepare(Process *process, int *timeout) {
    if (!process || !process_is_alive(process)) {
        return (struct pollfd){.fd = -1};
    }
    if (jdwp_client_flush(process->link)) {
        *timeout = 0;
    }
    return (struct pollfd){jdwp_client_socket(process->link), POLLIN, 0};
}

void waiting_turn(Process *awaited) {
    /* Not reading the present makes a program wait that reports faster than the client reads. */
    Process *processes[] = {awaited, timeline_trailer(), client_lags() ? NULL : present_process()};
    enum { DOOR = COUNT_OF(processes), CLIENT, POLLED };
    struct pollfd waits[POLLED] = {[DOOR] = {processes_door(), POLLIN, 0}};
    int timeout = TURN_MILLISECONDS;
    for (size_t i = 0; i < DOOR; i++) {
        waits[i] = prepare(processes[i], &timeout);
    }
    waits[CLIENT] = client_prepare_poll();
    poll(waits, POLLED, timeout);
    for (size_t i = 0; i < DOOR; i++) {
        if (waits[i].revents) {
            jdwp_client_pump(processes[i]->link, 0);
        }
    }
    if (waits[CLIENT].revents) {
        client_receive();
    }
    if (waits[DOOR].revents & POLLIN) {
        processes_admit();
    }
    timeline_tend();
}

/* ---- Searches ---- */

void waiting_begin_search(SearchKind kind, uint64_t from, uint64_t to) {
    search.is_on = true;
    search.kind = kind;
    search.from = from;
    search.to = to;
    search.done = 0;
    search.next_report = monotonic_nanoseconds() + PROGRESS_NANOSECONDS;
}

void waiting_end_search(void) {
    search.is_on = false;
}

static uint64_t distance(uint64_t first, uint64_t second) {
    return first < second ? second - first : first - second;
}

void waiting_note_progress(uint64_t tick) {
    if (tick >= SMALLER(search.from, search.to) && tick <= LARGER(search.from, search.to)) {
        search.done = LARGER(search.done, distance(search.from, tick));
    }
}

static void report_progress(void) {
    const Standing *request = standing_first(JDWP_EVENT_PROGRESS);
    if (!request || monotonic_nanoseconds() < search.next_report) {
        return;
    }
    search.next_report = monotonic_nanoseconds() + PROGRESS_NANOSECONDS;
    uint64_t total = search.to == UINT64_MAX ? 0 : distance(search.from, search.to);
    JdwpEvent event = {.kind = JDWP_EVENT_PROGRESS,
                       .request = request->id,
                       .amount = (int64_t)search.done,
                       .second_amount = (int64_t)total};
    client_send_events(JDWP_SUSPEND_NONE, &event, 1);
}

bool waiting_is_cancelled(void) {
    if (!search.is_on) {
        return false;
    }
    report_progress();
    if (search.kind == SEARCH_FOR_EVENT) {
        return !commands_serve_queries() || client_has_left();
    }
    return client_wants_cancel() || client_has_left();
}
