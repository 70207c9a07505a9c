// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "kernel/window.h"

#include "kernel/guard.h"
#include "kernel/processor.h"
#include "kernel/refusal.h"

#include <asm/fpu/api.h>
#include <asm/trapnr.h>
#include <linux/cpumask.h>
#include <linux/irqflags.h>
#include <linux/preempt.h>
#include <linux/smp.h>

struct window {
	unsigned long flags;
	struct mitigations mitigations;
};

static int window_open(struct window *window, unsigned int cpu, const char **why)
{
	if (cpu >= nr_cpu_ids || !cpu_online(cpu))
		return refuse(why, -ENODEV, "the CPU is offline; choose another with --cpu");
	preempt_disable();
	if (smp_processor_id() != cpu) {
		preempt_enable();
		return refuse(why, -EXDEV, "the client's thread is not pinned to the measured CPU");
	}
	kernel_fpu_begin_mask(KFPU_387 | KFPU_MXCSR);
	local_irq_save(window->flags);
	guard_hold_nmis();
	mitigations_lift(&window->mitigations);
	return 0;
}

static void window_close(const struct window *window)
{
	mitigations_restore(&window->mitigations);
	guard_release_nmis();
	local_irq_restore(window->flags);
	kernel_fpu_end();
	preempt_enable();
}

int window_survey(struct venue *venue, const char **why)
{
	struct window window;
	int error = window_open(&window, venue->cpu, why);

	if (error)
		return error;
	pmu_enumerate(&this_processor, &venue->pmu);
	venue->no_pmu_cause = pmu_verify(&this_processor, &venue->pmu);
	venue->spec_ctrl = processor_spec_ctrl();
	window_close(&window);
	return 0;
}

static void run_sampler(void *sampler)
{
	sampler_run_window(sampler);
}

static int sample_guarded(struct sampler *sampler, struct pmc_fault *fault)
{
	const struct instance *instance = sampler->instance;
	void *thread_pointer = instance_address(instance, instance->image->thread_pointer);
	struct guard_fault caught;

	if (guard_call(run_sampler, sampler, thread_pointer, &caught))
		return 0;
	sampler_describe_fault(sampler, caught.instruction,
			       caught.vector == X86_TRAP_PF ? caught.address : 0, fault);
	fault->vector = caught.vector;
	fault->error_code = caught.error_code;
	return WINDOW_FAULTED;
}

static void widen_long_sample(const struct pmc_pmu *pmu, const struct pmc_pass *pass,
			      struct sampler *sampler)
{
	u64 counts[PMC_MAX_COUNTERS];

	for (unsigned int i = 0; i < pass->count; i++)
		counts[i] = pmu_read(&this_processor, pmu, &pass->counters[i]);
	sampler_widen(sampler, counts);
}

static int sample_counted(const struct pmc_pmu *pmu, const struct pmc_pass *pass,
			  struct sampler *sampler, struct pmc_fault *fault, const char **why)
{
	struct pmu_saved saved;
	const char *obstacle = pmu_claim(&this_processor, pmu, pass, &saved);
	int status;

	if (obstacle)
		return refuse(why, -EIO, obstacle);
	status = sample_guarded(sampler, fault);
	if (!status && sampler->long_sample)
		widen_long_sample(pmu, pass, sampler);
	pmu_release(&this_processor, &saved);
	return status;
}

int window_run(const struct venue *venue, const struct pmc_pass *pass, struct sampler *sampler,
	       struct pmc_fault *fault, const char **why)
{
	struct window window;
	int status = window_open(&window, venue->cpu, why);
	u64 smis;

	if (status)
		return status;
	smis = pmu_smi_count(&this_processor, &venue->pmu);
	if (pass->count)
		status = sample_counted(&venue->pmu, pass, sampler, fault, why);
	else
		status = sample_guarded(sampler, fault);
	if (!status && pmu_smi_count(&this_processor, &venue->pmu) != smis)
		sampler_flag_window(sampler, PMC_SAMPLE_SMI);
	window_close(&window);
	return status;
}
