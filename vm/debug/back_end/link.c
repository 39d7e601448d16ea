#include "vm/debug/back_end/link.h"

#include <errno.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#include "protocol/server/outbox.h"
#include "vm/debug/back_end/commands.h"
#include "vm/debug/back_end/copies.h"
#include "vm/debug/back_end/run.h"
#include "vm/debug/connection.h"
#include "vm/debug/live.h"
#include "vm/heap/births.h"

static struct {
    int door;
    int socket;
    Session session;
    void (*first)(void);
} link_to_front = {.door = -1, .socket = -1};

bool is_back_end(void) {
    return link_to_front.door >= 0;
}

void back_end_begin(int door) {
    link_to_front.door = door;
    births_begin();
}

void back_end_put_moment(Buffer *out, Moment moment) {
    jdwp_put_long(out, (int64_t)moment.tick);
    jdwp_put_long(out, (int64_t)moment.place);
}

Moment back_end_read_moment(JdwpReader *reader) {
    uint64_t tick = (uint64_t)jdwp_read_long(reader);
    return (Moment){tick, (uint64_t)jdwp_read_long(reader)};
}

uint64_t back_end_tick_of_birth(JdwpId object) {
    return (object - 1) / BIRTHS_PER_TICK;
}

/* ---- The door. An announcement is a BackEnd, with its socket passed beside it. ---- */

typedef struct Announcement {
    struct iovec content;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
    struct msghdr message;
} Announcement;

static void describe_announcement(Announcement *announcement, BackEnd *back_end) {
    *announcement = (Announcement){.content = {back_end, sizeof *back_end}};
    announcement->message = (struct msghdr){.msg_iov = &announcement->content,
                                            .msg_iovlen = 1,
                                            .msg_control = announcement->control,
                                            .msg_controllen = sizeof announcement->control};
}

bool back_end_accept(int door, BackEnd *out) {
    Announcement announcement;
    describe_announcement(&announcement, out);
    ssize_t size = TEMP_FAILURE_RETRY(recvmsg(door, &announcement.message, MSG_CMSG_CLOEXEC));
    const struct cmsghdr *header = size > 0 ? CMSG_FIRSTHDR(&announcement.message) : NULL;
    if (header) {
        memcpy(&out->socket, CMSG_DATA(header), sizeof out->socket);
    }
    return header;
}

/* If the front has gone, closing the socket ends the back end that was announced. */
static void announce(BackEnd back_end, int socket) {
    Announcement announcement;
    describe_announcement(&announcement, &back_end);
    struct cmsghdr *header = (struct cmsghdr *)announcement.control;
    *header = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof socket), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(header), &socket, sizeof socket);
    TEMP_FAILURE_RETRY(sendmsg(link_to_front.door, &announcement.message, MSG_NOSIGNAL));
}

bool link_prepare(NewLink *link) {
    int ends[2];
    bool is_made = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
    *link = is_made ? (NewLink){ends[0], ends[1]} : (NewLink){-1, -1};
    return is_made;
}

void link_announce(NewLink link, BackEnd copy) {
    if (copy.pid > 0) {
        announce(copy, link.front_end);
    }
    close(link.front_end);
    close(link.back_end);
}

/* ---- The server ---- */

/* A replayer holds nothing that must outlast it. */
static void end_replayer(UNUSED TargetCall *call) {
    _exit(EXIT_SUCCESS);
}

static void exit_replayer(UNUSED Target *target, int32_t status) {
    _exit(status);
}

/* The recorded program goes on without a debugger. */
static void release_recorder(TargetCall *call) {
    run_cancel();
    live_target.control->disconnect(call);
}

static void *serve_front(UNUSED void *argument) {
    pthread_setname_np(pthread_self(), "vitro-jdwp");
    Thread *thread = thread_attach_service();
    if (!thread) {
        fatal("JDWP has no memory for its thread's stacks");
    }
    if (link_to_front.first) {
        debug_lock(thread);
        link_to_front.first();
        debug_unlock(thread);
    }
    thread_leave(thread, THREAD_BLOCKED);
    TargetControl control = *live_target.control;
    control.disconnect = is_in_replay() ? end_replayer : release_recorder;
    control.exit = is_in_replay() ? exit_replayer : control.exit;
    server_serve_session(&(Target){live_target.operations, &control}, link_to_front.socket,
                         &link_to_front.session, back_end_dispatch);
    return NULL;
}

static bool start_server(int socket) {
    link_to_front.socket = socket;
    pthread_t server;
    errno = pthread_create(&server, NULL, serve_front, NULL);
    return !errno && pthread_detach(server) == 0;
}

/* A moment shows the same hand-overs however it is reached only if every run takes notes of them.
   No client's request has this id. */
static void note_handovers(void) {
    AUTO_RELEASE Arena arena = {0};
    requests_add(&(TargetCall){.arena = &arena},
                 &(TargetRequest){.id = -1, .kind = JDWP_EVENT_HANDOVER});
}

bool link_open_first(Thread *thread) {
    if (is_in_replay()) {
        note_handovers();
        signal(SIGCHLD, SIG_IGN); /* so that its copies leave no zombies */
    }
    run_initialize();
    copies_initialize();
    NewLink link;
    if (!link_prepare(&link) || !start_server(link.back_end)) {
        fprintf(stderr, "Vitro: cannot serve the debugger: %s\n", strerror(errno));
        return false;
    }
    announce((BackEnd){.pid = getpid(), .moment = run_moment(thread)}, link.front_end);
    close(link.front_end);
    return true;
}

void link_take_over(NewLink link, void (*first)(void)) {
    close(link.front_end);
    close(link_to_front.socket);
    link_to_front.first = first;
    if (!start_server(link.back_end)) {
        _exit(EXIT_FAILURE); /* the front sees the socket close */
    }
}

void link_abandon(void) {
    close(link_to_front.socket);
    close(link_to_front.door);
}

void link_post(BackEndCommand command, const Buffer *body) {
    if (debug_listener) {
        outbox_command(link_to_front.session.outbox, command, body);
    }
}

void link_flush(void) {
    if (debug_listener) {
        outbox_send(link_to_front.session.outbox);
    }
}
