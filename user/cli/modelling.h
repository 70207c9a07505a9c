/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What pmcctl roofline and pmcctl ecm have in common. */
#pragma once

#include "user/cli/command.h"
#include "user/model/bounds/model.h"
#include "user/results/summary.h"

struct modelling_settings {
	struct job job;
	struct model_request request;
	enum summary_format format;
	const char *description, *results;
};

#define MODELLING(name) offsetof(struct modelling_settings, name)

/* Each fills a struct modelling_settings. */
extern const struct option_spec modelling_machine_options[], modelling_timing_options[],
	modelling_output_options[];

/* @usual, which ends with null, is the workloads where neither one nor a population is given. */
bool modelling_run(const struct model *model, const char *const *usual,
		   struct invocation *invocation, GError **error);
