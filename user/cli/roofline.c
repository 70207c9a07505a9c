// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/cli/modelling.h"
#include "user/model/trace/specimen.h"

static const struct option_spec model_options[] = {
	{ "counters", nullptr, "Count flops and cache traffic, as far as the PMU can (trace them)",
	  option_flag, MODELLING(request.counters) },
	{},
};

static bool place(struct invocation *invocation, GError **error)
{
	static const char *const none[] = { nullptr };

	return modelling_run(&roofline_model, none, invocation, error);
}

static const struct option_group groups[] = {
	{ "Machine", modelling_machine_options },
	{ "Model", model_options },
	{ "Tracing", specimen_options, MODELLING(job) },
	{ "Timing", modelling_timing_options },
	{ "Points for an archive", population_options, MODELLING(job.population) },
	{ "Compiling", build_options, MODELLING(job.build) },
	{ "Output", modelling_output_options },
	{},
};

static const struct command roofline_definition = {
	.name = "roofline",
	.operands = "[WORKLOAD...]",
	.summary = "Measure this machine's ceilings, and place workloads under them",
	.examples = "pmcctl roofline --save here.ini\n"
		    "pmcctl roofline triad matmul -D N=256 --machine here.ini -o results.db\n"
		    "pmcctl roofline list boxtree --population points.csv",
	.groups = groups,
	.settings_size = sizeof(struct modelling_settings),
	.run = place,
};
REGISTER_COMMAND(roofline_definition);
