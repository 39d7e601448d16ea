#include "debugger/dap/heap.h"

#include <ctype.h>
#include <inttypes.h>

#include "debugger/commands/describe.h"
#include "debugger/dap/variables.h"
#include "debugger/mirror/debuggee.h"

enum {
    MOST_CLASSES_LISTED = 200,
    /* A longer path, as through a linked list, shows this many links at each end. */
    LINKS_AT_EACH_END = 50,
};

static void add_note(Listing *listing, const char *name, const char *text, Node node) {
    SCRATCH_PUSH(&listing->children, (Child){name, text, .node = node});
}

static void add_object(Listing *listing, const char *name, ObjectHandle object) {
    cJSON *value = result_new();
    value_describe(value, listing->adapter->shell.session.debuggee, datum_object(object), NULL,
                   listing->style);
    SCRATCH_PUSH(&listing->children, child_for_value(listing->adapter, name, value,
                                                     scratch_format("#%" PRIu64, object)));
}

/* ---- One object ---- */

/* Numbered, because some editors sort their rows. */
static const char *link_name(int position, const char *via) {
    if (isdigit((unsigned char)*via)) {
        return scratch_format("%d: [%s]", position, via);
    }
    return scratch_format("%d: %s", position, *via ? via : "root");
}

static void list_path(Listing *listing) {
    const cJSON *found =
        adapter_ask(listing->adapter, "heap path #%" PRIu64, listing->parent->object);
    const cJSON *root = item_at(found, "root");
    bool is_alive = !same_text(text_of(root, "kind"), "none");
    add_note(listing, "kept alive by", is_alive ? text_of(root, "text") : "nothing", (Node){0});
    const cJSON *path = item_at(found, "path");
    int length = cJSON_GetArraySize(path);
    int position = 0;
    JSON_EACH (link, path) {
        position++;
        if (position <= LINKS_AT_EACH_END || position > length - LINKS_AT_EACH_END) {
            add_object(listing, link_name(position, text_of(link, "via")), number_of(link, "id"));
        } else if (position == LINKS_AT_EACH_END + 1) {
            add_note(listing, "...", counted(length - 2 * LINKS_AT_EACH_END, "more link"),
                     (Node){0});
        }
    }
}

void heap_list_place(Listing *listing) {
    static const NodeKind path_kind = {list_path};
    Debuggee *debuggee = listing->adapter->shell.session.debuggee;
    ObjectHandle object = listing->parent->object;
    ObjectPlace place;
    if (debuggee->is_vitro && TRY(place = object_place(debuggee, object))) {
        add_note(listing, "(heap)", scratch_format("%s, age %u", place.space_name, place.age),
                 (Node){&path_kind, .object = object});
    }
}

/* ---- The generations ---- */

static void list_instances(Listing *listing, int64_t start, int64_t count) {
    const Node *parent = listing->parent;
    const cJSON *found =
        adapter_ask(listing->adapter, "heap objects %s %s limit %" PRId64 " skip %" PRId64,
                    parent->space, parent->class, count, start);
    JSON_EACH (object, item_at(found, "objects")) {
        add_object(listing, scratch_format("[%" PRId64 "]", start++), number_of(object, "id"));
    }
}

static void list_classes(Listing *listing) {
    static const NodeKind class_kind = {.list_indexed = list_instances};
    const char *space = listing->parent->space;
    const cJSON *found =
        adapter_ask(listing->adapter, "heap histogram %s limit %d", space, MOST_CLASSES_LISTED);
    JSON_EACH (row, item_at(found, "classes")) {
        const char *class = text_of(row, "class");
        add_note(listing, class,
                 scratch_format("%s, %s", counted(number_of(row, "count"), "object"),
                                size_text(number_of(row, "bytes"))),
                 (Node){&class_kind, .space = space, .class = class,
                        .indexed = number_of(row, "count")});
    }
    if (number_of(found, "more") > 0) {
        add_note(listing, "...",
                 scratch_format("%s more: type \"heap histogram %s\" in the console",
                                grouped(number_of(found, "more")), space),
                 (Node){0});
    }
}

/* Of the two survivor spaces, one is always empty, so they show as one. */
static void add_space(Listing *listing, const cJSON *heap, const char *name) {
    static const NodeKind space_kind = {list_classes};
    long long used = 0;
    long long capacity = 0;
    JSON_EACH (space, item_at(heap, "spaces")) {
        if (starts_with(text_of(space, "name"), name)) {
            used += number_of(space, "used");
            capacity = LARGER(capacity, number_of(space, "capacity"));
        }
    }
    add_note(listing, name, scratch_format("%s of %s", size_text(used), size_text(capacity)),
             used > 0 ? (Node){&space_kind, .space = name} : (Node){0});
}

static void list_spaces(Listing *listing) {
    const cJSON *heap = adapter_ask(listing->adapter, "heap");
    add_space(listing, heap, "eden");
    add_space(listing, heap, "survivor");
    add_space(listing, heap, "old");
    const cJSON *collections = item_at(heap, "collections");
    add_note(listing, "collections",
             scratch_format("%s minor, %s full",
                            grouped(number_of(item_at(collections, "minor"), "count")),
                            grouped(number_of(item_at(collections, "full"), "count"))),
             (Node){0});
}

const NodeKind heap_kind = {list_spaces};
