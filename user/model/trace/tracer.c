// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Runs a translation in the runner, and turns its records into accesses. */
#include "user/backend/runner.h"
#include "user/job/segment.h"
#include "user/model/trace/specimen.h"
#include "user/runner/trace.h"

#include <signal.h>

/* Where the image and the points appear to lie, wherever Linux has put them. */
#define IMAGE_BASE (UINT64_C(1) << 40)
#define POINTS_BASE (UINT64_C(1) << 36)

struct tracer {
	const struct specimen *specimen;
	const struct trace_area *area;
	const char *activity;
	struct trace_sink *sink;
	uint64_t points_size;

	uint64_t warmups, operation;
	bool counted;
	uint64_t *executions; /* of each site */
	size_t payload_length;
	uint64_t payload[2 * TRACE_VECTOR_WORDS];
	size_t batch_length;
	struct access batch[ACCESS_BATCH];
};

static bool pass_batch(struct tracer *tracer, GError **error)
{
	size_t length = tracer->batch_length;

	tracer->batch_length = 0;
	return !length ||
	       tracer->sink->take(tracer->sink, tracer->batch, length, tracer->counted, error);
}

static inline void add_access(struct tracer *tracer, const struct site *site, uint64_t address,
			      uint16_t size)
{
	struct access *access = &tracer->batch[tracer->batch_length++];
	uint64_t in_points = address - tracer->area->points;
	uint64_t in_image = site->is_thread_local
				    ? address + tracer->specimen->image->file->thread_pointer
				    : address - tracer->area->text;

	*access = site->access;
	access->address =
		in_points < tracer->points_size ? POINTS_BASE + in_points : IMAGE_BASE + in_image;
	access->size = size;
}

/* A signed lane of 4 or 8 bytes. */
static int64_t lane_of(const uint64_t *vector, size_t size, size_t lane)
{
	const size_t half = sizeof(uint32_t) * CHAR_BIT;

	if (size == sizeof(uint64_t))
		return vector[lane];
	return (int32_t)(vector[lane / 2] >> lane % 2 * half);
}

/* A gather or a scatter is an access a lane. A masked move is one, over the lanes that it selects.
 */
static void add_lanes(struct tracer *tracer, const struct site *site, uint64_t base)
{
	const struct lanes *lanes = &site->lanes;
	const size_t narrowest = 16;
	size_t index_words =
		MAX((size_t)lanes->count * lanes->index_size, narrowest) / sizeof(uint64_t);
	size_t first = 0, end = 0, selected = 0;

	for (size_t lane = 0; lane < lanes->count; lane++) {
		if (lanes->mask_is_vector ? lane_of(tracer->payload, lanes->size, lane) >= 0
					  : !(tracer->payload[0] >> lane & 1))
			continue;
		if (lanes->index_size) {
			const uint64_t *indices =
				tracer->payload + tracer->payload_length - index_words;
			uint64_t index = lane_of(indices, lanes->index_size, lane);

			add_access(tracer, site, base + index * lanes->scale, lanes->size);
		}
		if (!selected++ && !lanes->packed)
			first = lane;
		end = lanes->packed ? selected : lane + 1;
	}
	if (selected && !lanes->index_size)
		add_access(tracer, site, base + first * lanes->size, (end - first) * lanes->size);
	tracer->payload_length = 0;
}

static bool refuse(const struct tracer *tracer, const struct site *site, uint64_t value,
		   GError **error)
{
	const struct image *image = tracer->specimen->image;
	uint64_t offset = site->role == SITE_LOST ? value - tracer->area->text : site->offset;
	g_autofree char *place = image_locate(image, offset);

	if (site->role == SITE_LOST)
		return fail(
			error,
			"%s: the tracer cannot follow a jump to %s, where it saw no instruction start",
			image->name, place);
	return fail(error, "%s: the tracer cannot follow '%s' in %s: %s", image->name,
		    instruction_text(image_text(image), image->file->text_size, offset), place,
		    site->obstacle);
}

static bool cross_boundary(struct tracer *tracer, bool begins, GError **error)
{
	if (!pass_batch(tracer, error))
		return false;
	if (tracer->counted && tracer->sink->end_operation)
		tracer->sink->end_operation(tracer->sink, tracer->operation);
	tracer->operation += !begins;
	tracer->counted = begins && tracer->operation >= tracer->warmups;
	return true;
}

static bool read_record(struct tracer *tracer, const struct site *site, uint64_t value,
			GError **error)
{
	switch (site->role) {
	case SITE_ACCESS:
		add_access(tracer, site, value, site->access.size);
		return true;
	case SITE_ARITHMETIC:
		return true;
	case SITE_LANES:
		add_lanes(tracer, site, value);
		return true;
	case SITE_PAYLOAD:
		tracer->payload[tracer->payload_length++ % G_N_ELEMENTS(tracer->payload)] = value;
		return true;
	case SITE_BEGIN:
	case SITE_END:
		return cross_boundary(tracer, site->role == SITE_BEGIN, error);
	default:
		return refuse(tracer, site, value, error);
	}
}

static bool read_records(struct tracer *tracer, GError **error)
{
	const GArray *sites = tracer->specimen->translation->sites;
	const size_t most_lanes = 16;
	size_t count = MIN((size_t)(TRACE_RECORDS + tracer->area->room / TRACE_RECORD_SIZE),
			   TRACE_RECORDS);

	for (size_t i = 0; i < count; i++) {
		struct trace_record record = tracer->area->records[i];

		if (record.site >= sites->len)
			return fail(error, "%s wrote over its own trace",
				    tracer->specimen->image->name);
		tracer->executions[record.site] += tracer->counted;
		if (!read_record(tracer, &g_array_index(sites, struct site, record.site),
				 record.value, error) ||
		    (tracer->batch_length > ACCESS_BATCH - most_lanes &&
		     !pass_batch(tracer, error)))
			return false;
	}
	return pass_batch(tracer, error);
}

static bool show_progress(void *data, uint64_t operations, GError **error)
{
	const struct tracer *tracer = data;

	return observer_progress(tracer->specimen->observer, tracer->activity,
				 (double)operations / tracer->specimen->operations, error);
}

/* An obstacle leaves its record and then crashes, so the records may know better than the runner.
 */
static bool explain_crash(struct tracer *tracer, const struct runner_report *report, GError **error)
{
	g_clear_error(error);
	return read_records(tracer, error) &&
	       fail(error,
		    "%s crashed (SIG%s) in operation %lu of its trace, but not in its rehearsal; does it depend on the time, on its addresses or on chance?",
		    tracer->specimen->image->name, sigabbrev_np(report->crash.signal),
		    tracer->operation);
}

static bool follow(struct tracer *tracer, const struct runner_task *task, GError **error)
{
	const struct runner_report *report = task->report->memory;
	const struct specimen *specimen = tracer->specimen;
	OWNED(runner_process) process = runner_start(task, error);

	if (!process)
		return false;
	/* A short trace may have finished already, and its records still wait. */
	do {
		if (!runner_await(process, error))
			return report->state == RUNNER_CRASHED &&
			       explain_crash(tracer, report, error);
		if (!read_records(tracer, error))
			return false;
	} while (!tracer->area->finished);
	if (tracer->operation != specimen->operations)
		return fail(error, "%s: the trace holds %lu of its %lu operations",
			    specimen->image->name, tracer->operation, specimen->operations);
	return report->digest == specimen->rehearsal->digest ||
	       fail(error, "%s ended with one front when rehearsed and another when traced",
		    specimen->image->name);
}

static GArray *write_script(const struct specimen *specimen)
{
	GArray *script = g_array_new(false, false, sizeof(struct pmc_stretch));
	struct segment run = {};

	while (segment_advance(&run, specimen->population, specimen->operations, PER_RUN)) {
		const struct pmc_stretch stretches[] = { { PMC_START },
							 { PMC_SKIP, 1, run.end - run.first },
							 { PMC_FINISH } };

		g_array_append_vals(script, stretches,
				    G_N_ELEMENTS(stretches) - !specimen->population);
	}
	return script;
}

static struct arithmetic total_arithmetic(const GArray *sites, const uint64_t *executions)
{
	struct arithmetic total = {};

	for (size_t i = 0; i < sites->len; i++) {
		const struct arithmetic *each = &g_array_index(sites, struct site, i).arithmetic;

		total.flops += each->flops * executions[i];
		total.single += each->single * executions[i];
		total.vector += each->vector * executions[i];
		total.fused += each->fused * executions[i];
		total.comparisons += each->comparisons * executions[i];
	}
	return total;
}

static struct trace_area *prepare_area(const struct shared *report, const struct specimen *specimen)
{
	struct trace_area *area = &((struct trace_report *)report->memory)->area;

	area->room = -(int64_t)sizeof(area->records);
	area->text = specimen->translation->original;
	area->text_size = specimen->image->file->text_size;
	area->code = specimen->translation->code;
	return area;
}

static bool trace(const struct specimen *specimen, uint64_t warmups, struct trace_sink *sink,
		  struct arithmetic *arithmetic, GError **error)
{
	const struct translation *translation = specimen->translation;
	g_autofree char *activity = g_strconcat("tracing ", specimen->image->name, nullptr);
	g_autofree uint64_t *executions = g_new0(uint64_t, translation->sites->len);
	g_autoptr(GArray) script = write_script(specimen);
	/* No deadline applies to a trace; the timeout only sets how often the runner is watched. */
	const struct step step = { &translation->image,
				   specimen->population,
				   script,
				   .stack_size = specimen->rehearsal->stack_size,
				   .heap_size = specimen->rehearsal->heap_size,
				   .timeout = 1 };
	OWNED(shared) points = shared_points(specimen->population, specimen->operations, error);
	OWNED(shared)
	report = points ? shared_new(sizeof(struct trace_report), "the trace", error) : nullptr;
	struct tracer tracer = { specimen, .activity = activity, .sink = sink, .warmups = warmups,
				 .executions = executions };
	const struct runner_task task = {
		.program = PLAIN_RUNNER,
		.step = &step,
		.order = { .rehearse = true, .trace = true },
		.points = points,
		.report = report,
		.progress = show_progress,
		.data = &tracer,
	};

	if (!report)
		return false;
	tracer.area = prepare_area(report, specimen);
	tracer.points_size = points->size + PMC_PAGE_SIZE;
	if (!follow(&tracer, &task, error))
		return false;
	if (arithmetic)
		*arithmetic = total_arithmetic(translation->sites, executions);
	return true;
}

/* Counting arithmetic takes a slower translation. */
bool specimen_trace(const struct specimen *specimen, uint64_t warmups, struct trace_sink *sink,
		    struct arithmetic *arithmetic, GError **error)
{
	OWNED(translation)
	counting = arithmetic ? translate(specimen->image, true, error) : nullptr;
	struct specimen traced = *specimen;

	if (arithmetic)
		traced.translation = counting;
	return traced.translation && trace(&traced, warmups, sink, arithmetic, error);
}
