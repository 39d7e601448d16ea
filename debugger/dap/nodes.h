/* What the editor can expand: frames, scopes, values and the parts of the heap. It refers to a node
   by a number, which holds until the program runs. Listing children runs none of the program's
   code.
 */
#pragma once

#include "debugger/dap/adapter.h"

typedef struct NodeKind NodeKind;

struct Node {
    const NodeKind *kind; /* NULL for a frame, and in a child that has no children */
    ObjectHandle thread;  /* with `frame`, where its expressions are meant; or zero */
    uint32_t frame;
    ObjectHandle object;
    const char *expression; /* that gives the object, or NULL */
    const char *space;      /* of the heap */
    const char *class;
    int64_t named;   /* how many such children it has, if it has indexed ones too */
    int64_t first;   /* a node that stands for a range of indexed children starts at this one */
    int64_t indexed; /* how many */
    bool is_range;
};

/* One row. Its texts are scratch memory. */
typedef struct Child {
    const char *name;
    const char *text;
    const char *type;       /* or NULL */
    const char *expression; /* for a watch, or NULL */
    const char *target;     /* the expression to assign to, or NULL */
    const char *setter;     /* or else a call that changes it, up to the last argument; or NULL */
    Node node;
} Child;

typedef VECTOR(Child) ChildList;

/* One request for children. */
typedef struct Listing {
    Adapter *adapter;
    const Node *parent;
    ValueStyle style;
    ChildList children;
} Listing;

/* Children come in the order of these three, any of which may be NULL. */
struct NodeKind {
    void (*list_named)(Listing *listing);
    void (*list_indexed)(Listing *listing, int64_t start, int64_t count);
    void (*list_last)(Listing *listing);
};

/* Copies the node, and returns its number. */
int32_t node_add(Adapter *adapter, const Node *node);
const Node *node_numbered(const Adapter *adapter, int32_t number);
/* By the argument `frameId`. */
const Node *frame_node_named_in(const Adapter *adapter, const cJSON *arguments);
void nodes_forget(Adapter *adapter);

StackFrame node_frame(Adapter *adapter, const Node *node);
/* Both leave the selection as it is for a node without a frame. */
void node_select_frame(Adapter *adapter, const Node *node);
Scope node_scope(Adapter *adapter, const Node *node);

Child node_child_named(Adapter *adapter, const Node *parent, const char *name);
/* Adds the keys that a Variable shares with other responses; `text_key` differs between them. */
void put_child_value(cJSON *into, const char *text_key, Adapter *adapter, const Node *parent,
                     const Child *child);
/* By the argument `format`. */
ValueStyle style_named_in(const Adapter *adapter, const cJSON *arguments);
