#include "ops/diagnose/words.h"

bool contains_any(struct slice text, const char *const *needles)
{
	for (; *needles; needles++)
		if (slice_contains(text, *needles))
			return true;
	return false;
}

bool is_any(struct slice word, const char *const *words)
{
	for (; *words; words++)
		if (slice_is(word, *words))
			return true;
	return false;
}

bool next_identifier(struct slice *identifier, struct slice *rest)
{
	size_t start = 0;

	while (start < rest->len && !is_word_byte(rest->ptr[start]))
		start++;
	size_t end = start;
	while (end < rest->len && is_word_byte(rest->ptr[end]))
		end++;
	*identifier = slice_skip(slice_take(*rest, end), start);
	*rest = slice_skip(*rest, end);
	return identifier->len;
}

bool has_identifier(struct slice text, struct slice identifier)
{
	for (size_t from = 0; identifier.len;) {
		size_t found = slice_find(slice_skip(text, from), identifier);

		if (found == SLICE_NOT_FOUND)
			break;
		size_t start = from + found, end = start + identifier.len;
		if ((!start || !is_word_byte(text.ptr[start - 1])) &&
		    (end == text.len || !is_word_byte(text.ptr[end])))
			return true;
		from = end;
	}
	return false;
}

struct slice in_lower_case(struct arena *arena, struct slice text)
{
	char *lower = slice_string(arena, text);

	for (size_t i = 0; i < text.len; i++)
		lower[i] = to_lower(lower[i]);
	return (struct slice){ lower, text.len };
}
