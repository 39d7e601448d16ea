/* The process's signals. boot.h declares signals_start. */
#pragma once

/* Before the VM boots: the dispositions and limits that the class library counts on. */
void signals_prepare_process(void);
