// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/measure/workshop.h"

#define VARIANTS (IMAGE_COSTS + 1)

struct product {
	struct image *image;
	GError *error;
};

/* All that came of one workload under one set of build settings. */
struct recipe {
	bool is_archive;
	struct product products[MAX_OBJECTIVES + 1][VARIANTS];
};

struct workshop {
	struct observer *observer;
	GHashTable *recipes; /* by the bytes of the settings and the name */
};

static void recipe_free(void *data)
{
	struct recipe *recipe = data;

	for (size_t objectives = 0; objectives <= MAX_OBJECTIVES; objectives++) {
		for (size_t variant = 0; variant < VARIANTS; variant++) {
			struct product *product = &recipe->products[objectives][variant];

			g_clear_pointer(&product->image, image_free);
			g_clear_error(&product->error);
		}
	}
	g_free(recipe);
}

struct workshop *workshop_new(struct observer *observer)
{
	struct workshop *workshop = g_new(struct workshop, 1);

	workshop->observer = observer;
	workshop->recipes = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
						  (GDestroyNotify)g_bytes_unref, recipe_free);
	return workshop;
}

void workshop_free(struct workshop *workshop)
{
	g_hash_table_unref(workshop->recipes);
	g_free(workshop);
}

static struct recipe *find_recipe(struct workshop *workshop, const struct job *job, GError **error)
{
	GString *text = g_string_new_len((const char *)&job->build, sizeof(job->build));
	g_autoptr(GBytes) key = g_string_free_to_bytes(g_string_append(text, job->workload));
	struct recipe *recipe = g_hash_table_lookup(workshop->recipes, key);
	bool is_archive;

	if (recipe || !workload_is_archive(job->workload, &job->build, &is_archive, error))
		return recipe;
	recipe = g_new0(struct recipe, 1);
	recipe->is_archive = is_archive;
	g_hash_table_insert(workshop->recipes, g_steal_pointer(&key), recipe);
	return recipe;
}

bool workshop_is_archive(struct workshop *workshop, const struct job *job, bool *is_archive,
			 GError **error)
{
	const struct recipe *recipe = find_recipe(workshop, job, error);

	*is_archive = recipe && recipe->is_archive;
	return recipe;
}

const struct image *workshop_image(struct workshop *workshop, const struct job *job,
				   unsigned int objectives, enum image_variant variant,
				   GError **error)
{
	struct recipe *recipe = find_recipe(workshop, job, error);
	struct product *product;

	if (!recipe)
		return nullptr;
	product = &recipe->products[objectives][variant];
	if (!product->image && !product->error)
		product->image = image_build(job->workload, &job->build, objectives, variant,
					     workshop->observer, &product->error);
	if (!product->image)
		g_propagate_error(error, g_error_copy(product->error));
	return product->image;
}

/* Only the machine that measures can say what --events holds, so any list may hold a cost. */
bool workshop_stock(struct workshop *workshop, const struct job *job, unsigned int objectives,
		    GError **error)
{
	return workshop_image(workshop, job, objectives, IMAGE_MEASURED, error) &&
	       (!job->events || workshop_image(workshop, job, objectives, IMAGE_COSTS, error));
}
