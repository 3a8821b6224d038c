#include "cli/needs.h"

#include "base/text.h"

const struct option option_with_needs = {
	.name = "with-needs",
	.help = "also take the earlier commits that make a conflicting one clean",
};

json_t *needs_json(const struct needs *needs)
{
	json_t *ids = json_array();

	for (size_t i = 0; i < needs->commits.count; i++)
		json_array_append_new(ids, json_text(needs->commits.items[i]->id));
	return ids;
}

void print_needs(FILE *stream, const struct needs *needs)
{
	const struct commits *commits = &needs->commits;

	if (!commits->count) {
		print_line(stream, "  %s", needs_explain(needs->outcome));
		return;
	}
	print_line(stream,
		   "  it is clean after %zu earlier commit%s%s, which --with-needs takes too:",
		   commits->count, text_plural(commits->count),
		   needs->outcome == NEEDS_SMALLEST ? "" : " (fewer may do)");
	for (size_t i = 0; i < commits->count; i++)
		print_line(stream, "    %.*s %s", SHORT_ID(commits->items[i]->id),
			   commits->items[i]->subject);
}
