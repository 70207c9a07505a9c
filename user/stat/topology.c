// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/stat/topology.h"

#include "user/backend/perf.h"
#include "user/machine/sysfs.h"

#include <sched.h>
#include <sys/sysinfo.h>

static unsigned int find_kind(struct topology *topology, unsigned int cpu)
{
	uint32_t type = perf_core_type(cpu);

	for (unsigned int kind = 0; kind < topology->kind_count; kind++)
		if (topology->kinds[kind].type == type)
			return kind;
	g_assert(topology->kind_count < CORE_KINDS);
	topology->kinds[topology->kind_count] = (struct core_kind){ type, cpu };
	return topology->kind_count++;
}

void topology_read(struct topology *topology)
{
	g_autofree char *online = sysfs_read(SYSFS_CPU "/online");
	bool hybrid = g_file_test("/sys/devices/cpu_atom", G_FILE_TEST_EXISTS);
	unsigned int possible = get_nprocs_conf();

	*topology = (struct topology){ .cpus = g_new(struct online_cpu, possible) };
	if (!hybrid)
		find_kind(topology, sched_getcpu());
	for (unsigned int cpu = 0; cpu < possible; cpu++)
		if (!online || cpu_list_has(online, cpu))
			topology->cpus[topology->cpu_count++] =
				(struct online_cpu){ cpu, hybrid ? find_kind(topology, cpu) : 0 };
}

void topology_clear(struct topology *topology)
{
	g_free(topology->cpus);
}
