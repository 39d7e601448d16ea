#include "debugger/control/spec_lines.h"

#include "debugger/control/session.h"
#include "debugger/mirror/dialect.h"
#include "debugger/mirror/scopes.h"
#include "debugger/symbols/outline.h"

/* A lambda's name ends in a number. Going by that gives the same order on every VM and in a class
   file, whose methods are not listed alike. */
static long listing_rank(const MethodMirror *method) {
    return method_is_lambda(method) ? strtol(after_last(method->name, '$'), NULL, 10) : -1;
}

static void insert_by_rank(LocationList *places, size_t first, CodeLocation place) {
    SCRATCH_PUSH(places, place);
    size_t i = places->count - 1;
    for (; i > first && listing_rank(places->items[i - 1].method) > listing_rank(place.method);
         i--) {
        places->items[i] = places->items[i - 1];
    }
    places->items[i] = place;
}

static void add_places_in(const Spec *spec, ClassMirror *class, LocationList *places) {
    SourceLine line = {spec_source_in(spec, class), spec->line};
    MethodList methods = line.source ? class_methods(class) : (MethodList){0};
    methods.capacity = methods.count; /* so that adding to it makes a copy */
    MethodList old = line.source ? class_old_methods(class) : (MethodList){0};
    VECTOR_EACH (method, &old) {
        if (method_matches_source(*method)) {
            SCRATCH_PUSH(&methods, *method);
        }
    }
    size_t first = places->count;
    methods_fetch_lines(methods);
    VECTOR_EACH (method, &methods) {
        OffsetList entrances = line_entrances(*method, line);
        for (size_t i = 0; i < entrances.count && !method_is_glue(*method); i++) {
            insert_by_rank(places, first, (CodeLocation){*method, entrances.items[i]});
        }
    }
}

static LocationList all_places(const Spec *spec, ClassList classes) {
    LocationList places = {0};
    VECTOR_EACH (class, &classes) {
        add_places_in(spec, *class, &places);
    }
    return places;
}

/* javac gives a lambda's creation no line of its own, so there only its code can tell. */
static bool opens_before(const Lambda *lambda, int32_t line) {
    if (location_line(lambda->start) > 0 && location_line(lambda->start) < line) {
        return true;
    }
    if (!lambda->creation.method || class_dialect(lambda->start.method->owner) == DIALECT_JAVA) {
        return false;
    }
    /* kotlinc may start the line only behind the instruction that creates the lambda. */
    CodeLocation behind = lambda->creation;
    if (!location_inline_marker(lambda->start)) {
        behind.bci += instruction_at(behind.method, behind.bci).length;
    }
    LineRun creation = location_run(behind);
    return (creation.inlined_at.source ? creation.inlined_at : creation.at).line < line;
}

/* How many of the first lambdas have code on the line, but were opened on an earlier one. */
static size_t count_opened_before(Session *session, LambdaList lambdas, int32_t line) {
    CodeLocation first = lambdas.items[0].start;
    const SourceFile *file = class_dialect(first.method->owner) == DIALECT_JAVA
                                 ? session_source_at(session, first)
                                 : NULL;
    if (file && (size_t)line <= file->lines.count) {
        size_t arrows = outline_lambda_starts(file->lines.items[line - 1]).count;
        return lambdas.count - SMALLER(arrows, lambdas.count);
    }
    size_t count = 0;
    while (count < lambdas.count && opens_before(&lambdas.items[count], line)) {
        count++;
    }
    return count;
}

/* Class files tell the most, and also of closures whose classes are not loaded yet. */
static ClassList classes_to_count_in(Session *session, const Spec *spec, ClassList classes) {
    ClassList files = spec_class_files(session, spec);
    VECTOR_EACH (class, &classes) {
        if (!classes_have_name(files, (*class)->name)) {
            return class_dialect(*class) == DIALECT_JAVA ? classes
                                                         : spec_known_classes(session, spec);
        }
    }
    return files;
}

/* Files of one name in several packages each have their own lambdas. */
static ClassList sharing_source(const Spec *spec, ClassList classes, const SourceName *source) {
    ClassList sharing = {0};
    VECTOR_EACH (class, &classes) {
        if (same_text(spec_source_in(spec, *class)->key, source->key)) {
            SCRATCH_PUSH(&sharing, *class);
        }
    }
    return sharing;
}

/* The lambdas that open on the line count first. NULL if there are too few. */
static const char *chosen_lambda(Session *session, const Spec *spec, ClassList classes) {
    LambdaList lambdas = lambdas_in_order(all_places(spec, classes), classes);
    if ((size_t)spec->lambda > lambdas.count) {
        return NULL;
    }
    size_t index = count_opened_before(session, lambdas, spec->line) + spec->lambda - 1;
    return lambdas.items[index % lambdas.count].identity;
}

LocationList spec_line_places(Session *session, const Spec *spec, ClassList classes) {
    LocationList places = all_places(spec, classes);
    if (!spec->lambda || places.count == 0) {
        return places;
    }
    ClassList counted = classes_to_count_in(session, spec, classes);
    LocationList chosen = {0};
    VECTOR_EACH (place, &places) {
        const char *identity = lambda_identity(*place);
        const SourceName *source = spec_source_in(spec, place->method->owner);
        const char *wanted =
            identity ? chosen_lambda(session, spec, sharing_source(spec, counted, source)) : NULL;
        if (wanted && same_text(identity, wanted)) {
            SCRATCH_PUSH(&chosen, *place);
        }
    }
    return chosen;
}
