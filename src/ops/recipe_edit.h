/*
 * Edits to a recipe that are proved before they are written: every variant is rendered again, and
 * must differ from before in just what was asked. Places are those of renderings of the feedstock
 * that the edit began with. Nothing here writes to disk.
 */
#ifndef OPS_RECIPE_EDIT_H
#define OPS_RECIPE_EDIT_H

#include "base/file.h"
#include "ops/feedstock.h"
#include "recipe/edit.h"

struct recipe_edit;

/* As feedstock_open, after undoing what a killed run left; without `may_write`, that is refused. */
int feedstock_open_to_edit(struct feedstock *out, const struct context *context, const char *path,
			   bool may_write, struct error *err);

int recipe_edit_begin(struct recipe_edit **out, const struct context *context,
		      const struct feedstock *feedstock, struct error *err);

/*
 * What the edit is proved on: feedstock_render_all's variants, of which there are `*built`, and
 * then the platforms that .ci_support leaves out. A repeated source is listed each time.
 */
const struct recipes *recipe_edit_variants(size_t *built, const struct recipe_edit *edit);

/* As in recipe/edit.h. An entry may be dropped or renamed alike more than once. */
int recipe_edit_drop(struct recipe_edit *edit, struct place entry, struct error *err);
int recipe_edit_rename(struct recipe_edit *edit, const struct patch_entry *entry, const char *name,
		       struct error *err);
int recipe_edit_reorder(struct recipe_edit *edit, const struct places *entries, struct error *err);

/* `out` may be NULL. Some variant has to select the entry. */
int recipe_edit_insert(struct place *out, struct recipe_edit *edit, const struct source *source,
		       const struct new_entry *entry, struct error *err);

/* Anything may depend on the version, so it is the only change of its edit. */
int recipe_edit_set_version(struct recipe_edit *edit, const char *version, struct error *err);

/* Sets to 0 the count behind each build number, so that `build + 100` gives 100. */
int recipe_edit_reset_build_numbers(struct recipe_edit *edit, struct error *err);

int recipe_edit_set_checksum(struct recipe_edit *edit, const struct source *source,
			     const struct checksum *checksum, const char *hex, struct error *err);

/* Each of `rev` and `expected_commit` may be NULL to leave it. */
int recipe_edit_set_revision(struct recipe_edit *edit, const struct source *source, const char *rev,
			     const char *expected_commit, struct error *err);

/* Proves the edit, and gives the feedstock with its new text, and its bytes encoded as before. */
int recipe_edit_finish(struct feedstock *out, struct recipe_edit *edit, struct error *err);

/* The change to the recipe's file, for a transaction in the recipe's folder. */
int recipe_file_edit(struct file_edit *out, struct arena *arena, const struct feedstock *before,
		     const struct feedstock *after, struct error *err);

#endif
