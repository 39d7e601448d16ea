/* Everything that the server sends: replies from its own thread, events from any. Queueing never
   blocks, and fixes the order on the wire. */
#pragma once

#include <pthread.h>
#include <stdio.h>

#include "include/target.h"
#include "protocol/jdwp/codec.h"

typedef struct Outbox {
    TargetListener listener;
    int socket;
    FILE *trace;
    pthread_mutex_t send_lock; /* guards `sending`, and is taken before `lock` */
    Buffer sending;
    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t released;
    Buffer queued;
    Buffer held; /* events kept back by HoldEvents */
    bool is_holding;
    uint32_t last_event;
} Outbox;

static inline uint64_t outbox_ticket(const JdwpPacket *command) {
    return (uint64_t)command->command << 32 | command->id;
}

void outbox_open(Outbox *outbox, int socket, FILE *trace);
void outbox_close(Outbox *outbox);
void outbox_trace(const Outbox *outbox, const JdwpPacket *packet, unsigned command);
/* Returns how many bytes are now queued. */
size_t outbox_reply(Outbox *outbox, uint64_t ticket, JdwpError error, const Buffer *body);
/* Queues a command that takes no reply. */
void outbox_command(Outbox *outbox, unsigned command, const Buffer *body);
void outbox_hold_events(Outbox *outbox, bool hold);
void outbox_send(Outbox *outbox);
