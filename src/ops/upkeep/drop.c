/* Which entries go, and which of their files go with them. */
#include "base/path.h"
#include "ops/patch_users.h"
#include "ops/upkeep/tending.h"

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
static const char *reason_to_keep(const struct tending *tending, const struct patch_listing *own,
				  bool reworked_too)
{
	ARRAY_EACH(const struct patch_listing, other, tending) {
		const struct judgement *judgement = other->judgement;

		if (judgement->entry->place.start != own->judgement->entry->place.start)
			continue;
		if (!is_upstream(judgement, reworked_too))
			return "upstream has it for some variants only; give its entry a selector";
		if (judgement->waits_for)
			return patch_listing_wait(tending->arena, other);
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

/* As rendered too, since a template may give the name of a link. */
static struct patch_entries entries_left(const struct tending *tending)
{
	struct patch_entries left = { 0 };

	ARRAY_EACH(const struct patch_entry, entry, &tending->written)
		ARRAY_PUSH(tending->arena, &left, *entry);
	ARRAY_EACH(const struct patch_listing, listing, tending)
		if (tending_still_lists(tending, listing))
			ARRAY_PUSH(tending->arena, &left,
				   (struct patch_entry){ listing->judgement->entry->name });
	return left;
}

static int delete_files(struct tending *tending, struct error *err)
{
	struct patch_entries left = entries_left(tending);
	struct map done = { tending->arena };

	ARRAY_EACH(const struct patch_listing, listing, tending) {
		const char *name = listing->judgement->entry->name, *reason;
		struct file file;

		if (tending_still_lists(tending, listing) || map_has(&done, name))
			continue;
		map_put(&done, name, NULL);
		if (tending_read_judged(&file, tending, listing, err) ||
		    patch_reason_to_stay(&reason, tending->arena, &tending->upkeep->after, &left,
					 name, err))
			return -1;
		if (reason)
			listing->outcome->note = reason;
		else
			overlay_write(tending->folder, path_clean(tending->arena, name),
				      (struct file){ FILE_ABSENT });
	}
	return 0;
}

int tending_drop(struct tending *tending, const struct recipes *only, bool reworked_too,
		 struct error *err)
{
	ARRAY_EACH(const struct patch_listing, listing, tending) {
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
	ARRAY_EACH(const struct patch_listing, listing, tending) {
		enum verdict verdict = listing->judgement->verdict;

		if (!tending_still_lists(tending, listing))
			continue;
		/* A row that has a second entry, which stays, is not dropped. */
		listing->outcome->action = ACTION_KEPT;
		listing->outcome->needs_person |=
			!verdict_is_carried(verdict) && verdict != VERDICT_MERGED;
	}
	return delete_files(tending, err);
}
