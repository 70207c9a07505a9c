// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The box tree without its cache of repeats, to compare structures alone. */
#define BOXTREE_CACHE 0

#include "boxtree.c" // NOLINT(bugprone-suspicious-include)
