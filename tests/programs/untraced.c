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
#include <sys/syscall.h>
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

/*
 * Calls @operation with RSP where the probe has it, and touches nothing else. Near a cache's
 * capacity, one more line of stack changes the misses by a few in a hundred.
 */
static void work_and_exit(const struct pmc_control *control, void *operation, const char *points,
			  size_t stride, size_t operations)
{
	register const char *point __asm__("r12") = points;
	register uint64_t state __asm__("r13") = control->state;
	register size_t step __asm__("r14") = stride;
	register size_t left __asm__("r15") = operations;

	__asm__ volatile("lea -16(%[stack]), %%rsp\n"
			 "1: mov %[state], %%rdi\n"
			 "mov %[point], %%rsi\n"
			 "call *%[operation]\n"
			 "add %[step], %[point]\n"
			 "dec %[left]\n"
			 "jnz 1b\n"
			 "xor %%edi, %%edi\n"
			 "mov %[exit], %%eax\n"
			 "syscall"
			 : [point] "+r"(point), [left] "+r"(left)
			 : [state] "r"(state), [step] "r"(step), [operation] "b"(operation),
			   [stack] "a"(control->stack), [exit] "i"(SYS_exit_group));
}

static void run(const struct image *image, const struct population *population, size_t operations)
{
	size_t stride = population ? population->objectives * sizeof(double) : 0;
	char *points = allocate_pages(operations * stride + 1);
	g_autoptr(GHashTable) symbols = symbols_new();
	struct instance instance;
	const GElf_Sym *symbol;

	if (population)
		memcpy(points, population->points, operations * stride);
	symbols_read(symbols, image->elf);
	symbol = g_hash_table_lookup(symbols, population ? "archive_insert" : "workload_step");
	instance_lay_out(&instance, image->file, STACK_SIZE, HEAP_SIZE);
	instance_place(&instance, allocate_pages(instance.offsets[INSTANCE_PARTS]));
	instance_reset(&instance, NULL);
	instance_call(&instance, image->file->entries.start);
	if (fork())
		work_and_exit(instance.control,
			      instance_address(&instance, symbol->st_value - LINK_BASE), points,
			      stride, operations);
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
