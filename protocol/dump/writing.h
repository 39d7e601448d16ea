/* The state that the writer's parts share. A class is written before anything that names it, but
   an object may be named before it is written. */
#pragma once

#include "protocol/dump/format.h"
#include "protocol/dump/run.h"
#include "protocol/dump/writer.h"
#include "protocol/support/sparse.h"

typedef struct WrittenClass {
    const char *name;
    Type element_type; /* 0 unless it is an array class */
    bool has_code;
    VECTOR(Type) field_types; /* of an instance, inherited ones first */
} WrittenClass;

/* Objects after so many, and longer lists of outlines or locks, are packed. */
enum { MOST_PLAIN_ENTRIES = 4096 };

enum IdMarks {
    MARK_QUEUED = 1,
    MARK_DESCRIBED = 2, /* has its thread, group or loader record */
    MARK_MONITOR = 4,
    MARK_LIVE = 8,
    MARK_NEW = 16, /* since a debugger marked the heap */
};

typedef struct Writer {
    const DumpRequest *request;
    const TargetOperations *operations;
    TargetCall call;
    Arena passing; /* the call's; released between records */
    Arena lasting;
    LineWriter lines;
    Table classes;     /* of WrittenClass */
    SparseArray marks; /* IdMarks, by id, several to a cell */
    size_t code_bytes;
    TargetIds queue;      /* objects, in the order in which they are written */
    Table listed_virtual; /* of TargetVirtualThread; others that are reached have been counted */
    TargetIds later;      /* roots that wait until the throwing thread's objects are written */
    size_t queue_done;
    size_t object_count; /* written so far */
} Writer;

/* Calls an operation of the target, and yields whether it succeeded. */
#define ASK(writer, operation, ...) \
    ((writer)->operations->operation(&(writer)->call, __VA_ARGS__) == JDWP_OK)

/* Sets the mark, and returns whether it is new. Null counts as marked. */
bool writer_mark(Writer *writer, JdwpId id, unsigned mark);
bool writer_is_marked(Writer *writer, JdwpId id, unsigned mark);
Buffer *writer_begin(Writer *writer, const char *kind);
/* The same, for a record that run_finish will end. */
Buffer *writer_begin_run(Writer *writer, const Run *run, const char *kind);
void put_ids(Buffer *line, const char *key, const TargetIds *ids);

/* Each of these writes a thing once. NULL if the id is no class's. */
WrittenClass *write_class(Writer *writer, JdwpId id);
/* Its constant pool and its methods' bytecode. */
void write_code(Writer *writer, JdwpId id);
void write_remaining_classes(Writer *writer);

/* `reached` gets the objects in its frames, innermost first. */
void write_thread(Writer *writer, JdwpId id, TargetIds *reached);
void write_frames(Writer *writer, JdwpId thread, uint32_t count, TargetIds *reached);
void write_group(Writer *writer, JdwpId id);

/* For the whole heap. It also marks each object, and puts it in `later`. */
void write_graph(Writer *writer);

/* Just the type of each object. */
void write_outlines(Writer *writer, const JdwpId *ids, size_t count);
void enqueue_object(Writer *writer, JdwpId id);
/* Leaves out what is not yet queued of the process's environment. */
void withhold_environment(Writer *writer);
/* Breadth first, until `budget` bytes of heap are written. The rest stay queued. */
void write_objects(Writer *writer, uint64_t budget);
