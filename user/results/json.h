/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* JSON values as results show them. */
#pragma once

#include "user/base/table.h"

#include <jansson.h>
#include <stdio.h>

/* A whole number is an integer; NaN and the infinities are null. */
json_t *json_figure(double value);
/* Bytes that are not UTF-8 are replaced; null is null. */
json_t *json_text(const char *text);
/* On one line, with no newline. */
void json_print(const json_t *value, FILE *stream);

/* The member @key of @object: NaN, or "", where it is missing or of another type. */
double json_figure_at(const json_t *object, const char *key);
const char *json_text_at(const json_t *object, const char *key);

/*
 * An array of flat objects, with a column for each member of the first. The first @labels columns
 * name a row, so their numbers are never rounded.
 */
struct table *json_table(const json_t *rows, size_t labels);
