// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "kernel/plan.h"

#include "common/pmu/pmu.h"
#include "kernel/memory.h"
#include "kernel/refusal.h"

#include <linux/err.h>
#include <linux/sched.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#define USUAL_BUFFER_SIZE SZ_4M

static const char no_memory[] = "not enough free memory for the heap and the samples";

static const char *check_request(const struct pmc_step *request, const struct venue *venue)
{
	if (!request->repeats)
		return "a step needs at least one repeat";
	if (!request->timeout_ms || request->timeout_ms > PMC_MAX_TIMEOUT_MS)
		return "the timeout in ring 0 must be from 1 to 2000 milliseconds";
	if (!request->stack_size || request->stack_size > PMC_MAX_STACK_SIZE)
		return "the stack must be from 1 byte to 1 GiB";
	if (request->heap_size > PMC_MAX_HEAP_SIZE)
		return "the heap may be at most 64 GiB";
	if (request->stride > PMC_MAX_STRIDE || !request->stride != !request->points)
		return "a step with points needs a stride of 1 to 4096 bytes, and others none";
	if (!request->pass.count)
		return NULL;
	return venue->no_pmu_cause ?: pmu_check_pass(&venue->pmu, &request->pass);
}

static const char *bind_input(struct planned_step *step, struct xarray *uploads,
			      struct script_totals *totals)
{
	const struct upload *points = upload_find(uploads, step->request.points);
	const struct upload *script = upload_find(uploads, step->request.script);
	const char *fault;

	if (!script || (step->request.points && !points))
		return "a step's script or points are missing or incomplete";
	if (script->size % sizeof(struct pmc_stretch) ||
	    script->size / sizeof(struct pmc_stretch) > PMC_MAX_SCRIPT_LENGTH)
		return "a script must be a whole number of stretches, and at most 2^26";
	fault = script_check(script->data, script->size / sizeof(struct pmc_stretch), totals);
	if (fault)
		return fault;
	if (points && totals->operations > points->size / step->request.stride)
		return "the script has more operations than there are points";
	step->script = script;
	step->points = points ? points->data : NULL;
	step->replay_size = pmc_replay_size(step->request.pass.count, totals->samples);
	return NULL;
}

static int bind_stage(struct plan *plan, struct planned_step *step, struct xarray *uploads,
		      const char **why)
{
	const struct upload *image = upload_find(uploads, step->request.image);
	const char *fault;

	step->stage = xa_load(&plan->stages, step->request.image);
	if (step->stage)
		return 0;
	fault = image ? image_check(image->data, image->size)
		      : "a step's image is missing or incomplete";
	if (fault)
		return refuse(why, -EINVAL, fault);
	step->stage = kzalloc(sizeof(*step->stage), GFP_KERNEL_ACCOUNT);
	if (!step->stage ||
	    xa_insert(&plan->stages, step->request.image, step->stage, GFP_KERNEL_ACCOUNT)) {
		kfree(step->stage);
		return refuse(why, -ENOMEM, no_memory);
	}
	step->stage->image = image->data;
	return 0;
}

static int add_step(struct plan *plan, const struct pmc_step *request, struct xarray *uploads,
		    const char **why)
{
	struct planned_step *step = &plan->steps[plan->step_count++];
	struct script_totals totals;
	const char *fault;
	int error;

	step->request = *request;
	fault = check_request(request, &plan->venue) ?: bind_input(step, uploads, &totals);
	if (fault)
		return refuse(why, -EINVAL, fault);
	error = bind_stage(plan, step, uploads, why);
	if (error)
		return error;
	step->stage->stack_size = max(step->stage->stack_size, request->stack_size);
	step->stage->heap_size = max(step->stage->heap_size, request->heap_size);
	step->stage->needs_snapshot |= totals.repeats;
	plan->buffer_size = max(plan->buffer_size, step->replay_size);
	return 0;
}

/* Guards are read-only rather than absent: that stops every write, and vfree() accepts it. */
static bool load_stage(struct stage *stage)
{
	struct instance *instance = &stage->instance;
	void *memory;

	instance_lay_out(instance, stage->image, stage->stack_size, stage->heap_size);
	memory = memory_allocate(instance->offsets[INSTANCE_PARTS], true);
	if (!memory)
		return false;
	instance_place(instance, memory);
	for (int part = 0; part < INSTANCE_PARTS; part++) {
		enum instance_access access = instance_access(part);

		if (access != INSTANCE_WRITABLE)
			memory_protect(
				instance_part(instance, part), instance_part_size(instance, part),
				access == INSTANCE_EXECUTABLE ? PAGES_EXECUTABLE : PAGES_READ_ONLY);
	}
	return true;
}

static bool allocate_memory(struct plan *plan)
{
	size_t largest_snapshot = 0;
	struct stage *stage;
	unsigned long id;

	xa_for_each(&plan->stages, id, stage) {
		if (!load_stage(stage))
			return false;
		if (stage->needs_snapshot)
			largest_snapshot = max(largest_snapshot, snapshot_size(&stage->instance));
	}
	if (largest_snapshot) {
		plan->snapshot_memory = memory_allocate(largest_snapshot, false);
		if (!plan->snapshot_memory)
			return false;
	}
	/* The sampler writes every byte that is ever collected. */
	plan->buffer = memory_allocate(plan->buffer_size, false);
	return plan->buffer;
}

static int plan_fill(struct plan *plan, const struct upload *steps, struct xarray *uploads,
		     const char **why)
{
	const struct pmc_step *requests = steps->data;
	size_t count = steps->size / sizeof(*requests);
	int error;

	if (steps->size % sizeof(*requests) || count > PMC_MAX_STEPS)
		return refuse(why, -EINVAL,
			      "a plan must be a whole number of steps, and at most 2^20");
	error = window_survey(&plan->venue, why);
	if (error)
		return error;
	plan->steps = memory_allocate(count * sizeof(*plan->steps), true);
	if (!plan->steps)
		return refuse(why, -ENOMEM, no_memory);
	for (size_t i = 0; i < count; i++) {
		error = add_step(plan, &requests[i], uploads, why);
		if (error)
			return error;
		cond_resched();
	}
	return allocate_memory(plan) ? 0 : refuse(why, -ENOMEM, no_memory);
}

struct plan *plan_create(unsigned int cpu, const struct upload *steps, struct xarray *uploads,
			 const char **why)
{
	struct plan *plan = kzalloc(sizeof(*plan), GFP_KERNEL_ACCOUNT);
	int error;

	if (!plan)
		return ERR_PTR(refuse(why, -ENOMEM, no_memory));
	xa_init(&plan->stages);
	plan->venue.cpu = cpu;
	plan->buffer_size = USUAL_BUFFER_SIZE;
	error = plan_fill(plan, steps, uploads, why);
	if (error) {
		plan_destroy(plan);
		return ERR_PTR(error);
	}
	return plan;
}

void plan_destroy(struct plan *plan)
{
	struct stage *stage;
	unsigned long id;

	xa_for_each(&plan->stages, id, stage) {
		vfree(stage->instance.memory);
		kfree(stage);
	}
	xa_destroy(&plan->stages);
	vfree(plan->steps);
	vfree(plan->snapshot_memory);
	vfree(plan->buffer);
	kfree(plan);
}
