// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/image/toolchain.h"

#include "user/image/built_in.h"
#include "user/image/flatten.h"

#include <cpuid.h>
#include <glib/gstdio.h>
#include <string.h>

static const char *const language_names[] = {
	[LANGUAGE_C] = "c",
	[LANGUAGE_CXX] = "c++",
	[LANGUAGE_ASSEMBLY] = "assembler",
	[LANGUAGE_ASSEMBLY_WITH_CPP] = "assembler-with-cpp",
};

/* Where Debian, Fedora and Arch put it. */
static const char *const musl_folders[] = { "/usr/lib/x86_64-linux-musl",
					    "/usr/x86_64-linux-musl/lib64", "/usr/lib/musl/lib" };

/* What a compiler reads from its environment. */
static const char *const variables[] = { "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH",
					 "LIBRARY_PATH" };

void words_add(GPtrArray *words, ...)
{
	const char *word;
	va_list list;

	va_start(list, words);
	while ((word = va_arg(list, const char *)))
		g_ptr_array_add(words, g_strdup(word));
	va_end(list);
}

void words_add_format(GPtrArray *words, const char *format, ...)
{
	va_list list;

	va_start(list, format);
	g_ptr_array_add(words, g_strdup_vprintf(format, list));
	va_end(list);
}

void words_add_all(GPtrArray *words, const GPtrArray *more)
{
	for (unsigned int i = 0; i < more->len; i++)
		words_add(words, more->pdata[i], nullptr);
}

struct toolchain *toolchain_new(const struct build_settings *settings, struct observer *observer)
{
	struct toolchain *toolchain = g_new0(struct toolchain, 1);

	toolchain->cc = settings->cc ? settings->cc : "cc";
	toolchain->cxx = settings->cxx ? settings->cxx : "c++";
	toolchain->observer = observer;
	return toolchain;
}

void toolchain_free(struct toolchain *toolchain)
{
	if (toolchain->folder) {
		g_autoptr(GDir) listing = g_dir_open(toolchain->folder, 0, nullptr);
		const char *name;

		while (listing && (name = g_dir_read_name(listing))) {
			g_autofree char *path = g_build_filename(toolchain->folder, name, nullptr);

			g_unlink(path);
		}
		g_rmdir(toolchain->folder);
	}
	g_free(toolchain->folder);
	g_free(toolchain);
}

GPtrArray *toolchain_default_flags(void)
{
	GPtrArray *flags = g_ptr_array_new_with_free_func(g_free);
	bool v3 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
		  __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");

	words_add(flags, "-O2", v3 ? "-march=x86-64-v3" : "-march=x86-64", "-fPIE", "-mno-red-zone",
		  "-fcf-protection=none", "-fno-stack-protector", "-fstack-clash-protection",
		  "-ffunction-sections", "-U_FORTIFY_SOURCE", nullptr);
	return flags;
}

static const char *compiler_for(const struct toolchain *toolchain, enum language language)
{
	return language == LANGUAGE_CXX ? toolchain->cxx : toolchain->cc;
}

static void add_to_key(GString *key, const char *text)
{
	g_string_append_c(g_string_append(key, text ? text : ""), '\0');
}

static unsigned int processor_signature(void)
{
	unsigned int signature, unused[3];

	__cpuid(1, signature, unused[0], unused[1], unused[2]);
	return signature;
}

void toolchain_describe(const struct toolchain *toolchain, const struct source *source,
			const GPtrArray *flags, GString *key)
{
	g_autofree char *root = shipped_path("");

	add_to_key(key, PMCBENCH_VERSION);
	add_to_key(key, root);
	add_to_key(key, compiler_for(toolchain, source->language));
	add_to_key(key, source->path);
	add_to_key(key, source->text);
	for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
		add_to_key(key, g_getenv(variables[i]));
	for (unsigned int i = 0; i < flags->len; i++) {
		add_to_key(key, flags->pdata[i]);
		/* Unlike machines may share a cache. */
		if (g_str_has_suffix(flags->pdata[i], "=native"))
			g_string_append_printf(key, "%x", processor_signature());
	}
}

void toolchain_keep(const struct toolchain *toolchain, const GString *key,
		    const struct product *product)
{
	g_autoptr(GError) error = nullptr;

	if (!cache_store(key, product, &error))
		observer_notice(toolchain->observer, "%s", error->message);
}

/* Starts a command with the words of @compiler, and makes sure of the folder that it works in. */
static GPtrArray *start_command(struct toolchain *toolchain, const char *compiler, GError **error)
{
	g_autoptr(GPtrArray) command = g_ptr_array_new_null_terminated(0, g_free, true);
	g_autofree char *program = nullptr;
	g_auto(GStrv) words = nullptr;

	if (!observer_progress(toolchain->observer, "compiling", 0, error))
		return nullptr;
	if (!g_shell_parse_argv(compiler, nullptr, &words, nullptr) ||
	    !(program = g_find_program_in_path(words[0]))) {
		g_set_error(
			error, PMC_ERROR, ERROR_FAILED,
			"cannot find the compiler '%s'; install it, name another with --cc or --cxx, or fill the cache with --prepare on a machine that has it",
			compiler);
		return nullptr;
	}
	if (!toolchain->folder && !(toolchain->folder = g_dir_make_tmp("pmcbench-XXXXXX", error)))
		return nullptr;
	for (char **word = words; *word; word++)
		words_add(command, *word, nullptr);
	return g_steal_pointer(&command);
}

/* An assembler repeats its complaint for each copy of a snippet, and traces it through our frame.
 */
static char *without_repeats(const char *text)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
	GString *kept = g_string_new(nullptr);

	for (char **line = lines; *line; line++)
		if (!g_pattern_match_simple("*runtime/snippet.s:* Info: *", *line) &&
		    (**line == ' ' || g_hash_table_add(seen, *line)))
			g_string_append_printf(kept, "%s\n", *line);
	return g_strchomp(g_string_free(kept, false));
}

/* A tool's complaints become the error, or a notice if it succeeds. @output may be null. */
static bool run(const struct toolchain *toolchain, const GPtrArray *command, char **output,
		GError **error)
{
	g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", true);
	g_autofree char *raw = nullptr, *complaints = nullptr;
	int status;

	/* ccache would miss a new header that hides an old one. */
	environment = g_environ_setenv(environment, "CCACHE_DISABLE", "1", true);
	if (!g_spawn_sync(nullptr, (char **)command->pdata, environment,
			  G_SPAWN_SEARCH_PATH | (output ? 0 : G_SPAWN_STDOUT_TO_DEV_NULL), nullptr,
			  nullptr, output, &raw, &status, error) ||
	    !observer_progress(toolchain->observer, "compiling", 0, error))
		return false;
	complaints = without_repeats(raw);
	if (status)
		return reject(error, "%s",
			      *complaints ? complaints : "the compiler gave no reason");
	if (*complaints)
		observer_notice(toolchain->observer, "%s", complaints);
	return true;
}

/* The files after the colon of the first rule in a makefile. */
static GPtrArray *read_prerequisites(const char *path)
{
	g_autoptr(GString) name = g_string_new(nullptr);
	GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *text = nullptr;
	const char *next;

	if (!g_file_get_contents(path, &text, nullptr, nullptr) || !(next = strstr(text, ": ")))
		return names;
	for (next++; *next && (*next != '\n' || next[-1] == '\\' || name->len); next++) {
		if ((*next == '\\' && next[1] && strchr(" \t#", next[1])) ||
		    g_str_has_prefix(next, "$$")) {
			g_string_append_c(name, *++next);
		} else if (!g_ascii_isspace(*next) && !g_str_has_prefix(next, "\\\n")) {
			g_string_append_c(name, *next);
		} else if (name->len) {
			words_add(names, name->str, nullptr);
			g_string_truncate(name, 0);
			next--;
		}
	}
	return names;
}

/* A header would be found elsewhere if a namesake appeared in a folder searched before its own. */
static void depend_on_namesakes(struct product *product, const char *header,
				const GPtrArray *folders, int64_t since)
{
	for (unsigned int own = 1; own < folders->len; own++) {
		g_autofree char *prefix = g_build_filename(folders->pdata[own], "/", nullptr);

		for (unsigned int i = 0; i < own && g_str_has_prefix(header, prefix); i++) {
			g_autofree char *namesake = g_build_filename(
				folders->pdata[i], header + strlen(prefix), nullptr);

			product_depend_on_file(product, namesake, since);
		}
	}
}

/* Runs @command, which lists what it read in the temporary folder. @folders may be null. */
static struct product *produce(const struct toolchain *toolchain, GPtrArray *command,
			       const GPtrArray *folders, GError **error)
{
	static const char *const lists[] = { "read-by-compiler", "read-by-binutils" };
	g_autofree char *output = g_build_filename(toolchain->folder, "output", nullptr);
	OWNED(product) product = product_new();
	int64_t since = g_get_real_time();
	char *content;
	size_t size;

	words_add(command, "-o", output, nullptr);
	if (!run(toolchain, command, nullptr, error) ||
	    !g_file_get_contents(output, &content, &size, error))
		return nullptr;
	product->content = g_bytes_new_take(content, size);
	product_depend_on_program(product, command->pdata[0]);
	for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
		g_autofree char *list = g_build_filename(toolchain->folder, lists[i], nullptr);
		g_autoptr(GPtrArray) files = read_prerequisites(list);

		for (unsigned int j = 0; j < files->len; j++) {
			if (g_str_has_prefix(files->pdata[j], toolchain->folder))
				continue;
			product_depend_on_file(product, files->pdata[j], since);
			if (folders)
				depend_on_namesakes(product, files->pdata[j], folders, since);
		}
		g_unlink(list);
	}
	g_unlink(output);
	return g_steal_pointer(&product);
}

/* Gives the path of a new file in the temporary folder. */
static char *stage(const struct toolchain *toolchain, const char *name, const void *bytes,
		   size_t size, GError **error)
{
	g_autofree char *path = g_build_filename(toolchain->folder, name, nullptr);

	if (!g_file_set_contents_full(path, bytes, size, G_FILE_SET_CONTENTS_NONE,
				      S_IRUSR | S_IWUSR, error))
		return nullptr;
	return g_steal_pointer(&path);
}

/* The source's own folder, then those of -I. */
static GPtrArray *searched_folders(const struct source *source, const GPtrArray *flags)
{
	GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);

	g_ptr_array_add(folders, g_path_get_dirname(source->path));
	for (unsigned int i = 0; i < flags->len; i++)
		if (g_str_has_prefix(flags->pdata[i], "-I"))
			words_add(folders, (char *)flags->pdata[i] + strlen("-I"), nullptr);
	return folders;
}

/* The prefix maps keep the place of a checkout out of __FILE__, and so out of the image. */
static void add_source_options(const struct toolchain *toolchain, const struct source *source,
			       GPtrArray *command)
{
	g_autofree char *home = g_path_get_dirname(source->path);
	g_autofree char *root = shipped_path("");

	words_add(command, "-c", "-x", language_names[source->language], nullptr);
	words_add_format(command, "-I%s/common/workloads/include", root);
	words_add_format(command, "-I%s/common/workloads/archives", root);
	words_add_format(command, "-I%s/common/workloads/runtime/include", root);
	words_add_format(command, "-I%s", root);
	if (source->language != LANGUAGE_ASSEMBLY) {
		words_add_format(command, "-fmacro-prefix-map=%s/=", root);
		words_add_format(command, "-fmacro-prefix-map=%s/=", home);
		words_add(command, "-MD", "-MF", nullptr);
		words_add_format(command, "%s/read-by-compiler", toolchain->folder);
	}
	/* Its lines would be those of our frame, which say less than an offset does. */
	if (source->generated)
		words_add(command, "-g0", nullptr);
	if (source->language >= LANGUAGE_ASSEMBLY) {
		if (strstr(toolchain->cc, "clang"))
			words_add(command, "-fno-integrated-as", "-Qunused-arguments", nullptr);
		words_add_format(command, "-I%s", home);
		words_add_format(command, "-Wa,--MD,%s/read-by-binutils", toolchain->folder);
	}
}

struct product *toolchain_compile(struct toolchain *toolchain, const struct source *source,
				  const GPtrArray *flags, GError **error)
{
	g_autoptr(GPtrArray) folders = searched_folders(source, flags);
	g_autoptr(GString) key = g_string_new("object");
	g_autoptr(GPtrArray) command = nullptr;
	g_autofree char *path = nullptr;
	struct product *object;

	toolchain_describe(toolchain, source, flags, key);
	object = cache_load(key);
	if (object)
		return object;
	command = start_command(toolchain, compiler_for(toolchain, source->language), error);
	if (!command)
		return nullptr;
	path = source->generated
		       ? stage(toolchain, source->path, source->text, strlen(source->text), error)
		       : g_strdup(source->path);
	if (!path)
		return nullptr;
	words_add_all(command, flags);
	add_source_options(toolchain, source, command);
	words_add(command, path, nullptr);
	object = produce(toolchain, command, folders, error);
	if (object)
		toolchain_keep(toolchain, key, object);
	return object;
}

static char *ask_version(struct toolchain *toolchain, const char *compiler, GError **error)
{
	g_autoptr(GPtrArray) command = start_command(toolchain, compiler, error);
	g_autofree char *output = nullptr;

	if (!command)
		return nullptr;
	words_add(command, "--version", nullptr);
	return run(toolchain, command, &output, error)
		       ? g_utf8_make_valid(output, strcspn(output, "\n"))
		       : nullptr;
}

static bool add_link_options(const struct toolchain *toolchain, GPtrArray *command, GError **error)
{
	g_autofree char *script = shipped_path("common/workloads/runtime/image.ld");

	words_add_format(command, "-Wl,--defsym=pmc_link_base=%#x", LINK_BASE);
	words_add(command, "-nostdlib", "-static-pie", "-T", script,
		  "-Wl,--gc-sections,--build-id=none,-z,text,-z,norelro,-z,noexecstack",
		  "-Wl,--wrap=vfprintf,--wrap=fwrite", nullptr);
	words_add_format(command, "-Wl,--dependency-file=%s/read-by-binutils", toolchain->folder);
	for (size_t i = 0; i < G_N_ELEMENTS(musl_folders); i++) {
		if (g_file_test(musl_folders[i], G_FILE_TEST_IS_DIR)) {
			words_add_format(command, "-L%s", musl_folders[i]);
			return true;
		}
	}
	return fail(error, "cannot find musl's libc.a, which images link; install musl-dev");
}

struct product *toolchain_link(struct toolchain *toolchain, const GPtrArray *objects,
			       const GPtrArray *flags, bool cxx, GError **error)
{
	const char *compiler = cxx ? toolchain->cxx : toolchain->cc;
	g_autoptr(GPtrArray) command = start_command(toolchain, compiler, error);
	OWNED(product) linked = nullptr;

	if (!command || !add_link_options(toolchain, command, error))
		return nullptr;
	for (unsigned int i = 0; i < objects->len; i++) {
		GBytes *content = ((struct product *)objects->pdata[i])->content;
		g_autofree char *name = g_strdup_printf("%u.o", i);
		char *path = stage(toolchain, name, g_bytes_get_data(content, nullptr),
				   g_bytes_get_size(content), error);

		if (!path)
			return nullptr;
		g_ptr_array_add(command, path);
	}
	words_add_all(command, flags);
	words_add(command, "-Wl,--start-group", "-lc", "-lgcc", nullptr);
	if (cxx)
		words_add(command, "-lstdc++", nullptr);
	words_add(command, "-Wl,--end-group", nullptr);
	linked = produce(toolchain, command, nullptr, error);
	if (!linked || !(linked->compiler = ask_version(toolchain, compiler, error)))
		return nullptr;
	for (unsigned int i = 0; i < objects->len; i++)
		product_inherit(linked, objects->pdata[i]);
	return g_steal_pointer(&linked);
}
