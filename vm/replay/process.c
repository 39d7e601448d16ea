#include "vm/replay/process.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>

#include "protocol/support/vector.h"
#include "vm/replay/timeline.h"
#include "vm/replay/waiting.h"
#include "vm/replay/writes.h"

/* Going back costs up to twice this much running. A checkpoint costs a tenth of it. */
enum { CHECKPOINT_MILLISECONDS = 250 };

static int door = -1;
/* Announced, and not yet taken by whoever asked for them. */
static VECTOR(Process *) newcomers;

int processes_open_door(void) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) < 0) {
        return -1;
    }
    door = ends[0];
    return ends[1];
}

int processes_door(void) {
    return door;
}

void processes_admit(void) {
    BackEnd announced;
    if (!back_end_accept(door, &announced)) {
        return;
    }
    Process *process = allocate_zeroed(sizeof *process);
    *process = (Process){.pid = announced.pid,
                         .link = jdwp_client_open(announced.socket),
                         .suspensions = 1,
                         .position.moment = announced.moment};
    if (announced.is_paced) {
        timeline_add(process);
    } else {
        VECTOR_PUSH(&newcomers, process);
    }
}

static JdwpError await_start(Process *process) {
    AUTO_RELEASE Arena arena = {0};
    process->suspensions = 0;
    while (!process_take_events(process, &arena, &(JdwpEventSet){0})) {
        if (!jdwp_client_pump(process->link, -1)) {
            return JDWP_ERROR_VM_DEAD;
        }
    }
    return process_locate(process);
}

Process *processes_await_first(int starter) {
    while (!newcomers.count) {
        struct pollfd waits[] = {{door, POLLIN, 0}, {starter, POLLIN, 0}};
        int ready = poll(waits, COUNT_OF(waits), -1);
        if (waits[0].revents & POLLIN) {
            processes_admit();
        } else if (ready > 0 || errno != EINTR) {
            return NULL;
        }
    }
    Process *process = VECTOR_POP(&newcomers);
    if (await_start(process) != JDWP_OK) {
        process_close(process);
        return NULL;
    }
    return process;
}

void process_close(Process *process) {
    if (process) {
        jdwp_client_pump(process->link, 0);
        process_skip_events(process);
        jdwp_client_close(process->link);
        table_free(&process->requests);
        free(process->ending.note);
        free(process);
    }
}

bool process_is_alive(const Process *process) {
    return jdwp_client_is_connected(process->link);
}

/* ---- Commands ---- */

Buffer *process_begin(Process *process, unsigned command) {
    return jdwp_client_begin(process->link, command);
}

void process_begin_copy(Process *process, const JdwpPacket *command) {
    buffer_append(process_begin(process, command->command), command->body.next,
                  jdwp_remaining(&command->body));
}

void process_tell(Process *process) {
    jdwp_client_abandon(process->link, jdwp_client_post(process->link));
}

JdwpPacket process_ask(Process *process, Arena *arena) {
    uint32_t ticket = jdwp_client_post(process->link);
    JdwpPacket reply;
    while (!jdwp_client_take_reply(process->link, ticket, arena, &reply)) {
        waiting_turn(process);
    }
    return reply;
}

static Position position_of(Moment moment, BackEndPlace place) {
    static const Phase phases[] = {[BACK_END_AT_INSTRUCTION] = PHASE_ARRIVAL,
                                   [BACK_END_AT_THROW] = PHASE_THROW,
                                   [BACK_END_INTERRUPTED] = PHASE_ARRIVAL,
                                   [BACK_END_IN_VM] = PHASE_IN_VM};
    return place == BACK_END_AT_END ? position_of_end(moment.tick)
                                    : (Position){moment, phases[place]};
}

static void note_stop(Process *process) {
    process->is_running = false;
    process->suspensions++;
}

static void note_arrival(Process *process, JdwpReader *body) {
    BackEndPlace place = jdwp_read_byte(body);
    process->position = position_of(back_end_read_moment(body), place);
    process->thread = jdwp_read_id(body);
    jdwp_read_location(body);
    process->ending.has_exited = jdwp_read_byte(body) == BACK_END_EXITED;
    process->ending.status = jdwp_read_int(body);
    JdwpBytes note = jdwp_read_bytes(body);
    free(process->ending.note);
    process->ending.note = note.length ? strndup(note.bytes, note.length) : NULL;
    process->is_located = true;
    process->has_arrived = place != BACK_END_INTERRUPTED;
    note_stop(process);
}

bool process_take_events(Process *process, Arena *arena, JdwpEventSet *set) {
    for (JdwpPacket packet; jdwp_client_take_command(process->link, arena, &packet);) {
        if (packet.command == BACK_END_ARRIVED) {
            note_arrival(process, &packet.body);
        } else if (packet.command == BACK_END_OUTPUT) {
            process->position = (Position){writes_note(&packet.body), PHASE_IN_VM};
        } else if (packet.command == JDWP_EVENT_COMPOSITE) {
            *set = jdwp_read_event_set(&packet.body, arena);
            if (set->policy != JDWP_SUSPEND_NONE) {
                note_stop(process);
            }
            return true;
        }
    }
    return false;
}

void process_skip_events(Process *process) {
    AUTO_RELEASE Arena arena = {0};
    while (process_take_events(process, &arena, &(JdwpEventSet){0})) {
    }
}

JdwpError process_locate(Process *process) {
    if (process->is_located) {
        return JDWP_OK;
    }
    AUTO_RELEASE Arena arena = {0};
    process_begin(process, BACK_END_WHEN);
    JdwpPacket reply = process_ask(process, &arena);
    JDWP_TRY(reply.error);
    Moment moment = back_end_read_moment(&reply.body);
    process->thread = jdwp_read_id(&reply.body);
    process->position = position_of(moment, jdwp_read_byte(&reply.body));
    process->is_located = true;
    return JDWP_OK;
}

JdwpError process_height(Process *process, JdwpId thread, uint32_t *height) {
    AUTO_RELEASE Arena arena = {0};
    jdwp_put_id(process_begin(process, JDWP_ThreadReference_FrameCount), thread);
    JdwpPacket reply = process_ask(process, &arena);
    *height = (uint32_t)jdwp_read_int(&reply.body);
    return reply.error;
}

JdwpLocation process_frame_location(Process *process, JdwpId thread, int32_t depth) {
    AUTO_RELEASE Arena arena = {0};
    Buffer *body = process_begin(process, JDWP_ThreadReference_Frames);
    jdwp_put_id(body, thread);
    jdwp_put_int(body, depth);
    jdwp_put_int(body, 1);
    JdwpPacket reply = process_ask(process, &arena);
    if (reply.error != JDWP_OK || jdwp_read_count(&reply.body) == 0) {
        return (JdwpLocation){0};
    }
    jdwp_read_id(&reply.body);
    return jdwp_read_location(&reply.body);
}

static Process *take_newcomer(pid_t pid) {
    for (size_t i = 0; i < newcomers.count; i++) {
        Process *process = newcomers.items[i];
        if (process->pid == pid) {
            VECTOR_SWAP_REMOVE(&newcomers, i);
            return process;
        }
    }
    return NULL;
}

JdwpError process_fork(Process *process, Process **copy) {
    AUTO_RELEASE Arena arena = {0};
    jdwp_put_byte(process_begin(process, BACK_END_FORK), true);
    JdwpPacket reply = process_ask(process, &arena);
    JDWP_TRY(reply.error);
    pid_t pid = jdwp_read_int(&reply.body);
    while (!(*copy = take_newcomer(pid))) {
        processes_admit(); /* it was announced before the reply */
    }
    (*copy)->is_located = process->is_located;
    (*copy)->position = process->position;
    (*copy)->thread = process->thread;
    (*copy)->ending = process->ending;
    (*copy)->ending.note = process->ending.note ? strdup(process->ending.note) : NULL;
    return JDWP_OK;
}

/* ---- Running ---- */

static void note_departure(Process *process) {
    process->is_running = true;
    process->suspensions = 0;
    process->is_located = process->has_arrived = false;
}

void process_start(Process *process, BackEndMode mode, Position until, int32_t keep) {
    if (!process->is_paced) {
        process->is_paced = true;
        Buffer *pace = process_begin(process, BACK_END_PACE);
        jdwp_put_int(pace, CHECKPOINT_MILLISECONDS);
        back_end_put_moment(pace, process->position.moment);
        process_tell(process);
    }
    Buffer *run = process_begin(process, BACK_END_RUN);
    jdwp_put_byte(run, mode);
    back_end_put_moment(run, until.phase == PHASE_END ? MOMENT_NEVER : until.moment);
    jdwp_put_byte(run, until.phase == PHASE_THROW);
    jdwp_put_int(run, keep);
    process_tell(process);
    if (mode != BACK_END_REPORT) {
        note_departure(process);
    }
}

JdwpError process_await_while(Process *process, bool (*is_worthwhile)(Process *process)) {
    for (;;) {
        process_skip_events(process);
        if (!process->is_running) {
            process->has_arrived = false;
            return JDWP_OK;
        }
        if (!process_is_alive(process)) {
            return JDWP_ERROR_VM_DEAD;
        }
        if (waiting_is_cancelled()) {
            return JDWP_ERROR_CANCELLED;
        }
        if (is_worthwhile && !is_worthwhile(process)) {
            return JDWP_OK;
        }
        if (process->is_running) {
            waiting_turn(process);
        }
    }
}

JdwpError process_await(Process *process) {
    return process_await_while(process, NULL);
}

void process_resume(Process *process) {
    for (unsigned left = process->suspensions; left; left--) {
        process_begin(process, JDWP_VirtualMachine_Resume);
        process_tell(process);
    }
    note_departure(process);
}
