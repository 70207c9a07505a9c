/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Draws many figures in one run of gnuplot. */
#pragma once

#include "user/report/page/script.h"

/* The terminal's line for a script, such as would open a file that a user edits and runs. */
char *gnuplot_svg_terminal(const struct script *script);
char *gnuplot_pdf_terminal(const struct script *script);

/* Runs @commands in @folder, or with null in this one, and gives what they print. */
char *gnuplot_run(const char *commands, const char *folder, GError **error);

/* Cuts what gnuplot printed into its SVG documents, made small and fit to lie within HTML. */
GPtrArray *gnuplot_split_svg(const char *printed);
