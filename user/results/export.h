/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A results file in the forms that run prints, in bounded memory. */
#pragma once

#include "user/base/observer.h"
#include "user/results/store.h"
#include "user/results/summary.h"

/* Failed points and records are part of the JSON, and notices beside the other formats. */
bool export_summary(struct store *store, enum summary_format format, FILE *stream,
		    struct observer *observer, GError **error);

/* Where a workload has several runs, further columns tell them apart. */
bool export_samples(struct store *store, FILE *stream, struct observer *observer, GError **error);
