#include "debugger/control/test_reports.h"

#include "debugger/support/files.h"
#include "debugger/symbols/project.h"

static const char *const report_folders[] = {"target/surefire-reports", "target/failsafe-reports",
                                             "build/test-results"};

/* The elements that stand first in a test case that has failed at least once. */
static const char *const failure_elements[] = {"<failure", "<error", "<flakyFailure",
                                               "<flakyError"};

/* `name` comes with the blank before it and the quote behind it. */
static const char *attribute(const char *tag, const char *name) {
    const char *value = strstr(tag, name);
    value = value ? value + strlen(name) : "";
    return scratch_copy(value, strcspn(value, "\""));
}

static bool is_failure(const char *element) {
    for (size_t i = 0; i < COUNT_OF(failure_elements); i++) {
        if (starts_with(element, failure_elements[i])) {
            return true;
        }
    }
    return false;
}

/* No value of an attribute holds a "<", so the next one begins the next element. */
static void add_failures(WordList *failed, const char *report) {
    for (const char *test = report; (test = strstr(test, "<testcase ")); test++) {
        const char *content = strchrnul(test + 1, '<');
        if (is_failure(content)) {
            const char *tag = scratch_copy(test, content - test);
            SCRATCH_PUSH(failed, scratch_format("%s.%s", attribute(tag, " classname=\""),
                                                attribute(tag, " name=\"")));
        }
    }
}

static void search_folder(WordList *failed, const char *folder, int64_t since) {
    WordList names = directory_search(folder, ".xml");
    VECTOR_EACH (name, &names) {
        const char *path = scratch_format("%s/%s", folder, *name);
        const Buffer *report = file_changed_at(path) >= since ? file_read(path) : NULL;
        if (report) {
            add_failures(failed, buffer_text(report));
        }
    }
}

WordList test_reports_failures(const char *project, int64_t since) {
    WordList failed = {0};
    WordList modules = project_modules(project);
    VECTOR_EACH (module, &modules) {
        for (size_t i = 0; i < COUNT_OF(report_folders); i++) {
            search_folder(&failed, scratch_format("%s/%s", *module, report_folders[i]), since);
        }
    }
    words_sort(&failed);
    return failed;
}
