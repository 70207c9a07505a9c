// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "common/sampler/cold.h"

#define LONGEST_PROBE 512

void flush_range(const char *start, size_t size, void (*relax)(void))
{
	size_t lead = (uintptr_t)start % CACHE_LINE;

	for (size_t offset = 0; size && offset < lead + size; offset += CACHE_LINE) {
		__asm__ volatile("clflush (%0)" : : "r"(start - lead + offset) : "memory");
		if (relax && offset % GENTLE_STRIDE == 0)
			relax();
	}
	__asm__ volatile("mfence" : : : "memory");
}

static void touch_range(const volatile char *start, size_t size)
{
	for (size_t offset = 0; offset < size; offset += CACHE_LINE)
		(void)start[offset];
}

void flush_instance(const struct instance *instance, uint32_t probe, void (*relax)(void))
{
	flush_range(instance_part(instance, INSTANCE_HEAP), instance_heap_used(instance), relax);
	flush_range(instance_part(instance, INSTANCE_STACK),
		    instance_part_size(instance, INSTANCE_STACK), relax);
	flush_range(instance_address(instance, 0), instance->image->memory_size, relax);
	touch_range(instance_address(instance, probe), LONGEST_PROBE);
	touch_range((char *)instance->control, offsetof(struct pmc_control, heap));
}
