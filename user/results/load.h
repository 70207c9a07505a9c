/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Reading a results file. */
#pragma once

#include "user/results/digest.h"
#include "user/results/store.h"

#include <stdio.h>

/* A digest of every run, oldest first. */
GPtrArray *load_digests(struct store *store, GError **error);

/*
 * The run with its generations, outcomes and sizes, and the ->values of @event: of every event for
 * null, and of none for "".
 */
struct measurement *load_samples(struct store *store, const struct digest *digest,
				 const char *event, GError **error);

/* Takes @count of a series' ->raw values, from @first on. */
typedef void raw_visitor(const uint64_t *raw, size_t count, size_t first, void *context);

/* All of them in order, in bounded memory. */
bool load_raw(struct store *store, const struct digest *digest, const struct series *series,
	      raw_visitor *visit, void *context, GError **error);

/* The sample arrays of @slice start at sample @first and hold ->sample_count. */
typedef bool slice_visitor(const struct measurement *slice, size_t first, void *context,
			   GError **error);

/* What load_samples() gives, a slice at a time, in bounded memory. */
bool load_slices(struct store *store, const struct digest *digest, const char *event,
		 slice_visitor *visit, void *context, GError **error);

/*
 * An array of {kind, name, created, host, cpu, emulated, data}, oldest first: the records of @kind,
 * or with null all of them.
 */
json_t *load_records(struct store *store, const char *kind, GError **error);

/* An array of {source, options, host, created, message}. */
json_t *load_failures(struct store *store, GError **error);

/* Writes as CSV the plain table called @name, or for KIND.KEY that array of each such record. */
bool load_table_as_csv(struct store *store, const char *name, FILE *stream, GError **error);
