#pragma once
#include "protocol/support/escape.h"
