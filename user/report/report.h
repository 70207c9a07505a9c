/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Turns a results file into a page that says which workload wins, where, and why. */
#pragma once

#include "user/base/observer.h"
#include "user/report/analysis/stack.h"
#include "user/report/page/page.h"
#include "user/results/store.h"

/* All zero is the defaults. */
struct report_options {
	const char *event, *baseline;
	const char *scenarios; /* their numbers, as option_list keeps them */
	struct penalties penalties;
};

struct page *report_compose(struct store *store, const char *title,
			    const struct report_options *options, struct observer *observer,
			    GError **error);
