/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Measures jobs. A bench keeps its images, its last population and its backend between calls. */
#pragma once

#include "user/backend/backend.h"
#include "user/job/job.h"
#include "user/measure/workshop.h"

/* The activity under which a bench reports the progress of its replays. */
#define BENCH_MEASURING "Measuring"

/* A job and what came of it. The caller sets the first two fields and zeroes the rest. */
struct trial {
	const struct job *job;
	FILE *front; /* where an archive prints its final members; may be null */

	struct measurement *measurement;
	GError *error; /* why there is no measurement */
};

void trial_clear(struct trial *trial);

/* What follows when one job fails by its own fault. */
enum bench_policy {
	BENCH_STOP,    /* its error becomes that of bench_measure() */
	BENCH_CARRY_ON /* its error stays in its trial */
};

struct bench;

struct bench *bench_new(enum bench_policy policy, struct observer *observer);
void bench_free(struct bench *bench);
DEFINE_OWNED(bench)

/*
 * Neighbours that share a population, a backend and a CPU run as one batch, taking turns repeat by
 * repeat. It fails when nothing more can be measured, as after Ctrl-C or without the module.
 */
bool bench_measure(struct bench *bench, struct trial *trials, size_t count, GError **error);

/* Loads the population of @job ahead of bench_measure(), unless the bench holds it already. */
bool bench_load(struct bench *bench, const struct job *job, GError **error);

/* What bench_load() loaded last, or null. It stays the bench's. */
struct population *bench_population(struct bench *bench);

/* Builds every image that @job may need, and runs nothing. */
bool bench_prepare(struct bench *bench, const struct job *job, GError **error);

/* What @job runs on. It stays open until a job names another backend or CPU. */
struct backend *bench_backend(struct bench *bench, const struct job *job, GError **error);

struct workshop *bench_workshop(struct bench *bench);
