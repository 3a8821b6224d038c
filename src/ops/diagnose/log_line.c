#include "ops/diagnose/log_line.h"

#include <string.h>

#include "ops/diagnose/words.h"

enum {
	ESCAPE = 0x1b,
	LONGEST_PATH = 1024,
	LONGEST_CODE = 16,
	LONGEST_LABEL = 200,
};

/* The length of the terminal's escape sequence that starts `text`. */
static size_t escape_length(struct slice text)
{
	size_t end = 2;

	if (slice_starts(text, "\033[")) {
		while (end < text.len && text.ptr[end] >= ' ' && text.ptr[end] < '@')
			end++;
		return end + 1;
	}
	/* gcc wraps the name of a warning in a hyperlink, which a bell or a second escape ends. */
	if (slice_starts(text, "\033]")) {
		while (end < text.len && text.ptr[end] != '\a' && text.ptr[end] != ESCAPE)
			end++;
		return end;
	}
	return slice_starts(text, "\033(") ? 3 : 2;
}

/* gcc curls its quotes, and a log that was copied from a web page has no-break spaces. */
static bool eat_typography(char *plain, struct slice *text)
{
	static const char *const forms[][2] = { { "\u2018", "'" },
						{ "\u2019", "'" },
						{ "\u00a0", " " } };

	for (size_t i = 0; i < COUNT_OF(forms); i++)
		if (slice_eat(text, forms[i][0])) {
			*plain = forms[i][1][0];
			return true;
		}
	return false;
}

void log_line_clean(struct buffer *out, struct slice raw)
{
	char *start = buffer_reserve(out, raw.len), *next = start;

	while (raw.len) {
		unsigned char byte = (unsigned char)raw.ptr[0];

		if (byte == ESCAPE) {
			raw = slice_skip(raw, escape_length(raw));
		} else if (byte >= 0x80 && eat_typography(next, &raw)) {
			next++;
		} else {
			if (byte >= ' ' || byte == '\t')
				*next++ = (char)byte;
			raw.ptr++;
			raw.len--;
		}
	}
	out->len += (size_t)(next - start);
}

/* The length of the run of digits and bytes of `others` that starts `text`. */
static size_t span_of_digits(struct slice text, const char *others)
{
	size_t length = 0;

	while (length < text.len &&
	       (is_digit(text.ptr[length]) || strchr(others, text.ptr[length])))
		length++;
	return length;
}

/* "2026-01-02T03:04:05.678Z", "03:04:05", "[03:04:05]", "[12/930]", "[ 45%]" and the like. */
static bool eat_stamp(struct slice *text)
{
	bool bracketed = slice_starts(*text, "[");
	struct slice rest = slice_skip(*text, bracketed);
	struct slice stamp =
		slice_take(rest, span_of_digits(rest, bracketed ? "-+:.,TZs /%" : "-+:.,TZ"));

	rest = slice_skip(rest, stamp.len);
	if (bracketed ? !slice_eat(&rest, "]") : rest.len && !is_space(rest.ptr[0]))
		return false;
	if (!bracketed &&
	    !(stamp.len > 4 && is_digit(stamp.ptr[0]) && span_of_digits(stamp, "") < stamp.len))
		return false;
	*text = rest;
	return true;
}

/* MSBuild's "12>" and "12:3>", and Docker's "#12 ". */
static bool eat_job(size_t *job, struct slice *text)
{
	struct slice rest = *text;
	bool docker = slice_eat(&rest, "#");
	uint64_t number;

	if (!slice_eat_number(&number, &rest))
		return false;
	rest = slice_skip(rest, span_of_digits(rest, ":"));
	if (!slice_eat(&rest, docker ? " " : ">"))
		return false;
	*job = (size_t)number;
	*text = rest;
	return true;
}

/* `gh run view --log` puts the job and the step, each ended by a tab, before the time stamp. */
static void eat_labels(struct slice *text)
{
	struct slice head = slice_take(*text, LONGEST_LABEL), job, step;

	if (!slice_next_field(&job, &head, '\t') || !slice_next_field(&step, &head, '\t') ||
	    !head.len || !is_digit(head.ptr[0]))
		return;
	struct slice rest = slice_skip(*text, (size_t)(head.ptr - text->ptr));
	if (eat_stamp(&rest))
		*text = rest;
}

static bool eat_mark(struct slice *text)
{
	/* The bar is rattler-build's; a byte order mark stays where logs were joined. */
	static const char *const marks[] = { "\u2502", "\ufeff", "##[error]", "##[warning]", NULL };

	for (const char *const *mark = marks; *mark; mark++)
		if (slice_eat(text, *mark))
			return true;
	return false;
}

static struct slice without_prefixes(size_t *job, struct slice text)
{
	eat_labels(&text);
	do {
		text = slice_trim_start(text);
		slice_eat(&text, "cargo:warning=");
	} while (text.len && !is_letter(text.ptr[0]) &&
		 (eat_job(job, &text) || eat_stamp(&text) || eat_mark(&text)));
	return slice_trim_end(text);
}

static bool starts_path(struct slice word)
{
	bool drive = word.len > 2 && is_letter(word.ptr[0]) && word.ptr[1] == ':' &&
		     (word.ptr[2] == '\\' || word.ptr[2] == '/');

	return drive || (word.len && strchr("/\\$%", word.ptr[0])) || slice_starts(word, "..");
}

/*
 * The path that ends `text`, which may start with words of some wrapper's own. It has spaces only
 * if it is rooted, as in "C:\Program Files". Empty if it is no path: in a string, say.
 */
static struct slice trailing_path(struct slice text)
{
	struct slice path = { 0 }, word = { 0 };

	for (struct slice next, rest = text; slice_next_word(&next, &rest);) {
		word = next;
		if (starts_path(word) && !slice_starts(word, "//"))
			path = slice_skip(text, (size_t)(word.ptr - text.ptr));
	}
	if (!path.len || slice_contains(path, " -"))
		path = word;
	if (path.len > LONGEST_PATH || slice_contains(text, "\"") ||
	    span_of_digits(path, ":.") == path.len)
		return (struct slice){ 0 };
	return path;
}

/* Removes ":12", ":12:5", "(12)" or "(12,5)" from the end. */
static bool eat_position(size_t *line, struct slice *text)
{
	struct slice rest = slice_trim_end(*text);
	bool bracketed = slice_eat_end(&rest, ")");
	uint64_t number = 0;
	size_t found = 0;

	for (; found < 2; found++) {
		size_t start = rest.len;

		while (start && is_digit(rest.ptr[start - 1]))
			start--;
		struct slice digits = slice_skip(rest, start);
		if (!start || !strchr(bracketed ? "(," : ":", rest.ptr[start - 1]) ||
		    !slice_eat_number(&number, &digits))
			break;
		rest.len = start - 1;
	}
	if (!found)
		return false;
	*line = (size_t)number;
	*text = rest;
	return true;
}

/* Takes the file and line from text that ends with them. */
static bool read_place(struct log_line *out, struct slice text)
{
	if (!eat_position(&out->line, &text))
		return false;
	out->file = trailing_path(text);
	return out->file.len;
}

static enum log_line_kind kind_of_note(struct slice message)
{
	static const char *const macros[] = { "expanded from macro", "in expansion of macro",
					      "in definition of macro", NULL };
	static const char *const instantiations[] = { "requested here",	  "required here",
						      "see reference to", "while compiling",
						      "required from",	  "while substituting",
						      "in call to",	  NULL };

	if (contains_any(message, macros))
		return LOG_MACRO;
	return contains_any(message, instantiations) ? LOG_INSTANTIATION : LOG_NOTE;
}

/* Reads "error: text", "error C2065: text", "error #20-D: text" and MSBuild's "error : text". */
static bool read_severity(struct log_line *out, struct slice text)
{
	static const struct {
		const char *word;
		enum log_line_kind kind;
	} severities[] = {
		{ "error", LOG_ERROR },
		{ "fatal error", LOG_ERROR },
		{ "catastrophic error", LOG_ERROR },
		{ "internal compiler error", LOG_ERROR },
		{ "sorry, unimplemented", LOG_ERROR },
		{ "warning", LOG_WARNING },
		{ "remark", LOG_WARNING },
		{ "note", LOG_NOTE },
		{ "message", LOG_NOTE },
	};
	size_t colon = slice_find_byte(text, ':');

	for (size_t i = 0; colon != SLICE_NOT_FOUND && i < COUNT_OF(severities); i++) {
		struct slice code = slice_take(text, colon);

		if (!slice_eat(&code, severities[i].word) || code.len > LONGEST_CODE ||
		    (code.len && code.ptr[0] != ' ') || slice_contains(slice_trim(code), " "))
			continue;
		out->code = slice_trim(code);
		out->message = slice_trim(slice_skip(text, colon + 1));
		out->kind = severities[i].kind;
		if (out->kind == LOG_NOTE)
			out->kind = kind_of_note(out->message);
		/* MSBuild reports a tool's exit status at a line of its own scripts. */
		if (out->kind == LOG_ERROR && slice_starts(out->code, "MSB"))
			out->kind = LOG_FAILURE;
		return true;
	}
	return false;
}

/* Reads a line of the form "PLACE: ...". */
static bool read_diagnostic(struct log_line *out, struct slice text)
{
	static const char *const requirements[] = { "required from",  "required by",
						    "required for",   "recursively required",
						    "in 'constexpr'", NULL };
	size_t colon = slice_find(text, SLICE(": "));

	for (int tries = 0; colon != SLICE_NOT_FOUND && tries < 3; tries++) {
		struct slice before = slice_take(text, colon), after = slice_skip(text, colon + 2);
		struct log_line found = *out;

		if (slice_starts(after, "In ") || slice_starts(after, "At global scope") ||
		    slice_starts(after, "At top level")) {
			out->file = trailing_path(before);
			out->kind = LOG_SCOPE;
			return true;
		}
		if (read_place(&found, before)) {
			found.kind = LOG_REQUIRED_FROM;
			if (!read_severity(&found, slice_trim_start(after)) &&
			    !contains_any(slice_take(after, 32), requirements))
				return false;
			*out = found;
			return true;
		}
		size_t next = slice_find(after, SLICE(": "));
		colon = next == SLICE_NOT_FOUND ? next : colon + 2 + next;
	}
	return false;
}

static bool read_inclusion(struct log_line *out, struct slice text)
{
	size_t start = slice_find(text, SLICE("In file included from "));

	if (start != SLICE_NOT_FOUND)
		text = slice_skip(text, start + strlen("In file included "));
	if (!slice_eat(&text, "from ") || !(slice_eat_end(&text, ":") || slice_eat_end(&text, ",")))
		return false;
	out->kind = LOG_INCLUDED_FROM;
	return read_place(out, text);
}

/* nvcc: `instantiation of "..." at line 12 of FILE`. Before CUDA 12 it was "FILE(12): here". */
static bool read_nvcc_instantiation(struct log_line *out, struct slice text)
{
	size_t start = slice_find(text, SLICE(" at line "));
	uint64_t line;

	out->kind = LOG_INSTANTIATION;
	if (slice_eat_end(&text, ": here"))
		return read_place(out, text);
	if (start == SLICE_NOT_FOUND || !slice_contains(slice_take(text, start), " of \""))
		return false;
	text = slice_skip(text, start + strlen(" at line "));
	if (!slice_eat_number(&line, &text))
		return false;
	/* With no file named, it is the diagnostic's own. */
	out->line = (size_t)line;
	if (slice_eat(&text, " of "))
		out->file = slice_take(text, LONGEST_PATH);
	return true;
}

static bool read_quotation(struct log_line *out, struct slice text)
{
	struct slice rest = text;
	uint64_t line = 0;

	slice_eat_number(&line, &rest);
	rest = slice_trim_start(rest);
	if (line && slice_eat(&rest, "|")) {
		out->kind = LOG_SOURCE;
		out->line = (size_t)line;
		out->message = slice_trim(rest);
		return true;
	}
	out->kind = LOG_CARET;
	return span_of_digits(text, "^~ ") == text.len && slice_contains(text, "^");
}

static bool tells_of_failure(struct slice text)
{
	static const char *const signs[] = { "undefined reference to",
					     "Undefined symbols for",
					     ": error",
					     ": fatal error",
					     "nvcc fatal",
					     "CMake Error",
					     ": command not found",
					     "No space left on device",
					     NULL };

	return contains_any(slice_take(text, 2 * LONGEST_LABEL), signs);
}

/* MSBuild ends each line with the project: " [C:\work\a.vcxproj]". */
static struct slice without_project(struct slice text)
{
	size_t bracket =
		slice_ends(text, "proj]") ? slice_find_last_byte(text, '[') : SLICE_NOT_FOUND;

	return slice_trim_end(slice_take(text, bracket));
}

/* Most of a log is progress and commands, which lack the punctuation of every form above. */
static bool may_matter(struct slice text)
{
	for (const char *mark = ":|^\""; *mark; mark++)
		if (slice_find_byte(text, *mark) != SLICE_NOT_FOUND)
			return true;
	return false;
}

struct log_line log_line_parse(struct slice text)
{
	static bool (*const readers[])(struct log_line *,
				       struct slice) = { read_quotation, read_inclusion,
							 read_diagnostic, read_nvcc_instantiation };
	struct log_line plain = { LOG_OTHER };

	plain.text = without_project(without_prefixes(&plain.job, text));
	if (!may_matter(plain.text))
		return plain;
	for (size_t i = 0; i < COUNT_OF(readers); i++) {
		struct log_line found = plain;

		if (readers[i](&found, plain.text))
			return found;
	}
	if (tells_of_failure(plain.text))
		plain.kind = LOG_FAILURE;
	return plain;
}
