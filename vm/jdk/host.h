/* The machine, as the VM and its programs should see it. */
#pragma once

/* Runtime.availableProcessors: within the process's affinity and its container's quota. */
unsigned host_processors(void);
