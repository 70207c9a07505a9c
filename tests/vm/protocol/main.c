// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Breaks each rule of the protocol, then checks that the module still works. Runs in a guest. */
#include "tests/vm/protocol/client.h"

#include <netlink/genl/genl.h>
#include <sched.h>

/* Applies @change to a sound job, which must then be refused with @words. */
#define ASSERT_JOB_REFUSED(change, words)                                                          \
	do {                                                                                       \
		struct job job;                                                                    \
		job_init(&job);                                                                    \
		(change);                                                                          \
		assert_refused(send_job(*link, &job), words);                                      \
	} while (0)

static int open_link(void **link)
{
	*link = kernel_link_open(nullptr);
	return !*link;
}

static int check_and_close_link(void **link)
{
	assert_module_works(*link);
	kernel_link_free(*link);
	return 0;
}

static void commands_out_of_order_are_refused(void **link)
{
	struct kernel_answer answer = {};
	struct job job;

	assert_refused(send_bare(*link, PMC_COMMAND_RUN, nullptr), "no plan");
	assert_refused(send_bare(*link, PMC_COMMAND_COLLECT, nullptr), "no plan");
	job_init(&job);
	assert_null(send_job(*link, &job));
	while (!answer.status.finished)
		assert_null(send_bare(*link, PMC_COMMAND_RUN, &answer));
	assert_refused(send_bare(*link, PMC_COMMAND_RUN, nullptr), "collected first");
	assert_null(send_bare(*link, PMC_COMMAND_COLLECT, nullptr));
	assert_refused(send_bare(*link, PMC_COMMAND_RUN, nullptr), "finished");
}

static void samples_stay_put_during_a_replay(void **link)
{
	struct job job;

	job_init(&job);
	job.step.points = job.step.stride = 0;
	job.script[1] = (struct pmc_stretch){ PMC_SKIP, 1, PMC_MAX_SAMPLES };
	assert_null(send_job(*link, &job));
	assert_null(send_bare(*link, PMC_COMMAND_RUN, nullptr));
	assert_refused(send_bare(*link, PMC_COMMAND_COLLECT, nullptr), "during a replay");
}

static void malformed_messages_are_refused(void **link)
{
	struct nl_msg *request = kernel_link_request(*link, PMC_COMMAND_DESCRIBE);

	nla_put_u8(request, PMC_ATTRIBUTE_CPU, 0);
	assert_refused(exchange(*link, request, nullptr), "ttribute");
	request = kernel_link_request(*link, PMC_COMMAND_FORGET);
	nla_put_u32(request, PMC_ATTRIBUTE_CPU, 0);
	assert_refused(exchange(*link, request, nullptr), "not this command's");
	assert_refused(send_bare(*link, PMC_COMMAND_UPLOAD, nullptr), "missing");
	request = kernel_link_request(*link, PMC_COMMAND_FORGET);
	genlmsg_hdr(nlmsg_hdr(request))->version++;
	assert_refused(exchange(*link, request, nullptr), "different versions");
}

static void pieces_must_fit_and_come_in_order(void **link)
{
	assert_refused(send_piece(*link, 0, 8, 0, 8), "numbered");
	assert_refused(send_piece(*link, 1, 8, 4, 4), "in order");
	assert_refused(send_piece(*link, 1, 8, 0, 9), "does not fit");
	assert_null(send_piece(*link, 1, 8, 0, 4));
	assert_refused(send_piece(*link, 1, 8, 0, 4), "in use");
	assert_refused(send_piece(*link, 1, 16, 4, 12), "does not fit");
	assert_null(send_piece(*link, 1, 8, 4, 4));
	assert_refused(send_piece(*link, 1, 8, 8, 1), "does not fit");
}

static void sizes_beyond_the_limits_or_the_memory_are_refused(void **link)
{
	assert_refused(send_piece(*link, 1, PMC_MAX_UPLOAD_SIZE + 1, 0, 8), "at most 64 GiB");
	assert_refused(send_piece(*link, 1, PMC_MAX_UPLOAD_SIZE, 0, 8), "not enough free memory");
	ASSERT_JOB_REFUSED(job.step.heap_size = PMC_MAX_HEAP_SIZE + 1, "at most 64 GiB");
	ASSERT_JOB_REFUSED(job.step.heap_size = PMC_MAX_HEAP_SIZE, "not enough free memory");
	ASSERT_JOB_REFUSED(job.step.timeout_ms = PMC_MAX_TIMEOUT_MS + 1, "timeout");
	ASSERT_JOB_REFUSED(job.script[1].count = PMC_MAX_SAMPLES + 1, "2^31");
}

static void unsound_images_are_refused(void **link)
{
	ASSERT_JOB_REFUSED(job.image.header.magic++, "not an image");
	ASSERT_JOB_REFUSED(job.image.header.relocations++, "length");
	ASSERT_JOB_REFUSED(job.image.header.memory_size = 0, "out of order");
	ASSERT_JOB_REFUSED(job.image.header.entries.enter = PMC_PAGE_SIZE, "entry point");
	ASSERT_JOB_REFUSED(job.image.header.control = 2 * PMC_PAGE_SIZE - 8, "control block");
	ASSERT_JOB_REFUSED(job.image.relocation = 0, "relocation");
	ASSERT_JOB_REFUSED(job.image.relocation = 2 * PMC_PAGE_SIZE - 7, "relocation");
}

static void unsound_steps_are_refused(void **link)
{
	ASSERT_JOB_REFUSED(job.script[0].action = PMC_FINISH, "must begin");
	ASSERT_JOB_REFUSED(job.script[1].action = PMC_ACTIONS, "unknown action");
	ASSERT_JOB_REFUSED(job.script[1].count++, "more operations than there are points");
	ASSERT_JOB_REFUSED(job.step.script = STEPS_ID, "missing");
	ASSERT_JOB_REFUSED(job.step.stride = 0, "stride");
	ASSERT_JOB_REFUSED(job.step.pass.count = PMC_MAX_COUNTERS + 1, "");
	ASSERT_JOB_REFUSED(job.cpu = UINT32_MAX, "offline");
}

static void a_second_client_waits_until_the_first_has_gone(void **link)
{
	struct kernel_link *first = kernel_link_open(nullptr);

	assert_null(send_piece(first, 1, 8, 0, 4));
	assert_refused(send_piece(*link, 1, 8, 4, 4), "another client");
	assert_refused(send_bare(*link, PMC_COMMAND_FORGET, nullptr), "another client");
	assert_null(send_piece(first, 1, 8, 4, 4));
	kernel_link_free(first);
}

#define PROTOCOL_TEST(test) cmocka_unit_test_setup_teardown(test, open_link, check_and_close_link)

int main(void)
{
	static const struct CMUnitTest tests[] = {
		PROTOCOL_TEST(commands_out_of_order_are_refused),
		PROTOCOL_TEST(samples_stay_put_during_a_replay),
		PROTOCOL_TEST(malformed_messages_are_refused),
		PROTOCOL_TEST(pieces_must_fit_and_come_in_order),
		PROTOCOL_TEST(sizes_beyond_the_limits_or_the_memory_are_refused),
		PROTOCOL_TEST(unsound_images_are_refused),
		PROTOCOL_TEST(unsound_steps_are_refused),
		PROTOCOL_TEST(a_second_client_waits_until_the_first_has_gone),
		PROTOCOL_TEST(fuzzed_jobs_harm_nothing),
		PROTOCOL_TEST(fuzzed_messages_harm_nothing),
	};
	cpu_set_t first_cpu;

	CPU_ZERO(&first_cpu);
	CPU_SET(0, &first_cpu);
	return sched_setaffinity(0, sizeof(first_cpu), &first_cpu) ||
	       cmocka_run_group_tests(tests, nullptr, nullptr);
}
