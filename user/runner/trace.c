// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Runs the script on a traced image, which hands over its records whenever they fill their area. */
#include "user/runner/trace.h"

#include "user/runner/confine.h"

#include <asm/prctl.h>
#include <sys/syscall.h>

void trace_image(struct runner *runner)
{
	struct trace_area *area = &((struct trace_report *)runner->report)->area;
	uintptr_t image = (uintptr_t)instance_address(&runner->instance, 0);
	struct sampler *sampler = &runner->sampler;
	struct pmc_replay replay = {};
	long status = own_call(SYS_arch_prctl, ARCH_SET_GS, (long)area, 0);

	if (status)
		give_up(runner, "point GS at its trace", -status);
	area->text += image;
	area->table += image;
	area->code += image;
	area->points = (uintptr_t)sampler->points;
	area->stack_top = (uintptr_t)(area->stack + sizeof(area->stack));
	area->record_hook = trace_record_hook;
	area->jump_hook = trace_jump_hook;
	sampler->replay = &replay;
	confine(runner, false);
	sampler_begin(sampler);
	while (sampler_prepare(sampler)) {
		sampler_run_window(sampler);
		runner->report->operations = sampler->operations;
	}
	runner->report->digest = replay.digest;
	sampler->replay = nullptr;
	area->finished = true;
	hand_over();
}
