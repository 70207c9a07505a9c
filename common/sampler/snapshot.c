// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "common/sampler/snapshot.h"

static size_t state_size(const struct instance *instance)
{
	return instance_part_size(instance, INSTANCE_DATA) +
	       instance_part_size(instance, INSTANCE_HEAP);
}

/* Where byte @offset of the copy belongs. */
static char *original(const struct instance *instance, size_t offset)
{
	size_t data_size = instance_part_size(instance, INSTANCE_DATA);

	if (offset < data_size)
		return instance_part(instance, INSTANCE_DATA) + offset;
	return instance_part(instance, INSTANCE_HEAP) + (offset - data_size);
}

size_t snapshot_size(const struct instance *instance)
{
	return state_size(instance) / CACHE_LINE * (CACHE_LINE + sizeof(uint32_t));
}

void snapshot_take(struct snapshot *snapshot, const struct instance *instance, void *memory,
		   void (*relax)(void))
{
	size_t data_size = instance_part_size(instance, INSTANCE_DATA);
	char *copy = memory;

	*snapshot = (struct snapshot){ copy, (uint32_t *)(copy + state_size(instance)) };
	copy_gently(copy, instance_part(instance, INSTANCE_DATA), data_size, relax);
	copy_gently(copy + data_size, instance_part(instance, INSTANCE_HEAP),
		    instance_part_size(instance, INSTANCE_HEAP), relax);
}

static void learn_changes(struct snapshot *snapshot, const struct instance *instance,
			  void (*relax)(void))
{
	for (size_t offset = 0; offset < state_size(instance); offset += CACHE_LINE) {
		if (memcmp(original(instance, offset), snapshot->copy + offset, CACHE_LINE) != 0)
			snapshot->changed[snapshot->changed_count++] = offset / CACHE_LINE;
		if (relax && offset % GENTLE_STRIDE == 0)
			relax();
	}
	snapshot->learnt = true;
}

void snapshot_restore(struct snapshot *snapshot, const struct instance *instance,
		      void (*relax)(void))
{
	if (!snapshot->learnt)
		learn_changes(snapshot, instance, relax);
	for (size_t i = 0; i < snapshot->changed_count; i++) {
		size_t offset = (size_t)snapshot->changed[i] * CACHE_LINE;

		memcpy(original(instance, offset), snapshot->copy + offset, CACHE_LINE);
	}
}
