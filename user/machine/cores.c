// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/machine/cores.h"

#include "user/machine/sysfs.h"

#include <stdlib.h>

#define TOPOLOGY "%s/devices/system/cpu/cpu%u/topology/"

static bool has_sibling_in(const GArray *cores, const char *sysfs, unsigned int cpu)
{
	g_autofree char *siblings = sysfs_read(TOPOLOGY "thread_siblings_list", sysfs, cpu);

	for (size_t i = 0; siblings && i < cores->len; i++)
		if (cpu_list_has(siblings, g_array_index(cores, struct core, i).cpu))
			return true;
	return false;
}

static int by_socket(const void *left, const void *right)
{
	const struct core *a = left, *b = right;

	return (a->socket > b->socket) - (a->socket < b->socket);
}

GArray *cores_list(const char *sysfs, const cpu_set_t *allowed)
{
	GArray *cores = g_array_new(false, false, sizeof(struct core));

	for (unsigned int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
		g_autofree char *socket = nullptr;

		if (!CPU_ISSET(cpu, allowed) || has_sibling_in(cores, sysfs, cpu))
			continue;
		socket = sysfs_read(TOPOLOGY "physical_package_id", sysfs, cpu);
		g_array_append_vals(
			cores, &(struct core){ cpu, socket ? strtoul(socket, nullptr, 10) : 0 }, 1);
	}
	g_array_sort(cores, by_socket); /* which is stable */
	return cores;
}
