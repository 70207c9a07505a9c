/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The sections for results that are not runs: each shows one kind of struct record. */
#pragma once

#include "user/base/text.h"
#include "user/report/page/page.h"
#include "user/results/json.h"

/* Shows one record's @data, under a heading that already names the record and its machine. */
typedef void record_writer(struct page *page, const json_t *data);

/* @records is what load_records() gives. */
void report_records(struct page *page, const json_t *records);
record_writer report_stat;

record_writer report_tune;
record_writer report_reuse;
record_writer report_roofline;
record_writer report_ecm;

/* A table_viewer for a page. */
void report_view(void *page, const char *text, const struct table *table);
