/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Reads the one-line files of /sys and /proc. */
#pragma once

#include "user/base/error.h"

#define SYSFS_CPU "/sys/devices/system/cpu"

/* The file's text without the space around it, or null. The caller frees it. */
char *sysfs_read(const char *path_format, ...) G_GNUC_PRINTF(1, 2);

/* Whether a list such as "0-3,8" holds @cpu_number. */
bool cpu_list_has(const char *list, unsigned int cpu_number);
