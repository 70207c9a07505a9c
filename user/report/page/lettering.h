/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Users' text within a gnuplot script. gnuplot guesses badly at its size, so the layout is ours. */
#pragma once

/* In pixels. */
#define FIGURE_WIDTH 480
#define LETTER 7
#define LINE 18

/* A string literal of at most @longest letters, which is only ever text. Interned. */
const char *quoted(const char *text, long longest, bool is_tick);

/* About how many pixels that takes. */
int width_of(const char *text, long longest);
