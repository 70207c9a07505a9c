/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Keeps an instance's state, so that one operation can run again and again from it. */
#pragma once

#include "common/sampler/instance.h"

struct snapshot {
	char *copy;	   /* of the data, then of the heap */
	uint32_t *changed; /* the cache lines that the operation changes */
	size_t changed_count;
	bool learnt;
};

size_t snapshot_size(const struct instance *instance);
void snapshot_take(struct snapshot *snapshot, const struct instance *instance, void *memory,
		   void (*relax)(void));

/*
 * The first restore compares everything. Later ones rewrite only the lines that it found changed,
 * and so leave the caches as the operation left them.
 */
void snapshot_restore(struct snapshot *snapshot, const struct instance *instance,
		      void (*relax)(void));
