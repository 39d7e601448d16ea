/* The commands of a leak hunt: retained sizes, paths that many objects share, and the field that
   holds the growth. */
#include "debugger/commands/heap.h"

/* Each row has a path or a chain of several lines, so a few fill a screen. */
enum { LEAKS_SHOWN = 3, PATHS_SHOWN = 5, HOLDERS_SHOWN = 10, MOST_SHOWN = 10000 };

/* By default, a field that holds less than this share of the first one's growth is left out. */
enum { MINOR_SHARE = 20 };

/* "limit" may also start an expression, so a number must follow it. */
static bool take_limit(const char **cursor, int32_t *limit) {
    const char *rest = *cursor;
    if (!take_keyword(&rest, "limit") || (*rest && (*rest < '0' || *rest > '9'))) {
        return false;
    }
    *limit = (int32_t)take_number(&rest, "how many to show", 0, MOST_SHOWN);
    *cursor = rest;
    return true;
}

static int64_t read_tally(cJSON *into, JdwpReader *reply) {
    put_integer(into, "count", jdwp_read_long(reply));
    int64_t bytes = jdwp_read_long(reply);
    put_integer(into, "bytes", bytes);
    return bytes;
}

static void list_holders(Shell *shell, ObjectHandle object, int32_t limit, cJSON *result) {
    Debuggee *debuggee = heap_debuggee(shell);
    Buffer *body = request_begin(debuggee, JDWP_VitroHeap_Holders);
    jdwp_put_id(body, object);
    jdwp_put_int(body, limit);
    JdwpReader reply = request_send(debuggee);
    read_tally(result, &reply);
    int64_t more = jdwp_read_long(&reply);
    cJSON *holders = put_list(result, "holders");
    cJSON *chain = NULL;
    for (size_t count = jdwp_read_count(&reply); count > 0; count--) {
        bool is_direct = jdwp_read_int(&reply) == 0 || !chain;
        cJSON *entry = append_object(is_direct ? holders : chain);
        read_link(entry, debuggee, &reply);
        read_root(is_direct ? put_object(entry, "root") : result_new(), &shell->session, &reply);
        read_tally(entry, &reply);
        if (is_direct) {
            chain = put_list(entry, "largest");
            more--;
        }
    }
    put_integer(result, "more", more);
}

void do_heap_holders(Shell *shell, const char *arguments, cJSON *result) {
    int32_t limit = HOLDERS_SHOWN;
    take_limit(&arguments, &limit);
    expect_end(arguments);
    list_holders(shell, 0, limit, result);
}

void do_heap_retained(Shell *shell, const char *arguments, cJSON *result) {
    Debuggee *debuggee = heap_debuggee(shell);
    int32_t limit = HOLDERS_SHOWN;
    if (!same_text(arguments, "limit")) {
        take_limit(&arguments, &limit);
    }
    ObjectHandle object = take_object(&shell->session, arguments);
    put_string(result, "type", object_class(debuggee, object)->name);
    put_integer(result, "id", (int64_t)object);
    list_holders(shell, object, limit, result);
}

static void read_steps(cJSON *list, Debuggee *debuggee, JdwpReader *reply, bool has_mark) {
    for (size_t count = jdwp_read_count(reply); count > 0; count--) {
        cJSON *entry = append_object(list);
        read_link(entry, debuggee, reply);
        const char *repeated = read_text(reply);
        put_string(entry, "repeated", *repeated ? repeated : NULL);
        put_integer(entry, "count", jdwp_read_long(reply));
        int64_t new_count = jdwp_read_long(reply);
        put_optional(entry, "new", has_mark ? new_count : -1);
    }
}

/* Sends the command that has been begun. */
static void list_routes(Shell *shell, const char *key, bool hides_minor, cJSON *result) {
    Debuggee *debuggee = shell->session.debuggee;
    JdwpReader reply = request_since_mark(debuggee);
    bool has_mark = jdwp_read_byte(&reply);
    put_flag(result, "marked", has_mark);
    read_tally(result, &reply);
    int64_t more = jdwp_read_long(&reply);
    cJSON *list = put_list(result, key);
    int64_t most = 0;
    for (size_t count = jdwp_read_count(&reply); count > 0; count--, more--) {
        const char *field = read_text(&reply);
        int64_t objects = jdwp_read_long(&reply);
        int64_t bytes = jdwp_read_long(&reply);
        most = LARGER(most, bytes);
        if (hides_minor && bytes < most / MINOR_SHARE) {
            break;
        }
        cJSON *entry = append_object(list);
        if (*field) {
            put_string(entry, "field", field);
        }
        put_integer(entry, "count", objects);
        put_integer(entry, "bytes", bytes);
        read_root(put_object(entry, "root"), &shell->session, &reply);
        read_steps(put_list(entry, "path"), debuggee, &reply, has_mark);
    }
    put_integer(result, "more", more);
}

void do_heap_paths(Shell *shell, const char *arguments, cJSON *result) {
    Debuggee *debuggee = heap_debuggee(shell);
    int32_t limit = PATHS_SHOWN;
    bool new_only = false;
    JdwpId class = 0;
    while (*arguments) {
        if (take_keyword(&arguments, "new")) {
            new_only = true;
        } else if (take_limit(&arguments, &limit)) {
            continue;
        } else if (!class) {
            class = take_one_class(&shell->session, arguments);
            take_word(&arguments);
        } else {
            fail_at(arguments, "Expected \"new\" or \"limit N\".");
        }
    }
    Buffer *body = request_begin(debuggee, JDWP_VitroHeap_Routes);
    jdwp_put_id(body, class);
    jdwp_put_byte(body, new_only);
    jdwp_put_int(body, limit);
    put_flag(result, "new", new_only);
    list_routes(shell, "paths", false, result);
}

void do_heap_leak(Shell *shell, const char *arguments, cJSON *result) {
    Debuggee *debuggee = heap_debuggee(shell);
    int32_t limit = LEAKS_SHOWN;
    bool has_limit = take_limit(&arguments, &limit);
    expect_end(arguments);
    jdwp_put_int(request_begin(debuggee, JDWP_VitroHeap_Leaks), limit);
    list_routes(shell, "fields", !has_limit, result);
}
