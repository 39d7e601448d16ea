/* The records of objects and arrays. */
#include <string.h>

#include "protocol/dump/writing.h"

enum {
    ELEMENTS_AT_ONCE = 4096,
    /* An object is fetched from memory while so many before it are written. */
    LOOK_AHEAD = 8,
    /* Larger arrays have a budget of their own, so that one of them cannot crowd out all else. */
    LARGE_ARRAY = 1 << 20,
    /* The bytes of a typical small object, such as a map's node. */
    SMALL_OBJECT = 32,
    /* Of a hash table whose nodes alone would use up the budget, so many objects are kept. The rest
       would be shells without their contents, and would lengthen the pause tenfold. */
    SAMPLED_OBJECTS = 1 << 16,
};

typedef struct Capture {
    Writer *writer;
    Run run;
    Buffer fields; /* their values */
    uint64_t budget;
    uint64_t large_budget;
    uint64_t sampled_length; /* from which a hash table is only sampled */
    JdwpId references[ELEMENTS_AT_ONCE];
} Capture;

static void look_ahead(const Writer *writer, const JdwpId *next, size_t left) {
    if (left > LOOK_AHEAD) {
        writer->request->scanner.ahead(next[LOOK_AHEAD]);
    }
}

void enqueue_object(Writer *writer, JdwpId id) {
    if (writer_mark(writer, id, MARK_QUEUED)) {
        VECTOR_PUSH(&writer->queue, id);
    }
}

static void put_outline(Buffer *shape, const TargetObject *object) {
    put_number(shape, "class", (int64_t)object->class_id);
    put_utf8(shape, "tag", &(char){(char)object->tag}, 1);
    if (object->tag == JDWP_TAG_ARRAY) {
        put_number(shape, "length", object->length);
    }
}

static uint32_t outline_of(Writer *writer, Run *run, const TargetObject *object) {
    bool is_new;
    uint64_t key[] = {object->class_id, (uint64_t)object->length};
    const RunShape *shape = run_shape(run, key, sizeof key, 0, &is_new);
    if (is_new) {
        write_class(writer, object->class_id);
        put_open(&run->shapes, NULL, '{');
        put_outline(&run->shapes, object);
        put_close(&run->shapes, '}');
    }
    return shape->index;
}

void write_outlines(Writer *writer, const JdwpId *ids, size_t count) {
    Run run = {.is_packed = count > MOST_PLAIN_ENTRIES};
    for (size_t i = 0; i < count && !writer->lines.error; i++) {
        look_ahead(writer, ids + i, count - i);
        TargetObject object = {0};
        if (ASK(writer, describe_object, ids[i], &object)) {
            uint64_t entry[] = {ids[i], outline_of(writer, &run, &object)};
            run_begin_entry(&run);
            run_put(&run, run.leading, NULL, entry, COUNT_OF(entry));
            run_end_entry(&run);
        }
        if (run_is_full(&run) || i + 1 == count) {
            writer_begin_run(writer, &run, "outlines");
            run_finish(&run, &writer->lines, "shapes", "objects");
        }
    }
    run_free(&run);
}

static RunShape *shape_of(Capture *capture, JdwpId id, const TargetObject *object,
                          const TargetPlacement *place, size_t field_count) {
    Writer *writer = capture->writer;
    bool is_dead = writer->request->full_heap && !writer_is_marked(writer, id, MARK_LIVE);
    bool is_since_mark = writer->request->full_heap && writer_is_marked(writer, id, MARK_NEW);
    uint64_t key[] = {object->class_id, place->size, place->header,
                      (uint64_t)object->length << 16 | place->space << 9 | place->age << 2 |
                          is_since_mark << 1 | is_dead};
    bool is_new;
    RunShape *found = run_shape(&capture->run, key, sizeof key, field_count, &is_new);
    if (is_new) {
        Buffer *shape = &capture->run.shapes;
        put_open(shape, NULL, '{');
        put_outline(shape, object);
        put_number(shape, "space", place->space);
        put_number(shape, "age", place->age);
        put_number(shape, "size", (int64_t)place->size);
        put_value(shape, "header", TYPE_LONG, place->header);
        if (place->hash) {
            put_number(shape, "hash", place->hash);
        }
        if (place->is_inflated) {
            put_value(shape, "inflated", TYPE_BOOLEAN, true);
        }
        if (is_dead) {
            put_value(shape, "dead", TYPE_BOOLEAN, true);
        }
        if (is_since_mark) {
            put_value(shape, "new", TYPE_BOOLEAN, true);
        }
        put_close(shape, '}');
    }
    return found;
}

static void put_fields(Capture *capture, JdwpId id, const WrittenClass *class, Column *columns) {
    Writer *writer = capture->writer;
    size_t count = class->field_types.count;
    buffer_truncate(&capture->fields, 0);
    uint64_t *values = (uint64_t *)buffer_extend(&capture->fields, count * sizeof *values);
    writer->request->scanner.fields(id, values);
    run_put(&capture->run, columns, class->field_types.items, values, count);
    for (size_t i = 0; i < count; i++) {
        if (class->field_types.items[i] == TYPE_REFERENCE) {
            enqueue_object(writer, values[i]);
        }
    }
}

static bool is_printable(const char *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (bytes[i] < ' ' || bytes[i] > '~') {
            return false;
        }
    }
    return true;
}

/* References are a list of ids. Bytes that are all printable ASCII, as most strings' are, are
   {"text": ...}. Other primitives are little-endian bytes in base64. */
static void put_elements(Capture *capture, Buffer *out, const char *key, JdwpId id, Type type,
                         int32_t first, int32_t count) {
    Writer *writer = capture->writer;
    const void *elements = writer->request->scanner.elements(id, first, count, capture->references);
    if (type == TYPE_REFERENCE) {
        put_ids(out, key, &(TargetIds){capture->references, .count = (size_t)count});
        for (int32_t i = 0; i < count; i++) {
            enqueue_object(writer, capture->references[i]);
        }
    } else if (type == TYPE_BYTE && is_printable(elements, (size_t)count)) {
        put_open(out, key, '{');
        put_utf8(out, "text", elements, (size_t)count);
        put_close(out, '}');
    } else {
        put_base64(out, key, elements, type_info[type].size * (size_t)count);
    }
}

static void finish_run(Capture *capture) {
    Writer *writer = capture->writer;
    Run *run = &capture->run;
    if (run->count) {
        writer->object_count += run->count;
        writer_begin_run(writer, run, "objects");
        run_finish(run, &writer->lines, "shapes", "objects");
    }
    run->is_packed = writer->object_count > MOST_PLAIN_ENTRIES;
    arena_release(&writer->passing);
}

static void spend(uint64_t *budget, uint64_t size) {
    *budget -= SMALLER(*budget, size);
}

/* Nobody asks for such an array's elements by index, and they are nothing without their contents.
 */
static bool is_hash_table(const WrittenClass *class) {
    return starts_with(class->name, "java.util.") &&
           (ends_with(class->name, "$Node[]") || ends_with(class->name, "$Entry[]"));
}

static void write_more_elements(Capture *capture, JdwpId id, const WrittenClass *class,
                                int32_t length, bool is_large) {
    Writer *writer = capture->writer;
    Type type = class->element_type;
    finish_run(capture);
    size_t most_queued = (uint64_t)length >= capture->sampled_length && is_hash_table(class)
                             ? writer->queue.count + SAMPLED_OBJECTS
                             : SIZE_MAX;
    for (int64_t first = ELEMENTS_AT_ONCE;
         first < length && (!is_large || capture->large_budget) &&
         writer->queue.count < most_queued && !writer->lines.error;
         first += ELEMENTS_AT_ONCE) {
        int32_t count = (int32_t)SMALLER(length - first, ELEMENTS_AT_ONCE);
        Buffer *line = writer_begin(writer, "elements");
        put_number(line, "array", (int64_t)id);
        put_number(line, "first", first);
        put_elements(capture, line, "values", id, type, (int32_t)first, count);
        put_end(&writer->lines);
        spend(&capture->large_budget, is_large ? (uint64_t)count * type_info[type].size : 0);
    }
}

static void write_object(Capture *capture, JdwpId id) {
    Writer *writer = capture->writer;
    TargetObject object = {0};
    TargetPlacement place = {0};
    if (!ASK(writer, describe_object, id, &object) || !ASK(writer, object_placement, id, &place)) {
        return;
    }
    const WrittenClass *class = write_class(writer, object.class_id);
    if (object.tag == JDWP_TAG_CLASS_OBJECT) {
        write_class(writer, id);
    } else if (object.tag == JDWP_TAG_THREAD) {
        write_thread(writer, id, &writer->later);
    } else if (object.tag == JDWP_TAG_THREAD_GROUP) {
        write_group(writer, id);
    }
    Run *run = &capture->run;
    RunShape *shape = shape_of(capture, id, &object, &place, class->field_types.count);
    run_begin_entry(run);
    run_put(run, run->leading, NULL, (uint64_t[]){id, shape->index, place.address}, 3);
    if (class->element_type) {
        put_elements(capture, run_array(run), NULL, id, class->element_type, 0,
                     SMALLER(object.length, ELEMENTS_AT_ONCE));
    } else {
        put_fields(capture, id, class, shape->columns);
    }
    run_end_entry(run);
    bool is_large = place.size > LARGE_ARRAY;
    spend(&capture->budget, is_large ? ELEMENTS_AT_ONCE : place.size);
    if (class->element_type && object.length > ELEMENTS_AT_ONCE) {
        write_more_elements(capture, id, class, object.length, is_large);
    }
}

void write_objects(Writer *writer, uint64_t budget) {
    AUTO_FREE Capture *capture = allocate_zeroed(sizeof *capture);
    capture->writer = writer;
    capture->budget = capture->large_budget = budget;
    capture->sampled_length = budget / SMALL_OBJECT;
    capture->run.is_packed = writer->object_count > MOST_PLAIN_ENTRIES;
    while (writer->queue_done < writer->queue.count && capture->budget && !writer->lines.error) {
        look_ahead(writer, writer->queue.items + writer->queue_done,
                   writer->queue.count - writer->queue_done);
        write_object(capture, writer->queue.items[writer->queue_done++]);
        if (run_is_full(&capture->run)) {
            finish_run(capture);
        }
    }
    finish_run(capture);
    run_free(&capture->run);
    buffer_free(&capture->fields);
}
