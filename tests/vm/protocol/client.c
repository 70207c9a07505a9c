// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "tests/vm/protocol/client.h"

#include <string.h>

#define RET 0xc3

void job_init(struct job *job)
{
	*job = (struct job){
		.image.header = { .magic = PMC_IMAGE_MAGIC,
				  .text_size = PMC_PAGE_SIZE,
				  .file_size = PMC_PAGE_SIZE,
				  .memory_size = 2 * PMC_PAGE_SIZE,
				  .relocations = 1,
				  .control = PMC_PAGE_SIZE,
				  .thread_pointer = 2 * PMC_PAGE_SIZE - 64 },
		.image.relocation = 2 * PMC_PAGE_SIZE - 64,
		.script = { { PMC_START }, { PMC_MEASURE, 1, POINTS }, { PMC_FINISH } },
		.step = { .image = IMAGE_ID,
			  .script = SCRIPT_ID,
			  .points = POINTS_ID,
			  .stride = sizeof(double),
			  .stack_size = PMC_PAGE_SIZE,
			  .repeats = 1,
			  .timeout_ms = 500,
			  .rehearsed = true },
	};
	memset(job->image.text, RET, sizeof(job->image.text));
}

static const char *refusal_of(const GError *error)
{
	return error ? g_intern_string(error->message) : nullptr;
}

const char *exchange(struct kernel_link *link, struct nl_msg *request, struct kernel_answer *answer)
{
	g_autoptr(GError) error = nullptr;

	kernel_link_exchange(link, request, answer, &error);
	return refusal_of(error);
}

const char *send_bare(struct kernel_link *link, enum pmc_command command,
		      struct kernel_answer *answer)
{
	return exchange(link, kernel_link_request(link, command), answer);
}

const char *send_piece(struct kernel_link *link, uint32_t id, uint64_t size, uint64_t offset,
		       size_t length)
{
	struct nl_msg *request = kernel_link_request(link, PMC_COMMAND_UPLOAD);
	g_autofree char *zeros = g_malloc0(length + 1);

	nla_put_u32(request, PMC_ATTRIBUTE_ID, id);
	nla_put_u64(request, PMC_ATTRIBUTE_SIZE, size);
	nla_put_u64(request, PMC_ATTRIBUTE_OFFSET, offset);
	nla_put(request, PMC_ATTRIBUTE_DATA, length, zeros);
	return exchange(link, request, nullptr);
}

const char *send_job(struct kernel_link *link, const struct job *job)
{
	g_autoptr(GError) error = nullptr;
	struct nl_msg *request;

	send_bare(link, PMC_COMMAND_FORGET, nullptr);
	if (!kernel_link_upload(link, IMAGE_ID, &job->image, sizeof(job->image), &error) ||
	    !kernel_link_upload(link, SCRIPT_ID, job->script, sizeof(job->script), &error) ||
	    !kernel_link_upload(link, POINTS_ID, job->points, sizeof(job->points), &error) ||
	    !kernel_link_upload(link, STEPS_ID, &job->step, sizeof(job->step), &error))
		return refusal_of(error);
	request = kernel_link_request(link, PMC_COMMAND_PLAN);
	nla_put_u32(request, PMC_ATTRIBUTE_CPU, job->cpu);
	nla_put_u32(request, PMC_ATTRIBUTE_ID, STEPS_ID);
	return exchange(link, request, nullptr);
}

void assert_refused(const char *refusal, const char *words)
{
	if (!refusal || !strstr(refusal, words))
		fail_msg("expected a refusal with '%s', got '%s'", words,
			 refusal ? refusal : "none");
}

void assert_module_works(struct kernel_link *link)
{
	uint64_t replay[POINTS * 4];
	struct kernel_answer answer = { .data = (char *)replay, .data_room = sizeof(replay) };
	struct job job;

	job_init(&job);
	assert_null(send_job(link, &job));
	while (!answer.status.finished)
		assert_null(send_bare(link, PMC_COMMAND_RUN, &answer));
	assert_false(answer.faulted);
	assert_null(send_bare(link, PMC_COMMAND_COLLECT, &answer));
	assert_int_equal(answer.data_size, pmc_replay_size(0, POINTS));
	assert_null(send_bare(link, PMC_COMMAND_FORGET, nullptr));
}
