#include "ops/upkeep/tending.h"

#include "base/path.h"

bool patch_listing_is_at(const struct patch_listing *listing, const struct patch_entry *written)
{
	size_t start = listing->judgement->entry->place.start;

	return written->place.start <= start && start < written->place.end;
}

const char *patch_listing_wait(struct arena *arena, const struct patch_listing *listing)
{
	if (!listing->judgement->waits_for)
		return NULL;
	return arena_printf(arena, "it shares a file with %s; settle that one first, and run again",
			    listing->judgement->waits_for);
}

bool tending_still_lists(const struct tending *tending, const struct patch_listing *listing)
{
	ARRAY_EACH(const struct patch_entry, entry, &tending->written)
		if (patch_listing_is_at(listing, entry))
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

int tending_read_judged(struct file *out, struct tending *tending,
			const struct patch_listing *listing, struct error *err)
{
	const struct series_entry *entry = listing->judgement->entry;

	if (tending_read(out, tending, entry->name, err))
		return -1;
	if (file_kind_is_plain(out->kind) && !slice_equal(out->content, entry->bytes))
		return error_input(err, "%s changed while it was judged; run the command again",
				   entry->path);
	return 0;
}
