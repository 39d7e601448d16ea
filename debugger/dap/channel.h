/* The messages to and from the editor. A thread of its own reads them into a queue, so that a
   `cancel` can break off the request that the main thread is working on. */
#pragma once

#include "protocol/json/json.h"

typedef struct Channel Channel;

typedef struct Message {
    cJSON *json;         /* the taker deletes it; NULL with a problem, and at the end */
    const char *problem; /* why it could not be read, or NULL */
    bool is_urgent;      /* it does not wait for a slow request */
    bool is_cancelled;
    bool is_end; /* the editor has closed the input */
} Message;

/* Called on the reading thread. */
typedef bool UrgencyTest(const cJSON *message);

/* Takes over standard input and output, so that nothing else, in vdb or in a child, can use them.
   The channel lasts as long as the process. */
Channel *channel_open(UrgencyTest *is_urgent);
/* Readable while a message waits. */
int channel_descriptor(const Channel *channel);
/* False if none waits. */
bool channel_peek(Channel *channel, Message *message);
Message channel_take(Channel *channel);

/* Between these two, an urgent message or the request's cancellation raises an interrupt. The first
   is false if an urgent message waits already. The second tells whether there was an interrupt, and
   clears it. */
bool channel_begin_slow(Channel *channel, int64_t sequence);
bool channel_end_slow(Channel *channel);

/* Adds `seq`. Any thread may call it. */
void channel_send(Channel *channel, cJSON *message);
