/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What a page has gathered, between writing it up and writing it out. */
#pragma once

#include "user/report/page/page.h"
#include "user/report/page/script.h"

/* Markup, then perhaps a picture. */
struct block {
	GString *html;
	const char *name; /* of the picture's files */
	struct script script;
	bool folded; /* out of sight at first */
};

struct attachment {
	const char *name;
	char *text;
};

struct page {
	const char *title;
	GString *contents; /* the links to the sections */
	GPtrArray *blocks, *attachments;
	GPtrArray *coloured;	       /* workloads, by their colours */
	GHashTable *names;	       /* of files and anchors, in use */
	const char *section, *subject; /* the current headings */
	bool subject_shown, foldable, emulated;
	unsigned int folds;			 /* so far in this section */
	bool in_section, in_fold, among_figures; /* the elements that are still open */
	GString *missing;			 /* the items of a list that is yet to be shown */
};

extern const char page_style[];

/* Closes the open elements. */
void page_end_section(struct page *page);
