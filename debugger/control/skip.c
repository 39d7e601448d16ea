#include "debugger/control/skip.h"

#include <fnmatch.h>

#include "debugger/control/own_code.h"
#include "debugger/control/session.h"
#include "debugger/mirror/names.h"
#include "debugger/mirror/scopes.h"
#include "debugger/support/pattern.h"

Skip *skip_add(Skips *skips, SkipKind kind, const char *pattern, bool is_exception) {
    regex_t regex = {0};
    if (kind == SKIP_REGEX) {
        regex_compile(&regex, pattern);
    }
    Skip *skip = allocate_zeroed(sizeof *skip);
    *skip =
        (Skip){++skips->last_number, kind, format_string("%s", pattern), regex, is_exception, true};
    VECTOR_PUSH(&skips->list, skip);
    return skip;
}

void skip_delete(Skips *skips, Skip *skip) {
    size_t kept = 0;
    VECTOR_EACH (other, &skips->list) {
        if (*other != skip) {
            skips->list.items[kept++] = *other;
        }
    }
    skips->list.count = kept;
    if (skip->kind == SKIP_REGEX) {
        regfree(&skip->regex);
    }
    free(skip->pattern);
    free(skip);
}

void skips_free(Skips *skips) {
    while (skips->list.count > 0) {
        skip_delete(skips, VECTOR_LAST(&skips->list));
    }
    VECTOR_FREE(&skips->list);
}

/* The code at a place as the user thinks of it: inlined code is its function's, not its host's. */
typedef struct Subject {
    const char *class;
    const char *method;
    const char *file; /* with its package's folders */
    CodeOrigin origin;
} Subject;

static CodeOrigin origin_named(Session *session, const char *class) {
    return origin_of_class(&session->class_path, session->program.main_class, class);
}

static Subject subject_at(Session *session, CodeLocation place) {
    ClassMirror *host = place.method->owner;
    LineRun run = location_run(place);
    const char *function = marker_function(location_inline_marker(place));
    return (Subject){run.inlined_at.source ? run.at.source->class : host->name,
                     function ? function : place.method->name,
                     run.at.source ? run.at.source->key : source_key(host),
                     run.inlined_at.source ? origin_named(session, run.at.source->class)
                                           : session_origin(session, host)};
}

/* Whether the glob matches the text from its start, or from behind any of the separators. */
static bool matches_tail(const char *glob, const char *text, const char *separators) {
    for (; fnmatch(glob, text, 0) != 0; text++) {
        text += strcspn(text, separators);
        if (!*text) {
            return false;
        }
    }
    return true;
}

/* The name of a package or a class stands for all that is in it. */
static bool rule_matches(const Skip *skip, Subject subject) {
    const char *name = scratch_format("%s.%s", subject.class, subject.method);
    switch (skip->kind) {
    case SKIP_FILE:
        return matches_tail(skip->pattern, subject.file, "/") ||
               ends_with(skip->pattern, scratch_format("/%s", subject.file));
    case SKIP_REGEX:
        return regex_matches(&skip->regex, name) || regex_matches(&skip->regex, subject.method);
    default:
        return matches_tail(skip->pattern, name, ".$") ||
               matches_tail(scratch_format("%s[.$]*", skip->pattern), name, ".$");
    }
}

static const Skip *rule_for(const Session *session, Subject subject) {
    for (size_t i = session->skips.list.count; i-- > 0;) {
        const Skip *skip = session->skips.list.items[i];
        if (skip->enabled && rule_matches(skip, subject)) {
            return skip;
        }
    }
    return NULL;
}

/* The furthest code from the user that a step from here enters. */
static CodeOrigin reach_from(Session *session, CodeLocation start) {
    Subject subject = subject_at(session, start);
    const Skip *rule = rule_for(session, subject);
    return session->steps_into_library  ? ORIGIN_JDK
           : rule && rule->is_exception ? ORIGIN_PROGRAM
                                        : subject.origin;
}

/* A rule does not push the user out of code in which they have stopped by other means. */
static bool is_skipped(Session *session, CodeLocation start, Subject subject) {
    const Skip *rule = rule_for(session, subject);
    if (rule) {
        return !rule->is_exception && rule != rule_for(session, subject_at(session, start));
    }
    return subject.origin > reach_from(session, start);
}

bool skip_applies(Session *session, CodeLocation start, CodeLocation place) {
    return is_skipped(session, start, subject_at(session, place));
}

/* An exception may match anywhere, so with one no package can be left to the VM. */
static bool has_exceptions(const Session *session) {
    VECTOR_EACH (skip, &session->skips.list) {
        if ((*skip)->enabled && (*skip)->is_exception) {
            return true;
        }
    }
    return false;
}

WordList skip_known_patterns(Session *session, CodeLocation start) {
    WordList patterns = {0};
    bool skips_jdk = reach_from(session, start) < ORIGIN_JDK && !has_exceptions(session);
    for (const char *const *pattern = library_patterns; skips_jdk && *pattern; pattern++) {
        SCRATCH_PUSH(&patterns, *pattern);
    }
    return patterns;
}

/* Whether all known classes in the package, and in those below it, are beyond a step's reach. */
static bool is_beyond_reach(Session *session, const char *prefix, CodeOrigin reach) {
    WordList names = class_path_names(&session->class_path);
    ClassList loaded = classes_all(session->debuggee);
    VECTOR_EACH (class, &loaded) {
        SCRATCH_PUSH(&names, (*class)->name);
    }
    VECTOR_EACH (name, &names) {
        if (starts_with(*name, prefix) && origin_named(session, *name) <= reach) {
            return false;
        }
    }
    return true;
}

const char *skip_pattern_for(Session *session, CodeLocation start, ClassMirror *class) {
    MethodList methods = session->skips.list.count > 0 ? class_methods(class) : (MethodList){0};
    VECTOR_EACH (method, &methods) {
        if (!is_skipped(session, start,
                        (Subject){class->name, (*method)->name, source_key(class),
                                  session_origin(session, class)})) {
            return NULL;
        }
    }
    const char *package = scratch_copy(class->name, class_simple_name(class) - class->name);
    bool covers_package = *package && !has_exceptions(session) &&
                          is_beyond_reach(session, package, reach_from(session, start));
    return covers_package ? scratch_format("%s*", package) : class->name;
}
