// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Times the reader on files of several shapes, and the optimisers beside pagmo's. */
#include "user/population/population.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define FILE_BYTES (30 << 20)
#define PAGMO "build/bench/pagmo"
#define TRIES 3
#define SEEDS 3
#define STUDY_SEEDS 100

static const struct shape {
	const char *name, *format;
	unsigned int objectives;
	char delimiter, mark;
	double scale;
	long bytes;
} shapes[] = {
	{ "3 objectives, 17 digits, spaces", "%.17g", 3, ' ', '.', 1, FILE_BYTES },
	{ "10 objectives, NumPy's format, commas", "%.18e", 10, ',', '.', 1, FILE_BYTES },
	{ "2 objectives, 6 digits, tabs", "%.6g", 2, '\t', '.', 1, FILE_BYTES },
	{ "3 objectives, integers, commas", "%.0f", 3, ',', '.', 1e5, FILE_BYTES },
	{ "3 objectives, decimal commas", "%.15g", 3, ';', ',', 1, FILE_BYTES },
	{ "3 objectives, quoted", "\"%.17g\"", 3, ',', '.', 1, FILE_BYTES },
	{ "a small file, 1,000 points", "%.17g", 3, ' ', '.', 1, 60000 },
};

static const struct evolution study[] = {
	{ "nsga2", .size = 56 }, { "nsga2", .size = 208 }, { "nsga2", .size = 528 },
	{ "moead", .size = 55 }, { "moead", .size = 210 }, { "moead", .size = 528 },
	{ "ihs", .size = 55 },	 { "ihs", .size = 210 },   { "ihs", .size = 528 },
};

static void ignore_notice(struct observer *self [[maybe_unused]], const char *text [[maybe_unused]])
{
}

static bool go_on(struct observer *self [[maybe_unused]], const char *activity [[maybe_unused]],
		  double done [[maybe_unused]])
{
	return true;
}

/* In seconds of CPU. With an observer, loading includes the survey for the note. */
static double time_load(const struct population_source *source)
{
	struct observer observer = { ignore_notice, go_on };
	g_autoptr(GError) error = nullptr;
	clock_t start = clock();
	OWNED(population) population = population_load(source, &observer, &error);

	if (!population) {
		fprintf(stderr, "%s\n", error->message);
		exit(EXIT_FAILURE);
	}
	return (double)(clock() - start) / CLOCKS_PER_SEC;
}

static void write_shape(const struct shape *shape, FILE *stream)
{
	for (long written = 0; written < shape->bytes;) {
		for (unsigned int i = 1; i <= shape->objectives; i++) {
			char text[G_ASCII_DTOSTR_BUF_SIZE];

			snprintf(text, sizeof(text), shape->format, drand48() * shape->scale);
			written += fprintf(stream, "%s%c", g_strdelimit(text, ".", shape->mark),
					   i < shape->objectives ? shape->delimiter : '\n');
		}
	}
	fflush(stream);
}

static void time_reader(const struct shape *shape)
{
	FILE *stream = tmpfile();
	g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fileno(stream));
	double best = INFINITY;

	write_shape(shape, stream);
	for (int i = 0; i < TRIES; i++)
		best = MIN(best, time_load(&(struct population_source){ path }));
	printf("%-40s %8.2f ms %6.0f MB/s\n", shape->name, best * 1e3, shape->bytes / best / 1e6);
	fclose(stream);
}

/* In seconds of CPU; NAN where the peer has not been built. */
static double time_pagmo(const struct evolution *evolution)
{
	g_autofree char *command = g_strdup_printf(PAGMO " %s %lu %lu", evolution->optimiser,
						   evolution->size, evolution->seed.value);
	g_autofree char *milliseconds = nullptr;
	int status;

	if (!g_spawn_command_line_sync(command, &milliseconds, nullptr, &status, nullptr) || status)
		return NAN;
	return g_ascii_strtod(milliseconds, nullptr) / 1e3;
}

static double time_optimiser(const struct evolution *evolution)
{
	struct population_source source = { .evolution = *evolution };
	double ours = 0, theirs = 0;

	source.evolution.variables = 15;
	source.evolution.generations = 300;
	for (uint64_t seed = 1; seed <= SEEDS; seed++) {
		source.evolution.seed = (struct seed){ seed, true };
		ours += time_load(&source) / SEEDS;
		theirs += time_pagmo(&source.evolution) / SEEDS;
	}
	printf("%-5s %3lu on DTLZ1, 300 generations %14.2f ms", evolution->optimiser,
	       evolution->size, ours * 1e3);
	if (isnan(theirs))
		puts("   to compare: make " PAGMO);
	else
		printf("   pagmo %8.2f ms %5.1fx\n", theirs * 1e3, theirs / ours);
	return ours;
}

int main(void)
{
	double one_seed = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++)
		time_reader(&shapes[i]);
	for (size_t i = 0; i < G_N_ELEMENTS(study); i++)
		one_seed += time_optimiser(&study[i]);
	printf("at that rate, %d seeds of each take %.1f s\n", STUDY_SEEDS, one_seed * STUDY_SEEDS);
	return EXIT_SUCCESS;
}
