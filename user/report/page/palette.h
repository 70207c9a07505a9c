/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Colours that readers with any common colour blindness can tell apart. */
#pragma once

/* Such as "0072b2", for a colour as figure.h numbers them. */
const char *palette_rgb(unsigned int colour);

/* How many times the colours ran out before @colour; lines then differ by their dashes. */
unsigned int palette_lap(unsigned int colour);
