#include "patch/diffstat.h"

#include <string.h>

#include "base/text.h"
#include "patch/names.h"

enum {
	BAR_WIDTH = 30
};

struct slice header_without_diffstat(struct slice header)
{
	struct slice rest = header, line, kept = header;
	bool has_total = false;

	while (slice_next_line(&line, &rest)) {
		if (slice_is(slice_chomp(line), "---")) {
			kept = slice_take(header, header.len - rest.len);
			has_total = false;
		} else if (slice_starts(line, " ")) {
			has_total = has_total || slice_contains(line, " file changed") ||
				    slice_contains(line, " files changed");
		} else if (slice_trim(line).len) {
			kept = header;
		}
	}
	return has_total ? kept : header;
}

static size_t count_role(const struct change *change, enum line_role role)
{
	size_t count = 0;

	ARRAY_EACH(const struct hunk, hunk, &change->hunks)
		ARRAY_EACH(const struct hunk_line, line, &hunk->lines)
			count += line->role == role;
	return count;
}

static const char *shown_name(struct arena *arena, const struct change *change)
{
	const char *name = name_strip(change->new_name, 1);

	return name_quote(arena, name ? name : change->new_name);
}

static void add_bar(struct buffer *out, char mark, size_t count, size_t largest)
{
	size_t length = largest > BAR_WIDTH ? (count * BAR_WIDTH + largest - 1) / largest : count;

	while (length--)
		buffer_add_byte(out, mark);
}

void diffstat_write(struct buffer *out, const struct changes *changes)
{
	size_t width = 0, largest = 0, all_added = 0, all_removed = 0;

	ARRAY_EACH(const struct change, change, changes) {
		size_t lines = count_role(change, LINE_ADDED) + count_role(change, LINE_REMOVED);
		size_t length = strlen(shown_name(out->arena, change));

		width = MAX(width, length);
		largest = MAX(largest, lines);
	}
	int digits = (int)strlen(arena_printf(out->arena, "%zu", largest));
	ARRAY_EACH(const struct change, change, changes) {
		size_t added = count_role(change, LINE_ADDED),
		       removed = count_role(change, LINE_REMOVED);

		buffer_printf(out, " %-*s | %*zu%s", (int)width, shown_name(out->arena, change),
			      digits, added + removed, added + removed ? " " : "");
		add_bar(out, '+', added, largest);
		add_bar(out, '-', removed, largest);
		buffer_add_byte(out, '\n');
		all_added += added;
		all_removed += removed;
	}
	buffer_printf(out, " %zu file%s changed", changes->count, text_plural(changes->count));
	if (all_added)
		buffer_printf(out, ", %zu insertion%s(+)", all_added, text_plural(all_added));
	if (all_removed)
		buffer_printf(out, ", %zu deletion%s(-)", all_removed, text_plural(all_removed));
	buffer_add_string(out, "\n\n");
}
