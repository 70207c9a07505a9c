/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* How long work speaks to whoever started it, and learns that it should stop. */
#pragma once

#include "user/base/error.h"

struct observer {
	void (*notice)(struct observer *self, const char *text);
	/* @done runs from 0 to 1. False asks the work to stop. */
	bool (*progress)(struct observer *self, const char *activity, double done);
};

/* Both accept a null @observer. */
void observer_notice(struct observer *observer, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Call it at least ten times a second; it fails with "interrupted" after Ctrl-C. */
bool observer_progress(struct observer *observer, const char *activity, double done,
		       GError **error);
