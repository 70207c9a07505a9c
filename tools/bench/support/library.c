// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * library OBJECTIVES: offers the points on standard input to the shared box tree library. Prints
 * the nanoseconds an offer, at best of three rounds, and the final size. Like pmcctl, it subtracts
 * the cost of calling an empty function.
 */
#include <glib.h>
#include <math.h>
#include <pmcbench/boxtree.h>
#include <stdio.h>
#include <time.h>

#define ROUNDS 3

static double cpu_nanoseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return 1e9 * now.tv_sec + now.tv_nsec;
}

[[gnu::noinline]] static enum pmc_boxtree_result do_nothing(struct pmc_boxtree *tree,
							    const double *point, void *payload)
{
	__asm__ volatile("" : : "r"(tree), "r"(point), "r"(payload));
	return PMC_BOXTREE_REJECTED;
}

[[gnu::always_inline]] static inline double
time_offers(typeof(pmc_boxtree_insert) *insert, struct pmc_boxtree *tree, const GArray *points)
{
	size_t objectives = g_array_get_element_size((GArray *)points) / sizeof(double);
	const double *point = (double *)points->data, *end = point + points->len * objectives;
	double start = cpu_nanoseconds();

	for (; point < end; point += objectives)
		insert(tree, point, nullptr);
	return (cpu_nanoseconds() - start) / points->len;
}

static GArray *read_points(unsigned int objectives)
{
	GArray *points = g_array_new(false, false, objectives * sizeof(double));
	double point[PMC_BOXTREE_MAX_OBJECTIVES];

	// NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): it stops at a bad word
	for (size_t i = 0; scanf("%lf", &point[i % objectives]) == 1;)
		if (++i % objectives == 0)
			g_array_append_vals(points, point, 1);
	return points;
}

int main(int argc, char **argv)
{
	unsigned int objectives = argc == 2 ? strtoul(argv[1], nullptr, 10) : 0;
	double best = INFINITY, overhead = INFINITY;
	g_autoptr(GArray) points = nullptr;
	size_t size = 0;

	if (!objectives || objectives > PMC_BOXTREE_MAX_OBJECTIVES) {
		fputs("Usage: library OBJECTIVES <POINTS\n", stderr);
		return 2;
	}
	points = read_points(objectives);
	for (int round = 0; round < ROUNDS; round++) {
		struct pmc_boxtree *tree = pmc_boxtree_create(objectives);

		overhead = fmin(overhead, time_offers(do_nothing, tree, points));
		best = fmin(best, time_offers(pmc_boxtree_insert, tree, points));
		size = pmc_boxtree_size(tree);
		pmc_boxtree_destroy(tree);
	}
	printf("%.2f %zu\n", best - overhead, size);
	return 0;
}
