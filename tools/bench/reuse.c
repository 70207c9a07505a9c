// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Times exact reuse distances beside a splay tree and a Fenwick tree, on traces held in memory. The
 * peers fill one histogram and find a line's last use by indexing an array. Ours hashes the line,
 * and keeps a histogram for each instruction too.
 */
#include "user/base/table.h"
#include "user/model/locality/profile.h"

#include <string.h>
#include <time.h>

#define LINE 64
#define LENGTH (ACCESS_BATCH << 12)
#define ROUNDS 3
#define MILLION 1e6

struct trace {
	const char *name;
	uint32_t lines;
	struct access *accesses;
};

/* Each gives the sum of all distances. */
typedef uint64_t analyser(const struct trace *trace);

static uint64_t sum_distances(const uint64_t *histogram, size_t length)
{
	uint64_t sum = 0;

	for (size_t distance = 0; distance < length; distance++)
		sum += distance * histogram[distance];
	return sum;
}

/* Node 0 is the empty tree. */
struct node {
	uint32_t child[2], parent, size;
};

static void rotate_up(struct node *nodes, uint32_t node)
{
	uint32_t parent = nodes[node].parent, above = nodes[parent].parent;
	bool side = nodes[parent].child[1] == node;
	uint32_t moved = nodes[node].child[!side];

	nodes[above].child[nodes[above].child[1] == parent] = node;
	nodes[node].parent = above;
	nodes[node].child[!side] = parent;
	nodes[parent].parent = node;
	nodes[parent].child[side] = moved;
	nodes[moved].parent = parent;
	nodes[node].size = nodes[parent].size;
	nodes[parent].size = 1 + nodes[moved].size + nodes[nodes[parent].child[!side]].size;
}

static void splay(struct node *nodes, uint32_t node)
{
	for (uint32_t parent; (parent = nodes[node].parent); rotate_up(nodes, node)) {
		uint32_t above = nodes[parent].parent;

		if (above)
			rotate_up(nodes, (nodes[above].child[1] == parent) ==
							 (nodes[parent].child[1] == node)
						 ? parent
						 : node);
	}
}

/* Takes out @root, and gives the new one. */
static uint32_t join_children(struct node *nodes, uint32_t root)
{
	uint32_t older = nodes[root].child[0], newer = nodes[root].child[1];

	if (!older)
		return newer;
	nodes[older].parent = 0;
	while (nodes[older].child[1])
		older = nodes[older].child[1];
	splay(nodes, older);
	nodes[older].child[1] = newer;
	nodes[older].size += nodes[newer].size;
	nodes[newer].parent = older;
	return older;
}

/* Olken's method: the lines in order of last use, in a tree that knows its sizes. */
static uint64_t with_splay_tree(const struct trace *trace)
{
	g_autofree struct node *nodes = g_new0(struct node, trace->lines + 1);
	g_autofree uint64_t *histogram = g_new0(uint64_t, trace->lines);
	uint32_t root = 0;

	for (size_t i = 0; i < LENGTH; i++) {
		uint32_t node = trace->accesses[i].address / LINE + 1;

		if (nodes[node].size) {
			splay(nodes, node);
			histogram[nodes[nodes[node].child[1]].size]++;
			root = join_children(nodes, node);
		}
		nodes[node] = (struct node){ { root }, .size = nodes[root].size + 1 };
		nodes[root].parent = node;
		root = node;
	}
	return sum_distances(histogram, trace->lines);
}

/* Bennett and Kruskal's: a count of the times that are no longer a line's last use. */
static uint64_t with_fenwick_tree(const struct trace *trace)
{
	g_autofree uint32_t *last = g_new0(uint32_t, trace->lines),
			    *tree = g_new0(uint32_t, LENGTH + 1);
	g_autofree uint64_t *histogram = g_new0(uint64_t, trace->lines);

	for (uint32_t now = 1; now <= LENGTH; now++) {
		uint32_t line = trace->accesses[now - 1].address / LINE, then = last[line];
		uint32_t distance = now - then - 1;

		last[line] = now;
		if (!then)
			continue;
		for (uint32_t i = then; i < now; i += i & -i)
			distance -= tree[i];
		for (uint32_t i = then; i; i &= i - 1)
			tree[i]++;
		histogram[distance]++;
	}
	return sum_distances(histogram, trace->lines);
}

static uint64_t with_profile(const struct trace *trace, const struct description *machine)
{
	OWNED(profile) profile = profile_new(machine);

	for (size_t i = 0; i < LENGTH; i += ACCESS_BATCH)
		profile->sink.take(&profile->sink, trace->accesses + i, ACCESS_BATCH, true,
				   nullptr);
	return sum_distances((uint64_t *)profile->reuses->data, profile->reuses->len);
}

static uint64_t with_ours(const struct trace *trace)
{
	return with_profile(trace, &(struct description){ .line = LINE });
}

static uint64_t with_simulation(const struct trace *trace)
{
	static const struct description machine = {
		.line = LINE,
		.page = DEFAULT_PAGE,
		.cache_count = 3,
		.tlb_count = 2,
		.caches = { { 32 << 10, 8 }, { 1 << 20, 16 }, { 32 << 20, 16 } },
		.tlbs = { { 64, 4 }, { 2048, 8 } },
	};

	return with_profile(trace, &machine);
}

static struct trace trace_new(const char *name, uint32_t lines)
{
	struct trace trace = { name, lines, g_new(struct access, LENGTH) };

	for (size_t i = 0; i < LENGTH; i++)
		trace.accesses[i] = (struct access){ .instruction = i % 2,
						     .size = sizeof(double),
						     .kind = ACCESS_LOAD };
	return trace;
}

/* Reads a value and the link of each of 4096 shuffled nodes, from the head to a random depth. */
static struct trace list_walk(GRand *random)
{
	enum {
		NODES = 4096,
		NODE_SIZE = 48
	};
	struct trace trace = trace_new("list walk", NODES);
	uint32_t order[NODES] = {};

	for (uint32_t i = 0; i < NODES; i++) {
		uint32_t other = g_rand_int_range(random, 0, i + 1);

		order[i] = order[other];
		order[other] = i;
	}
	for (size_t i = 0, depth = 0; i < LENGTH; i += 2) {
		trace.accesses[i].address = order[depth] * NODE_SIZE + NODE_SIZE / 2;
		trace.accesses[i + 1].address = order[depth] * NODE_SIZE;
		depth = g_rand_int_range(random, depth, NODES) == NODES - 1 ? 0 : depth + 1;
	}
	return trace;
}

static struct trace matrix_product([[maybe_unused]] GRand *random)
{
	const size_t n = 170;
	struct trace trace = trace_new("matrix product", 2 * n * n * sizeof(double) / LINE + 1);

	for (size_t i = 0; i < LENGTH / 2; i++) {
		trace.accesses[2 * i].address = (i / n / n * n + i % n) * sizeof(double);
		trace.accesses[2 * i + 1].address =
			(n * n + i % n * n + i / n % n) * sizeof(double);
	}
	return trace;
}

static struct trace scattered(GRand *random)
{
	struct trace trace = trace_new("random, 64 MiB", 1 << 20);

	for (size_t i = 0; i < LENGTH; i++)
		trace.accesses[i].address = g_rand_int_range(random, 0, trace.lines) * LINE;
	return trace;
}

/* Million accesses a second, at best. Every analyser must find the same @sum. */
static double speed_of(analyser *analyse, const struct trace *trace, uint64_t *sum)
{
	double best = 0;

	for (int round = 0; round < ROUNDS; round++) {
		clock_t start = clock();
		uint64_t found = analyse(trace);
		double speed = LENGTH / MILLION * CLOCKS_PER_SEC / (clock() - start);

		g_assert(!*sum || found == *sum);
		*sum = found;
		best = MAX(best, speed);
	}
	return best;
}

int main(void)
{
	static struct trace (*const makers[])(GRand *) = { list_walk, matrix_product, scattered };
	static analyser *const analysers[] = { with_splay_tree, with_fenwick_tree, with_ours,
					       with_simulation };
	OWNED(table)
	table = table_new(
		"million accesses a second|>splay tree|>Fenwick tree|>pmcbench|>with caches and TLBs");
	g_autoptr(GRand) random = g_rand_new_with_seed(1);

	for (size_t i = 0; i < G_N_ELEMENTS(makers); i++) {
		struct trace trace = makers[i](random);
		uint64_t sum = 0;

		table_cell(table, "%s", trace.name);
		for (size_t j = 0; j < G_N_ELEMENTS(analysers); j++)
			table_number(table, speed_of(analysers[j], &trace, &sum));
		g_free(trace.accesses);
	}
	table_print(table, stdout);
}
