// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/backend/shared.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

uint64_t physical_memory(void)
{
	return (uint64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
}

bool check_memory(uint64_t size, const char *purpose, GError **error)
{
	uint64_t limit = physical_memory() / 4 * 3;
	g_autofree char *wanted = nullptr, *allowed = nullptr;

	if (size <= limit)
		return true;
	wanted = g_format_size_full(size, G_FORMAT_SIZE_IEC_UNITS);
	allowed = g_format_size_full(limit, G_FORMAT_SIZE_IEC_UNITS);
	return fail(error,
		    "too little memory for %s: %s is needed, and this machine can spare %s; "
		    "measure fewer operations, or give a smaller --heap",
		    purpose, wanted, allowed);
}

static struct shared *create_file(void)
{
	struct shared *shared = g_new0(struct shared, 1);

	shared->file = memfd_create("pmcbench", MFD_CLOEXEC);
	return shared;
}

static struct shared *abandon(struct shared *shared, const char *purpose, GError **error)
{
	g_set_error(error, PMC_ERROR, ERROR_FAILED, "too little memory for %s: %s", purpose,
		    g_strerror(errno));
	shared_free(shared);
	return nullptr;
}

struct shared *shared_new(size_t size, const char *purpose, GError **error)
{
	struct shared *shared = create_file();
	void *memory;

	if (shared->file < 0 || ftruncate(shared->file, size))
		return abandon(shared, purpose, error);
	memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, shared->file, 0);
	if (memory == MAP_FAILED)
		return abandon(shared, purpose, error);
	shared->memory = memory;
	shared->size = size;
	return shared;
}

/* Writing to the file takes no page faults, so it is twice as quick as filling a mapping. */
struct shared *shared_points(const struct population *population, size_t count, GError **error)
{
	size_t size = population ? count * population->objectives * sizeof(double) : 0;
	struct shared *shared = create_file();

	if (shared->file < 0)
		return abandon(shared, "the population", error);
	while (shared->size < size) {
		ssize_t written = write(shared->file, (char *)population->points + shared->size,
					size - shared->size);

		if (written < 0)
			return abandon(shared, "the population", error);
		shared->size += written;
	}
	return shared;
}

void shared_free(struct shared *shared)
{
	if (shared->memory)
		munmap(shared->memory, shared->size);
	if (shared->file >= 0)
		close(shared->file);
	g_free(shared);
}
