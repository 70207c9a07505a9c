// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/stat/regions.h"

#include "user/backend/shared.h"
#include "user/base/text.h"
#include "user/machine/machine.h"
#include "user/results/json.h"

#include <errno.h>
#include <unistd.h>

#define MOST_WARNINGS 20

/* A region by its path, summed over threads; or a thread, above its own regions. */
struct node {
	char *name;
	GPtrArray *inner;
	GHashTable *inner_by_name;
	unsigned int run;   /* that first entered it, and gives its calls and time */
	unsigned int depth; /* 0 above the regions */
	pid_t thread_id;
	double threads, calls, ticks;
	struct sum {
		bool known;
		double count;
	} sums[];
};

struct regions {
	const struct plan *plan;
	struct node *merged, *by_thread;
	GPtrArray *warnings;
	unsigned int run;

	struct shared *ledger;
	char path[64];
	size_t event_count, events[LEDGER_EVENTS]; /* the ledger's, as indexes of the plan's */
};

/* Where an entry of the ledger has gone. */
struct placed {
	const struct ledger_entry *thread;
	struct node *merged, *own;
};

static void node_free(void *data)
{
	struct node *node = data;

	g_hash_table_unref(node->inner_by_name);
	g_ptr_array_unref(node->inner);
	g_free(node->name);
	g_free(node);
}

static struct node *node_new(const struct regions *regions, const char *name)
{
	struct node *node =
		g_malloc0(sizeof(*node) + regions->plan->events->len * sizeof(struct sum));

	*node = (struct node){ g_strdup(name), g_ptr_array_new_with_free_func(node_free),
			       g_hash_table_new(g_str_hash, g_str_equal), regions->run };
	return node;
}

static struct node *node_within(const struct regions *regions, struct node *outer, const char *name)
{
	struct node *node = g_hash_table_lookup(outer->inner_by_name, name);

	if (!node) {
		node = node_new(regions, name);
		node->thread_id = outer->thread_id;
		node->depth = outer == regions->by_thread ? 0 : outer->depth + 1;
		g_ptr_array_add(outer->inner, node);
		g_hash_table_insert(outer->inner_by_name, node->name, node);
	}
	return node;
}

struct regions *regions_new(const struct plan *plan)
{
	struct regions *regions = g_new0(struct regions, 1);

	regions->plan = plan;
	regions->merged = node_new(regions, "");
	regions->by_thread = node_new(regions, "");
	regions->warnings = g_ptr_array_new_with_free_func(g_free);
	return regions;
}

void regions_free(struct regions *regions)
{
	node_free(regions->merged);
	node_free(regions->by_thread);
	g_ptr_array_unref(regions->warnings);
	g_clear_pointer(&regions->ledger, shared_free);
	g_free(regions);
}

static G_GNUC_PRINTF(2, 3) void warn(struct regions *regions, const char *format, ...)
{
	g_autofree char *text = nullptr, *printable = nullptr;
	va_list arguments;

	va_start(arguments, format);
	text = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	printable = text_printable(text);
	if (regions->warnings->len < MOST_WARNINGS &&
	    !g_ptr_array_find_with_equal_func(regions->warnings, printable, g_str_equal, nullptr))
		g_ptr_array_add(regions->warnings, g_steal_pointer(&printable));
}

static bool would_be_estimated(const struct plan *plan, const struct stat_event *event)
{
	return plan->request.multiplex && stat_event_needs_counter(event);
}

static bool wanted_in_regions(const struct plan *plan, const struct stat_event *event)
{
	return !event->gap && !event->totals_only && !would_be_estimated(plan, event);
}

static void list_events(struct regions *regions, unsigned int pass, bool hardware)
{
	const struct plan *plan = regions->plan;
	struct ledger *ledger = regions->ledger->memory;

	for (size_t i = 0; i < plan->events->len && regions->event_count < LEDGER_EVENTS; i++) {
		const struct stat_event *event = stat_event_at(plan->events, i);

		if (event->pass != pass || stat_event_needs_counter(event) != hardware ||
		    !wanted_in_regions(plan, event))
			continue;
		ledger->events[ledger->event_count++] = event->split;
		regions->events[regions->event_count++] = i;
	}
}

const char *regions_open_ledger(struct regions *regions, unsigned int pass)
{
	g_autoptr(GError) error = nullptr;
	struct ledger *ledger;

	regions->ledger = shared_new(LEDGER_SIZE, "the regions", &error);
	if (!regions->ledger) {
		observer_notice(regions->plan->observer, "regions are not counted: %s",
				error->message);
		return nullptr;
	}
	ledger = regions->ledger->memory;
	ledger->magic = LEDGER_MAGIC;
	ledger->used = (sizeof(*ledger) + ENTRY_ALIGNMENT) & -ENTRY_ALIGNMENT;
	regions->event_count = 0;
	list_events(regions, pass, true);
	list_events(regions, pass, false);
	g_snprintf(regions->path, sizeof(regions->path), "/proc/%d/fd/%d", getpid(),
		   regions->ledger->file);
	return regions->path;
}

static void add_calls(const struct regions *regions, struct node *node,
		      const struct ledger_entry *entry, const struct ledger_entry *thread)
{
	if (!entry->calls)
		return;
	if (node->run == regions->run) {
		node->threads++;
		node->calls += entry->calls;
		node->ticks += (int64_t)(entry->ticks - entry->calls * thread->ticks);
	}
	for (size_t i = 0; i < regions->event_count; i++) {
		struct sum *sum = &node->sums[regions->events[i]];
		int64_t net = entry->counts[i] - entry->calls * thread->counts[i];

		sum->known = true;
		sum->count += thread->errors[i] ? NAN : (double)net;
	}
}

static struct placed place_thread(struct regions *regions, const struct ledger_entry *thread)
{
	struct placed placed = { thread, regions->merged };
	char id[16];

	for (size_t i = 0; i < regions->event_count; i++)
		if (thread->errors[i])
			warn(regions, "%s is not counted in regions: %s",
			     stat_event_at(regions->plan->events, regions->events[i])->name,
			     thread->errors[i] == EBUSY ? "another program has pinned the counters"
							: g_strerror(thread->errors[i]));
	if (regions->plan->request.per == PER_THREAD) {
		g_snprintf(id, sizeof(id), "%d", thread->thread_id);
		placed.own = node_within(regions, regions->by_thread, id);
		placed.own->thread_id = thread->thread_id;
	}
	return placed;
}

static struct placed place_region(struct regions *regions, const struct ledger_entry *entry,
				  const char *name, struct placed outer)
{
	struct placed placed = { outer.thread, node_within(regions, outer.merged, name) };

	if (entry->open)
		warn(regions, "region '%s' was begun but never ended; that call is not counted",
		     name);
	add_calls(regions, placed.merged, entry, placed.thread);
	if (outer.own) {
		placed.own = node_within(regions, outer.own, name);
		add_calls(regions, placed.own, entry, placed.thread);
	}
	return placed;
}

/* Newest first. The program can write anywhere in the ledger, so no offset is taken on trust. */
static GPtrArray *list_entries(struct regions *regions)
{
	const struct ledger *ledger = regions->ledger->memory;
	GPtrArray *entries = g_ptr_array_new();

	for (uint32_t offset = ledger->last; offset;) {
		const struct ledger_entry *entry = (const void *)((const char *)ledger + offset);

		if (offset % ENTRY_ALIGNMENT || offset >= LEDGER_SIZE - sizeof(*entry) ||
		    entries->len > LEDGER_SIZE / sizeof(*entry)) {
			warn(regions,
			     "regions are not counted: the program overwrote their ledger");
			g_ptr_array_set_size(entries, 0);
			break;
		}
		g_ptr_array_add(entries, (void *)entry);
		offset = entry->previous;
	}
	return entries;
}

static void place_entries(struct regions *regions, const GPtrArray *entries)
{
	g_autoptr(GHashTable) places = g_hash_table_new(nullptr, nullptr);
	g_autofree struct placed *placed = g_new0(struct placed, entries->len);
	const char *start = regions->ledger->memory;

	for (size_t i = entries->len; i--;) {
		const struct ledger_entry *entry = entries->pdata[i];
		const struct placed *outer = g_hash_table_lookup(places, start + entry->parent);
		g_autofree char *name = g_strndup(
			entry->name, strnlen(entry->name, start + LEDGER_SIZE - entry->name));

		if (entry->kind == ENTRY_THREAD)
			placed[i] = place_thread(regions, entry);
		else if (entry->kind == ENTRY_REGION && outer &&
			 outer->merged->depth < LEDGER_DEPTH)
			placed[i] = place_region(regions, entry, name, *outer);
		else if (entry->kind == ENTRY_COMPLAINT)
			warn(regions, "%s", name);
		if (placed[i].thread)
			g_hash_table_insert(places, (void *)entry, &placed[i]);
	}
}

bool regions_read_ledger(struct regions *regions)
{
	g_autoptr(GPtrArray) entries = regions->ledger ? list_entries(regions) : nullptr;

	if (!entries)
		return false;
	if (((struct ledger *)regions->ledger->memory)->used > LEDGER_SIZE) {
		warn(regions, "regions are not counted: all threads together have too many; "
			      "use fewer names, or fewer threads");
		g_ptr_array_set_size(entries, 0);
	}
	place_entries(regions, entries);
	for (size_t i = 0; entries->len && i < regions->plan->events->len; i++)
		if (would_be_estimated(regions->plan, stat_event_at(regions->plan->events, i)))
			warn(regions,
			     "regions are never estimated, so their hardware events need --passes");
	g_clear_pointer(&regions->ledger, shared_free);
	regions->run++;
	return entries->len;
}

struct listing {
	const struct plan *plan;
	double tsc_ghz;
	json_t *rows;
};

static json_t *make_row(const struct listing *listing, const struct node *node, const char *path)
{
	const GArray *events = listing->plan->events;
	json_t *row = json_pack(
		"{so so si so so so}", "region", json_text(path), "name", json_text(node->name),
		"depth", node->depth - 1, node->thread_id ? "thread" : "threads",
		json_figure(node->thread_id ? node->thread_id : node->threads), "calls",
		json_figure(node->calls), "time",
		json_figure(node->calls ? round(node->ticks / listing->tsc_ghz) : NAN));

	for (size_t i = 0; i < events->len; i++)
		if (wanted_in_regions(listing->plan, stat_event_at(events, i)))
			json_object_set_new(
				row, stat_event_at(events, i)->name,
				json_figure(node->sums[i].known ? node->sums[i].count : NAN));
	return row;
}

static void list_inner(const struct listing *listing, const struct node *outer, const char *prefix)
{
	for (size_t i = 0; i < outer->inner->len; i++) {
		const struct node *node = outer->inner->pdata[i];
		g_autofree char *path =
			g_strconcat(prefix, outer->depth ? "/" : "", node->name, nullptr);

		json_array_append_new(listing->rows, make_row(listing, node, path));
		list_inner(listing, node, path);
	}
}

void regions_describe(const struct regions *regions, json_t *result)
{
	struct listing listing = { regions->plan };

	for (size_t i = 0; i < regions->warnings->len; i++)
		json_array_append_new(json_object_get(result, "warnings"),
				      json_text(regions->warnings->pdata[i]));
	if (!regions->merged->inner->len)
		return;
	listing.tsc_ghz = machine_tsc_ghz();
	json_object_set_new(result, "regions", listing.rows = json_array());
	list_inner(&listing, regions->merged, "");
	if (regions->by_thread->inner->len)
		json_object_set_new(result, "thread_regions", listing.rows = json_array());
	for (size_t i = 0; i < regions->by_thread->inner->len; i++)
		list_inner(&listing, regions->by_thread->inner->pdata[i], "");
}
