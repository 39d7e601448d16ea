/* Which recording the user made last. A symbolic link beside the folder of dumps names it. */
#pragma once

/* Does nothing if the link cannot be made. */
void recording_note_latest(const char *path);
/* NULL if there is none, or it is gone. The caller frees it. */
char *recording_latest(void);
