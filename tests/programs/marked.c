// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* marked SCENARIO: programs whose page faults and instructions are known, for pmcctl stat. */
#include <pmcbench/region.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define PAGE 4096
#define WORKERS 4

static void fault(size_t pages)
{
	volatile char *memory = mmap(NULL, pages * PAGE, PROT_READ | PROT_WRITE,
				     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	madvise((void *)memory, pages * PAGE, MADV_NOHUGEPAGE);
	for (size_t i = 0; i < pages; i++)
		memory[i * PAGE] = 1;
	munmap((void *)memory, pages * PAGE);
}

static void fault_in(const char *region, size_t pages)
{
	pmc_region_begin(region);
	fault(pages);
	pmc_region_end(region);
}

static void nested(void)
{
	char name[16];

	fault(1);
	pmc_region_begin("outer");
	for (int i = 0; i < 10; i++) {
		snprintf(name, sizeof(name), "%s", i % 2 ? "odd" : "even");
		fault_in(name, i % 2 ? 30 : 700);
	}
	pmc_region_end("outer");
	fault_in("odd", 5);
}

/* Worker N faults N thousand times. */
static void *work(void *number)
{
	char name[16];

	snprintf(name, sizeof(name), "worker%zu", *(size_t *)number);
	prctl(PR_SET_NAME, name);
	fault(1);
	fault_in("work", 1000 * *(size_t *)number);
	return NULL;
}

static void *work_with_helper(void *number)
{
	size_t next = *(size_t *)number + 1;
	pthread_t helper;

	pthread_create(&helper, NULL, work, &next);
	work(number);
	pthread_join(helper, NULL);
	return NULL;
}

/* The first two have ended before the others start. */
static void threads(void)
{
	for (size_t number = 1; number < WORKERS; number += 2) {
		pthread_t thread;

		pthread_create(&thread, NULL, work_with_helper, &number);
		pthread_join(thread, NULL);
	}
}

static void *threads_when_told(void *unused)
{
	puts("ready");
	fflush(stdout);
	getchar();
	threads();
	return unused;
}

static void waiting(void)
{
	pthread_t thread;

	pthread_create(&thread, NULL, threads_when_told, NULL);
	pthread_join(thread, NULL);
}

static void *fault_briefly(void *unused)
{
	fault(1);
	fault_in("brief", 10);
	return unused;
}

static void crowd(void)
{
	pthread_t all[100];

	for (int round = 0; round < 10; round++) {
		for (size_t i = 0; i < sizeof(all) / sizeof(*all); i++)
			pthread_create(&all[i], NULL, fault_briefly, NULL);
		for (size_t i = 0; i < sizeof(all) / sizeof(*all); i++)
			pthread_join(all[i], NULL);
	}
}

static void forked(void)
{
	pid_t child;

	pmc_region_begin("both");
	child = fork();
	fault_in(child ? "parent" : "child", child ? 1000 : 2000);
	pmc_region_end("both");
	wait(NULL);
}

static void unbalanced(void)
{
	for (int i = 0; i < 100; i++)
		pmc_region_end("stray");
	pmc_region_end("another");
	pmc_region_begin("forgotten");
}

static void crossed(void)
{
	pmc_region_begin("first");
	pmc_region_begin("second");
	pmc_region_end("first");
	pmc_region_end("second");
}

static void crash(void)
{
	fault(1);
	fault_in("before", 100);
	abort();
}

static void recursive(void)
{
	for (int depth = 0; depth < 1000; depth++)
		pmc_region_begin("itself");
	for (int depth = 0; depth < 1000; depth++)
		pmc_region_end("itself");
}

static void deep(void)
{
	for (int depth = 0; depth < 100; depth++)
		pmc_region_begin(depth % 2 ? "odd" : "even");
	for (int depth = 100; depth--;)
		pmc_region_end(depth % 2 ? "odd" : "even");
}

/* The name changes, and its address does not. */
static void numerous(void)
{
	static char name[16];

	for (int i = 0; i < 2 * 50000; i++) {
		snprintf(name, sizeof(name), "%d", i % 50000);
		pmc_region_begin(name);
		pmc_region_end(name);
	}
}

static void odd_names(void)
{
	fault_in("<script>\"=1,\xff\n", 1);
	fault_in("=cmd", 1);
}

static void instructions(void)
{
	for (int i = 0; i < 10; i++) {
		pmc_region_begin("empty");
		pmc_region_end("empty");
		pmc_region_begin("thousand");
		__asm__ volatile(".rept 1000\n\tnop\n\t.endr");
		pmc_region_end("thousand");
	}
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*play)(void);
	} scenarios[] = {
		{ "nested", nested },
		{ "threads", threads },
		{ "waiting", waiting },
		{ "crowd", crowd },
		{ "forked", forked },
		{ "unbalanced", unbalanced },
		{ "crossed", crossed },
		{ "crash", crash },
		{ "recursive", recursive },
		{ "odd-names", odd_names },
		{ "instructions", instructions },
		{ "deep", deep },
		{ "numerous", numerous },
	};

	for (size_t i = 0; argc == 2 && i < sizeof(scenarios) / sizeof(*scenarios); i++) {
		if (!strcmp(argv[1], scenarios[i].name)) {
			scenarios[i].play();
			return EXIT_SUCCESS;
		}
	}
	return EXIT_FAILURE;
}
