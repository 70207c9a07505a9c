// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/runner/runner.h"

#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* Unmapped space on both sides of every mapping, so that a stray index lands in nothing of ours. */
#define MOAT_SIZE ((size_t)16 << 20)
#define ANONYMOUS (MAP_PRIVATE | MAP_ANONYMOUS)

static char *reserve(size_t size)
{
	char *start = mmap(nullptr, size + 2 * MOAT_SIZE, PROT_NONE, ANONYMOUS, -1, 0);

	return start == MAP_FAILED ? nullptr : start + MOAT_SIZE;
}

static void *map_file(int file, int protection, int flags)
{
	off_t size = lseek(file, 0, SEEK_END);
	char *start = size < 0 ? nullptr : reserve(size);

	if (start && size &&
	    mmap(start, size, protection, MAP_SHARED | MAP_FIXED | flags, file, 0) == MAP_FAILED)
		return nullptr;
	return start;
}

/* A replay must take no page fault; a rehearsal touches only what the workload needs. */
static int paging(const struct runner_order *order)
{
	return order->rehearse ? MAP_NORESERVE : MAP_POPULATE;
}

static void map_memory(struct runner *runner, char *start, size_t size)
{
	if (size && mmap(start, size, PROT_READ | PROT_WRITE,
			 ANONYMOUS | MAP_FIXED | paging(runner->order), -1, 0) == MAP_FAILED)
		give_up(runner, "allocate the workload's memory", errno);
}

static char *reserve_memory(struct runner *runner, size_t size)
{
	char *start = reserve(size);

	if (!start)
		give_up(runner, "reserve addresses for the workload", errno);
	return start;
}

static void load_image(struct runner *runner)
{
	const struct runner_order *order = runner->order;
	struct instance *instance = &runner->instance;
	char *memory;

	instance_lay_out(instance, (const void *)(order->script + order->script_length),
			 order->stack_size, order->heap_size);
	memory = reserve_memory(runner, instance->offsets[INSTANCE_PARTS]);
	for (int part = 0; part < INSTANCE_PARTS; part++)
		if (instance_access(part) != INSTANCE_FORBIDDEN)
			map_memory(runner, memory + instance->offsets[part],
				   instance_part_size(instance, part));
	instance_place(instance, memory);
	if (mprotect(instance_part(instance, INSTANCE_TEXT),
		     instance_part_size(instance, INSTANCE_TEXT), PROT_READ | PROT_EXEC))
		give_up(runner, "make the image executable", errno);
}

static void set_up_sampler(struct runner *runner)
{
	const struct runner_order *order = runner->order;
	struct sampler *sampler = &runner->sampler;

	*sampler = (struct sampler){
		.instance = &runner->instance,
		.script = order->script,
		.script_length = order->script_length,
		.points = map_file(RUNNER_POINTS, PROT_READ, MAP_POPULATE),
		.stride = order->stride,
	};
	if (!sampler->points)
		give_up(runner, "map the population", errno);
	if (!order->rehearse && order->replay.needs_snapshot) {
		size_t size = snapshot_size(&runner->instance);

		sampler->snapshot_memory = reserve_memory(runner, size);
		map_memory(runner, sampler->snapshot_memory, size);
	}
}

static bool pin(unsigned int cpu)
{
	size_t size = CPU_ALLOC_SIZE(cpu + 1);
	cpu_set_t *set = calloc(1, size);
	bool pinned;

	if (!set)
		return false;
	CPU_SET_S(cpu, size, set);
	pinned = !sched_setaffinity(0, size, set);
	free(set);
	return pinned;
}

void load(struct runner *runner)
{
	const struct runner_order *order = map_file(RUNNER_ORDER, PROT_READ, MAP_POPULATE);
	/* Pinning comes first, so that memory comes from that CPU's node. */
	int pin_error = order && !order->rehearse && !pin(order->replay.cpu) ? errno : 0;

	runner->order = order;
	if (order)
		runner->report = map_file(RUNNER_REPORT, PROT_READ | PROT_WRITE, paging(order));
	if (!runner->report) {
		perror("pmcbench-runner: cannot map the memory that it shares with pmcctl");
		exit(EXIT_FAILURE);
	}
	runner->report->failure.event = -1;
	if (pin_error)
		give_up(runner, "move to the chosen CPU", pin_error);
	load_image(runner);
	set_up_sampler(runner);
}
