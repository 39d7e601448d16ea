/* The state that the writer's parts share. A class is written before anything that names it, but
   an object may be named before it is written. */
#pragma once

#include "protocol/dump/format.h"
#include "protocol/dump/stream.h"
#include "protocol/dump/writer.h"
#include "protocol/support/sparse.h"

typedef struct WrittenField {
    JdwpId id;
    Type type;
} WrittenField;

typedef struct WrittenClass {
    const char *name;
    Type element_type; /* 0 unless it is an array class */
    bool has_code;
    VECTOR(WrittenField) instance_fields; /* inherited ones first */
} WrittenClass;

/* A record in the making, whose entries each name one of its shapes: the part that many of them
   have in common. */
typedef struct Run {
    Buffer shapes;
    Buffer entries;
    Table indexes; /* a shape's hash to its index plus one */
} Run;

enum IdMarks {
    MARK_QUEUED = 1,
    MARK_DESCRIBED = 2, /* has its thread, group or loader record */
    MARK_MONITOR = 4,
    MARK_LIVE = 8,

};

typedef struct Writer {
    const DumpRequest *request;
    const TargetOperations *operations;
    TargetCall call;
    Arena passing; /* the call's; released between records */
    Arena lasting;
    LineWriter lines;
    Table classes;     /* of WrittenClass */
    SparseArray marks; /* IdMarks, by id */
    size_t code_bytes;
    TargetIds queue; /* objects, in the order in which they are written */
    TargetIds later; /* roots that wait until the throwing thread's objects are written */
    size_t queue_done;
} Writer;

/* Calls an operation of the target, and yields whether it succeeded. */
#define ASK(writer, operation, ...) \
    ((writer)->operations->operation(&(writer)->call, __VA_ARGS__) == JDWP_OK)

/* Sets the mark, and returns whether it is new. Null counts as marked. */
bool writer_mark(Writer *writer, JdwpId id, unsigned mark);
bool writer_is_marked(Writer *writer, JdwpId id, unsigned mark);
Buffer *writer_begin(Writer *writer, const char *kind);
void put_ids(Buffer *line, const char *key, const TargetIds *ids);

/* The index of the shape with these bytes. If it is new, the caller appends it to the shapes. */
size_t run_shape(Run *run, const void *key, size_t size, bool *is_new);
bool run_is_full(const Run *run);
/* Ends the record that the caller has begun, and empties the run. */
void run_finish(Writer *writer, Run *run, const char *shapes_key, const char *entries_key);
void run_free(Run *run);

/* Each of these writes a thing once. NULL if the id is no class's. */
WrittenClass *write_class(Writer *writer, JdwpId id);
/* Its constant pool and its methods' bytecode. */
void write_code(Writer *writer, JdwpId id);
void write_remaining_classes(Writer *writer);

/* `reached` gets the objects in its frames, innermost first. */
void write_thread(Writer *writer, JdwpId id, TargetIds *reached);
void write_group(Writer *writer, JdwpId id);

/* Just the type of each object. */
void write_outlines(Writer *writer, const JdwpId *ids, size_t count);
void enqueue_object(Writer *writer, JdwpId id);
/* Breadth first, until `budget` bytes of heap are written. The rest stay queued. */
void write_objects(Writer *writer, uint64_t budget);
