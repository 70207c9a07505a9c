// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "common/sampler/sampler.h"

#include "common/sampler/cold.h"

/*
 * A repeated operation first runs twice unrecorded: to show what it changes, and to warm the caches
 * again after that search.
 */
#define PRIMING_RUNS 2

/* CPUID exits to a hypervisor, so user space makes do with the probe's LFENCE. */
#ifdef __KERNEL__
#define SERIALISES true
#else
#define SERIALISES false
#endif

/* Room for a sample that is not kept. */
union spare_sample {
	struct pmc_sample sample;
	uint64_t words[sizeof(struct pmc_sample) / sizeof(uint64_t) + PMC_MAX_COUNTERS];
};

/* What each sample needs, worked out once so that little runs between two operations. */
struct trigger {
	image_entrance *enter;
	void *probe;
	struct pmc_control *control;
	struct sampler_reader *reader;
	const volatile uint32_t *interruptions;
	size_t counters;
};

static uint64_t read_ticks(void)
{
	uint32_t low, high;

	__asm__ volatile("rdtsc" : "=a"(low), "=d"(high));
	return (uint64_t)high << 32 | low;
}

static void drain_pipeline(void)
{
	uint32_t leaf = 0;

	__asm__ volatile("cpuid" : "+a"(leaf) : : "rbx", "rcx", "rdx", "memory");
}

static bool is_repeat(const struct pmc_stretch *stretch)
{
	return stretch->action == PMC_REPEAT_WARM || stretch->action == PMC_REPEAT_COLD;
}

/* How many calls into the image @stretch makes. */
static uint64_t stretch_calls(const struct pmc_stretch *stretch)
{
	if (stretch->action == PMC_START || stretch->action == PMC_FINISH)
		return 1;
	return stretch->count + (is_repeat(stretch) ? PRIMING_RUNS : 0);
}

/* The stretch with work left, or NULL at the end of the script. */
static const struct pmc_stretch *current_stretch(struct sampler *sampler)
{
	for (; sampler->stretch < sampler->script_length; sampler->stretch++, sampler->done = 0)
		if (sampler->done < stretch_calls(&sampler->script[sampler->stretch]))
			return &sampler->script[sampler->stretch];
	return NULL;
}

static uintptr_t next_point(const struct sampler *sampler)
{
	return (uintptr_t)sampler->points + sampler->operations * sampler->stride;
}

static uint32_t probe_counters(const struct sampler *sampler)
{
	return sampler->reader ? 0 : sampler->replay->counters;
}

static uint32_t probe_entry(const struct sampler *sampler, enum pmc_target target)
{
	return sampler->instance->image->entries.probes[target][probe_counters(sampler)];
}

void sampler_begin(struct sampler *sampler)
{
	sampler->stretch = sampler->done = sampler->operations = 0;
	sampler->replay->samples = sampler->replay->size = sampler->replay->digest = 0;
}

bool sampler_prepare(struct sampler *sampler)
{
	const struct pmc_stretch *stretch = current_stretch(sampler);
	struct instance *instance = sampler->instance;

	if (!stretch)
		return false;
	if (stretch->action == PMC_START)
		instance_reset(instance, sampler->relax);
	else if (is_repeat(stretch) && !sampler->done)
		snapshot_take(&sampler->snapshot, instance, sampler->snapshot_memory,
			      sampler->relax);
	else if (is_repeat(stretch))
		snapshot_restore(&sampler->snapshot, instance, sampler->relax);
	if (stretch->action == PMC_REPEAT_COLD) {
		flush_range((const char *)next_point(sampler), sampler->stride, sampler->relax);
		flush_instance(instance, probe_entry(sampler, PMC_TARGET_OPERATION),
			       sampler->relax);
	}
	return true;
}

static struct trigger trigger_for(const struct sampler *sampler, enum pmc_target target)
{
	static const uint32_t never_interrupted;
	const struct instance *instance = sampler->instance;

	return (struct trigger){
		.enter = instance_entrance(instance),
		.probe = instance_address(instance, probe_entry(sampler, target)),
		.control = instance->control,
		.reader = sampler->reader,
		.interruptions = sampler->interruptions ?: &never_interrupted,
		.counters = probe_counters(sampler),
	};
}

static inline __attribute__((always_inline)) void take_sample(const struct trigger *trigger,
							      struct pmc_sample *sample)
{
	const struct pmc_control *control = trigger->control;
	uint32_t interruptions = *trigger->interruptions;

	sample->flags = 0;
	if (SERIALISES) {
		drain_pipeline();
		enter_image(trigger->enter, trigger->probe);
		drain_pipeline();
	} else if (trigger->reader) {
		trigger->reader->before(trigger->reader);
		enter_image(trigger->enter, trigger->probe);
		trigger->reader->after(trigger->reader, sample);
	} else {
		enter_image(trigger->enter, trigger->probe);
	}
	if (*trigger->interruptions != interruptions)
		sample->flags |= PMC_SAMPLE_INTERRUPTED;
	sample->result = (uint8_t)control->result;
	sample->ticks = control->ended - control->started;
	for (size_t i = 0; i < trigger->counters; i++)
		sample->counts[i] = (uint32_t)(control->after[i] - control->before[i]);
}

static void note_if_long(struct sampler *sampler, struct pmc_sample *sample)
{
	if (sample->ticks >= SAMPLER_LONG_TICKS && probe_counters(sampler))
		sampler->long_sample = sample;
}

/* The hot loop, for PMC_MEASURE and PMC_CALIBRATE. It ends with the stretch or the budget. */
static __attribute__((__noinline__)) void
measure(struct sampler *sampler, const struct pmc_stretch *stretch, uint64_t closing)
{
	static const enum pmc_target targets[2][2] = {
		{ PMC_TARGET_BASELINE, PMC_TARGET_BASELINE_BATCH },
		{ PMC_TARGET_OPERATION, PMC_TARGET_BATCH },
	};
	bool real = stretch->action == PMC_MEASURE;
	const struct trigger trigger = trigger_for(sampler, targets[real][stretch->operations > 1]);
	struct pmc_replay *replay = sampler->replay;
	uint64_t batch = stretch->operations, consumed = real ? batch : 0;
	uint64_t wanted = stretch->count - sampler->done, left = wanted;
	uintptr_t point = next_point(sampler), step = consumed * sampler->stride;
	size_t size = pmc_sample_size(replay->counters);
	char *sample = (char *)pmc_replay_sample(replay, replay->samples);

	do {
		trigger.control->point = point;
		trigger.control->batch = batch;
		take_sample(&trigger, (struct pmc_sample *)sample);
		sampler->operations += consumed;
		point += step;
		sample += size;
	} while (--left && trigger.control->ended < closing);
	sampler->done += wanted - left;
	replay->samples += wanted - left;
	note_if_long(sampler, pmc_replay_sample(replay, replay->samples - 1));
}

static void repeat(struct sampler *sampler, const struct pmc_stretch *stretch)
{
	struct pmc_replay *replay = sampler->replay;
	const struct trigger trigger = trigger_for(sampler, PMC_TARGET_OPERATION);
	union spare_sample spare;

	trigger.control->point = next_point(sampler);
	if (sampler->done < PRIMING_RUNS) {
		take_sample(&trigger, &spare.sample);
	} else {
		struct pmc_sample *sample = pmc_replay_sample(replay, replay->samples++);

		take_sample(&trigger, sample);
		note_if_long(sampler, sample);
	}
	if (++sampler->done == stretch_calls(stretch))
		sampler->operations++;
}

/* One call that leaves no sample. */
static void call_unmeasured(struct sampler *sampler, enum pmc_action action)
{
	const struct instance *instance = sampler->instance;
	const struct pmc_entries *entries = &instance->image->entries;
	struct pmc_control *control = instance->control;

	if (action == PMC_START) {
		instance_call(instance, entries->start);
	} else if (action == PMC_FINISH) {
		instance_call(instance, entries->finish);
		sampler->replay->size = control->size;
		sampler->replay->digest = pmc_fold_digest(sampler->replay->digest, control->digest);
	} else {
		control->point = next_point(sampler);
		instance_call(instance, entries->probes[PMC_TARGET_OPERATION][0]);
		sampler->operations++;
	}
	sampler->done++;
}

void sampler_run_window(struct sampler *sampler)
{
	struct pmc_control *control = sampler->instance->control;
	const struct pmc_stretch *stretch = current_stretch(sampler);
	uint64_t closing = read_ticks() + sampler->budget;

	sampler->window_first_sample = sampler->replay->samples;
	sampler->long_sample = NULL;
	control->stride = sampler->stride;
	for (uint32_t i = 0; i < PMC_MAX_COUNTERS; i++)
		control->selectors[i] = sampler->selectors[i];
	if (is_repeat(stretch)) {
		repeat(sampler, stretch);
		return;
	}
	do {
		if (stretch->action == PMC_MEASURE || stretch->action == PMC_CALIBRATE)
			measure(sampler, stretch, closing);
		else
			call_unmeasured(sampler, stretch->action);
		stretch = current_stretch(sampler);
	} while (stretch && stretch->action != PMC_START && !is_repeat(stretch) &&
		 read_ticks() < closing);
}

/*
 * What was counted before and after the sample is short of 2^32, so the sample's count is the
 * largest with its low bits that the window's count can hold.
 */
void sampler_widen(struct sampler *sampler, const uint64_t *window_counts)
{
	uint64_t *counts = sampler->long_sample->counts;

	for (uint32_t i = 0; i < sampler->replay->counters; i++)
		if (window_counts[i] > counts[i])
			counts[i] += (window_counts[i] - counts[i]) >> 32 << 32;
}

void sampler_flag_window(struct sampler *sampler, uint32_t flags)
{
	for (uint64_t i = sampler->window_first_sample; i < sampler->replay->samples; i++)
		pmc_replay_sample(sampler->replay, i)->flags |= flags;
}

static bool part_holds(const struct instance *instance, enum instance_part part, uint64_t address)
{
	return address - (uintptr_t)instance_part(instance, part) <
	       instance_part_size(instance, part);
}

static enum pmc_region region_of(const struct sampler *sampler, uint64_t address)
{
	if (part_holds(sampler->instance, INSTANCE_STACK_GUARD, address))
		return PMC_REGION_STACK_GUARD;
	if (part_holds(sampler->instance, INSTANCE_TEXT, address))
		return PMC_REGION_CODE;
	if (address - (uintptr_t)sampler->points < (sampler->operations + 1) * sampler->stride)
		return PMC_REGION_POINTS;
	return PMC_REGION_ELSEWHERE;
}

void sampler_describe_fault(const struct sampler *sampler, uint64_t instruction, uint64_t address,
			    struct pmc_fault *fault)
{
	const struct instance *instance = sampler->instance;
	size_t last = sampler->script_length - 1;
	const struct pmc_stretch *stretch =
		&sampler->script[sampler->stretch < last ? sampler->stretch : last];
	uint64_t left_in_batch = instance->control->batch;

	fault->action = stretch->action;
	fault->operation = sampler->operations;
	if (stretch->action == PMC_MEASURE && left_in_batch && left_in_batch <= stretch->operations)
		fault->operation += stretch->operations - left_in_batch;
	if (instance->control->trap[0])
		instruction = instance->control->trap_site;
	fault->offset = -1;
	if (part_holds(instance, INSTANCE_TEXT, instruction))
		fault->offset = instruction - (uintptr_t)instance_address(instance, 0);
	fault->address = address;
	fault->region = region_of(sampler, address);
	memcpy(fault->trap, instance->control->trap, sizeof(fault->trap));
	fault->trap[sizeof(fault->trap) - 1] = '\0';
}
