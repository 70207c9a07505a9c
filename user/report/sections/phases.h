/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The phase diagram of winners. */
#pragma once

#include "user/report/page/page.h"

/* One for each struct phases in @diagrams. False if rivals met at only one number of objectives. */
bool write_phases(struct page *page, const GPtrArray *diagrams);
