/* Finds a breakpoint's sites, in the classes that are loaded and in those that come later. */
#include "debugger/control/overriding.h"
#include "debugger/control/session.h"
#include "debugger/mirror/dialect.h"
#include "debugger/mirror/names.h"

static void add_site(Breakpoint *breakpoint, BreakpointSite site) {
    VECTOR_EACH (other, &breakpoint->sites) {
        if ((*other)->kind == site.kind && (*other)->class == site.class &&
            (*other)->field == site.field && (*other)->location.method == site.location.method &&
            (*other)->location.bci == site.location.bci) {
            return;
        }
    }
    site.owner = breakpoint;
    site.enabled = true;
    VECTOR_PUSH_IN(&breakpoint->arena, &breakpoint->sites,
                   arena_copy(&breakpoint->arena, &site, sizeof site));
    breakpoint->ever_resolved = true;
}

static void add_watch_sites(Session *session, Breakpoint *breakpoint, FieldMirror *field) {
    if (!field) {
        debuggee_require_vitro(session->debuggee, "Watching a local or an array's element");
    }
    if (session->debuggee->is_vitro) {
        add_site(breakpoint, (BreakpointSite){.kind = JDWP_EVENT_WATCH, .field = field});
        return;
    }
    if (breakpoint->kind != BREAK_READ) {
        add_site(breakpoint,
                 (BreakpointSite){.kind = JDWP_EVENT_FIELD_MODIFICATION, .field = field});
    }
    if (breakpoint->kind != BREAK_WRITE) {
        add_site(breakpoint, (BreakpointSite){.kind = JDWP_EVENT_FIELD_ACCESS, .field = field});
    }
}

static void await_classes(Session *session, Breakpoint *breakpoint, JdwpModifier filter) {
    ClassWaiter *waiter = ARENA_NEW(&breakpoint->arena, ClassWaiter);
    waiter->breakpoint = breakpoint;
    class_watch_join(&session->breakpoints.class_watches, session->debuggee, waiter, filter);
    VECTOR_PUSH_IN(&breakpoint->arena, &breakpoint->waiters, waiter);
}

static void add_code_sites(Breakpoint *breakpoint, LocationList places) {
    VECTOR_EACH (place, &places) {
        add_site(breakpoint, (BreakpointSite){.kind = JDWP_EVENT_BREAKPOINT, .location = *place});
    }
}

static void add_implementations_in(Breakpoint *breakpoint, ClassMirror *class) {
    LocationList places = {0};
    VECTOR_EACH (base, &breakpoint->overridden) {
        MethodMirror *method = implementation_in(class, base->class, base->method);
        if (method) {
            spec_add_method_places(&breakpoint->spec, method, &places);
        }
    }
    add_code_sites(breakpoint, places);
}

static void await_implementations(Session *session, Breakpoint *breakpoint, ClassMirror *class) {
    VECTOR_EACH (base, &breakpoint->overridden) {
        if (base->class == class) {
            return;
        }
    }
    MethodList methods = spec_overridden_methods(&breakpoint->spec, class);
    VECTOR_EACH (method, &methods) {
        VECTOR_PUSH_IN(&breakpoint->arena, &breakpoint->overridden, (Overridden){class, *method});
    }
    if (methods.count > 0) {
        await_classes(session, breakpoint,
                      (JdwpModifier){.kind = JDWP_MODIFIER_CLASS_ONLY, .class_id = class->id});
    }
}

static void add_sites_in(Session *session, Breakpoint *breakpoint, ClassMirror *class) {
    if (breakpoint_is_in_code(breakpoint)) {
        add_code_sites(breakpoint, spec_locations(session, &breakpoint->spec,
                                                  (ClassList){.items = &class, .count = 1}));
        await_implementations(session, breakpoint, class);
    } else if (breakpoint_is_watch(breakpoint)) {
        FieldMirror *field = class_find_field(class, breakpoint->field_name);
        if (field) {
            add_watch_sites(session, breakpoint, field);
        }
    } else if (class_is_subtype(class, "Ljava/lang/Throwable;")) {
        add_site(breakpoint, (BreakpointSite){.kind = JDWP_EVENT_EXCEPTION, .class = class});
    }
}

static void add_classless_sites(Session *session, Breakpoint *breakpoint) {
    switch (breakpoint->kind) {
    case BREAK_THROW:
    case BREAK_UNCAUGHT:
        add_site(breakpoint, (BreakpointSite){.kind = JDWP_EVENT_EXCEPTION});
        break;
    case BREAK_LOAD:
        add_site(breakpoint, (BreakpointSite){.kind = JDWP_EVENT_CLASS_PREPARE});
        break;
    case BREAK_COLLECTION:
    case BREAK_PROMOTION:
        debuggee_require_vitro(session->debuggee, "Catching the collector");
        add_site(breakpoint, (BreakpointSite){.kind = breakpoint->kind == BREAK_PROMOTION
                                                          ? JDWP_EVENT_PROMOTION
                                                          : JDWP_EVENT_COLLECTION});
        break;
    default:
        add_watch_sites(session, breakpoint, breakpoint->watched.field);
    }
}

static void await_source(Session *session, Breakpoint *breakpoint, const char *file) {
    await_classes(session, breakpoint,
                  (JdwpModifier){.kind = JDWP_MODIFIER_SOURCE_NAME_MATCH,
                                 .text = text_bytes(after_last(file, '/'))});
}

/* Class files tell which names a method's class may have. Without them, any compiler's may come. */
static void await_names(Session *session, Breakpoint *breakpoint) {
    const Spec *spec = &breakpoint->spec;
    ClassList files = spec->method ? spec_class_files(session, spec) : (ClassList){0};
    bool is_java = !spec->method || is_library_class(spec->class) ||
                   (files.count > 0 && class_dialect(files.items[0]) == DIALECT_JAVA);
    for (const char *const *suffix = holder_suffixes; *suffix && !(is_java && **suffix); suffix++) {
        const char *pattern = scratch_format("*%s%s", after_last(spec->class, '.'), *suffix);
        await_classes(
            session, breakpoint,
            (JdwpModifier){.kind = JDWP_MODIFIER_CLASS_MATCH, .text = text_bytes(pattern)});
    }
}

/* A pattern has only one star. The nested classes of Class:LINE are therefore found by their source
   file. */
static void await_spec(Session *session, Breakpoint *breakpoint) {
    const Spec *spec = &breakpoint->spec;
    if (spec->file || spec->inlined_from) {
        await_source(session, breakpoint, spec->file ? spec->file : spec->inlined_from);
        return;
    }
    await_names(session, breakpoint);
    if (spec->line) {
        ClassList known = spec_known_classes(session, spec);
        const char *simple_name = after_last(spec->class, '.');
        await_source(session, breakpoint,
                     known.count > 0
                         ? source_name(known.items[0])
                         : scratch_format("%.*s.*", (int)strcspn(simple_name, "$"), simple_name));
    }
}

void breakpoint_install(Session *session, Breakpoint *breakpoint) {
    if (!session->debuggee || session->debuggee->is_dump) {
        return;
    }
    if (breakpoint->spec.class || breakpoint->spec.file) {
        await_spec(session, breakpoint);
        ClassList classes = spec_loaded_classes(session, &breakpoint->spec);
        VECTOR_EACH (class, &classes) {
            add_sites_in(session, breakpoint, *class);
        }
        classes =
            breakpoint->overridden.count > 0 ? classes_all(session->debuggee) : (ClassList){0};
        classes_sort(&classes);
        VECTOR_EACH (class, &classes) {
            add_implementations_in(breakpoint, *class);
        }
    } else {
        add_classless_sites(session, breakpoint);
    }
    breakpoint_arm(session, breakpoint);
}

void breakpoint_uninstall(Session *session, Breakpoint *breakpoint) {
    breakpoint_disarm(session, breakpoint);
    VECTOR_EACH (waiter, &breakpoint->waiters) {
        class_watch_leave(&session->breakpoints.class_watches, session->debuggee, *waiter);
    }
    breakpoint->sites.count = breakpoint->waiters.count = breakpoint->overridden.count = 0;
}

static void explain_absence(Session *session, const Breakpoint *breakpoint, ClassMirror *class) {
    const Spec *spec = &breakpoint->spec;
    if (breakpoint_is_in_code(breakpoint)) {
        spec_check(session, spec, spec_known_classes(session, spec));
    } else if (breakpoint_is_watch(breakpoint)) {
        fail("%s has no field \"%s\".", class->name, breakpoint->field_name);
    } else {
        fail("%s is no exception class.", class->name);
    }
}

static void settle_in(Session *session, Breakpoint *breakpoint, ClassMirror *class) {
    size_t before = breakpoint->sites.count;
    bool is_covered = spec_covers(&breakpoint->spec, class);
    if (is_covered) {
        add_sites_in(session, breakpoint, class);
    }
    add_implementations_in(breakpoint, class);
    if (breakpoint->sites.count > before) {
        /* An ignore count that the VM keeps for one site is now shared. */
        (breakpoint->sites.items[0]->vm_skips ? breakpoint_rearm : breakpoint_arm)(session,
                                                                                   breakpoint);
    } else if (is_covered && before == 0) {
        explain_absence(session, breakpoint, class);
    }
}

static void complain(Session *session, Breakpoint *breakpoint) {
    const char *complaint = last_failure()->message;
    if (!breakpoint->complaint || !same_text(breakpoint->complaint, complaint)) {
        breakpoint->complaint = arena_text(&breakpoint->arena, complaint);
        session_notify(session, "Cannot set %s %d: %s", breakpoint_title(breakpoint),
                       breakpoint->number, breakpoint->complaint);
    }
}

void breakpoint_meet_class(Session *session, Breakpoint *breakpoint, ClassMirror *class) {
    if (!TRY(settle_in(session, breakpoint, class))) {
        complain(session, breakpoint);
    }
}

static void meet_classes(Session *session, Breakpoint *breakpoint, ClassList classes) {
    VECTOR_EACH (class, &classes) {
        breakpoint_meet_class(session, breakpoint, *class);
    }
}

void breakpoints_find_new_sites(Session *session) {
    VECTOR_EACH (entry, &session->breakpoints.list) {
        Breakpoint *breakpoint = *entry;
        if (breakpoint->waiters.count > 0) {
            meet_classes(session, breakpoint, spec_loaded_classes(session, &breakpoint->spec));
        }
        if (breakpoint->overridden.count > 0) {
            meet_classes(session, breakpoint, classes_all(session->debuggee));
        }
    }
}

typedef VECTOR(BreakpointSite *) SiteList;

static bool has_site_at(const Breakpoint *breakpoint, const CodeLocation *place) {
    VECTOR_EACH (site, &breakpoint->sites) {
        if ((*site)->location.method->id == place->method->id &&
            (*site)->location.bci == place->bci) {
            return true;
        }
    }
    return false;
}

/* A thread that stands at a site may have hit it, and be waiting to report that. Clearing the
   request would lose the hit, so the site stays, in whichever version of the method that thread
   runs. */
static bool stays_for_thread(BreakpointSite *site, LocationList standing) {
    VECTOR_EACH (place, &standing) {
        bool is_its_version =
            site->location.method->id == place->method->id ||
            (!method_is_obsolete(site->location.method) && !has_site_at(site->owner, place));
        if (place->bci == site->location.bci && same_method(place->method, site->location.method) &&
            is_its_version) {
            site->location.method = place->method;
            return true;
        }
    }
    return false;
}

/* Returns all that were in the class. An ignore count that the VM keeps may be shared from now on.
 */
static SiteList drop_sites_in(Session *session, Breakpoint *breakpoint, const ClassMirror *class,
                              LocationList standing) {
    SiteList old = {0};
    size_t kept = 0;
    breakpoint_count_skipped(session, breakpoint);
    VECTOR_EACH (site, &breakpoint->sites) {
        bool is_in_class = (*site)->location.method->owner == class;
        bool stays = !is_in_class || stays_for_thread(*site, standing);
        if (is_in_class) {
            SCRATCH_PUSH(&old, *site);
        }
        if (!stays || (*site)->vm_skips) {
            site_disarm(session, *site);
        }
        if (stays) {
            breakpoint->sites.items[kept++] = *site;
        }
    }
    breakpoint->sites.count = kept;
    return old;
}

/* A place that the user has disabled stays so. Offsets have moved, so it is known by its method,
   and by its rank among that method's places. */
static bool was_enabled(SiteList old, const Breakpoint *breakpoint, size_t index) {
    MethodMirror *method = breakpoint->sites.items[index]->location.method;
    size_t rank = 0;
    for (size_t i = 0; i < index; i++) {
        rank += breakpoint->sites.items[i]->location.method == method;
    }
    VECTOR_EACH (site, &old) {
        if (same_method((*site)->location.method, method) && rank-- == 0) {
            return (*site)->enabled;
        }
    }
    return true;
}

static bool has_site_in(const Breakpoint *breakpoint, const ClassMirror *class) {
    VECTOR_EACH (site, &breakpoint->sites) {
        if ((*site)->location.method->owner == class) {
            return true;
        }
    }
    return false;
}

/* A method spec may have come to this class's code by inheritance, or through a subtype. */
static void move_sites(Session *session, Breakpoint *breakpoint, ClassMirror *class, SiteList old) {
    size_t first = breakpoint->sites.count;
    if (spec_covers(&breakpoint->spec, class)) {
        add_sites_in(session, breakpoint, class);
    }
    LocationList places = {0};
    VECTOR_EACH (site, &old) {
        const MethodMirror *was = (*site)->location.method;
        MethodMirror *method = class_find_method(class, was->name, was->descriptor);
        if (method && breakpoint->spec.method && !breakpoint->spec.inlined_from) {
            spec_add_method_places(&breakpoint->spec, method, &places);
        }
    }
    add_code_sites(breakpoint, places);
    for (size_t i = first; i < breakpoint->sites.count; i++) {
        breakpoint->sites.items[i]->enabled = was_enabled(old, breakpoint, i);
    }
    if (old.count > 0 && !has_site_in(breakpoint, class)) {
        fail("An agent has changed %s, and the new code has no such place.", class->name);
    }
}

void breakpoint_follow_class(Session *session, Breakpoint *breakpoint, ClassMirror *class,
                             LocationList standing) {
    if (!breakpoint_is_in_code(breakpoint) || breakpoint->is_elsewhere ||
        !(has_site_in(breakpoint, class) || spec_covers(&breakpoint->spec, class))) {
        return;
    }
    SiteList old = drop_sites_in(session, breakpoint, class, standing);
    if (!TRY(move_sites(session, breakpoint, class, old))) {
        complain(session, breakpoint);
    }
    if (!TRY(breakpoint_arm(session, breakpoint))) {
        complain(session, breakpoint);
    }
}
