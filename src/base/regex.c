#include "base/regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/buffer.h"

enum {
	MESSAGE_SIZE = 256,
	FEW_STEPS = 1000,
};

struct regex {
	const char *pattern;
	pcre2_code *code;
	pcre2_match_data *groups;
	pcre2_match_context *limits;
	size_t steps; /* counted towards REGEX_TOTAL_STEP_LIMIT */
};

static void release(void *data)
{
	struct regex *regex = data;

	pcre2_match_context_free(regex->limits);
	pcre2_match_data_free(regex->groups);
	pcre2_code_free(regex->code);
}

static PCRE2_SPTR bytes_of(struct slice text)
{
	return (PCRE2_SPTR)(text.ptr ? text.ptr : "");
}

static const char *describe(char message[MESSAGE_SIZE], int code)
{
	pcre2_get_error_message(code, (PCRE2_UCHAR *)message, MESSAGE_SIZE);
	return message;
}

int regex_compile(struct regex **out, struct arena *arena, struct slice pattern, struct error *err)
{
	struct regex *regex = ARENA_NEW(arena, struct regex);
	pcre2_compile_context *settings = pcre2_compile_context_create(NULL);
	char message[MESSAGE_SIZE] = "";
	size_t offset;
	int code;

	if (!settings)
		out_of_memory();
	pcre2_set_newline(settings, PCRE2_NEWLINE_ANYCRLF);
	regex->pattern = slice_string(arena, pattern);
	regex->code =
		pcre2_compile(bytes_of(pattern), pattern.len,
			      PCRE2_MULTILINE | PCRE2_USE_OFFSET_LIMIT, &code, &offset, settings);
	pcre2_compile_context_free(settings);
	if (!regex->code)
		return error_input(err, "bad regex '%.200s': %s, at character %zu", regex->pattern,
				   describe(message, code), offset);
	arena_on_free(arena, release, regex);
	regex->groups = pcre2_match_data_create_from_pattern(regex->code, NULL);
	regex->limits = pcre2_match_context_create(NULL);
	if (!regex->groups || !regex->limits)
		out_of_memory();
	pcre2_set_heap_limit(regex->limits, REGEX_MEMORY_LIMIT / KIB);
	/* Where this is not allowed, the interpreter gives the same answers. */
	(void)pcre2_jit_compile(regex->code, PCRE2_JIT_COMPLETE);
	*out = regex;
	return 0;
}

/* Tries the starting points from `first` to `last`, with so many steps at each. */
static int attempt(struct regex *regex, struct slice text, size_t first, size_t last,
		   uint32_t steps)
{
	pcre2_set_offset_limit(regex->limits, last);
	pcre2_set_match_limit(regex->limits, steps);
	int code = pcre2_match(regex->code, bytes_of(text), text.len, first, 0, regex->groups,
			       regex->limits);

	if (code != PCRE2_ERROR_JIT_STACKLIMIT)
		return code;
	return pcre2_match(regex->code, bytes_of(text), text.len, first, PCRE2_NO_JIT,
			   regex->groups, regex->limits);
}

/* PCRE2 does not say how many steps it took, so the allowance grows until it is enough. */
static int search_at(struct regex *regex, struct slice text, size_t at)
{
	int code = attempt(regex, text, at, at, FEW_STEPS);

	for (uint32_t steps = FEW_STEPS; code == PCRE2_ERROR_MATCHLIMIT &&
					 steps < REGEX_STEP_LIMIT &&
					 regex->steps < REGEX_TOTAL_STEP_LIMIT;) {
		regex->steps += steps;
		steps = MIN(4 * steps, REGEX_STEP_LIMIT);
		code = attempt(regex, text, at, at, steps);
	}
	return code;
}

/* PCRE2's own limit starts anew at each place, so alone it would allow hours on a large file. */
static int search(struct regex *regex, struct slice text, size_t from)
{
	int code = attempt(regex, text, from, PCRE2_UNSET, FEW_STEPS);
	uint32_t names_line_ends = 0;

	if (code != PCRE2_ERROR_MATCHLIMIT)
		return code;
	pcre2_pattern_info(regex->code, PCRE2_INFO_HASCRORLF, &names_line_ends);
	code = PCRE2_ERROR_NOMATCH;
	for (size_t at = from; at <= text.len && code == PCRE2_ERROR_NOMATCH; at++) {
		code = search_at(regex, text, at);
		/* As in PCRE2's own search, no match starts inside a CRLF. */
		if (!names_line_ends && slice_starts(slice_skip(text, at), "\r\n"))
			at++;
	}
	return code;
}

int regex_find(struct regex_match *out, struct regex *regex, struct slice text, size_t from,
	       struct error *err)
{
	char message[MESSAGE_SIZE] = "";
	int code = from > text.len ? PCRE2_ERROR_NOMATCH : search(regex, text, from);

	*out = (struct regex_match){ 0 };
	if (code == PCRE2_ERROR_NOMATCH)
		return 0;
	if (code < 0)
		return error_input(err, "gave up on the regex '%.200s' (%s); make it simpler",
				   regex->pattern, describe(message, code));
	const size_t *bounds = pcre2_get_ovector_pointer(regex->groups);
	*out = (struct regex_match){ true, bounds[0], MAX(bounds[0], bounds[1]) };
	return 0;
}

struct slice regex_group(const struct regex *regex, struct slice text, size_t number)
{
	const size_t *bounds = pcre2_get_ovector_pointer(regex->groups);

	if (number >= pcre2_get_ovector_count(regex->groups) || bounds[2 * number] == PCRE2_UNSET)
		return SLICE("");
	return slice_skip(slice_take(text, bounds[2 * number + 1]), bounds[2 * number]);
}

bool regex_group_number(size_t *out, const struct regex *regex, const char *name)
{
	struct slice digits = slice_of(name);
	uint64_t number;

	if (slice_eat_number(&number, &digits)) {
		*out = (size_t)number;
		return !digits.len && number < pcre2_get_ovector_count(regex->groups);
	}
	int found = pcre2_substring_number_from_name(regex->code, (PCRE2_SPTR)name);
	*out = (size_t)MAX(found, 0);
	return found > 0;
}

char *regex_quote(struct arena *arena, struct slice text)
{
	struct buffer pattern = { arena };

	for (size_t i = 0; i < text.len; i++) {
		if (is_word_byte(text.ptr[i]))
			buffer_add_byte(&pattern, text.ptr[i]);
		else
			buffer_printf(&pattern, "\\x%02x", (unsigned char)text.ptr[i]);
	}
	return buffer_string(&pattern);
}
