/* The options that a replay must share with its recording. All others, such as the tier and the
   heap's sizes, are each replay's own. */
#pragma once

#include "protocol/recording/settings.h"

void settings_record(void);
/* False if they are damaged. They must last for ever. */
bool settings_restore(const Settings *settings);
