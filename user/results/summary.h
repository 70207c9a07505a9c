/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The summary of measurements as a table, CSV or JSON. CSV and JSON stream. */
#pragma once

#include "user/results/digest.h"

#include <jansson.h>
#include <stdio.h>

/* For option_choice. */
#define SUMMARY_FORMATS "table|csv|json"
enum summary_format {
	FORMAT_TABLE,
	FORMAT_CSV,
	FORMAT_JSON,
};

struct summary;

/* Writes nothing before the first measurement. */
struct summary *summary_new(FILE *stream, enum summary_format format);
void summary_free(struct summary *summary);
DEFINE_OWNED(summary)

/* Keeps no pointer to @measurement. */
bool summary_add(struct summary *summary, const struct measurement *measurement, GError **error);
/* Takes @digest over. */
void summary_add_digest(struct summary *summary, struct digest *digest);
/* Adds the key @name to the JSON, after "results". The other formats ignore it. */
void summary_attach(struct summary *summary, const char *name, json_t *value);
void summary_finish(struct summary *summary);
