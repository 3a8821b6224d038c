#include <string.h>

#include "base/fs.h"
#include "base/path.h"
#include "ops/upkeep/tending.h"
#include "recipe/entries.h"

bool tending_still_lists(const struct tending *tending, const struct listing *listing)
{
	struct place own = listing->judgement->entry->place;

	ARRAY_EACH(const struct patch_entry, entry, &tending->written)
		if (entry->place.start <= own.start && own.start < entry->place.end)
			return true;
	return false;
}

int tending_read(struct file *out, struct tending *tending, const char *name, struct error *err)
{
	*out = (struct file){ FILE_ABSENT };
	if (path_escapes(name))
		return 0;
	return tree_read(out, overlay_tree(tending->folder), path_clean(tending->arena, name), err);
}

/* Scripts and rule files lie beside the recipe. A patch or a README that names one does not use it.
 */
static bool may_use_patches(const char *name)
{
	static const char *const endings[] = { ".sh", ".bat",	".ps1",		 ".py",
					       ".nu", ".cmake", "feedpatch.yaml" };

	for (size_t i = 0; i < COUNT_OF(endings); i++)
		if (slice_ends(slice_of(name), endings[i]))
			return true;
	return false;
}

int tending_find_user(const char **out, struct tending *tending, const char *name,
		      struct error *err)
{
	const struct feedstock *feedstock = &tending->upkeep->after;
	struct strings names = { 0 };
	struct arena scratch = { 0 };
	bool in_recipe = recipe_mentions_file(&scratch, feedstock->text, feedstock->format, name);

	arena_free(&scratch);
	*out = in_recipe ? path_name(feedstock->file) : NULL;
	if (fs_list(&names, tending->arena, feedstock->folder, err))
		return -1;
	for (size_t i = 0; i < names.count && !*out; i++) {
		struct file file = { FILE_ABSENT };

		if (may_use_patches(names.items[i]) &&
		    tree_read(&file, tending->disk, names.items[i], err))
			return -1;
		if (text_mentions_file(file.content, name))
			*out = names.items[i];
	}
	return 0;
}

static bool is_upstream(const struct judgement *judgement, bool reworked_too)
{
	return judgement->verdict == VERDICT_MERGED ||
	       (reworked_too && judgement->verdict == VERDICT_REWORKED);
}

static bool selects(const struct recipes *variants, struct place place)
{
	ARRAY_EACH(const struct recipe, variant, variants)
		ARRAY_EACH(const struct source, source, &variant->sources)
			ARRAY_EACH(const struct patch_entry, entry, &source->patches)
				if (entry->place.start == place.start)
					return true;
	return false;
}

/* Why an entry stays though this listing of it is upstream; or NULL. */
static const char *reason_to_keep(const struct tending *tending, const struct listing *own,
				  bool reworked_too)
{
	ARRAY_EACH(const struct listing, other, tending) {
		const struct judgement *judgement = other->judgement;

		if (judgement->entry->place.start != own->judgement->entry->place.start)
			continue;
		if (!is_upstream(judgement, reworked_too))
			return "upstream has it for some variants only; give its entry a selector";
		if (judgement->waits_for)
			return arena_printf(tending->arena,
					    "it shares a file with %s; settle that one first",
					    judgement->waits_for);
	}
	return NULL;
}

static int drop_entry(struct tending *tending, struct place place, struct error *err)
{
	struct patch_entries *written = &tending->written;
	size_t kept = 0;

	ARRAY_EACH(const struct patch_entry, entry, written)
		if (place.start < entry->place.start || place.start >= entry->place.end)
			written->items[kept++] = *entry;
	written->count = kept;
	return recipe_edit_drop(tending->edit, place, err);
}

static bool is_listed_elsewhere(const struct tending *tending, const struct listing *listing)
{
	const char *folder = tending->upkeep->after.folder, *file;
	struct error absent;

	ARRAY_EACH(const struct listing, other, tending)
		if (strcmp(other->file, listing->file) == 0 && tending_still_lists(tending, other))
			return true;
	/* An entry that no variant selects has not been read, and may be a template or a link. */
	ARRAY_EACH(const struct patch_entry, entry, &tending->written)
		if (entry_may_name(tending->arena, entry, listing->judgement->entry->name) ||
		    (!fs_resolve(&file, tending->arena,
				 path_join(tending->arena, folder, entry->name), &absent) &&
		     strcmp(file, listing->file) == 0))
			return true;
	return false;
}

static int delete_file(struct tending *tending, const struct listing *listing, struct error *err)
{
	const struct series_entry *entry = listing->judgement->entry;
	const char *path = path_clean(tending->arena, entry->name), *user;
	struct file file = { FILE_ABSENT };

	if ((!path_escapes(path) && tree_read(&file, tending->disk, path, err)) ||
	    tending_find_user(&user, tending, entry->name, err))
		return -1;
	if (file_kind_is_plain(file.kind) && !slice_equal(file.content, entry->bytes))
		return error_input(err, "%s changed while it was judged; run the command again",
				   entry->path);
	if (is_listed_elsewhere(tending, listing))
		listing->outcome->note = "the file stays, since another entry lists it";
	else if (user)
		listing->outcome->note =
			arena_printf(tending->arena, "the file stays, since %s names it", user);
	else if (!file_kind_has_content(file.kind))
		listing->outcome->note =
			"the file stays, since it lies outside the recipe's folder";
	else
		overlay_write(tending->folder, path, (struct file){ FILE_ABSENT });
	return 0;
}

int tending_drop(struct tending *tending, const struct recipes *only, bool reworked_too,
		 struct error *err)
{
	ARRAY_EACH(const struct listing, listing, tending) {
		struct place place = listing->judgement->entry->place;

		if (!is_upstream(listing->judgement, reworked_too) ||
		    (only && !selects(only, place)))
			continue;
		const char *reason = reason_to_keep(tending, listing, reworked_too);

		if (reason) {
			listing->outcome->note = reason;
			listing->outcome->needs_person = true;
		} else if (drop_entry(tending, place, err)) {
			return -1;
		} else {
			listing->outcome->action = ACTION_DROPPED;
		}
	}
	ARRAY_EACH(const struct listing, listing, tending) {
		enum verdict verdict = listing->judgement->verdict;

		if (!tending_still_lists(tending, listing)) {
			if (delete_file(tending, listing, err))
				return -1;
			continue;
		}
		/* A row that has a second entry, which stays, is not dropped. */
		listing->outcome->action = ACTION_KEPT;
		listing->outcome->needs_person |=
			!verdict_is_carried(verdict) && verdict != VERDICT_MERGED;
	}
	return 0;
}
