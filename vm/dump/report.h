/* The overflow report, for a thread of a target that stands still. */
#pragma once

#include "include/target.h"

/* The report's text, for the caller to free. */
char *report_overflow(Target *target, JdwpId thread);
