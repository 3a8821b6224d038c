#include <string.h>

#include "base/text.h"
#include "cli/command.h"
#include "cli/options.h"

struct options {
	ARRAY(const struct option *);
};

struct parser {
	struct call *call;
	struct options accepted;
	char **next, **end;
};

static void accept_all(struct parser *parser, const struct option *const *table)
{
	for (; table && *table; table++)
		ARRAY_PUSH(parser->call->context.arena, &parser->accepted, *table);
}

static int unknown_option(const struct parser *parser, struct slice spelling, struct error *err)
{
	struct arena *arena = parser->call->context.arena;
	struct strings names = { 0 };
	struct slice bare = spelling;

	for (size_t i = 0; i < parser->accepted.count; i++)
		ARRAY_PUSH(arena, &names, parser->accepted.items[i]->name);
	while (slice_eat(&bare, "-"))
		continue;
	const char *closest = text_closest(slice_string(arena, bare), &names);
	if (closest)
		return error_input(err, "unknown option %.*s; did you mean --%s?",
				   SLICE_ARGS(spelling), closest);
	return call_usage_error(parser->call, err, "unknown option %.*s", SLICE_ARGS(spelling));
}

static bool is_choice(const char *value, const char *choices)
{
	for (struct slice choice, rest = slice_of(choices); slice_next_word(&choice, &rest);)
		if (slice_is(choice, value))
			return true;
	return false;
}

static int take_option(struct parser *parser, const struct option *option, const char *value,
		       struct error *err)
{
	struct call *call = parser->call;

	if (!option->value && value)
		return call_usage_error(call, err, "--%s takes no value", option->name);
	if (option->value && !value && parser->next < parser->end)
		value = *parser->next++;
	if (option->value && (!value || !*value))
		return call_usage_error(call, err, "--%s needs a value (%s)", option->name,
					option->value);
	if (option->value && !option->repeats && call_has(call, option))
		return call_usage_error(call, err, "--%s may be given only once", option->name);
	if (value && option->choices && !is_choice(value, option->choices))
		return error_input(err, "--%s cannot be '%s'; use one of: %s", option->name, value,
				   option->choices);
	ARRAY_PUSH(call->context.arena, &call->options, (struct given_option){ option, value });
	return 0;
}

static int parse_option(struct parser *parser, const char *word, struct error *err)
{
	const char *equals = strchr(word, '=');
	struct slice spelling = { word, equals ? (size_t)(equals - word) : strlen(word) };

	/* `-json` is a slip for `--json`, not `-j son`; so names are tried first. */
	for (size_t i = 0; i < parser->accepted.count; i++) {
		const struct option *option = parser->accepted.items[i];

		if (slice_is(slice_skip(spelling, 1), option->name))
			return unknown_option(parser, spelling, err);
		if (word[1] == '-' && slice_is(slice_skip(spelling, 2), option->name))
			return take_option(parser, option, equals ? equals + 1 : NULL, err);
	}
	for (size_t i = 0; i < parser->accepted.count; i++) {
		const struct option *option = parser->accepted.items[i];

		if (word[1] == option->letter && (option->value || !word[2]))
			return take_option(parser, option, word[2] ? word + 2 : NULL, err);
	}
	return unknown_option(parser, spelling, err);
}

static int check_operands(const struct call *call, struct error *err)
{
	const struct command *command = call->command;

	if (call->operands.count > command->max_operands)
		return call_usage_error(call, err, "unexpected argument '%s'",
					call->operands.items[command->max_operands]);
	if (call->operands.count < command->min_operands)
		return call_usage_error(call, err, "an argument is missing: feedpatch %s %.*s",
					command->name, (int)strcspn(command->usage, "\n"),
					command->usage);
	return 0;
}

int call_parse(struct call *call, int argc, char **argv, struct error *err)
{
	struct parser parser = { call, .next = argv, .end = argv + argc };
	struct strings *words = &call->operands;
	bool options_ended = false;
	struct error later;
	int rc = 0;

	accept_all(&parser, call->command->options);
	accept_all(&parser, common_options);
	while (parser.next < parser.end) {
		const char *word = *parser.next++;

		if (options_ended || word[0] != '-' || !word[1]) {
			ARRAY_PUSH(call->context.arena, words, word);
		} else if (strcmp(word, "--") == 0) {
			options_ended = true;
			words = call->command->wraps ? &call->wrapped : words;
		} else if (parse_option(&parser, word, rc ? &later : err)) {
			rc = -1;
		}
	}
	call->json = call_has(call, &option_json);
	call->out = call->json ? stderr : stdout;
	if (rc || call_has(call, &option_help))
		return rc;
	if (options_ended && call->command->wraps && !call->wrapped.count)
		return call_usage_error(call, err, "no command follows --");
	return check_operands(call, err);
}

static const struct given_option *find_given(const struct call *call, const struct option *option)
{
	ARRAY_EACH(const struct given_option, given, &call->options)
		if (given->option == option)
			return given;
	return NULL;
}

bool call_has(const struct call *call, const struct option *option)
{
	return find_given(call, option) != NULL;
}

const char *call_value(const struct call *call, const struct option *option)
{
	const struct given_option *given = find_given(call, option);

	return given ? given->value : NULL;
}

struct strings call_values(const struct call *call, const struct option *option)
{
	struct strings values = { 0 };

	ARRAY_EACH(const struct given_option, given, &call->options)
		if (given->option == option)
			ARRAY_PUSH(call->context.arena, &values, given->value);
	return values;
}

int call_require(const char **out, const struct call *call, const struct option *option,
		 struct error *err)
{
	*out = call_value(call, option);
	if (!*out)
		return call_usage_error(call, err, "--%s %s is needed", option->name,
					option->value);
	return 0;
}

int call_number(size_t *out, const struct call *call, const struct option *option, size_t min,
		size_t max, struct error *err)
{
	const char *value = call_value(call, option);
	struct slice rest = slice_of(value);
	uint64_t number;

	if (!value)
		return 0;
	if (!slice_eat_number(&number, &rest) || rest.len || number < min || number > max)
		return error_input(err, "--%s cannot be '%s'; use a whole number from %zu to %zu",
				   option->name, value, min, max);
	*out = (size_t)number;
	return 0;
}
