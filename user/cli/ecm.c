// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/cli/modelling.h"
#include "user/model/trace/specimen.h"

static bool parse_macro(const struct option_spec *option, const char *text, void *field,
			GError **error)
{
	if (!g_regex_match_simple("^[A-Za-z_][A-Za-z_0-9]*$", text, 0, 0))
		return reject(error, "'%s' is not the name of a macro", text);
	return option_text(option, text, field, error);
}

static const struct option_spec model_options[] = {
	{ "size-macro", "NAME", "The macro that sets the size of a loop's data (N)", parse_macro,
	  MODELLING(request.macro) },
	{},
};

static bool predict(struct invocation *invocation, GError **error)
{
	static const char *const streaming[] = { "load", "copy", "triad", "schoenauer", nullptr };

	return modelling_run(&ecm_model, streaming, invocation, error);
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

static const struct command ecm_definition = {
	.name = "ecm",
	.operands = "[WORKLOAD...]",
	.summary = "Predict a loop's cycles with its data in each cache, and its scaling",
	.examples = "pmcctl ecm\n"
		    "pmcctl ecm stencil.c --size-macro WIDTH -o results.db\n"
		    "pmcctl ecm schoenauer --machine examples/machines/sandy-bridge.ini",
	.groups = groups,
	.settings_size = sizeof(struct modelling_settings),
	.run = predict,
};
REGISTER_COMMAND(ecm_definition);
