// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/image/cache.h"

#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

/* An entry is a GVariant of the stamps, the compiler and the content, followed by its XXH3. */
#define ENTRY_TYPE "(a{ss}msay)"
#define PROGRAM_PREFIX "program:"
#define ABSENT "absent"
#define NANOSECONDS_PER_MICROSECOND 1000

char *hash_text(const void *bytes, size_t size)
{
	XXH128_hash_t hash = XXH3_128bits(bytes, size);

	return g_strdup_printf("%016lx%016lx", hash.high64, hash.low64);
}

bool is_toolchain_file(const char *path)
{
	static const char *const folders[] = { "/usr/include/", "/usr/lib/x86_64", "/usr/lib/musl/",
					       "/usr/x86_64",	"/lib/gcc/",	   "/lib/clang/",
					       "/include/c++/" };

	for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
		if (strstr(path, folders[i]))
			return true;
	return g_str_has_prefix(path, PROGRAM_PREFIX);
}

static char *stamp_by_status(const char *path)
{
	struct stat status;

	if (!path || stat(path, &status))
		return g_strdup(ABSENT);
	return g_strdup_printf("%ld %ld", status.st_size, status.st_mtime);
}

static char *stamp(const char *path)
{
	g_autofree char *content = nullptr;
	size_t size;

	if (g_str_has_prefix(path, PROGRAM_PREFIX)) {
		g_autofree char *program = g_find_program_in_path(path + strlen(PROGRAM_PREFIX));

		return stamp_by_status(program);
	}
	if (is_toolchain_file(path))
		return stamp_by_status(path);
	if (!g_file_get_contents(path, &content, &size, nullptr))
		return g_strdup(ABSENT);
	return hash_text(content, size);
}

struct product *product_new(void)
{
	struct product *product = g_new0(struct product, 1);

	product->stamps = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	return product;
}

void product_free(struct product *product)
{
	g_bytes_unref(product->content);
	g_free(product->compiler);
	g_hash_table_unref(product->stamps);
	g_free(product);
}

static bool changed_since(const char *path, int64_t since)
{
	struct stat status;
	int64_t changed;

	if (stat(path, &status))
		return false;
	changed = status.st_ctim.tv_sec * G_USEC_PER_SEC +
		  status.st_ctim.tv_nsec / NANOSECONDS_PER_MICROSECOND;
	return changed > since && changed <= g_get_real_time();
}

void product_depend_on_file(struct product *product, const char *path, int64_t since)
{
	char *state = stamp(path);

	/* The compiler may have read the file before the edit, so no later state may match. */
	if (!is_toolchain_file(path) && changed_since(path, since))
		*state = '\0';
	g_hash_table_insert(product->stamps, g_strdup(path), state);
}

void product_depend_on_program(struct product *product, const char *name)
{
	char *path = g_strconcat(PROGRAM_PREFIX, name, nullptr);

	g_hash_table_insert(product->stamps, path, stamp(path));
}

/* The earlier stamp of a file stands, so that an edit between two compilations shows. */
void product_inherit(struct product *product, const struct product *part)
{
	GHashTableIter iterator;
	void *path, *state;

	g_hash_table_iter_init(&iterator, part->stamps);
	while (g_hash_table_iter_next(&iterator, &path, &state))
		if (!g_hash_table_contains(product->stamps, path))
			g_hash_table_insert(product->stamps, g_strdup(path), g_strdup(state));
}

/* On a node without the compiler, whatever is left of a toolchain has no bearing. */
static bool is_current(const struct product *product)
{
	bool toolchain_changed = false, compiler_absent = false;
	GHashTableIter iterator;
	void *path, *recorded;

	g_hash_table_iter_init(&iterator, product->stamps);
	while (g_hash_table_iter_next(&iterator, &path, &recorded)) {
		g_autofree char *state = stamp(path);

		if (!strcmp(state, recorded))
			continue;
		if (!is_toolchain_file(path))
			return false;
		toolchain_changed = true;
		compiler_absent |= g_str_has_prefix(path, PROGRAM_PREFIX) && !strcmp(state, ABSENT);
	}
	return !toolchain_changed || compiler_absent;
}

char *cache_path(const char *name)
{
	const char *chosen = g_getenv("PMCCTL_CACHE");

	if (chosen && *chosen)
		return g_build_filename(chosen, name, nullptr);
	return g_build_filename(g_get_user_cache_dir(), "pmcbench", name, nullptr);
}

static char *entry_path(const GString *key)
{
	g_autofree char *name = hash_text(key->str, key->len);

	return cache_path(name);
}

static GVariant *read_entry(const char *path)
{
	g_autofree char *bytes = nullptr;
	XXH64_hash_t checksum;
	size_t size;
	char *owned;

	if (!g_file_get_contents(path, &bytes, &size, nullptr) || size < sizeof(checksum))
		return nullptr;
	size -= sizeof(checksum);
	checksum = XXH3_64bits(bytes, size);
	if (memcmp(&checksum, bytes + size, sizeof(checksum)) != 0)
		return nullptr;
	owned = g_steal_pointer(&bytes);
	return g_variant_ref_sink(g_variant_new_from_data(G_VARIANT_TYPE(ENTRY_TYPE), owned, size,
							  true, g_free, owned));
}

struct product *cache_load(const GString *key)
{
	g_autofree char *path = entry_path(key);
	g_autoptr(GVariant) entry = read_entry(path);
	g_autoptr(GVariantIter) stamps = nullptr;
	g_autoptr(GVariant) content = nullptr;
	OWNED(product) product = product_new();
	char *file, *state;

	if (!entry)
		return nullptr;
	g_variant_get(entry, "(a{ss}ms@ay)", &stamps, &product->compiler, &content);
	while (g_variant_iter_next(stamps, "{&ss}", &file, &state))
		g_hash_table_insert(product->stamps, g_strcompress(file), state);
	/* A copy, since libelf wants it aligned. */
	product->content = g_bytes_new(g_variant_get_data(content), g_variant_get_size(content));
	return is_current(product) ? g_steal_pointer(&product) : nullptr;
}

static GVariant *make_entry(const struct product *product)
{
	GVariantBuilder stamps;
	GHashTableIter iterator;
	void *path, *state;

	g_variant_builder_init(&stamps, G_VARIANT_TYPE("a{ss}"));
	g_hash_table_iter_init(&iterator, product->stamps);
	while (g_hash_table_iter_next(&iterator, &path, &state)) {
		g_autofree char *ascii = g_strescape(path, nullptr);

		g_variant_builder_add(&stamps, "{ss}", ascii, state);
	}
	return g_variant_ref_sink(g_variant_new(
		"(a{ss}ms@ay)", &stamps, product->compiler,
		g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, product->content, true)));
}

bool cache_store(const GString *key, const struct product *product, GError **error)
{
	g_autoptr(GVariant) entry = make_entry(product);
	g_autoptr(GString) bytes =
		g_string_new_len(g_variant_get_data(entry), g_variant_get_size(entry));
	XXH64_hash_t checksum = XXH3_64bits(bytes->str, bytes->len);
	g_autofree char *path = entry_path(key);
	g_autofree char *folder = g_path_get_dirname(path);

	g_string_append_len(bytes, (char *)&checksum, sizeof(checksum));
	/* Renamed into place but not synced: the checksum finds what a power cut leaves. */
	if (g_mkdir_with_parents(folder, S_IRWXU) ||
	    !g_file_set_contents_full(path, bytes->str, bytes->len,
				      G_FILE_SET_CONTENTS_CONSISTENT |
					      G_FILE_SET_CONTENTS_ONLY_EXISTING,
				      S_IRUSR | S_IWUSR | S_IRGRP | S_IROTH, nullptr))
		return fail(
			error,
			"cannot write to the cache %s, so workloads are compiled on every run; set PMCCTL_CACHE to a writable folder",
			folder);
	return true;
}
