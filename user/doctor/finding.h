/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What the doctor found, topic by topic. */
#pragma once

#include "user/base/error.h"

#include <stdio.h>

enum severity {
	FINDING_FINE,
	FINDING_DISTURBS, /* measurements work, but may vary or mislead */
	FINDING_PREVENTS, /* something cannot be measured */
};

/* Its strings are static or interned. */
struct finding {
	const char *topic;
	enum severity severity;
	const char *text;
	const char *remedy; /* null where none is needed, or ->text gives it */
};

/* An empty array of struct finding. */
GArray *findings_new(void);
void findings_add(GArray *findings, const char *topic, enum severity severity, const char *text,
		  const char *remedy);
void findings_print(const GArray *findings, FILE *stream);
