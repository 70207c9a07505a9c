/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A table that was measured beforehand: a row a setting. */
#pragma once

#include "user/population/sheet/sheet.h"
#include "user/tune/subject/subject.h"

struct table_request {
	const char *path;
	struct sheet_hints hints;
	/* Lists of columns, one a line; each may be null. All other columns are knobs. */
	const char *minimise, *maximise, *ignore;
};

struct tunable *table_subject_open(const struct table_request *request, struct observer *observer,
				   GError **error);
