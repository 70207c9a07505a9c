// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * untraced WORKLOAD OPERATIONS DEFINE [POPULATION]: runs a workload's image as it is, for
 * cachegrind to watch. After the setup it forks a child that does no more, so that the difference
 * between the two processes is the operations alone.
 */
#include "common/sampler/instance.h"
#include "user/image/flatten.h"
#include "user/population/population.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define STACK_SIZE (1 << 20)
#define HEAP_SIZE (256 << 20)

enum {
	WORKLOAD = 1,
	OPERATIONS,
	DEFINE,
	POPULATION
};

static void *allocate_pages(size_t size)
{
	void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE | PROT_EXEC,
			   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	g_assert(pages != MAP_FAILED);
	return pages;
}

static void run(const struct image *image, const struct population *population, size_t operations)
{
	size_t stride = population ? population->objectives * sizeof(double) : 0;
	char *points = allocate_pages(operations * stride + 1);
	g_autoptr(GHashTable) symbols = symbols_new();
	void (*operation)(uint64_t state, const void *point);
	struct instance instance;
	const GElf_Sym *symbol;
	uint64_t state;

	if (population)
		memcpy(points, population->points, operations * stride);
	symbols_read(symbols, image->elf);
	symbol = g_hash_table_lookup(symbols, population ? "archive_insert" : "workload_step");
	instance_lay_out(&instance, image->file, STACK_SIZE, HEAP_SIZE);
	instance_place(&instance, allocate_pages(instance.offsets[INSTANCE_PARTS]));
	operation = (void *)instance_address(&instance, symbol->st_value - LINK_BASE);
	instance_reset(&instance, NULL);
	instance_call(&instance, image->file->entries.start);
	state = instance.control->state;
	if (fork())
		for (size_t i = 0; i < operations; i++)
			operation(state, points + i * stride);
	_exit(0);
}

int main(int argc, char **argv)
{
	struct population *population = NULL;
	GError *error = NULL;
	struct image *image;

	g_assert(argc >= POPULATION);
	if (argv[POPULATION])
		population = population_load(&(struct population_source){ argv[POPULATION] }, NULL,
					     &error);
	g_assert_no_error(error);
	image = image_build(argv[WORKLOAD], &(struct build_settings){ .defines = argv[DEFINE] },
			    population ? population->objectives : 0, IMAGE_MEASURED, NULL, &error);
	g_assert_no_error(error);
	run(image, population, strtoul(argv[OPERATIONS], NULL, 10));
}
