/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Large allocations that fail politely, and the permissions of their pages. */
#pragma once

#include <linux/types.h>

enum page_access {
	PAGES_READ_ONLY,
	PAGES_EXECUTABLE, /* and read-only */
};

/* Whole pages on the calling CPU's node, or NULL; it never wakes the OOM killer by itself. */
void *memory_allocate(size_t size, bool zeroed);

/* Takes write access from memory_allocate()'s pages. vfree() still accepts them. */
void memory_protect(void *start, size_t size, enum page_access access);
