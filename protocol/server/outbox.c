#include "protocol/server/outbox.h"

#include <sys/socket.h>

#include "protocol/jdwp/trace.h"
#include "protocol/jdwp/transport.h"

/* Past this, threads that report events wait for ReleaseEvents. */
#define HELD_LIMIT MIB

void outbox_trace(const Outbox *outbox, const JdwpPacket *packet, unsigned command) {
    if (outbox->trace) {
        AUTO_BUFFER Buffer line = {0};
        jdwp_trace(&line, packet, command);
        fputs(buffer_text(&line), outbox->trace);
        fflush(outbox->trace);
    }
}

static void end_packet(const Outbox *outbox, Buffer *queue, size_t start, unsigned command) {
    jdwp_end_packet(queue, start);
    if (outbox->trace) {
        JdwpPacket packet = jdwp_parse_packet(queue->bytes + start, queue->length - start);
        outbox_trace(outbox, &packet, command);
    }
}

size_t outbox_reply(Outbox *outbox, uint64_t ticket, JdwpError error, const Buffer *body) {
    pthread_mutex_lock(&outbox->lock);
    size_t start = jdwp_begin_reply(&outbox->queued, (uint32_t)ticket, error);
    buffer_append(&outbox->queued, buffer_text(body), body->length);
    end_packet(outbox, &outbox->queued, start, (unsigned)(ticket >> 32));
    size_t queued = outbox->queued.length;
    pthread_mutex_unlock(&outbox->lock);
    return queued;
}

void outbox_command(Outbox *outbox, unsigned command, const Buffer *body) {
    pthread_mutex_lock(&outbox->lock);
    size_t start = jdwp_begin_command(&outbox->queued, ++outbox->last_event, command);
    buffer_append(&outbox->queued, buffer_text(body), body->length);
    end_packet(outbox, &outbox->queued, start, command);
    pthread_mutex_unlock(&outbox->lock);
}

void outbox_hold_events(Outbox *outbox, bool hold) {
    pthread_mutex_lock(&outbox->lock);
    outbox->is_holding = hold;
    if (!hold) {
        buffer_append(&outbox->queued, buffer_text(&outbox->held), outbox->held.length);
        buffer_free(&outbox->held);
        pthread_cond_broadcast(&outbox->released);
    }
    pthread_mutex_unlock(&outbox->lock);
}

void outbox_send(Outbox *outbox) {
    pthread_mutex_lock(&outbox->send_lock);
    pthread_mutex_lock(&outbox->lock);
    Buffer emptied = outbox->sending;
    outbox->sending = outbox->queued;
    outbox->queued = emptied;
    pthread_mutex_unlock(&outbox->lock);
    if (!jdwp_send_all(outbox->socket, outbox->sending.bytes, outbox->sending.length)) {
        shutdown(outbox->socket, SHUT_RDWR); /* so that the server's read ends too */
    }
    buffer_truncate(&outbox->sending, 0);
    pthread_mutex_unlock(&outbox->send_lock);
}

static void queue_events(TargetListener *listener, JdwpSuspendPolicy policy,
                         const JdwpEvent *events, size_t count) {
    Outbox *outbox = (Outbox *)listener;
    if (events[0].kind == JDWP_EVENT_VM_DEATH) {
        outbox_hold_events(outbox, false); /* there will be no later chance */
    }
    pthread_mutex_lock(&outbox->lock);
    Buffer *queue = outbox->is_holding ? &outbox->held : &outbox->queued;
    size_t start = jdwp_begin_command(queue, ++outbox->last_event, JDWP_EVENT_COMPOSITE);
    jdwp_put_byte(queue, policy);
    jdwp_put_events(queue, events, count);
    end_packet(outbox, queue, start, JDWP_EVENT_COMPOSITE);
    pthread_mutex_unlock(&outbox->lock);
}

static void queue_result(TargetListener *listener, uint64_t ticket, JdwpValue result,
                         JdwpValue exception) {
    AUTO_BUFFER Buffer body = {0};
    jdwp_put_value(&body, result);
    jdwp_put_value(&body, exception);
    outbox_reply((Outbox *)listener, ticket, JDWP_OK, &body);
}

static void flush(TargetListener *listener) {
    Outbox *outbox = (Outbox *)listener;
    outbox_send(outbox);
    pthread_mutex_lock(&outbox->lock);
    while (outbox->held.length > HELD_LIMIT) {
        pthread_cond_wait(&outbox->released, &outbox->lock);
    }
    pthread_mutex_unlock(&outbox->lock);
}

void outbox_open(Outbox *outbox, int socket, FILE *trace) {
    *outbox = (Outbox){
        .listener = {queue_events, queue_result, flush},
        .socket = socket,
        .trace = trace,
        .send_lock = PTHREAD_MUTEX_INITIALIZER,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .released = PTHREAD_COND_INITIALIZER,
    };
}

void outbox_close(Outbox *outbox) {
    buffer_free(&outbox->sending);
    buffer_free(&outbox->queued);
    buffer_free(&outbox->held);
}
