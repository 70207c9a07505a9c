// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/report/page/palette.h"

#include "user/report/page/figure.h"

/* Okabe and Ito's palette, without its yellow, which a thin line on white cannot carry. */
static const char *const strong[] = { "0072b2", "d55e00", "009e73", "cc79a7",
				      "e69f00", "56b4e9", "000000" };

/* Paul Tol's light scheme, then three of his muted one. */
static const char *const pale[] = { "77aadd", "ee8866", "eedd88", "44bb99", "ffaabb", "99ddff",
				    "aaaa00", "bbcc33", "882255", "332288", "117733" };

const char *palette_rgb(unsigned int colour)
{
	if (colour == COLOUR_GREY)
		return "b4b8bd";
	if (colour == COLOUR_SLATE)
		return "44546a";
	if (colour > COLOUR_GREY)
		return pale[(colour - COLOUR_PART(0)) % G_N_ELEMENTS(pale)];
	return strong[colour % G_N_ELEMENTS(strong)];
}

unsigned int palette_lap(unsigned int colour)
{
	return colour < COLOUR_GREY ? colour / G_N_ELEMENTS(strong) : 0;
}
