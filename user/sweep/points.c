// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Multiplies axes into points, puts rivals side by side, and keeps one shard's share. */
#include "user/sweep/sweep.h"

#include <string.h>

#define SHARED_SECTION "sweep"

struct expansion {
	struct sweep *sweep;
	struct shard shard;
	GHashTable *labels, *groups, *contests; /* each numbers what it holds in order of arrival */
};

bool option_shard(const struct option_spec *option [[maybe_unused]], const char *text, void *field,
		  GError **error)
{
	g_auto(GStrv) parts = g_strsplit(text, "/", -1);
	struct shard *shard = field;

	if (g_strv_length(parts) == 2 &&
	    g_ascii_string_to_unsigned(parts[1], 10, 1, UINT32_MAX, &shard->count, nullptr) &&
	    g_ascii_string_to_unsigned(parts[0], 10, 1, shard->count, &shard->number, nullptr))
		return true;
	return reject(error, "'%s' is not I/N with I from 1 to N, such as 1/4", text);
}

static void point_free(void *data)
{
	struct point *point = data;

	g_ptr_array_unref(point->choices);
	g_free(point->label);
	g_free(point);
}

static bool any_key(const char *key [[maybe_unused]])
{
	return true;
}

static bool names_input(const char *key)
{
	return option_find(population_options, key);
}

static bool names_contest(const char *key)
{
	return names_input(key) || option_find(job_options, key);
}

static char *label_choices(const GPtrArray *choices, bool (*wanted)(const char *key))
{
	GString *label = g_string_new(nullptr);

	for (size_t i = 0; i < choices->len; i++) {
		const struct choice *choice = choices->pdata[i];

		if (*choice->value && wanted(choice->key))
			g_string_append_printf(label, "%s=%s\n", choice->key, choice->written);
	}
	return g_string_free(label, false);
}

static size_t number_label(GHashTable *numbers, const char *label)
{
	size_t next = g_hash_table_size(numbers);
	size_t *number = g_hash_table_lookup(numbers, label);

	if (number)
		return *number;
	g_hash_table_insert(numbers, g_strdup(label), g_memdup2(&next, sizeof(next)));
	return next;
}

static int by_key(const void *left, const void *right)
{
	const struct choice *const *a = left, *const *b = right;

	return strcmp((*a)->key, (*b)->key);
}

static void make_job(struct point *point)
{
	for (size_t i = 0; i < point->choices->len; i++) {
		const struct choice *choice = point->choices->pdata[i];

		if (!strcmp(choice->key, WORKLOAD_KEY))
			point->job.workload = choice->value;
		else if (*choice->value)
			job_set(&point->job, choice->key, choice->value, nullptr);
	}
	if (!point->job.workload)
		point->job.workload = SNIPPET_WORKLOAD;
}

/* Each deal starts one shard later, or one shard could get all the largest values of an axis. */
static bool shard_takes(struct shard shard, size_t group)
{
	return !shard.count || (group + group / shard.count) % shard.count == shard.number - 1;
}

/* Leaves out a point that came before, or that belongs to another shard. */
static void add_point(struct expansion *expansion, GPtrArray *choices)
{
	g_autofree char *label = label_choices(choices, any_key);
	g_autofree char *input = label_choices(choices, names_input);
	g_autofree char *contest = label_choices(choices, names_contest);
	size_t group = number_label(expansion->groups, *input ? input : contest);
	size_t earlier_points = g_hash_table_size(expansion->labels);
	struct point *point;

	if (number_label(expansion->labels, label) < earlier_points ||
	    !shard_takes(expansion->shard, group))
		return;
	point = g_new0(struct point, 1);
	point->choices = g_ptr_array_ref(choices);
	point->label = g_steal_pointer(&label);
	point->group = group;
	point->contest = number_label(expansion->contests, contest);
	make_job(point);
	g_ptr_array_add(expansion->sweep->points, point);
}

/* The last axis turns fastest. */
static bool multiply(struct expansion *expansion, const GPtrArray *axes, GError **error)
{
	size_t count = 1;

	for (size_t i = 0; i < axes->len; i++) {
		const struct axis *axis = axes->pdata[i];

		count *= axis->choices->len;
		if (count + g_hash_table_size(expansion->labels) > SWEEP_MAX_POINTS)
			return reject(error, "%s:%u: this makes over %d points; split the sweep",
				      expansion->sweep->path, axis_choice(axis, 0)->line,
				      SWEEP_MAX_POINTS);
	}
	for (size_t index = 0; index < count; index++) {
		g_autoptr(GPtrArray) choices = g_ptr_array_new();
		size_t stride = count;

		for (size_t i = 0; i < axes->len; i++) {
			const struct axis *axis = axes->pdata[i];

			stride /= axis->choices->len;
			g_ptr_array_add(
				choices,
				(void *)axis_choice(axis, index / stride % axis->choices->len));
		}
		g_ptr_array_sort(choices, by_key);
		add_point(expansion, choices);
	}
	return true;
}

static const struct axis *axis_at(const struct sweep *sweep, size_t index)
{
	return &g_array_index(sweep->axes, struct axis, index);
}

static bool overridden(const struct sweep *sweep, const struct axis *shared, const char *section)
{
	for (size_t i = 0; i < sweep->axes->len; i++)
		if (axis_at(sweep, i)->section == section &&
		    choices_share_axis(axis_choice(axis_at(sweep, i), 0), axis_choice(shared, 0)))
			return true;
	return false;
}

static bool offers_snippet(const struct axis *workloads)
{
	for (size_t i = 0; i < workloads->choices->len; i++)
		if (!strcmp(axis_choice(workloads, i)->value, SNIPPET_WORKLOAD))
			return true;
	return false;
}

/* A section has its own axes, and those of [sweep] that it does not name. */
static bool expand_section(struct expansion *expansion, const struct axis *first, GError **error)
{
	const struct sweep *sweep = expansion->sweep;
	g_autoptr(GPtrArray) axes = g_ptr_array_new();
	const struct axis *workloads = nullptr, *snippets = nullptr;

	for (size_t i = 0; i < sweep->axes->len; i++) {
		const struct axis *axis = axis_at(sweep, i);
		const char *key = axis_choice(axis, 0)->key;
		bool is_inherited = !strcmp(axis->section, SHARED_SECTION) &&
				    !overridden(sweep, axis, first->section);

		if (!*key || (axis->section != first->section && !is_inherited))
			continue;
		g_ptr_array_add(axes, (void *)axis);
		if (!strcmp(key, WORKLOAD_KEY))
			workloads = axis;
		else if (!strcmp(key, "asm"))
			snippets = axis;
	}
	if (workloads && snippets && !offers_snippet(workloads))
		return reject(error, "%s:%u: nothing would measure this; add '%s' to the workloads",
			      sweep->path, axis_choice(snippets, 0)->line, SNIPPET_WORKLOAD);
	if (!workloads && !snippets)
		return reject(error,
			      "%s:%u: [%s] has no workload; add a line such as 'workload = list'",
			      sweep->path, axis_choice(first, 0)->line, first->section);
	return multiply(expansion, axes, error);
}

/* [sweep] makes points by itself only where there is no [sweep NAME]. */
static bool expand(struct expansion *expansion, GError **error)
{
	const struct sweep *sweep = expansion->sweep;
	g_autoptr(GHashTable) named = g_hash_table_new(nullptr, nullptr);

	if (!sweep->axes->len)
		return reject(error, "%s has no [sweep] section with a workload in it",
			      sweep->path);
	for (size_t i = 0; i < sweep->axes->len; i++) {
		const struct axis *axis = axis_at(sweep, i);

		if (strcmp(axis->section, SHARED_SECTION) != 0 &&
		    g_hash_table_add(named, (void *)axis->section) &&
		    !expand_section(expansion, axis, error))
			return false;
	}
	return g_hash_table_size(named) || expand_section(expansion, axis_at(sweep, 0), error);
}

static int by_group_and_contest(const void *left, const void *right)
{
	const struct point *a = *(struct point *const *)left, *b = *(struct point *const *)right;

	if (a->group != b->group)
		return a->group < b->group ? -1 : 1;
	return (a->contest > b->contest) - (a->contest < b->contest);
}

static GHashTable *numbering_new(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

struct sweep *sweep_load(const char *path, struct shard shard, GError **error)
{
	g_autoptr(GHashTable) labels = numbering_new(), groups = numbering_new(),
			      contests = numbering_new();
	OWNED(sweep) sweep = g_new(struct sweep, 1);
	struct expansion expansion = { sweep, shard, labels, groups, contests };

	*sweep = (struct sweep){ g_strdup(path), axes_read(path, error),
				 g_ptr_array_new_with_free_func(point_free) };
	if (!sweep->axes || !expand(&expansion, error))
		return nullptr;
	g_ptr_array_sort(sweep->points, by_group_and_contest);
	return g_steal_pointer(&sweep);
}

void sweep_free(struct sweep *sweep)
{
	g_ptr_array_unref(sweep->points);
	g_clear_pointer(&sweep->axes, g_array_unref);
	g_free(sweep->path);
	g_free(sweep);
}
