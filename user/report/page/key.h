/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The key below a figure, and the strokes and points by which it tells curves apart. */
#pragma once

#include "user/report/page/figure.h"

/* In gnuplot's words. */
const char *stroke_of(const struct curve *curve);
const char *fill_of(const struct curve *curve);
int point_type_of(const struct curve *curve);

/* Adds @curve to the array @key, unless it has no label or a label that is there already. */
void key_add(GPtrArray *key, const struct curve *curve);

int key_rows(const GPtrArray *key);

/* Draws it at the foot of a figure that is @height pixels high. */
void key_draw(const GPtrArray *key, double height, GString *commands);
