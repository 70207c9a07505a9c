// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/image/built_in.h"
#include "user/image/flatten.h"
#include "user/image/toolchain.h"

#include <string.h>

#define RUNTIME "common/workloads/runtime/"
#define TRIAL_OBJECTIVES 3

static const char *const archive_functions[] = { "archive_insert", "archive_create", "archive_size",
						 "archive_export", nullptr };
static const char *const step_functions[] = { "workload_step", nullptr };

/*
 * What stands in for names that glibc's headers have used since 2.38, and for OpenMP and the
 * parts of libstdc++ that would bring in locales and system calls.
 */
static const struct {
	const char *pattern, *substitute;
} substitutes[] = {
	{ "^__isoc23_(strto\\w+|v?sscanf)$", "\\1" },
	{ "^_ZNSt8ios_base4Init|^_ZSt21ios_base_library_init", "pmc_ignore" },
	{ "^_ZSt[345]w?(cin|cout|cerr|clog)$", "pmc_hollow_stream" },
	{ "^_Z(NK?|T[TVv][0-9_n]*)S[iod]|^_ZSt4endl|^_ZSt.*(basic_[io]stream|__ostream_insert)|"
	  "^_Z(NK?|T[TVv][0-9_n]*N?)St(7__cxx11)?[0-9]+(basic_\\w*(stream|buf|ios)|ios_base|locale|ctype|__basic_file)",
	  "pmc_refuse_stream" },
	{ "^(GOMP|omp)_", "pmc_refuse_openmp" },
	{ "^_ZNSt(6chrono.*3now|13random_device|6thread)", "pmc_refuse_system" },
};

struct build {
	const struct recipe *recipe;
	struct toolchain *toolchain;
	bool is_archive;
	unsigned int objectives;
	GPtrArray *flags;    /* of the workload's own sources */
	GPtrArray *objects;  /* of struct product */
	GHashTable *symbols; /* of the workload's own objects */
};

static void build_clear(struct build *build)
{
	toolchain_free(build->toolchain);
	g_ptr_array_unref(build->flags);
	g_ptr_array_unref(build->objects);
	g_hash_table_unref(build->symbols);
}
#define BUILD [[gnu::cleanup(build_clear)]] struct build

/* @objectives is 0 for a step. */
static struct build build_start(const struct recipe *recipe, const struct build_settings *settings,
				unsigned int objectives, struct observer *observer)
{
	struct build build = {
		.recipe = recipe,
		.toolchain = toolchain_new(settings, observer),
		.is_archive = objectives,
		.objectives = objectives,
		.flags = toolchain_default_flags(),
		.objects = g_ptr_array_new_with_free_func((GDestroyNotify)product_free),
		.symbols = symbols_new(),
	};

	words_add(build.flags, "-g", nullptr);
	words_add_all(build.flags, recipe->flags);
	/* The objects' symbols are read before the link. */
	if (g_ptr_array_find_with_equal_func(recipe->flags, "-flto", (GEqualFunc)g_str_has_prefix,
					     nullptr))
		words_add(build.flags, "-ffat-lto-objects", nullptr);
	if (objectives)
		words_add_format(build.flags, "-DOBJECTIVES=%u", objectives);
	return build;
}

/* An #error in a built-in workload is a message to its user. */
static void explain_compile_error(const struct recipe *recipe, const struct source *source,
				  GError **error)
{
	g_autoptr(GRegex) directive =
		g_regex_new("error: (?:#error \"?|\")([^\"\n]*)", 0, 0, nullptr);
	g_autoptr(GMatchInfo) match = nullptr;
	g_autofree char *reason = nullptr;

	if (!error || !g_error_matches(*error, PMC_ERROR, ERROR_INPUT))
		return;
	if (!recipe->built_in || !g_regex_match(directive, (*error)->message, 0, &match)) {
		g_prefix_error(error, "cannot compile %s:\n",
			       source->generated ? "the snippet" : source->path);
		return;
	}
	reason = g_match_info_fetch(match, 1);
	g_clear_error(error);
	g_set_error_literal(error, PMC_ERROR, ERROR_INPUT, reason);
	if (!strstr(reason, recipe->name))
		g_prefix_error(error, "%s: ", recipe->name);
}

/* -std= names one language, and a workload may mix two. */
static bool suits(const char *flag, enum language language)
{
	return !g_str_has_prefix(flag, "-std=") ||
	       language == (strstr(flag, "++") ? LANGUAGE_CXX : LANGUAGE_C);
}

static bool compile_workload(struct build *build, GError **error)
{
	for (unsigned int i = 0; i < build->recipe->sources->len; i++) {
		const struct source *source = build->recipe->sources->pdata[i];
		g_autoptr(GPtrArray) flags = g_ptr_array_new();
		struct product *object;

		for (unsigned int j = 0; j < build->flags->len; j++)
			if (suits(build->flags->pdata[j], source->language))
				g_ptr_array_add(flags, build->flags->pdata[j]);
		object = toolchain_compile(build->toolchain, source, flags, error);
		if (!object) {
			explain_compile_error(build->recipe, source, error);
			return false;
		}
		g_ptr_array_add(build->objects, object);
		if (!symbols_read(build->symbols, object->content))
			return reject(
				error,
				"the compiler made no machine code of %s; leave out -flto, or any flag that stops it early",
				source->path);
	}
	return true;
}

/* @defines is a line of flags. */
static bool compile_runtime_part(struct build *build, const char *file, const char *defines,
				 GError **error)
{
	g_autofree char *name = g_strconcat(RUNTIME, file, nullptr), *path = shipped_path(name);
	g_autoptr(GPtrArray) flags = toolchain_default_flags();
	g_auto(GStrv) words = g_strsplit(defines, " ", -1);
	OWNED(source) source = source_read(path, error);
	struct product *object;

	if (!source)
		return false;
	/* The runtime is the C library, so its loops must not become calls to itself. */
	words_add(flags, "-ffreestanding", "-fno-strict-aliasing", "-w", nullptr);
	for (char **word = words; *word; word++)
		words_add(flags, *word, nullptr);
	object = toolchain_compile(build->toolchain, source, flags, error);
	if (object)
		g_ptr_array_add(build->objects, object);
	return object;
}

static bool uses_cxx(const struct recipe *recipe)
{
	for (unsigned int i = 0; i < recipe->sources->len; i++)
		if (((struct source *)recipe->sources->pdata[i])->language == LANGUAGE_CXX)
			return true;
	return false;
}

static bool compile_runtime(struct build *build, GError **error)
{
	static const char *const parts[] = { "start.c", "heap.c", "memory.c", "unavailable.c" };
	g_autofree char *objectives = g_strdup_printf("-DOBJECTIVES=%u", build->objectives);
	const char *probe = "-DPMC_OPERATION=workload_step";

	if (build->is_archive)
		probe = "-DPMC_OPERATION=archive_insert";
	else if (build->recipe->copies)
		probe = "-DPMC_OPERATION=workload_step -DPMC_BASELINE=pmc_baseline -DPMC_PREPARE=pmc_prepare";
	if (!compile_runtime_part(build, "probe.S", probe, error) ||
	    !compile_runtime_part(build, build->is_archive ? "archive.c" : "step.c", objectives,
				  error))
		return false;
	for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
		if (!compile_runtime_part(build, parts[i], "", error))
			return false;
	return !uses_cxx(build->recipe) || compile_runtime_part(build, "cxx.c", "", error);
}

static bool check_entry_points(const struct build *build, GError **error)
{
	const char *header = build->is_archive ? "archive" : "workload";

	for (const char *const *name = build->is_archive ? archive_functions : step_functions;
	     *name; name++)
		if (!symbols_define(build->symbols, *name))
			return reject(
				error,
				"%s does not define %s()%s; include <pmcbench/%s.h> and define what it declares, not static (in assembly, with .globl)",
				build->recipe->name, *name,
				build->is_archive ? "" : " or archive_insert()", header);
	return true;
}

static char *find_substitute(const char *name)
{
	for (size_t i = 0; i < G_N_ELEMENTS(substitutes); i++) {
		g_autoptr(GRegex) regex =
			g_regex_new(substitutes[i].pattern, G_REGEX_RAW, 0, nullptr);
		g_autoptr(GMatchInfo) match = nullptr;

		if (g_regex_match(regex, name, 0, &match))
			return g_match_info_expand_references(match, substitutes[i].substitute,
							      nullptr);
	}
	return nullptr;
}

/* Sorted. The names belong to @build. */
static GList *undefined_names(const struct build *build)
{
	g_autoptr(GList) names = g_hash_table_get_keys(build->symbols);
	GList *undefined = nullptr;

	for (const GList *name = names; name; name = name->next)
		if (!symbols_define(build->symbols, name->data))
			undefined = g_list_prepend(undefined, name->data);
	return g_list_sort(undefined, (GCompareFunc)strcmp);
}

static void add_substitutes(const struct build *build, GPtrArray *flags)
{
	g_autoptr(GList) names = undefined_names(build);

	for (const GList *name = names; name; name = name->next) {
		g_autofree char *substitute = find_substitute(name->data);

		if (substitute)
			words_add_format(flags, "-Wl,--defsym=%s=%s", (char *)name->data,
					 substitute);
	}
}

/* An assembler takes a mistyped register for a symbol, so only the link fails. */
static void explain_link_error(const struct build *build, GError **error)
{
	g_autoptr(GList) names = undefined_names(build);

	if (!error || !g_error_matches(*error, PMC_ERROR, ERROR_INPUT))
		return;
	for (const GList *name = names; name && build->recipe->copies; name = name->next) {
		g_autofree char *quoted = g_strdup_printf("`%s'", (char *)name->data);

		if (strstr((*error)->message, quoted)) {
			g_clear_error(error);
			g_set_error(
				error, PMC_ERROR, ERROR_INPUT,
				"'%s' in the snippet is neither a register nor one of its labels",
				(char *)name->data);
			return;
		}
	}
	g_prefix_error(error, "cannot link %s%s:\n", build->recipe->name,
		       build->recipe->copies ? "" : " (several sources go in a .workload file)");
}

static struct product *compile_and_link(struct build *build, GError **error)
{
	g_autoptr(GPtrArray) flags = g_ptr_array_new_with_free_func(g_free);
	struct product *linked;

	if (!compile_workload(build, error) || !check_entry_points(build, error) ||
	    !compile_runtime(build, error))
		return nullptr;
	words_add_all(flags, build->flags);
	add_substitutes(build, flags);
	linked = toolchain_link(build->toolchain, build->objects, flags, uses_cxx(build->recipe),
				error);
	if (!linked)
		explain_link_error(build, error);
	return linked;
}

static struct product *obtain(struct build *build, GError **error)
{
	g_autoptr(GString) key = g_string_new("image");
	struct product *linked;

	g_string_append(key, build->toolchain->cc);
	for (unsigned int i = 0; i < build->recipe->sources->len; i++)
		toolchain_describe(build->toolchain, build->recipe->sources->pdata[i], build->flags,
				   key);
	linked = cache_load(key);
	if (linked)
		return linked;
	linked = compile_and_link(build, error);
	if (linked)
		toolchain_keep(build->toolchain, key, linked);
	return linked;
}

/* Whether a source has what reads as a definition of @function, in C or in assembly. */
static bool seems_to_define(const struct recipe *recipe, const char *function)
{
	g_autofree char *pattern = g_strdup_printf(
		"^[ \\t]*%s:|^(?:(?!//|/\\*|^ \\*).)*\\b%s\\s*\\([^;{}()]*\\)[\\s\\w]*\\{",
		function, function);

	for (unsigned int i = 0; i < recipe->sources->len; i++)
		if (g_regex_match_simple(pattern,
					 ((struct source *)recipe->sources->pdata[i])->text,
					 G_REGEX_MULTILINE | G_REGEX_RAW, 0))
			return true;
	return false;
}

/* The text nearly always tells. Failing that the compiler does, and a step that drives an archive
 * is a step. */
static bool is_archive(const struct recipe *recipe, const struct build_settings *settings,
		       bool *answer, GError **error)
{
	bool step = recipe->copies || seems_to_define(recipe, step_functions[0]);
	BUILD trial = build_start(recipe, settings, TRIAL_OBJECTIVES, nullptr);
	g_autoptr(GError) cause = nullptr;

	*answer = !recipe->copies && seems_to_define(recipe, archive_functions[0]);
	if (*answer != step)
		return true;
	if (compile_workload(&trial, &cause)) {
		*answer = !symbols_define(trial.symbols, step_functions[0]) &&
			  symbols_define(trial.symbols, archive_functions[0]);
		return true;
	}
	/* It may only want another number of objectives; the real build will tell. */
	*answer = true;
	if (strstr(cause->message, "OBJECTIVES") || strstr(cause->message, "objectives"))
		return true;
	g_propagate_error(error, g_steal_pointer(&cause));
	return false;
}

bool workload_is_archive(const char *workload, const struct build_settings *settings, bool *answer,
			 GError **error)
{
	OWNED(recipe) recipe = recipe_load(workload, settings, error);

	return recipe && is_archive(recipe, settings, answer, error);
}

static char *join_flags(const GPtrArray *flags)
{
	GString *line = g_string_new(nullptr);

	for (unsigned int i = 0; i < flags->len; i++)
		g_string_append_printf(line, "%s%s", i ? " " : "", (char *)flags->pdata[i]);
	return g_string_free(line, false);
}

static struct image *make_image(struct build *build, GError **error)
{
	OWNED(product) linked = obtain(build, error);
	OWNED(image) image = g_new0(struct image, 1);

	if (!linked)
		return nullptr;
	image->name = g_strdup(build->recipe->name);
	image->is_archive = build->is_archive;
	image->built_in = build->recipe->built_in;
	image->copies = build->recipe->copies;
	image->loop_passes = build->recipe->loop_passes;
	image->compiler = g_steal_pointer(&linked->compiler);
	image->flags = join_flags(build->flags);
	image->elf = g_steal_pointer(&linked->content);
	if (!image_flatten(image, error)) {
		g_prefix_error(error, "cannot make an image of %s: ", image->name);
		return nullptr;
	}
	image->hash = hash_text(image->file, image->file_size);
	return g_steal_pointer(&image);
}

struct image *image_build(const char *workload, const struct build_settings *settings,
			  unsigned int objectives, enum image_variant variant,
			  struct observer *observer, GError **error)
{
	OWNED(recipe) recipe = recipe_load(workload, settings, error);
	bool archive;

	if (!recipe || !is_archive(recipe, settings, &archive, error))
		return nullptr;
	if (archive && !objectives) {
		g_set_error(error, PMC_ERROR, ERROR_INPUT,
			    "%s is an archive, so it needs a population", recipe->name);
		return nullptr;
	}
	if (variant == IMAGE_COSTS)
		words_add(recipe->flags, "-DPMCBENCH_COSTS", nullptr);

	BUILD build = build_start(recipe, settings, archive ? objectives : 0, observer);

	return make_image(&build, error);
}

void image_free(struct image *image)
{
	g_free(image->name);
	g_free(image->compiler);
	g_free(image->flags);
	g_free(image->hash);
	g_free(image->file);
	g_bytes_unref(image->elf);
	g_free(image);
}
