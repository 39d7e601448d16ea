/* What the JDWP server needs from the thing being debugged: a live VM or a dump.

   Ids      A target hands out the ids, and checks every one that it is given. Threads, groups,
            loaders and modules are objects. A class's id is also its Class object's id, and
            method and field ids are unique in the whole target.
   Frames   A frame is a thread and a depth, 0 being the innermost. Access at any depth takes
            constant time once the stack has been counted. A running thread has no readable frames.
   Memory   Results are allocated in `call->arena`, or belong to the target and last as long as
            the call. Every `out` arrives zeroed.
   Errors   An operation returns the JDWP error to send, and may add to `call->detail`. What a dump
            left out is NOT_CAPTURED; a query that needs all of the heap is NEEDS_FULL_HEAP.
   Threads  Operations are called by one thread, between `enter` and `leave`. */
#pragma once

#include "protocol/jdwp/jdwp.h"
#include "protocol/support/buffer.h"
#include "protocol/support/vector.h"

typedef struct Target Target;
typedef struct ObjectGraph ObjectGraph; /* protocol/heap/graph.h */

/* One command's context. */
typedef struct TargetCall {
    Target *target;
    Arena *arena;
    Buffer detail;
    /* Long work calls this now and then (it is cheap), and on false gives up with CANCELLED. */
    bool (*progress)(struct TargetCall *call, uint64_t done, uint64_t total);
} TargetCall;

/* Lists are filled with VECTOR_PUSH_IN(call->arena, ...), or pointed at the target's own arrays. */
typedef VECTOR(JdwpId) TargetIds;
typedef VECTOR(JdwpValue) TargetValues;

typedef struct TargetInfo {
    const char *java_version; /* the java.version property */
    const char *directory;
    const char *class_path; /* joined by ':' */
    int32_t pid;
    bool lists_virtual_threads; /* in JDWP's AllThreads */
    /* Of a dump: */
    bool has_full_heap;
    JdwpId thread;       /* the one that threw, or was selected */
    JdwpValue exception; /* a null object if none */
    const char *note;    /* NULL, or what the user must be told, such as where the file is cut */
} TargetInfo;

/* ---- Classes. Their text is modified UTF-8, as in a class file; absent text is NULL. ---- */

typedef struct TargetClass {
    JdwpTypeTag tag;
    const char *signature;
    const char *generic_signature;
    const char *source_file;
    JdwpBytes debug_extension;
    int32_t status; /* JDWP_CLASS bits; 0 for an array or a primitive */
    int32_t modifiers;
    uint16_t major_version;
    uint16_t minor_version;
    JdwpId super;
    JdwpId loader;
    JdwpId module;
    TargetIds interfaces;
} TargetClass;

typedef struct TargetMember {
    JdwpId id;
    JdwpId class_id; /* the declaring class */
    const char *name;
    const char *descriptor;
    const char *generic_signature;
    int32_t modifiers; /* as in the class file */
    bool is_removed;   /* a method, by a hot swap. It is listed for frames that still run it */
} TargetMember;

typedef VECTOR(TargetMember) TargetMembers;

typedef struct TargetLine {
    uint16_t offset;
    uint16_t line;
} TargetLine;

typedef struct TargetVariable {
    uint16_t start;
    uint16_t length;
    uint16_t slot;
    const char *name;
    const char *descriptor;
    const char *generic_signature;
} TargetVariable;

typedef struct TargetHandler {
    uint16_t start;
    uint16_t end;
    uint16_t handler;
    uint16_t catch_type; /* a constant-pool index, or 0 for any */
} TargetHandler;

typedef struct TargetPool {
    uint16_t count;
    JdwpBytes bytes; /* as in the class file */
} TargetPool;

typedef struct TargetMethod {
    TargetMember member;
    JdwpBytes code; /* the original bytecode */
    uint16_t max_stack;
    uint16_t max_locals;
    JdwpTier tier;
    bool is_obsolete;
    bool has_variables; /* even an empty table counts */
    VECTOR(TargetLine) lines;
    VECTOR(TargetVariable) variables;
    VECTOR(TargetHandler) handlers;
    TargetPool pool; /* that the code refers to; only of a live target */
} TargetMethod;

typedef struct TargetConstant {
    uint16_t index;
    const char *text; /* what it was resolved to */
} TargetConstant;

typedef VECTOR(TargetConstant) TargetConstants;

typedef struct TargetLayout {
    uint32_t instance_size;
    const char *origin;         /* where the class file came from */
    TargetMembers method_table; /* the virtual methods by index; only the two ids are used */
} TargetLayout;

typedef struct TargetInstruction {
    uint64_t address;
    int32_t offset; /* the bytecode that it belongs to, or -1 */
    const char *text;
} TargetInstruction;

typedef VECTOR(TargetInstruction) TargetListing;

/* ---- Threads and frames ---- */

typedef struct TargetThread {
    JdwpBytes name; /* standard UTF-8 */
    JdwpId group;
    JdwpThreadStatus status;
    int32_t suspend_count; /* 1 in a dump */
    uint32_t epoch;        /* changes whenever frame ids must expire */
    int64_t serial;        /* Thread.getId; 0 in a dump that does not have it */
    bool is_virtual;
} TargetThread;

/* Virtual threads are alike if they have one status and stand at the same places. */
typedef struct TargetVirtualThread {
    JdwpId thread;
    uint32_t unlisted; /* so many more that are like it have been left out */
} TargetVirtualThread;

typedef VECTOR(TargetVirtualThread) TargetVirtualThreads;

#define TARGET_EVERY_THREAD UINT32_MAX

typedef struct TargetGroup {
    JdwpBytes name; /* standard UTF-8 */
    JdwpId parent;
    TargetIds threads;
    TargetIds groups;
} TargetGroup;

typedef struct TargetFrame {
    JdwpLocation location;
    JdwpTier tier;
    uint32_t size; /* in bytes */
    uint64_t address;
    bool is_obsolete;  /* it runs code that a hot swap has replaced */
    JdwpId old_method; /* then an id that describes that code, if the target still has it; or 0 */
} TargetFrame;

/* Of these frames only `location` and `is_obsolete` count. They need not differ. */
typedef VECTOR(TargetFrame) TargetSites;

/* Values have the frame map's kinds: INT, LONG, FLOAT, DOUBLE, an object's tag, UNINITIALIZED,
   RETURN_ADDRESS or UNSET. In `slots` UPPER follows a long or a double; `operands` has no UPPER. */
typedef struct TargetFrameValues {
    TargetValues slots;
    TargetValues operands; /* bottom first */
} TargetFrameValues;

typedef struct TargetHeldMonitor {
    JdwpValue object;
    int32_t depth; /* of the frame that locked it, or -1 for JNI */
} TargetHeldMonitor;

typedef struct TargetThreadMonitors {
    VECTOR(TargetHeldMonitor) held; /* innermost first, once for each time that it was locked */
    JdwpValue contended;            /* what it waits to enter or waits on; may be left zeroed */
    JdwpId awaited_class;           /* one whose initialisation it waits for, or 0 */
    JdwpId initializer;             /* the thread that has begun that */
} TargetThreadMonitors;

/* Where a thread was given its work. */
typedef struct TargetHandover {
    JdwpHandoverKind kind;
    bool is_shared; /* the task has been handed over at several places, and this is the latest */
    bool is_cut;    /* more frames, or earlier hand-overs, were not kept */
    VECTOR(JdwpLocation) frames;
} TargetHandover;

typedef VECTOR(TargetHandover) TargetHandovers;

/* ---- Objects and the heap ---- */

typedef struct TargetObject {
    JdwpTag tag;
    JdwpId class_id;
    int32_t length; /* of an array */
} TargetObject;

typedef struct TargetPlacement {
    JdwpSpace space;
    uint8_t age;
    uint64_t size;
    uint64_t address;
    uint64_t header;
    int32_t hash; /* 0 until one is assigned */
    bool is_inflated;
} TargetPlacement;

typedef struct TargetMonitor {
    JdwpId owner;
    int32_t entry_count;
    TargetIds waiters;
} TargetMonitor;

typedef struct TargetArea {
    const char *name;
    uint64_t used;
    uint64_t capacity;
} TargetArea;

typedef struct TargetStackUse {
    JdwpId thread;
    uint64_t used;
    uint64_t limit;
    int32_t depth;
} TargetStackUse;

typedef struct TargetMemory {
    VECTOR(TargetArea) areas;
    VECTOR(TargetStackUse) stacks;
} TargetMemory;

typedef struct TargetCollections {
    uint64_t count;
    uint64_t total_nanoseconds;
    uint64_t longest_nanoseconds;
} TargetCollections;

typedef struct TargetHeap {
    VECTOR(TargetArea) spaces; /* eden, survivor0, survivor1, old, metaspace */
    TargetCollections minor;
    TargetCollections full;
} TargetHeap;

typedef struct TargetTally {
    int64_t count;
    int64_t bytes;
} TargetTally;

enum { TARGET_AGES = 16 };

typedef struct TargetRoot {
    JdwpRootKind kind;
    const char *text; /* for a person: "static field a.B.cache" */
    JdwpId thread;    /* these three where they apply */
    int32_t depth;
    int32_t slot;
    JdwpId holder; /* the class of a static field */
} TargetRoot;

typedef struct TargetOperations {
    JdwpError (*info)(TargetCall *call, TargetInfo *out);

    /* Prepared classes and arrays. With a loader, those visible to it; with a signature, those
       that have it. */
    JdwpError (*classes)(TargetCall *call, JdwpId loader, const char *signature, TargetIds *out);
    JdwpError (*describe_class)(TargetCall *call, JdwpId class_id, TargetClass *out);
    /* Declared members, in the order of the class file. */
    JdwpError (*fields)(TargetCall *call, JdwpId class_id, TargetMembers *out);
    JdwpError (*methods)(TargetCall *call, JdwpId class_id, TargetMembers *out);
    JdwpError (*describe_field)(TargetCall *call, JdwpId field, TargetMember *out);
    JdwpError (*describe_method)(TargetCall *call, JdwpId method, TargetMethod *out);
    JdwpError (*constant_pool)(TargetCall *call, JdwpId class_id, TargetPool *out);
    JdwpError (*resolved_constants)(TargetCall *call, JdwpId class_id, TargetConstants *out);
    JdwpError (*class_layout)(TargetCall *call, JdwpId class_id, TargetLayout *out);
    JdwpError (*modules)(TargetCall *call, TargetIds *out);
    JdwpError (*describe_module)(TargetCall *call, JdwpId module, JdwpBytes *name, JdwpId *loader);

    /* The living platform threads. */
    JdwpError (*threads)(TargetCall *call, TargetIds *out);
    /* The living virtual threads. Of those that are alike, it may leave out all but the oldest
       `most_alike`, which is at least 1; but never one that the client knows, that is mounted, or
       that owns a lock which another thread wants. */
    JdwpError (*virtual_threads)(TargetCall *call, uint32_t most_alike, TargetVirtualThreads *out);
    JdwpError (*describe_thread)(TargetCall *call, JdwpId thread, TargetThread *out);
    /* Group 0 is a nameless one whose `groups` are the top-level ones. */
    JdwpError (*describe_group)(TargetCall *call, JdwpId group, TargetGroup *out);
    JdwpError (*thread_monitors)(TargetCall *call, JdwpId thread, TargetThreadMonitors *out);
    JdwpError (*frame_count)(TargetCall *call, JdwpId thread, uint32_t *out);
    /* A depth past the last frame is INVALID_FRAMEID. */
    JdwpError (*frame)(TargetCall *call, JdwpId thread, uint32_t depth, TargetFrame *out);
    /* Where each of `count` frames stands, as an index into `sites`, which it adds to. The caller
       has checked that there are that many from `first` on, and at least one. */
    JdwpError (*frame_sites)(TargetCall *call, JdwpId thread, uint32_t first, uint32_t count,
                             TargetSites *sites, uint32_t *site_of);
    /* A native frame's slots are its arguments, or else it has none. */
    JdwpError (*frame_values)(TargetCall *call, JdwpId thread, uint32_t depth,
                              TargetFrameValues *out);

    /* Answers even for an object whose content a dump left out. */
    JdwpError (*describe_object)(TargetCall *call, JdwpId object, TargetObject *out);
    /* The object is 0 for a static field. */
    JdwpError (*read_field)(TargetCall *call, JdwpId object, JdwpId field, JdwpValue *out);
    /* The server has checked that the object is an array and that the range lies in it. */
    JdwpError (*read_elements)(TargetCall *call, JdwpId array, int32_t first, int32_t count,
                               JdwpValue *out);
    /* Standard UTF-8. The server has checked the object's tag. */
    JdwpError (*read_string)(TargetCall *call, JdwpId string, JdwpBytes *out);
    JdwpError (*object_monitor)(TargetCall *call, JdwpId object, TargetMonitor *out);
    JdwpError (*object_placement)(TargetCall *call, JdwpId object, TargetPlacement *out);

    JdwpError (*memory)(TargetCall *call, TargetMemory *out);
    JdwpError (*heap)(TargetCall *call, TargetHeap *out);
    /* For the queries of protocol/heap. The heap stands still until the graph is closed. */
    JdwpError (*open_heap)(TargetCall *call, ObjectGraph **out);
    /* Runs query_export, with every thread's frames readable. */
    JdwpError (*heap_export)(TargetCall *call, const char *path, bool live_only, TargetTally *out);
} TargetOperations;

/* ---- What only a running VM can do ---- */

typedef struct TargetRequest {
    int32_t id;
    JdwpEventKind kind;
    JdwpSuspendPolicy policy;
    VECTOR(JdwpModifier) modifiers; /* the server has checked that they suit the kind */
} TargetRequest;

typedef enum TargetInvokeKind {
    TARGET_INVOKE_STATIC,
    TARGET_INVOKE_INSTANCE,
    TARGET_INVOKE_NEW
} TargetInvokeKind;

typedef struct TargetInvoke {
    uint64_t ticket; /* given back with the result */
    TargetInvokeKind kind;
    JdwpId thread;
    JdwpId class_id;
    JdwpId method;
    JdwpId receiver;
    TargetValues arguments;
    int32_t options;    /* JDWP_INVOKE bits */
    bool keeps_results; /* those of earlier calls, if the whole VM stays suspended */
} TargetInvoke;

typedef struct TargetDefinition {
    JdwpId class_id;
    JdwpBytes class_file;
} TargetDefinition;

/* How a live target speaks unasked, on any thread. It calls the first two under the exclusion that
   `enter` gives, so packets leave in the order in which things happened; they only queue. */
typedef struct TargetListener {
    void (*events)(struct TargetListener *listener, JdwpSuspendPolicy policy,
                   const JdwpEvent *events, size_t count);
    void (*invoked)(struct TargetListener *listener, uint64_t ticket, JdwpValue result,
                    JdwpValue exception);
    /* Sends what is queued. It may block, so it is called with nothing held. */
    void (*flush)(struct TargetListener *listener);
} TargetListener;

typedef struct TargetControl {
    /* Between these the target reports no event, except during `redefine`. */
    void (*enter)(Target *target);
    void (*leave)(Target *target);
    void (*connect)(TargetCall *call, TargetListener *listener);
    /* Drops every request, pin and suspension. Afterwards no thread is using the listener. */
    void (*disconnect)(TargetCall *call);
    /* Called after `leave`; does not return. */
    void (*exit)(Target *target, int32_t status);

    /* Thread 0 means all. */
    JdwpError (*suspend)(TargetCall *call, JdwpId thread);
    JdwpError (*resume)(TargetCall *call, JdwpId thread);
    JdwpError (*interrupt)(TargetCall *call, JdwpId thread);
    JdwpError (*stop)(TargetCall *call, JdwpId thread, JdwpId throwable);
    /* Returns at once; unless it fails, the listener hears the result later. */
    JdwpError (*invoke)(TargetCall *call, const TargetInvoke *invoke);
    JdwpError (*pop_frames)(TargetCall *call, JdwpId thread, uint32_t depth);
    /* Pops the frames above that one, and leaves it before the instruction at `offset`. */
    JdwpError (*jump)(TargetCall *call, JdwpId thread, uint32_t depth, uint32_t offset);
    JdwpError (*force_return)(TargetCall *call, JdwpId thread, JdwpValue value);
    JdwpError (*redefine)(TargetCall *call, const TargetDefinition *definitions, size_t count);

    /* The target copies what it keeps. Clearing an unknown id does nothing; id 0 means every
       request of the kind. */
    JdwpError (*add_request)(TargetCall *call, const TargetRequest *request);
    void (*clear_request)(TargetCall *call, JdwpEventKind kind, int32_t id);
    /* The stratum of source maps whose lines steps go by; "" for each map's own default. */
    void (*set_stratum)(TargetCall *call, const char *stratum);
    /* Those that led to the thread's innermost task, latest first, since a HANDOVER request. */
    JdwpError (*handovers)(TargetCall *call, JdwpId thread, TargetHandovers *out);
    JdwpError (*request_hits)(TargetCall *call, int32_t id, uint64_t *out);
    /* Gives the request its condition for the place where that frame stands. */
    JdwpError (*place_condition)(TargetCall *call, int32_t request, JdwpId thread, uint32_t depth,
                                 JdwpBytes encoded);

    JdwpError (*write_field)(TargetCall *call, JdwpId object, JdwpId field, JdwpValue value);
    JdwpError (*write_elements)(TargetCall *call, JdwpId array, int32_t first, int32_t count,
                                const JdwpValue *values);
    /* An operand's index counts from the bottom, a long or a double being one. */
    JdwpError (*write_frame)(TargetCall *call, JdwpId thread, uint32_t depth, bool is_operand,
                             uint32_t index, JdwpValue value);
    JdwpError (*new_string)(TargetCall *call, JdwpBytes text, JdwpId *out);
    JdwpError (*new_array)(TargetCall *call, JdwpId class_id, int32_t length, JdwpId *out);
    JdwpError (*pin)(TargetCall *call, JdwpId object, bool pinned);
    JdwpError (*is_collected)(TargetCall *call, JdwpId object, bool *out);
    /* The client forgets an id that it was sent `times` times. */
    void (*release)(TargetCall *call, JdwpId object, int32_t times);

    JdwpError (*machine_code)(TargetCall *call, JdwpId method, TargetListing *out);
    JdwpError (*collect)(TargetCall *call, bool full);
    JdwpError (*heap_mark)(TargetCall *call);
    /* `thread` is where the dump will open. Gives the name of the file that was written. */
    JdwpError (*dump)(TargetCall *call, const char *path, JdwpId thread, bool full_heap,
                      const char **out);
} TargetControl;

/* The first member of an implementation's own state. */
struct Target {
    const TargetOperations *operations;
    const TargetControl *control; /* NULL for a dump */
};
