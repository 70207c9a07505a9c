/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Turns a results file into a page that says which workload wins, where, and why. */
#pragma once

#include "user/base/observer.h"
#include "user/report/page/page.h"
#include "user/results/store.h"

struct page *report_compose(struct store *store, const char *title, GError **error);
