/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Tables within a JSON document: arrays of flat objects. */
#pragma once

#include <jansson.h>
#include <stdint.h>

#define BIN_CHOICES "coarse|fine"
enum bin_choice {
	BINS_COARSE,
	BINS_FINE,
};

/* With one member. */
json_t *row_new(const char *key, const char *text);
void row_set_figure(json_t *row, const char *key, double value);
void row_set_text(json_t *row, const char *key, const char *text);

/* A new row of @table that starts with the members of @head. It belongs to @document. */
json_t *rows_add(json_t *document, const char *table, json_t *head);

/* Likewise for each of the @bins that is not empty. @bins may be null. */
void rows_add_histogram(json_t *document, const char *table, json_t *head, const uint64_t *bins,
			enum bin_choice choice);

/* The rows of @table whose member @key equals that of @like, as a new array. */
json_t *rows_matching(const json_t *table, const json_t *like, const char *key);
