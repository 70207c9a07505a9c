// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/image/image.h"

#define FIELD(name) offsetof(struct build_settings, name)
#define MOST_COPIES 1000000

const struct option_spec build_options[] = {
	{ "define", "NAME=VALUE", "Define a macro", option_list, FIELD(defines), .letter = 'D' },
	{ "include", "DIR", "Look for headers here", option_list, FIELD(includes), .letter = 'I' },
	{ "cflags", "FLAGS", "Compiler flags, after the default ones", option_list, FIELD(cflags) },
	{ "cc", "PROGRAM", "The C compiler (default cc)", option_text, FIELD(cc) },
	{ "cxx", "PROGRAM", "The C++ compiler (default c++)", option_text, FIELD(cxx) },
	{ "asm", "TEXT", "Measure this assembly, in Intel syntax", option_text, FIELD(snippet) },
	{ "asm-init", "TEXT", "Assembly to run first, not measured", option_text,
	  FIELD(snippet_init) },
	{ "unroll", "N", "Copies of the snippet (default 1000)", option_count, FIELD(unroll), 1,
	  MOST_COPIES },
	{ "loop", "N", "Times to run through the copies (default 1)", option_count, FIELD(loop), 0,
	  UINT32_MAX },
	{ "alignment", "BYTES", "Align the first copy to this (default 64)", option_count,
	  FIELD(alignment), 1, PMC_PAGE_SIZE },
	{ "alignment-offset", "BYTES", "Start it this far past the boundary", option_count,
	  FIELD(alignment_offset), 0, PMC_PAGE_SIZE - 1 },
	{},
};
