/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A backend takes steps and hands back replays. */
#pragma once

#include "user/job/step.h"
#include "user/runner/protocol.h"

enum backend_kind {
	BACKEND_KERNEL,
	BACKEND_USER,
	BACKEND_PAPI,
};

/* Either call ends the run by failing. */
struct replay_sink {
	/* Each finished replay, in order. ->step indexes the steps; it is valid during the call. */
	bool (*take)(struct replay_sink *self, const struct pmc_replay *replay, GError **error);
	/* About ten times a second and after a signal: the replay under way has @operations done.
	 */
	bool (*progress)(struct replay_sink *self, uint64_t operations, GError **error);
	/* Set by the backend when a step's own workload is to blame, so that others can go on. */
	const struct step *culprit;
};

struct backend {
	const char *name;
	unsigned int cpu;
	struct counting_abilities abilities;
	const char *conditions; /* for the record, such as SPEC_CTRL; interned; may be null */

	/* Runs the steps in order. Each image, population and script is uploaded once, by address.
	 */
	bool (*run)(struct backend *self, const struct step *steps, size_t count,
		    struct replay_sink *sink, GError **error);
	/* Drops the uploads. Call it before freeing anything that a step pointed to. */
	void (*forget)(struct backend *self);
	void (*close)(struct backend *self);
};

struct backend *backend_open(enum backend_kind kind, unsigned int cpu, GError **error);
void backend_free(struct backend *backend);
DEFINE_OWNED(backend)

struct backend *kernel_backend_open(unsigned int cpu, GError **error);
struct backend *user_backend_open(unsigned int cpu, GError **error);
struct backend *papi_backend_open(unsigned int cpu, GError **error);
