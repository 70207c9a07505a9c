// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/machine/sysfs.h"

#include <stdlib.h>

char *sysfs_read(const char *path_format, ...)
{
	g_autofree char *path = nullptr;
	va_list arguments;
	char *text;

	va_start(arguments, path_format);
	path = g_strdup_vprintf(path_format, arguments);
	va_end(arguments);
	return g_file_get_contents(path, &text, nullptr, nullptr) ? g_strstrip(text) : nullptr;
}

bool cpu_list_has(const char *list, unsigned int cpu_number)
{
	while (g_ascii_isdigit(*list)) {
		char *end;
		unsigned long first = strtoul(list, &end, 10);
		unsigned long last = *end == '-' ? strtoul(end + 1, &end, 10) : first;

		if (first <= cpu_number && cpu_number <= last)
			return true;
		list = end + (*end == ',');
	}
	return false;
}
