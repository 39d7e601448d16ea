/* The text of `info locks`. */
#include "debugger/views/show.h"

/* From this many on, threads that wait alike are told as one: the idle workers of a pool, say. */
enum { SMALLEST_CROWD = 10 };

static const char *subject_text(const cJSON *wait) {
    const cJSON *lock = item_at(wait, "lock");
    if (has(wait, "class")) {
        return scratch_format(" %s", text_of(wait, "class"));
    }
    if (!has(lock, "id")) {
        return same_text(text_of(wait, "kind"), "park") ? ""
                                                        : " an object that the VM does not name";
    }
    return scratch_format(has(wait, "part_of") ? " %s (part of a %s)" : " %s",
                          text_of(lock, "text"), after_last(text_of(wait, "part_of"), '.'));
}

static const char *wait_text(const cJSON *wait) {
    Buffer *text = scratch_buffer();
    bool is_join = same_text(text_of(wait, "kind"), "join") && has(wait, "owner");
    buffer_format(text, "%s%s", text_of(wait, "phrase"),
                  is_join ? scratch_format(" thread %s", thread_text(item_at(wait, "owner")))
                          : subject_text(wait));
    const char *phrase = "";
    JSON_EACH (owner, is_join ? NULL : item_at(wait, "owners")) {
        bool is_repeated = same_text(phrase, text_of(owner, "phrase"));
        phrase = text_of(owner, "phrase");
        buffer_format(text, "%s%s thread %s%s", is_repeated ? " and" : ", ",
                      is_repeated ? "" : phrase, thread_text(owner),
                      flag_of(owner, "ended") ? ", which has ended" : "");
    }
    buffer_format(text, "%s%s%s", flag_of(wait, "timed") ? ", with a time limit" : "",
                  flag_of(wait, "owners_unknown") ? "; not all who hold it up are known" : "",
                  flag_of(wait, "inferred") ? " (inferred from the stacks)" : "");
    return buffer_text(text);
}

/* How many threads from this one on hold nothing, and wait as it does. */
static int crowd_size(const cJSON *first) {
    int size = 0;
    for (const cJSON *thread = first;
         thread && !has_items(thread, "holds") &&
         cJSON_Compare(item_at(thread, "waiting"), item_at(first, "waiting"), true);
         thread = thread->next) {
        size++;
    }
    return size;
}

/* Returns the next thread to be told. */
static const cJSON *say_threads(Text *out, const cJSON *first) {
    int size = crowd_size(first);
    const cJSON *last = first;
    if (size < SMALLEST_CROWD) {
        say(out, "Thread %s\n", thread_text(first));
    } else {
        for (int i = 1; i < size; i++) {
            last = last->next;
        }
        say(out, "Each of %d threads, from %s to %s,\n", size, thread_text(first),
            thread_text(last));
    }
    JSON_EACH (lock, item_at(first, "holds")) {
        say(out, "  holds %s%s\n", text_of(lock, "text"),
            flag_of(lock, "shared") ? " for reading" : "");
    }
    if (has(first, "waiting")) {
        say(out, "  %s\n", wait_text(item_at(first, "waiting")));
    }
    return last->next;
}

void show_locks(Text *out, const cJSON *result) {
    for (const cJSON *thread = item_at(result, "threads")->child; thread;) {
        thread = say_threads(out, thread);
    }
    if (number_of(result, "unlisted")) {
        say(out,
            "%s more virtual threads stand where listed ones do, and hold no lock that is "
            "wanted.\n",
            grouped(number_of(result, "unlisted")));
    }
    JSON_EACH (deadlock, item_at(result, "deadlocks")) {
        say(out, "%s\n", paint(out, STYLE_ERROR, "Deadlock:"));
        JSON_EACH (thread, deadlock) {
            say(out, "  thread %s %s\n", thread_text(thread),
                wait_text(item_at(thread, "waiting")));
        }
    }
    say(out, "%s", has_items(result, "threads") ? "" : "No thread holds or wants a lock.\n");
}
