/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Takes system calls away from the workload, and leaves the runner the few that it needs. */
#pragma once

#include "user/runner/runner.h"

/* Also points FS into the image. @library_reads lets read() through for a counting library. */
void confine(struct runner *runner, bool library_reads);

/* One of the runner's own system calls. Gives a negative error number, and leaves errno alone. */
long own_call(long number, long first, long second, long third);

void set_thread_pointer(const void *pointer);
