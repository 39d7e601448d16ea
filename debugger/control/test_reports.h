/* The reports that Maven and Gradle write of a project's tests. They tell of a failure even when
   the build is set to ignore it, or to run the test again. */
#pragma once

#include "debugger/support/words.h"

/* The tests that have failed, as "shop.CartTest.prices", in reports written since that time, which
   is as file_changed_at tells it. */
WordList test_reports_failures(const char *project, int64_t since);
