#include "debugger/mirror/lines.h"

#include "debugger/mirror/details.h"
#include "protocol/bytecode/source_map.h"

/* Kotlin maps the code that is to have no line to a file of this path. */
static const char no_file_path[] = "kotlin/jvm/internal/FakeKt";

static const SourceLine no_line = {NULL, -1};

typedef struct ClassSources {
    SourceNameList names;
    const Stratum *lines; /* NULL without a map */
    const Stratum *calls; /* gives the call for each inlined line; may be NULL */
} ClassSources;

/* A path ends in the file's name or, from Kotlin, in a class's. */
static const char *key_of(ClassMirror *class, const MappedFile *file) {
    const char *path = file->path                ? file->path + strspn(file->path, "/")
                       : strchr(file->name, '/') ? file->name
                                                 : source_key(class);
    return scratch_format("%.*s%s", (int)(after_last(path, '/') - path), path,
                          after_last(file->name, '/'));
}

static const SourceName *name_with_key(SourceNameList names, const char *key) {
    VECTOR_EACH (name, &names) {
        if (same_text((*name)->key, key)) {
            return *name;
        }
    }
    return NULL;
}

static SourceName *add_name(ClassMirror *class, SourceNameList *names, const char *key,
                            const char *compiled) {
    Arena *arena = class->details->arena;
    SourceName *name = ARENA_NEW(arena, SourceName);
    name->key = arena_text(arena, key);
    name->file = after_last(name->key, '/');
    name->class = arena_text(arena, compiled);
    VECTOR_PUSH_IN(arena, names, name);
    return name;
}

static bool is_real(const MappedFile *file) {
    return !file->path || !same_text(file->path, no_file_path);
}

/* A class that Kotlin has copied out of an inline function lies in the caller's package, so the map
   knows better where its own file is. */
static void list_names(ClassMirror *class, ClassSources *sources) {
    const MappedFile *own = NULL;
    for (size_t i = 0; sources->lines && i < sources->lines->files.count && !own; i++) {
        const MappedFile *file = &sources->lines->files.items[i];
        own = same_text(after_last(file->name, '/'), source_name(class)) ? file : NULL;
    }
    add_name(class, &sources->names, own ? key_of(class, own) : source_key(class), class->name)
        ->is_generated = sources->lines && !own;
    for (size_t i = 0; sources->lines && i < sources->lines->files.count; i++) {
        const MappedFile *file = &sources->lines->files.items[i];
        if (is_real(file) && !name_with_key(sources->names, key_of(class, file))) {
            bool path_is_class = file->path && !strchr(file->path, '.');
            add_name(class, &sources->names, key_of(class, file),
                     path_is_class ? with_replaced(file->path, '/', '.') : class->name);
        }
    }
}

static const ClassSources *sources_of(ClassMirror *class) {
    ClassDetails *details = class->details;
    if (!details->sources) {
        class_source_file(class); /* fetches the map too */
        const char *text = details->source_map ? details->source_map : "";
        SourceMap map = source_map_parse(details->arena, text, strlen(text));
        ClassSources sources = {.lines = source_map_stratum(&map, NULL)};
        if (sources.lines) {
            sources.calls =
                source_map_stratum(&map, scratch_format("%sDebug", sources.lines->name));
        }
        list_names(class, &sources);
        details->sources = arena_copy(details->arena, &sources, sizeof sources);
    }
    return details->sources;
}

SourceNameList class_sources(ClassMirror *class) {
    return sources_of(class)->names;
}

/* NULL if the range is, or names no real file. */
static const SourceName *source_of(ClassMirror *class, const Stratum *stratum,
                                   const LineRange *range) {
    VECTOR_EACH (file, &stratum->files) {
        if (range && file->id == range->file && is_real(file)) {
            return name_with_key(class_sources(class), key_of(class, file));
        }
    }
    return NULL;
}

/* The result has no line if the entry stands for none that anybody could open. */
static LineRun mapped_run(ClassMirror *class, LineEntry entry) {
    const ClassSources *sources = sources_of(class);
    const SourceName *own = sources->names.items[0];
    LineRun run = {entry.bci, {own, entry.line}, no_line, entry.line, 0};
    if (!sources->lines) {
        return run;
    }
    const LineRange *range = stratum_range(sources->lines, entry.line);
    const SourceName *source = source_of(class, sources->lines, range);
    if (!source) {
        run.at = own->is_generated ? run.at : no_line;
        return run;
    }
    run.at = (SourceLine){source, (int32_t)range_source_line(range, entry.line)};
    const LineRange *call = sources->calls ? stratum_range(sources->calls, entry.line) : NULL;
    const SourceName *caller = call ? source_of(class, sources->calls, call) : NULL;
    if (caller) {
        run.inlined_at = (SourceLine){caller, (int32_t)call->source};
    }
    if (caller || range->file != sources->lines->ranges.items[0].file) {
        run.copy = 1 + (uint32_t)(range - sources->lines->ranges.items);
    }
    return run;
}

/* Of several entries for one offset, only the last has any code. */
static void add_run(Arena *arena, LineRunList *runs, LineRun run) {
    if (runs->count > 0 && VECTOR_LAST(runs).bci == run.bci) {
        runs->count--;
    }
    /* A translator may give one line of an included file several ranges in a row. */
    if (runs->count > 0 && !run.inlined_at.source && same_line(VECTOR_LAST(runs).at, run.at) &&
        !VECTOR_LAST(runs).inlined_at.source) {
        run.copy = VECTOR_LAST(runs).copy;
    }
    VECTOR_PUSH_IN(arena, runs, run);
}

LineRunList method_runs(MethodMirror *method) {
    MethodDetails *details = method->details;
    if (!details->has_runs) {
        LineRunList runs = {0};
        LineList lines = method_lines(method);
        VECTOR_EACH (entry, &lines) {
            LineRun run = mapped_run(method->owner, *entry);
            if (run.at.source) {
                add_run(method->owner->details->arena, &runs, run);
            }
        }
        details->runs = runs;
        details->has_runs = true;
    }
    return details->runs;
}

LineRun location_run(CodeLocation location) {
    LineRunList runs = method_runs(location.method);
    size_t passed = 0;
    while (passed < runs.count && runs.items[passed].bci <= location.bci) {
        passed++;
    }
    return passed ? runs.items[passed - 1] : (LineRun){0, no_line, no_line, -1, 0};
}

int32_t location_line(CodeLocation location) {
    return location_run(location).at.line;
}

const char *location_file(CodeLocation location) {
    ClassMirror *class = location.method->owner;
    const SourceName *source = location_run(location).at.source;
    return source && !same_text(source->file, source_name(class)) ? source->file
                                                                  : class_source_file(class);
}

bool location_starts_line(CodeLocation location) {
    LineRun run = location_run(location);
    return run.at.source && run.bci == location.bci;
}

bool run_is_on(const LineRun *run, SourceLine line) {
    return line.source->is_generated ? run->table_line == line.line : same_line(run->at, line);
}
