#include "recipe/value.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

struct value value_bool(bool truth)
{
	return (struct value){ VALUE_BOOL, .number = truth };
}

struct value value_int(int64_t number)
{
	return (struct value){ VALUE_INT, .number = number };
}

struct value value_float(double real)
{
	return (struct value){ VALUE_FLOAT, .real = real };
}

struct value value_string(struct slice text)
{
	return (struct value){ VALUE_STRING, .text = text };
}

struct value value_collection(struct evaluator *ev, enum value_kind kind)
{
	evaluator_spend(ev, 1);
	return (struct value){ kind, .members = ARENA_NEW(ev->arena, struct collection) };
}

struct value value_of_unknown(const struct unknown *unknown)
{
	return (struct value){ VALUE_UNKNOWN, .unknown = unknown };
}

struct value value_unknown(struct evaluator *ev, const char *format, ...)
{
	struct unknown *unknown = ARENA_NEW(ev->arena, struct unknown);
	va_list args;

	va_start(args, format);
	*unknown = (struct unknown){ arena_vprintf(ev->arena, format, args), ev->offset };
	va_end(args);
	evaluator_spend(ev, strlen(unknown->why) / BYTES_PER_STEP);
	return value_of_unknown(unknown);
}

static struct unknown *unknown_name(struct evaluator *ev, const char *before, struct slice name,
				    const char *after)
{
	struct unknown *unknown = ARENA_NEW(ev->arena, struct unknown);
	struct buffer why = { ev->arena };

	buffer_reserve(&why, strlen(before) + name.len + strlen(after));
	buffer_add_string(&why, before);
	buffer_add(&why, name);
	buffer_add_string(&why, after);
	evaluator_spend(ev, why.len / BYTES_PER_STEP);
	*unknown = (struct unknown){ buffer_string(&why), ev->offset };
	return unknown;
}

struct value value_unknown_name(struct evaluator *ev, const char *before, struct slice name,
				const char *after)
{
	return value_of_unknown(unknown_name(ev, before, name, after));
}

struct value value_unevaluated(struct evaluator *ev, struct slice name)
{
	return value_unknown_name(ev, "feedpatch cannot evaluate '", name,
				  "' in this file; write out the value");
}

struct value value_undefined(struct evaluator *ev, struct slice name)
{
	struct unknown *unknown = unknown_name(
		ev, "'", name, "' is not defined; if it is a variant key, name its file with -m");

	unknown->undefined = slice_string(ev->arena, name);
	return (struct value){ VALUE_UNDEFINED, .unknown = unknown };
}

struct value value_of_buffer(struct evaluator *ev, const struct buffer *text)
{
	if (text->len > RENDERED_SIZE_LIMIT)
		return evaluator_refuse(ev, "bytes in a string", RENDERED_SIZE_LIMIT);
	evaluator_spend(ev, 1 + text->len / BYTES_PER_STEP);
	return value_string(buffer_slice(text));
}

static bool is_collection(struct value value)
{
	return value_is_sequence(value) || value.kind == VALUE_DICT;
}

const struct unknown *value_obstacle(struct value value)
{
	if (value.kind == VALUE_UNKNOWN || value.kind == VALUE_UNDEFINED)
		return value.unknown;
	return is_collection(value) ? value.members->spoiled : NULL;
}

bool value_is_integer(struct value value)
{
	return value.kind == VALUE_INT || value.kind == VALUE_BOOL;
}

bool value_is_number(struct value value)
{
	return value_is_integer(value) || value.kind == VALUE_FLOAT;
}

bool value_is_sequence(struct value value)
{
	return value.kind == VALUE_LIST || value.kind == VALUE_TUPLE;
}

double value_as_real(struct value value)
{
	return value.kind == VALUE_FLOAT ? value.real : (double)value.number;
}

bool value_is_true(struct value value)
{
	if (value_is_number(value))
		return value_as_real(value) != 0;
	if (is_collection(value))
		return value.members->count > 0;
	return (value.kind == VALUE_STRING || value.kind == VALUE_MODULE) && value.text.len > 0;
}

const char *value_kind_name(struct value value)
{
	static const char *const names[] = {
		[VALUE_NONE] = "none",		 [VALUE_UNKNOWN] = "an unknown",
		[VALUE_UNDEFINED] = "undefined", [VALUE_OMITTED] = "nothing",
		[VALUE_BOOL] = "a bool",	 [VALUE_INT] = "an integer",
		[VALUE_FLOAT] = "a float",	 [VALUE_STRING] = "a string",
		[VALUE_LIST] = "a list",	 [VALUE_TUPLE] = "a tuple",
		[VALUE_DICT] = "a dict",	 [VALUE_MODULE] = "a module",
	};

	return names[value.kind];
}

/* A list can be made to hold itself, so every walk through one counts its depth. */
static bool may_descend(struct evaluator *ev, size_t depth)
{
	if (depth > NESTING_LIMIT)
		evaluator_refuse(ev, "levels in a value", NESTING_LIMIT);
	return evaluator_spend(ev, 1);
}

static bool equal_at(struct evaluator *ev, struct value a, struct value b, size_t depth);

static struct value *find_at(struct evaluator *ev, struct value dict, struct value key,
			     size_t depth)
{
	for (size_t i = 0; i + 1 < dict.members->count && !ev->over_limit; i += 2)
		if (equal_at(ev, dict.members->items[i], key, depth))
			return &dict.members->items[i + 1];
	return NULL;
}

static bool equal_at(struct evaluator *ev, struct value a, struct value b, size_t depth)
{
	if (!may_descend(ev, depth))
		return false;
	if (value_is_integer(a) && value_is_integer(b))
		return a.number == b.number;
	if (value_is_number(a) && value_is_number(b))
		return value_as_real(a) == value_as_real(b);
	if (a.kind != b.kind)
		return false;
	if (a.kind == VALUE_STRING || a.kind == VALUE_MODULE)
		return evaluator_spend(ev, a.text.len / BYTES_PER_STEP) &&
		       slice_equal(a.text, b.text);
	if (!is_collection(a))
		return true;
	if (a.members->count != b.members->count)
		return false;
	for (size_t i = 0; i < a.members->count; i++) {
		const struct value *other = &b.members->items[i];

		if (a.kind == VALUE_DICT)
			other = find_at(ev, b, a.members->items[i++], depth + 1);
		if (!other || !equal_at(ev, a.members->items[i], *other, depth + 1))
			return false;
	}
	return true;
}

bool value_equal(struct evaluator *ev, struct value a, struct value b)
{
	return equal_at(ev, a, b, 0);
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static enum value_kind kind_rank(struct value value)
{
	return value.kind == VALUE_FLOAT ? VALUE_INT : value.kind;
}

bool value_order(int *order, struct evaluator *ev, struct value a, struct value b)
{
	while (value_is_sequence(a) && a.kind == b.kind) {
		const struct collection *left = a.members, *right = b.members;
		size_t shared = MIN(left->count, right->count), i = 0;

		while (i < shared && value_equal(ev, left->items[i], right->items[i]))
			i++;
		*order = COMPARE(left->count, right->count);
		if (i == shared || !evaluator_spend(ev, 1))
			return true;
		a = left->items[i];
		b = right->items[i];
	}
	/* MiniJinja orders values of two kinds by the kind, and to it a bool is no number. */
	if (ev->dialect == DIALECT_MINIJINJA && kind_rank(a) != kind_rank(b)) {
		*order = COMPARE(kind_rank(a), kind_rank(b));
		return true;
	}
	if (value_is_number(a) && value_is_number(b)) {
		*order = COMPARE(value_as_real(a), value_as_real(b));
		return true;
	}
	if (a.kind != VALUE_STRING || b.kind != VALUE_STRING)
		return false;
	size_t shared = MIN(a.text.len, b.text.len);

	evaluator_spend(ev, 1 + shared / BYTES_PER_STEP);
	*order = shared ? memcmp(a.text.ptr, b.text.ptr, shared) : 0;
	*order = *order ? *order : COMPARE(a.text.len, b.text.len);
	return true;
}

/* The fewest digits that read back as the same number, as Python's repr has it. */
static void print_real(struct buffer *out, double real)
{
	enum {
		DIGITS = 17
	};
	bool plain = real == 0 || (fabs(real) >= 1e-4 && fabs(real) < 1e16);
	const char *text = "";

	for (int digits = plain; digits <= DIGITS + 4; digits++) {
		text = plain ? arena_printf(out->arena, "%.*f", digits, real)
			     : arena_printf(out->arena, "%.*e", digits, real);
		if (strtod(text, NULL) == real)
			break;
	}
	buffer_add_string(out, text);
}

/* MiniJinja keeps a dict's keys sorted, or as they came, by how it was built. */
static const struct unknown *doubt_of_order(struct evaluator *ev, struct value value)
{
	if (ev->dialect != DIALECT_MINIJINJA || value.kind != VALUE_DICT ||
	    value.members->count <= 2)
		return NULL;
	return value_unknown(ev, "the order of a dict's keys is not certain; use a list").unknown;
}

static bool needs_escapes(struct slice text, char quote)
{
	for (size_t i = 0; i < text.len; i++)
		if (text.ptr[i] == quote || text.ptr[i] == '\\' || (unsigned char)text.ptr[i] < ' ')
			return true;
	return slice_contains(text, NO_BREAK_SPACE);
}

/* Each gives the reason that the value cannot be printed, or NULL. */
static const struct unknown *print_value(struct buffer *out, struct evaluator *ev,
					 struct value value, size_t depth);

static const struct unknown *print_members(struct buffer *out, struct evaluator *ev,
					   struct value value, size_t depth)
{
	const char *ends = value.kind == VALUE_LIST ? "[]" : value.kind == VALUE_DICT ? "{}" : "()";
	const struct unknown *obstacle =
		value.members->spoiled ? value.members->spoiled : doubt_of_order(ev, value);

	buffer_add_byte(out, ends[0]);
	for (size_t i = 0; i < value.members->count && !obstacle; i++) {
		if (i)
			buffer_add_string(out, value.kind == VALUE_DICT && i % 2 ? ": " : ", ");
		obstacle = print_value(out, ev, value.members->items[i], depth + 1);
	}
	if (value.kind == VALUE_TUPLE && value.members->count == 1)
		buffer_add_byte(out, ',');
	buffer_add_byte(out, ends[1]);
	return obstacle;
}

static const struct unknown *print_quoted(struct buffer *out, struct evaluator *ev,
					  struct slice text)
{
	char quote = ev->dialect == DIALECT_MINIJINJA ? '"' : '\'';

	if (!evaluator_spend(ev, text.len / BYTES_PER_STEP))
		return ev->over_limit;
	if (needs_escapes(text, quote))
		return value_unknown(
			       ev,
			       "feedpatch cannot print a list whose strings need escapes; use join")
			.unknown;
	buffer_printf(out, "%c%.*s%c", quote, SLICE_ARGS(text), quote);
	return NULL;
}

static const struct unknown *print_value(struct buffer *out, struct evaluator *ev,
					 struct value value, size_t depth)
{
	bool python = ev->dialect != DIALECT_MINIJINJA;

	if (!may_descend(ev, depth))
		return ev->over_limit;
	if (is_collection(value))
		return print_members(out, ev, value, depth);
	if (value.kind == VALUE_STRING)
		return print_quoted(out, ev, value.text);
	if (value.kind == VALUE_BOOL && value.number)
		buffer_add_string(out, python ? "True" : "true");
	else if (value.kind == VALUE_BOOL)
		buffer_add_string(out, python ? "False" : "false");
	else if (value.kind == VALUE_NONE)
		buffer_add_string(out, python ? "None" : "none");
	else if (value.kind == VALUE_INT)
		buffer_printf(out, "%" PRId64, value.number);
	else if (value.kind == VALUE_FLOAT)
		print_real(out, value.real);
	return NULL;
}

struct value value_to_string(struct evaluator *ev, struct value value)
{
	struct buffer text = { ev->arena };

	if (value_obstacle(value))
		return value_of_unknown(value_obstacle(value));
	if (value.kind == VALUE_STRING)
		return value;
	if (value.kind == VALUE_MODULE)
		return value_unknown(ev, "'%.*s' is no text", SLICE_ARGS(value.text));
	const struct unknown *obstacle = print_value(&text, ev, value, 0);
	struct value string = obstacle ? value_of_unknown(obstacle) : value_of_buffer(ev, &text);

	string.origins = value.origins;
	return string;
}

struct value value_to_list(struct evaluator *ev, struct value value)
{
	struct value list = value_collection(ev, VALUE_LIST);
	const struct unknown *obstacle =
		value_obstacle(value) ? value_obstacle(value) : doubt_of_order(ev, value);

	if (obstacle)
		return value_of_unknown(obstacle);
	if (value.kind == VALUE_STRING) {
		for (struct slice rest = value.text; rest.len && !ev->over_limit;) {
			size_t length = MAX(1, text_character_length(rest));
			struct value character = value_string(slice_take(rest, length));

			character.origins = value.origins;
			collection_add(ev, list, character);
			rest = slice_skip(rest, length);
		}
	} else if (is_collection(value)) {
		for (size_t i = 0; i < value.members->count; i += value.kind == VALUE_DICT ? 2 : 1)
			collection_add(ev, list, value.members->items[i]);
	} else if (value.kind != VALUE_OMITTED) {
		return value_unknown(ev, "%s has no members", value_kind_name(value));
	}
	return list;
}

bool integer_parse(int64_t *out, struct slice text)
{
	bool negative = slice_eat(&text, "-");
	uint64_t magnitude;

	if (!negative)
		slice_eat(&text, "+");
	if (!slice_eat_number(&magnitude, &text) || text.len || magnitude > INT64_MAX)
		return false;
	*out = negative ? -(int64_t)magnitude : (int64_t)magnitude;
	return true;
}

void collection_add(struct evaluator *ev, struct value collection, struct value member)
{
	if (!collection.members->spoiled)
		collection.members->spoiled =
			evaluator_spend(ev, 1) ? value_obstacle(member) : ev->over_limit;
	if (!collection.members->spoiled)
		ARRAY_PUSH(ev->arena, collection.members, member);
}

struct value *dict_find(struct evaluator *ev, struct value dict, struct value key)
{
	return find_at(ev, dict, key, 0);
}

void dict_put(struct evaluator *ev, struct value dict, struct value key, struct value value)
{
	struct value *slot = dict_find(ev, dict, key);

	if (slot && !value_obstacle(value)) {
		*slot = value;
	} else {
		collection_add(ev, dict, key);
		collection_add(ev, dict, value);
	}
}

bool evaluator_spend(struct evaluator *ev, size_t steps)
{
	ev->steps += MIN(steps, STEP_LIMIT + 1);
	if (ev->steps > STEP_LIMIT)
		evaluator_refuse(ev, "steps of template work", STEP_LIMIT);
	return !ev->over_limit;
}

struct value evaluator_refuse(struct evaluator *ev, const char *what, size_t limit)
{
	if (!ev->over_limit) {
		struct unknown *unknown = ARENA_NEW(ev->arena, struct unknown);

		unknown->why = arena_printf(ev->arena, "over the limit of %zu %s; simplify it",
					    limit, what);
		unknown->offset = ev->offset;
		ev->over_limit = unknown;
	}
	return value_of_unknown(ev->over_limit);
}

int evaluator_check(const struct evaluator *ev, struct error *err)
{
	if (!ev->over_limit)
		return 0;
	return document_error(ev->document, ev->over_limit->offset, err, "%s", ev->over_limit->why);
}

const struct value *evaluator_find(const struct evaluator *ev, struct slice name)
{
	const struct scope *scope = ev->dialect == DIALECT_SELECTOR ? NULL : ev->scope;

	for (; scope; scope = scope->outer) {
		const struct map_entry *entry = map_find(&scope->names, name);

		if (entry)
			return entry->value;
	}
	return NULL;
}

static void spoil(struct evaluator *ev, struct value value, const struct unknown *why, size_t depth)
{
	if (!is_collection(value) || value.members->spoiled || !may_descend(ev, depth))
		return;
	value.members->spoiled = why;
	ARRAY_EACH(const struct value, member, value.members)
		spoil(ev, *member, why, depth + 1);
}

void evaluator_spoil_all(struct evaluator *ev, const struct unknown *why)
{
	/* Only Jinja has a way to change one. */
	if (ev->dialect != DIALECT_JINJA)
		return;
	for (const struct scope *scope = ev->scope;
	     scope && evaluator_spend(ev, scope->names.count); scope = scope->outer)
		ARRAY_EACH(const struct map_entry, entry, &scope->names)
			spoil(ev, *(const struct value *)entry->value, why, 0);
}

void evaluator_define(struct evaluator *ev, struct slice name, struct value value)
{
	struct value *slot = ARENA_NEW(ev->arena, struct value);

	*slot = ev->doubt ? value_of_unknown(ev->doubt) : value;
	if (value.origins && value.origins->count == 1 && !value.origins->items->variable) {
		struct literals *named = ARENA_NEW(ev->arena, struct literals);
		struct literal origin = value.origins->items[0];

		origin.variable = slice_string(ev->arena, name);
		ARRAY_PUSH(ev->arena, named, origin);
		slot->origins = named;
	}
	evaluator_spend(ev, 4 + name.len / BYTES_PER_STEP);
	map_insert(&ev->scope->names, name)->value = slot;
}
