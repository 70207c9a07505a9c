/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Memory that pmcctl shares with the runner. */
#pragma once

#include "user/base/cleanup.h"
#include "user/population/population.h"

struct shared {
	int file;
	void *memory; /* zeroed; a page costs nothing until it is touched */
	size_t size;
};

/* @purpose completes "too little memory for". */
struct shared *shared_new(size_t size, const char *purpose, GError **error);

/* The first @count points of @population, which may be null. Only the runner maps them. */
struct shared *shared_points(const struct population *population, size_t count, GError **error);

void shared_free(struct shared *shared);
DEFINE_OWNED(shared)

uint64_t physical_memory(void);

/* Refuses @size where it could only be had by pushing this machine out of memory. */
bool check_memory(uint64_t size, const char *purpose, GError **error);
