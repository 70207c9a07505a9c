// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/base/error.h"

void *allocate_array(size_t count, size_t size, const char *purpose, GError **error)
{
	void *array = g_try_malloc0_n(MAX(count, 1), MAX(size, 1));

	if (!array)
		g_set_error(error, PMC_ERROR, ERROR_FAILED,
			    "not enough memory for %s (%.0f MiB); free some or use a smaller input",
			    purpose, (double)count * size / (1 << 20));
	return array;
}
