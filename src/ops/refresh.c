#include "ops/refresh.h"

#include "git/text.h"
#include "ops/judge/builder.h"
#include "patch/diffstat.h"
#include "patch/names.h"

/* diff, svn and quilt put lines about the first file just before it; they go with that file. */
static struct slice without_lead_in(struct slice header)
{
	for (;;) {
		struct slice text = slice_chomp(header);
		size_t newline = slice_find_last_byte(text, '\n');
		size_t start = newline == SLICE_NOT_FOUND ? 0 : newline + 1;
		struct slice last = slice_skip(text, start);
		bool is_rule = slice_starts(last, "=========================================");

		if (!is_rule && !slice_starts(last, "diff -") && !slice_starts(last, "Index: "))
			return header;
		header.len = start;
	}
}

/* The diff that follows has LF on its own lines, and GNU patch takes a file's endings as one. */
static void add_prose(struct buffer *out, struct slice text)
{
	for (struct slice line; slice_next_line(&line, &text);) {
		buffer_add(out, slice_chomp(line));
		buffer_add_byte(out, '\n');
	}
}

/* GNU patch cannot read such a name from the header of a rename. */
static bool has_spaced_name(const struct file_edits *edits)
{
	ARRAY_EACH(const struct file_edit, edit, edits)
		if (slice_contains(slice_of(edit->path), " "))
			return true;
	return false;
}

static int add_step(struct buffer *out, const struct step *step, const char *prefix,
		    struct error *err)
{
	struct diff_style style = { DIFF_CONTEXT, !has_spaced_name(&step->edits), true, prefix,
				    prefix };
	struct slice header = without_lead_in(step->commit->header), diff;
	struct slice message = header_without_diffstat(header);
	struct patch *parsed;

	if (diff_edits(&diff, out->arena, &step->edits, &style, err) ||
	    patch_parse(&parsed, out->arena, diff, err))
		return -1;
	add_prose(out, message);
	if (message.len < header.len && parsed->commits.count)
		diffstat_write(out, &parsed->commits.items[0].changes);
	/* The files' order and number may change, so remarks between them move to the top. */
	for (size_t i = 1; i < step->commit->changes.count; i++) {
		const struct change *change = &step->commit->changes.items[i];
		const char *start = change[-1].text.ptr + change[-1].text.len;
		struct slice remark = without_lead_in(
			(struct slice){ start, (size_t)(change->text.ptr - start) });

		if (slice_trim(remark).len)
			add_prose(out, remark);
	}
	buffer_add(out, diff);
	add_prose(out, step->commit->footer);
	return 0;
}

/* The source as the builder meets it: with the files that the steps change, as they were. */
static struct tree tree_before(struct arena *arena, const struct steps *steps, struct tree tree)
{
	struct overlay *before = overlay_new(arena, tree);

	for (size_t i = steps->count; i-- > 0;)
		ARRAY_EACH(const struct file_edit, edit, &steps->items[i].edits)
			overlay_write(before, edit->path, edit->before);
	return overlay_tree(before);
}

static const char *lasting_problem(struct arena *arena, const struct patch *patch)
{
	ARRAY_EACH(const struct patch_commit, commit, &patch->commits)
		ARRAY_EACH(const struct change, change, &commit->changes) {
			const char *path = name_strip(change->new_name, 1);

			if (change->is_binary)
				return arena_printf(arena,
						    "%s is binary, which the builder cannot patch; "
						    "make it a source of its own",
						    path);
			if (commit->id && slice_contains(change->text, "\r\n"))
				return arena_printf(
					arena,
					"%s has CRLF line endings, so 'git am' needs --keep-cr",
					path);
		}
	return NULL;
}

int patch_file_write(struct patch_file *out, struct arena *arena, const struct steps *steps,
		     struct tree tree, enum recipe_format builder, struct error *err)
{
	/* For a patch that only adds files conda-build guesses level 0; "./" is right at 0 and
	 * at 1. */
	static const char *const prefixes[] = { NULL, "./" };

	tree = tree_before(arena, steps, tree);
	for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
		struct buffer text = { arena };
		struct series written = { 0 };
		const char *objection;

		ARRAY_EACH(const struct step, step, steps)
			if (step->edits.count && add_step(&text, step, prefixes[i], err))
				return -1;
		if (series_add_bytes(&written, arena, "the new patch", buffer_slice(&text),
				     STRIP_GUESS, err) ||
		    builder_objection_to_file(&objection, arena, written.items, 1, tree, builder,
					      err))
			return -1;
		if (i == 0 || !objection)
			*out = (struct patch_file){
				buffer_slice(&text),
				objection ? objection
					  : lasting_problem(arena, written.items[0].patch)
			};
		if (!objection)
			break;
	}
	return 0;
}

bool patch_needs_refresh(const struct judgement *judgement)
{
	return verdict_is_carried(judgement->verdict) &&
	       (judgement->verdict != VERDICT_APPLIES || judgement->builder_problem);
}

int patch_refresh(struct patch_file *out, struct arena *arena, const struct judgement *judgement,
		  enum recipe_format builder, struct error *err)
{
	if (patch_file_write(out, arena, &judgement->steps, judgement->tree, builder, err))
		return error_wrap(err, "%s", judgement->entry->name);
	return 0;
}
