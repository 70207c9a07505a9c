// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/base/resource.h"

#include <glib.h>

char *resource_path(const char *name)
{
	const char *chosen = g_getenv("PMCCTL_RESOURCES");
	g_autofree char *program = g_file_read_link("/proc/self/exe", nullptr);
	g_autofree char *folder = g_path_get_dirname(program ? program : ".");

	return g_build_filename(chosen && *chosen ? chosen : folder, name, nullptr);
}
