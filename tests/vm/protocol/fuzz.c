// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Seeded fuzzing. It spares an image's code, since the module rightly runs whatever that is. */
#include "tests/vm/protocol/client.h"

#include <netlink/msg.h>
#include <string.h>

#define ROUNDS fuzz_rounds(150)

static void spoil(struct job *job, GRand *random)
{
	static const struct {
		size_t offset, size;
	} parts[] = {
		{ offsetof(struct job, image.header),
		  offsetof(struct pmc_image, entries.probes[0][1]) },
		{ offsetof(struct job, image.relocation), sizeof(uint32_t) },
		{ offsetof(struct job, script), sizeof(job->script) },
		{ offsetof(struct job, step), offsetof(struct pmc_step, pass.counters[1]) },
	};
	size_t part = g_rand_int_range(random, 0, G_N_ELEMENTS(parts));
	size_t word = g_rand_int_range(random, 0, parts[part].size / sizeof(uint32_t));
	uint32_t value = awkward_number(random);

	memcpy((char *)job + parts[part].offset + word * sizeof(value), &value, sizeof(value));
}

void fuzzed_jobs_harm_nothing(void **link)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	unsigned int accepted = 0;
	struct job job;

	for (unsigned int round = 0; round < ROUNDS; round++) {
		job_init(&job);
		for (int changes = g_rand_int_range(random, 1, 4); changes; changes--)
			spoil(&job, random);
		if (send_job(*link, &job))
			continue;
		accepted++;
		send_bare(*link, PMC_COMMAND_RUN, nullptr);
		send_bare(*link, PMC_COMMAND_COLLECT, nullptr);
	}
	assert_in_range(accepted, 1, ROUNDS - 1);
	assert_module_works(*link);
}

void fuzzed_messages_harm_nothing(void **link)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(2);
	struct job job;

	job_init(&job);
	for (unsigned int round = 0; round < 4 * ROUNDS; round++) {
		struct nl_msg *request = kernel_link_request(
			*link, g_rand_int_range(random, 0, PMC_COMMAND_FORGET + 2));

		if (round % 32 == 0)
			assert_null(send_job(*link, &job));
		for (int count = g_rand_int_range(random, 0, 5); count; count--) {
			uint64_t value = awkward_number(random);

			nla_put(request, g_rand_int_range(random, 0, PMC_ATTRIBUTE_PMU + 1),
				4 * g_rand_int_range(random, 0, 3), &value);
		}
		exchange(*link, request, nullptr);
		send_piece(*link, g_rand_int_range(random, 0, 8), awkward_number(random),
			   awkward_number(random) % 4, g_rand_int_range(random, 0, 4));
	}
	assert_module_works(*link);
}
