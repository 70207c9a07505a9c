/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A list of one CPU's events under its vendor's names: a JSON file, or libpfm4. */
#pragma once

#include "user/base/cleanup.h"
#include "user/events/encoding.h"

typedef void event_visitor(const char *name, const char *description, void *data);

struct event_source {
	/* False with no error for a name that it does not know. @description is interned. */
	bool (*find)(struct event_source *self, const char *name, struct encoding *encoding,
		     const char **description, GError **error);
	void (*each)(struct event_source *self, event_visitor *visit, void *data);
	void (*close)(struct event_source *self);
};

/* @path is a file of intel/perfmon, or of Linux's pmu-events. @pmu must outlive both kinds. */
struct event_source *perfmon_open(const char *path, const struct pmc_pmu *pmu, GError **error);

/* Loads nothing until it is asked. */
struct event_source *libpfm_open(const struct pmc_pmu *pmu);
