#include "debugger/dap/nodes.h"

#include <inttypes.h>

#include "debugger/commands/describe.h"
#include "debugger/dap/disassembly.h"
#include "debugger/dap/requests.h"
#include "debugger/support/interrupt.h"

enum {
    /* An editor that does not page gets more than this many children in ranges. */
    MOST_UNPAGED = 1000,
    RANGE_FAN_OUT = 100,
    LARGEST_PAGE = 100000,
    /* A row's text is fetched at every step, and cut at the width of a side bar. */
    ELEMENTS_IN_ROW = 24,
};

int32_t node_add(Adapter *adapter, const Node *node) {
    Arena *arena = &adapter->stop_arena;
    Node *copy = arena_copy(arena, node, sizeof *node);
    copy->expression = arena_text(arena, node->expression);
    copy->space = arena_text(arena, node->space);
    copy->class = arena_text(arena, node->class);
    VECTOR_PUSH(&adapter->nodes, copy);
    return adapter->lapsed_nodes + (int32_t)adapter->nodes.count;
}

const Node *node_numbered(const Adapter *adapter, int32_t number) {
    int64_t index = (int64_t)number - adapter->lapsed_nodes - 1;
    if (index < 0 || (size_t)index >= adapter->nodes.count) {
        fail("The reference %d is not from this stop.", number);
    }
    return adapter->nodes.items[index];
}

const Node *frame_node_named_in(const Adapter *adapter, const cJSON *arguments) {
    const Node *node = node_numbered(adapter, required_integer(arguments, "frameId"));
    if (node->kind) {
        fail("\"frameId\" is not the id of a frame.");
    }
    return node;
}

void nodes_forget(Adapter *adapter) {
    if (adapter->nodes.count > 0) {
        adapter->lapsed_nodes =
            (int32_t)((adapter->lapsed_nodes + adapter->nodes.count) % (INT32_MAX / 2));
        VECTOR_FREE(&adapter->nodes);
        arena_release(&adapter->stop_arena);
        addresses_forget_mirrors(adapter);
    }
}

StackFrame node_frame(Adapter *adapter, const Node *node) {
    return thread_frame(session_debuggee(&adapter->shell.session), node->thread, node->frame);
}

void node_select_frame(Adapter *adapter, const Node *node) {
    if (node->thread) {
        session_select(&adapter->shell.session, node->thread, node->frame);
    }
}

Scope node_scope(Adapter *adapter, const Node *node) {
    node_select_frame(adapter, node);
    return session_scope(&adapter->shell.session);
}

ValueStyle style_named_in(const Adapter *adapter, const cJSON *arguments) {
    ValueStyle style = full_style(&adapter->shell);
    style.format = optional_flag(optional_object(arguments, "format"), "hex", false) ? 'x' : 0;
    return style;
}

/* ---- Children ---- */

static void list_ranges(Listing *listing, int64_t start, int64_t count) {
    int64_t size = RANGE_FAN_OUT;
    while (count > size * RANGE_FAN_OUT) {
        size *= RANGE_FAN_OUT;
    }
    for (int64_t first = start; first < start + count; first += size) {
        Child range = {.text = "", .node = *listing->parent};
        range.node.is_range = true;
        range.node.named = 0;
        range.node.first = first;
        range.node.indexed = SMALLER(size, start + count - first);
        range.name =
            scratch_format("[%" PRId64 "..%" PRId64 "]", first, first + range.node.indexed - 1);
        SCRATCH_PUSH(&listing->children, range);
    }
}

/* A count of zero means all that follow. */
static void list_page(Listing *listing, int64_t start, int64_t count) {
    const Node *node = listing->parent;
    int64_t available = LARGER(node->indexed - start, 0);
    int64_t wanted = count ? SMALLER(count, available) : available;
    if (wanted > (count ? LARGEST_PAGE : MOST_UNPAGED)) {
        list_ranges(listing, node->first + start, wanted);
    } else if (wanted > 0) {
        node->kind->list_indexed(listing, node->first + start, wanted);
    }
}

static void list_part(Listing *listing, void (*list)(Listing *)) {
    if (list && !listing->parent->is_range) {
        list(listing);
    }
}

static Listing begin_listing(Adapter *adapter, const Node *parent, const cJSON *arguments) {
    if (!parent->kind) {
        fail("That is the id of a frame, not a \"variablesReference\".");
    }
    session_debuggee(&adapter->shell.session);
    ValueStyle style = style_named_in(adapter, arguments);
    style.limit = ELEMENTS_IN_ROW;
    return (Listing){adapter, parent, style};
}

static const Child *find_child(const Listing *listing, const char *name) {
    VECTOR_EACH (child, &listing->children) {
        if (same_text(child->name, name)) {
            return child;
        }
    }
    return NULL;
}

/* An element's name tells its index. A map's entries have to be searched. */
Child node_child_named(Adapter *adapter, const Node *parent, const char *name) {
    Listing listing = begin_listing(adapter, parent, NULL);
    list_part(&listing, parent->kind->list_named);
    int64_t index = *name == '[' ? strtoll(name + 1, NULL, 10) : -1;
    if (!find_child(&listing, name) && index >= parent->first) {
        list_page(&listing, index - parent->first, 1);
    }
    int64_t searched = *name == '[' ? SMALLER(parent->indexed, LARGEST_PAGE) : 0;
    for (int64_t start = 0; start < searched && !find_child(&listing, name);
         start += MOST_UNPAGED) {
        interrupt_check();
        listing.children.count = 0;
        list_page(&listing, start, MOST_UNPAGED);
    }
    if (!find_child(&listing, name)) {
        fail("There is no variable \"%s\" here.", name);
    }
    return *find_child(&listing, name);
}

void put_child_value(cJSON *into, const char *text_key, Adapter *adapter, const Node *parent,
                     const Child *child) {
    Node node = child->node;
    node.thread = parent->thread;
    node.frame = parent->frame;
    put_string(into, text_key, child->text);
    if (child->type) {
        put_string(into, "type", child->type);
    }
    put_integer(into, "variablesReference", node.kind ? node_add(adapter, &node) : 0);
    if (node.indexed > 0) {
        put_integer(into, "indexedVariables", SMALLER(node.indexed, INT32_MAX));
        put_integer(into, "namedVariables", node.named);
    }
}

static void describe_variable(cJSON *into, const Listing *listing, const Child *child) {
    put_string(into, "name", child->name);
    put_child_value(into, "value", listing->adapter, listing->parent, child);
    if (child->expression) {
        put_string(into, "evaluateName", child->expression);
    }
    if (!child->target && !child->setter) {
        append_text(put_list(put_object(into, "presentationHint"), "attributes"), "readOnly");
    }
}

/* `start` and `count` page the indexed children, if there are any, and else the named ones. */
void serve_variables(Adapter *adapter, const cJSON *arguments, cJSON *body) {
    const Node *parent = node_numbered(adapter, required_integer(arguments, "variablesReference"));
    Listing listing = begin_listing(adapter, parent, arguments);
    const char *filter = optional_text(arguments, "filter") ?: "";
    size_t start = optional_count(arguments, "start");
    size_t count = optional_count(arguments, "count");
    bool pages_indexed =
        same_text(filter, "indexed") || (!*filter && parent->indexed > 0 && (start || count));
    if (pages_indexed) {
        list_page(&listing, (int64_t)start, (int64_t)count);
        start = count = 0;
    } else {
        list_part(&listing, parent->kind->list_named);
        if (!*filter) {
            list_page(&listing, 0, 0);
        }
        list_part(&listing, parent->kind->list_last);
    }
    cJSON *list = put_list(body, "variables");
    size_t end = count ? SMALLER(start + count, listing.children.count) : listing.children.count;
    for (size_t i = start; i < end; i++) {
        describe_variable(append_object(list), &listing, &listing.children.items[i]);
    }
}
