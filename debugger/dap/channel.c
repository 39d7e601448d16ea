#include "debugger/dap/channel.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "debugger/support/interrupt.h"
#include "debugger/support/result.h"
#include "debugger/support/words.h"

enum { LONGEST_MESSAGE = 16 << 20, LONGEST_HEADER_LINE = 1024, FIRST_PRIVATE_DESCRIPTOR = 3 };

static const char length_field[] = "Content-Length:";

struct Channel {
    FILE *input;
    FILE *output; /* its lock also guards `last_sent` */
    int64_t last_sent;
    UrgencyTest *is_urgent;
    int waiting; /* a semaphore that counts the queue */

    pthread_mutex_t lock; /* guards the rest */
    VECTOR(Message) queue;
    size_t taken;          /* how many at the queue's start are gone */
    int64_t slow_sequence; /* of the slow request that is being served, or zero */
    bool was_interrupted;
};

/* ---- Reading ---- */

/* Keeps only the end of a long line: after a wrong length, the next header follows on it. */
static bool read_header_line(FILE *input, Buffer *line) {
    buffer_truncate(line, 0);
    for (int byte; (byte = getc_unlocked(input)) != '\n';) {
        if (byte == EOF) {
            return false;
        }
        if (line->length == LONGEST_HEADER_LINE) {
            memmove(line->bytes, line->bytes + line->length / 2, line->length / 2);
            buffer_truncate(line, line->length / 2);
        }
        if (byte != '\r') {
            buffer_append_byte(line, byte ? byte : '?');
        }
    }
    return true;
}

/* False at the end of the input. The length is -1 if the header gives none that makes sense. */
static bool read_header(FILE *input, int64_t *length) {
    AUTO_BUFFER Buffer line = {0};
    *length = -1;
    for (bool has_begun = false; read_header_line(input, &line); has_begun |= line.length > 0) {
        if (line.length == 0 && has_begun) {
            return true;
        }
        const char *field = strcasestr(buffer_text(&line), length_field);
        if (field) {
            const char *digits = field + strlen(length_field);
            char *end;
            int64_t number = strtoll(digits, &end, 10);
            *length = end > digits && !*skip_blanks(end) && number >= 0 ? number : -1;
        }
    }
    return false;
}

static Message read_message(FILE *input) {
    int64_t length;
    if (!read_header(input, &length)) {
        return (Message){.is_end = true};
    }
    if (length < 0) {
        return (Message){.problem = "A message's header has no valid Content-Length."};
    }
    /* The body is passed over by the search for the next header. */
    if (length > LONGEST_MESSAGE) {
        return (Message){.problem = "A message can be no longer than 16 MiB."};
    }
    AUTO_FREE char *body = allocate_zeroed(length + 1);
    if (fread(body, 1, length, input) < (size_t)length) {
        return (Message){.is_end = true};
    }
    cJSON *json = json_parse(body, length);
    return (Message){.json = json, .problem = json ? NULL : "A message is not valid JSON."};
}

static void interrupt_slow_request(Channel *channel) {
    if (channel->slow_sequence) {
        channel->was_interrupted = true;
        raise(SIGINT);
    }
}

/* Only a slow request reports progress, so any progress is that of the present one. */
static void heed_cancellation(Channel *channel, const cJSON *arguments) {
    int64_t sequence = number_of(arguments, "requestId");
    if (sequence == channel->slow_sequence && sequence) {
        interrupt_slow_request(channel);
    }
    if (has(arguments, "progressId")) {
        interrupt_slow_request(channel);
    }
    for (size_t i = channel->taken; i < channel->queue.count && sequence; i++) {
        Message *waiting = &channel->queue.items[i];
        waiting->is_cancelled |= number_of(waiting->json, "seq") == sequence;
    }
}

static void enqueue(Channel *channel, Message message) {
    const char *command = cJSON_GetStringValue(item_at(message.json, "command"));
    message.is_urgent = message.is_end || channel->is_urgent(message.json);
    pthread_mutex_lock(&channel->lock);
    if (message.is_urgent) {
        interrupt_slow_request(channel);
    } else if (command && same_text(command, "cancel")) {
        heed_cancellation(channel, item_at(message.json, "arguments"));
    }
    VECTOR_PUSH(&channel->queue, message);
    eventfd_write(channel->waiting, 1);
    pthread_mutex_unlock(&channel->lock);
}

static void *read_messages(void *context) {
    Channel *channel = context;
    for (bool has_ended = false; !has_ended;) {
        Message message = read_message(channel->input);
        has_ended = message.is_end;
        enqueue(channel, message);
    }
    return NULL;
}

/* ---- The main thread's side ---- */

static FILE *take_over(int standard, const char *mode, int replacement) {
    FILE *stream = fdopen(fcntl(standard, F_DUPFD_CLOEXEC, FIRST_PRIVATE_DESCRIPTOR), mode);
    if (!stream) {
        fail("--dap needs standard input and output.");
    }
    dup2(replacement, standard);
    return stream;
}

Channel *channel_open(UrgencyTest *is_urgent) {
    static Channel channel = {.lock = PTHREAD_MUTEX_INITIALIZER};
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    channel.input = take_over(STDIN_FILENO, "r", nothing);
    channel.output = take_over(STDOUT_FILENO, "w", nothing);
    close(nothing);
    channel.is_urgent = is_urgent;
    channel.waiting = eventfd(0, EFD_CLOEXEC | EFD_SEMAPHORE);
    /* fflush(NULL) would otherwise wait for the lock that a blocked read holds. */
    __fsetlocking(channel.input, FSETLOCKING_BYCALLER);
    pthread_t reader;
    if (channel.waiting < 0 || pthread_create(&reader, NULL, read_messages, &channel) != 0) {
        fail("Cannot start reading the editor's messages.");
    }
    pthread_detach(reader);
    return &channel;
}

int channel_descriptor(const Channel *channel) {
    return channel->waiting;
}

bool channel_peek(Channel *channel, Message *message) {
    pthread_mutex_lock(&channel->lock);
    bool waits = channel->taken < channel->queue.count;
    if (waits) {
        *message = channel->queue.items[channel->taken];
    }
    pthread_mutex_unlock(&channel->lock);
    return waits;
}

Message channel_take(Channel *channel) {
    pthread_mutex_lock(&channel->lock);
    INVARIANT(channel->taken < channel->queue.count);
    Message message = channel->queue.items[channel->taken++];
    if (channel->taken == channel->queue.count) {
        channel->taken = channel->queue.count = 0;
    }
    eventfd_read(channel->waiting, &(eventfd_t){0});
    pthread_mutex_unlock(&channel->lock);
    return message;
}

/* A `cancel` may have come after the request was taken from the queue. */
static bool overtakes(const Message *message, int64_t sequence) {
    const char *command = cJSON_GetStringValue(item_at(message->json, "command"));
    return message->is_urgent ||
           (command && same_text(command, "cancel") &&
            number_of(item_at(message->json, "arguments"), "requestId") == sequence);
}

bool channel_begin_slow(Channel *channel, int64_t sequence) {
    pthread_mutex_lock(&channel->lock);
    bool may_begin = true;
    for (size_t i = channel->taken; i < channel->queue.count; i++) {
        may_begin &= !overtakes(&channel->queue.items[i], sequence);
    }
    channel->slow_sequence = may_begin ? sequence : 0;
    pthread_mutex_unlock(&channel->lock);
    return may_begin;
}

bool channel_end_slow(Channel *channel) {
    pthread_mutex_lock(&channel->lock);
    bool was_interrupted = channel->was_interrupted;
    channel->was_interrupted = false;
    channel->slow_sequence = 0;
    pthread_mutex_unlock(&channel->lock);
    if (was_interrupted) {
        interrupt_clear();
    }
    return was_interrupted;
}

void channel_send(Channel *channel, cJSON *message) {
    AUTO_BUFFER Buffer text = {0};
    flockfile(channel->output);
    put_integer(message, "seq", ++channel->last_sent);
    json_append_tree(&text, message);
    fprintf(channel->output, "%s %zu\r\n\r\n", length_field, text.length);
    fwrite(text.bytes, 1, text.length, channel->output);
    fflush(channel->output);
    funlockfile(channel->output);
}
