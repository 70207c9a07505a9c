// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "common/sampler/sampler.h"

const char *script_check(const struct pmc_stretch *script, size_t length,
			 struct script_totals *totals)
{
	*totals = (struct script_totals){ 0 };
	if (!length || script[0].action != PMC_START)
		return "a script must begin by starting the image";
	for (const struct pmc_stretch *stretch = script; stretch < script + length; stretch++) {
		if (stretch->action >= PMC_ACTIONS)
			return "the script has an unknown action";
		if (stretch->action == PMC_START || stretch->action == PMC_FINISH)
			continue;
		if (stretch->count > PMC_MAX_SAMPLES)
			return "a stretch of the script is longer than 2^31";
		if (stretch->action == PMC_SKIP) {
			totals->operations += stretch->count;
			continue;
		}
		totals->samples += stretch->count;
		if (stretch->action == PMC_REPEAT_WARM || stretch->action == PMC_REPEAT_COLD) {
			totals->operations++;
			totals->repeats = true;
		} else if (!stretch->operations) {
			return "a sample must cover at least one operation";
		} else if (stretch->action == PMC_MEASURE) {
			totals->operations += stretch->count * stretch->operations;
		}
		if (totals->samples > PMC_MAX_SAMPLES)
			return "a replay may keep at most 2^31 samples";
	}
	return NULL;
}
