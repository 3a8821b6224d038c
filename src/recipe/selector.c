#include "recipe/selector.h"

#include "recipe/expression.h"
#include "recipe/variant.h"

bool selector_split(struct slice *kept, struct slice *selector, struct slice line)
{
	size_t close = SLICE_NOT_FOUND, open = 0;

	line = slice_trim_end(line);
	/* The last pair of brackets with something between, and no parenthesis after it. */
	for (size_t i = line.len; i-- > 1 && !open;) {
		if (line.ptr[i] == ']')
			close = i;
		else if (line.ptr[i] == '[' && close != SLICE_NOT_FOUND && close > i + 1)
			open = i;
		else if (line.ptr[i] == '[')
			close = SLICE_NOT_FOUND;
	}
	if (!open)
		return false;
	struct slice after = slice_skip(line, close + 1);
	size_t hash = slice_find_byte(slice_skip(slice_take(line, open), 1), '#');

	if (hash == SLICE_NOT_FOUND ? after.len > 0
				    : slice_contains(after, "(") || slice_contains(after, ")"))
		return false;
	*kept = slice_trim_end(slice_take(line, hash == SLICE_NOT_FOUND ? open : hash + 1));
	*selector = slice_skip(slice_take(line, close), open + 1);
	return true;
}

static struct value evaluate(struct evaluator *ev, const struct trace *text, struct slice selector)
{
	size_t start = (size_t)(selector.ptr - text->text.ptr), end = start + selector.len;
	const struct unknown *unknown = trace_unknown(text, start, end);
	enum dialect outer = ev->dialect;

	if (unknown)
		return value_of_unknown(unknown);
	const struct map_entry *known = map_find(&ev->selectors, selector);

	if (known)
		return value_bool(known->value != NULL);
	ev->dialect = DIALECT_SELECTOR;
	struct value value = expression_run(ev, text, start, end);

	ev->dialect = outer;
	ev->selectors.arena = ev->arena;
	if (!value_obstacle(value))
		map_insert(&ev->selectors, selector)->value = value_is_true(value) ? ev : NULL;
	return value;
}

static bool is_flow_list(struct slice line)
{
	struct slice before = slice_trim(slice_take(line, slice_find_byte(line, '[')));

	return slice_ends(line, "]") && !slice_contains(line, "#") &&
	       (slice_ends(before, ":") || slice_is(before, "-"));
}

static void select_line(struct trace *out, struct evaluator *ev, const struct trace *text,
			struct slice whole, bool keep_lists)
{
	size_t start = (size_t)(whole.ptr - text->text.ptr);
	struct slice line = slice_trim_end(whole), kept = line, selector;
	size_t indent = line.len - slice_trim_start(line).len;
	const struct unknown *doubt = NULL;
	bool ends_in_quote = slice_ends(line, "'") || slice_ends(line, "\"");

	if (slice_starts(slice_skip(line, indent), "#")) {
		doubt = trace_unknown(text, start + indent, start + indent + 1);
		kept.len = 0;
		/* Where the `#` itself is in doubt, what follows it may be no comment. */
		if (doubt && !trace_unknown(text, start + line.len - 1, start + line.len)) {
			trace_copy(out, text, start, start + indent, doubt);
			trace_copy(out, text, start + indent + 1, start + line.len, doubt);
		}
	} else if (keep_lists && is_flow_list(line)) {
		kept = line;
	} else if (selector_split(&kept, &selector, line)) {
		struct value truth = evaluate(ev, text, selector);

		doubt = value_obstacle(truth);
		if (!doubt && !value_is_true(truth))
			return;
	}
	trace_copy(out, text, start, start + kept.len, doubt);
	/* A whole line may be quoted, selector and all, to keep it YAML. */
	if (kept.len && kept.len < line.len && ends_in_quote)
		trace_copy(out, text, start + line.len - 1, start + line.len, doubt);
	if (slice_ends(whole, "\n"))
		trace_copy(out, text, start + whole.len - 1, start + whole.len, NULL);
}

struct trace selectors_apply(struct evaluator *ev, const struct trace *text, bool keep_lists)
{
	struct trace out = { { ev->arena } };
	struct slice line, rest = buffer_slice(&text->text);

	buffer_reserve(&out.text, rest.len);
	while (slice_next_line(&line, &rest) && evaluator_spend(ev, 1))
		select_line(&out, ev, text, line, keep_lists);
	return out;
}

int selector_holds(bool *out, const char *selector, const char *platform,
		   const struct variables *variant, struct error *err)
{
	struct arena arena = { 0 };
	struct variant keys = variant_of_platform(&arena, RECIPE_META_YAML, platform);
	struct document document = document_of(&arena, "", slice_of(selector));
	struct trace text = trace_of_document(&arena, &document);
	struct evaluator ev = { &arena, &document, &keys, DIALECT_SELECTOR };
	int rc = 0;

	for (size_t i = 0; variant && i < variant->count; i++)
		variant_set(&keys, &arena, variant->items[i].name, variant->items[i].value);
	struct value truth = expression_run(&ev, &text, 0, text.text.len);
	const struct unknown *unknown = ev.over_limit ? ev.over_limit : value_obstacle(truth);

	*out = value_is_true(truth);
	if (unknown)
		rc = error_input(err, "cannot evaluate the selector '%s': %s", selector,
				 unknown->why);
	arena_free(&arena);
	return rc;
}
