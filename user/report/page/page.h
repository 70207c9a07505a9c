/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* One HTML page, written from top to bottom. Whatever text it is given stays text. */
#pragma once

#include "user/report/page/figure.h"

struct page;

struct page *page_new(const char *title);
void page_free(struct page *page);
DEFINE_OWNED(page)

/* A heading in the table of contents. It appears only if something follows it. */
void page_section(struct page *page, const char *title);

/*
 * A smaller heading, for what was measured; "" shows none. It too waits for something to follow.
 * If @emulated, every figure and table is marked so until the next heading.
 */
void page_subject(struct page *page, const char *title, bool emulated);
/* The same, but of these only a section's first lies open. */
void page_foldable_subject(struct page *page, const char *title, bool emulated);
bool page_is_emulated(const struct page *page);

/* The colour that @workload has all over the page. */
unsigned int page_colour(struct page *page, const char *workload);

void page_text(struct page *page, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* A conclusion, set off from the rest. */
void page_finding(struct page *page, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Small print. */
void page_note(struct page *page, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Says that @what is absent, and that @option collects it. */
void page_missing(struct page *page, const char *what, const char *option);

/* Also a CSV and a LaTeX file. One with no rows is left out. */
void page_table(struct page *page, const char *title, const struct table *table);
/* The same, with a @caption below it. */
void page_captioned_table(struct page *page, const char *title, const struct table *table,
			  const char *caption);
/* The same, for a table whose last column is to be typed. */
void page_commands(struct page *page, const char *title, const struct table *table);

/*
 * Also a CSV, SVG, PDF and gnuplot file. One with no points is left out. @caption says how to read
 * it, and may be null. Neighbouring figures share a row where the window is wide.
 */
void page_figure(struct page *page, struct figure *figure, const char *caption);

/* Draws the figures. @folder, which takes the files named above, may be null. */
bool page_write(struct page *page, FILE *stream, const char *folder, GError **error);
