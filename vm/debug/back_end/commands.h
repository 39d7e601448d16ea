/* The private commands of back_end.h, and the guard on the public ones. */
#pragma once

#include "protocol/server/command.h"

Dispatch back_end_dispatch;
