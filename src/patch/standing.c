#include "patch/standing.h"

#include "patch/match.h"

static bool is_only_at_other_depth(struct document *document, struct slice line)
{
	if (document_find(document, (struct run){ &line, 1 }, LIKE_BUT_FOR_SPACE)->count)
		return false;
	ARRAY_EACH(const struct slice, other, &document->lines)
		if (slice_equal(slice_trim(*other), slice_trim(line)))
			return true;
	return false;
}

bool additions_are_misplaced(struct document *document, const struct hunk *hunk)
{
	struct side side = side_of(document->arena, hunk, LINE_ADDED), core = { side_core(&side) };
	struct search search = { document,
				 ARENA_ARRAY(document->arena, bool, 2 * document->lines.count + 1),
				 hunk->heading, (ptrdiff_t)hunk->new_start };

	ARRAY_EACH(const struct hunk_line, line, &hunk->lines) {
		if (line->role == LINE_CONTEXT && line_starts_function(line->text))
			search.heading = SLICE("");
		if (line->role != LINE_ADDED || !line_has_words(line->text))
			continue;
		/* Only the first: the others may be continuations, which have no depth. */
		if (document->indentation_matters && is_only_at_other_depth(document, line->text))
			return true;
		break;
	}
	struct match match = match_exactly(&search, &core);
	return run_count_worded(core.run) && match.found && match.scope == SCOPE_OTHER;
}

/* Whether the hunk's lines `first` to `last` stand together in the file. */
static bool stand_together(struct document *document, const struct hunk *hunk, size_t first,
			   size_t last)
{
	struct slices lines = { 0 };

	for (size_t i = first; i <= last; i++)
		ARRAY_PUSH(document->arena, &lines, hunk->lines.items[i].text);
	return document_find(document, (struct run){ lines.items, lines.count }, LIKE_BUT_FOR_SPACE)
		->count;
}

bool insertions_touch_their_context(struct document *document, const struct hunk *hunk)
{
	const struct hunk_line *lines = hunk->lines.items;
	size_t count = hunk->lines.count;

	for (size_t first = 0, end = 0; first < count; first = MAX(end, first + 1)) {
		bool has_words = false;

		for (end = first; end < count && lines[end].role != LINE_CONTEXT; end++)
			has_words = has_words || (lines[end].role == LINE_ADDED &&
						  line_has_words(lines[end].text));
		if (has_words && !(first && stand_together(document, hunk, first - 1, end - 1)) &&
		    !(end < count && stand_together(document, hunk, first, end)))
			return false;
	}
	return true;
}

bool hunk_only_inserts(const struct hunk *hunk)
{
	ARRAY_EACH(const struct hunk_line, line, &hunk->lines)
		if (line->role == LINE_REMOVED && line_has_words(line->text))
			return false;
	return true;
}

bool definitions_stand(struct document *document, const struct hunk *hunk)
{
	struct side old = side_of(document->arena, hunk, LINE_REMOVED),
		    side = side_of(document->arena, hunk, LINE_ADDED);
	struct run block = side_core(&side);

	while (block.count && !slice_trim(block.lines[block.count - 1]).len)
		block.count--;
	while (block.count && !slice_trim(block.lines[0]).len)
		block = (struct run){ block.lines + 1, block.count - 1 };
	return !side_core(&old).count && block.count && line_starts_function(block.lines[0]) &&
	       slice_contains(block.lines[0], "(") &&
	       slice_is(slice_trim_end(block.lines[block.count - 1]), "}") &&
	       document_find(document, block, LIKE_BUT_FOR_SPACE)->count;
}
