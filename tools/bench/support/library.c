// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * library OBJECTIVES: offers the points on standard input to the shared box tree library. Prints
 * the nanoseconds an offer, at best of three rounds, and the final size.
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

int main(int argc, char **argv)
{
	g_autoptr(GArray) values = g_array_new(false, false, sizeof(double));
	unsigned int objectives = argc == 2 ? atoi(argv[1]) : 0;
	double value, best = INFINITY;
	size_t size = 0;

	while (objectives && scanf("%lf", &value) == 1)
		g_array_append_val(values, value);
	for (int round = 0; round < ROUNDS; round++) {
		struct pmc_boxtree *tree = pmc_boxtree_create(objectives);
		const double *point = (double *)values->data, *end = point + values->len;
		double start = cpu_nanoseconds();

		if (!tree) {
			perror("library OBJECTIVES");
			return 2;
		}
		for (; point + objectives <= end; point += objectives)
			pmc_boxtree_insert(tree, point, NULL);
		best = fmin(best, cpu_nanoseconds() - start);
		size = pmc_boxtree_size(tree);
		pmc_boxtree_destroy(tree);
	}
	printf("%.2f %zu\n", best * objectives / values->len, size);
	return 0;
}
