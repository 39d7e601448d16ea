/* The commands about how values are shown. */
#pragma once

#include "debugger/commands/actions.h"

CommandAction do_format, do_unformat, do_info_formats, do_info_children;
