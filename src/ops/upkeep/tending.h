/* The state of one `prune` or `bump` while it decides on patches, and the steps that it takes. */
#ifndef OPS_UPKEEP_TENDING_H
#define OPS_UPKEEP_TENDING_H

#include "ops/recipe_edit.h"
#include "ops/upkeep/upkeep.h"

/* One entry of the recipe in one variant. Variants that are judged alike share a listing. */
struct patch_listing {
	const struct judgement *judgement;
	struct patch_outcome *outcome;
	const char *file; /* its resolved path, the same however it is spelled */
};

struct tending {
	const struct context *context;
	struct arena *arena;
	struct upkeep *upkeep;
	struct recipe_edit *edit;
	struct overlay *folder;	      /* the recipe's, with the changes so far */
	ARRAY(struct patch_listing);  /* in the order of the outcomes */
	struct patch_entries written; /* every entry, less those dropped so far */
};

/* Drops the entries that are merged wherever they are selected. `only` (or NULL) narrows them. */
int tending_drop(struct tending *tending, const struct recipes *only, bool reworked_too,
		 struct error *err);

/* Rewrites each patch file that needs it, if one text is right wherever the file is listed. */
int tending_refresh(struct tending *tending, struct error *err);

/* Closes the gaps in the numbers that start the files' names. */
int tending_renumber(struct tending *tending, struct error *err);

/* Whether the listing comes from this written entry. */
bool patch_listing_is_at(const struct patch_listing *listing, const struct patch_entry *written);

/* For a listing that waits for an earlier patch, the words that say so; else NULL. */
const char *patch_listing_wait(struct arena *arena, const struct patch_listing *listing);

/* Whether the listing's entry is among `written`. */
bool tending_still_lists(const struct tending *tending, const struct patch_listing *listing);

/* The patch as a file of the folder; absent if it lies outside, or behind a link. */
int tending_read(struct file *out, struct tending *tending, const char *name, struct error *err);

/* As tending_read, but fails if a plain file no longer has the bytes that were judged. */
int tending_read_judged(struct file *out, struct tending *tending,
			const struct patch_listing *listing, struct error *err);

#endif
