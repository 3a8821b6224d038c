#include "ops/diagnose/log.h"

#include <string.h>

#include "base/line_reader.h"
#include "base/map.h"
#include "ops/diagnose/log_line.h"
#include "ops/diagnose/words.h"

enum {
	JOB_COUNT = 16,	    /* numbered jobs that are followed apart */
	PREAMBLE_COUNT = 4, /* compilers of one job whose lines may be mixed */
	FAILURE_LIMIT = 300,
	NO_ERROR = -1,
};

/* What gcc and clang print before a diagnostic: inclusions, the scope, instantiations. */
struct preamble {
	struct arena arena;
	struct locations chain;
	const char *path; /* of the diagnostic to come, once the scope has named it */
};

struct job {
	struct preamble preambles[PREAMBLE_COUNT];
	size_t latest;
	int error;	 /* the index of the error that notes now belong to */
	bool just_erred; /* nothing but that error's details has followed it yet */
	bool may_quote;	 /* the next line may be source, with no gutter to show it */
	bool holds;	 /* such a line waits in `held` for the one after it to tell */
	struct buffer held;
};

struct reader {
	struct arena *arena, *scratch;
	struct build_log log;
	struct map seen; /* an error's place and message; the order is that of `log.errors` */
	struct buffer line, path, key;
	struct job jobs[JOB_COUNT];
};

const char *role_name(enum role role)
{
	static const char *const names[] = { "error", "macro", "instantiation", "note", "include" };

	return names[role];
}

/* The result is good until the next call. */
static const char *normal_path(struct reader *reader, struct slice file)
{
	struct buffer *path = &reader->path;
	size_t names = 0;

	path->len = 0;
	if (file.len && strchr("/\\", file.ptr[0]))
		buffer_add_byte(path, '/');
	for (size_t root = path->len, start = 0, end = 0; start < file.len; start = ++end) {
		while (end < file.len && file.ptr[end] != '/' && file.ptr[end] != '\\')
			end++;
		struct slice name = { file.ptr + start, end - start };
		bool climbs = slice_is(name, "..");

		if (climbs && names) {
			size_t slash = slice_find_last_byte(buffer_slice(path), '/');

			path->len = slash == SLICE_NOT_FOUND ? 0 : MAX(slash, root);
			names--;
		} else if (name.len && !slice_is(name, ".")) {
			buffer_add_string(path, path->len > root ? "/" : "");
			buffer_add(path, name);
			names += !climbs;
		}
	}
	return buffer_string(path);
}

static void chain_add(struct locations *chain, struct arena *arena, struct location location)
{
	size_t of_role = 0;

	ARRAY_EACH(const struct location, known, chain) {
		if (known->line == location.line && strcmp(known->path, location.path) == 0)
			return;
		of_role += known->role == location.role;
	}
	if (of_role == LOG_CHAIN_LIMIT)
		return;
	location.path = arena_strdup(arena, location.path);
	ARRAY_PUSH(arena, chain, location);
}

static void preamble_clear(struct preamble *preamble)
{
	arena_free(&preamble->arena);
	*preamble = (struct preamble){ 0 };
}

/* The preamble that is being printed. After its scope, an inclusion or a scope starts another. */
static struct preamble *open_preamble(struct job *job)
{
	if (job->preambles[job->latest].path) {
		job->latest = (job->latest + 1) % PREAMBLE_COUNT;
		preamble_clear(&job->preambles[job->latest]);
	}
	return &job->preambles[job->latest];
}

/* Under `make -j` other compilers' lines come between, so the scope's file decides whose it is. */
static struct preamble *preamble_of(struct job *job, const char *path)
{
	for (size_t age = 0; age < PREAMBLE_COUNT; age++) {
		struct preamble *preamble =
			&job->preambles[(job->latest + PREAMBLE_COUNT - age) % PREAMBLE_COUNT];

		if (preamble->path && strcmp(preamble->path, path) == 0)
			return preamble;
	}
	return open_preamble(job);
}

/* Build systems compile these to see whether they fail. */
static bool is_probe(const char *path)
{
	static const char *const marks[] = { "conftest.",   "CMakeTmp/",      "CMakeScratch/",
					     "CompilerId.", "meson-private/", "_configtest.",
					     NULL };

	return contains_any(slice_of(path), marks);
}

static bool is_in_probe(const char *path, const struct locations *chain)
{
	ARRAY_EACH(const struct location, location, chain)
		if (is_probe(location->path))
			return true;
	return is_probe(path);
}

static const char *keep(const struct reader *reader, struct slice text)
{
	return slice_string(reader->arena, slice_take(text, LOG_MESSAGE_LIMIT));
}

/* The index of the error, which is added if it is new; NO_ERROR if there is no room. */
static int find_error(struct reader *reader, const struct log_line *line, const char *path)
{
	struct diagnostics *errors = &reader->log.errors;

	reader->key.len = 0;
	buffer_printf(&reader->key, "%s:%zu:", path, line->line);
	buffer_add(&reader->key, slice_take(line->message, LOG_MESSAGE_LIMIT));
	const struct map_entry *known = map_find(&reader->seen, buffer_slice(&reader->key));
	if (known)
		return (int)(known - reader->seen.items);
	if (errors->count == LOG_ERROR_LIMIT) {
		reader->log.not_kept++;
		return NO_ERROR;
	}
	map_insert(&reader->seen, slice_copy(reader->scratch, buffer_slice(&reader->key)));
	struct diagnostic error = {
		.at = { ROLE_ERROR, arena_strdup(reader->arena, path), line->line },
		.code = keep(reader, line->code),
		.message = keep(reader, line->message),
		.text = keep(reader, line->text),
	};
	ARRAY_PUSH(reader->arena, errors, error);
	return (int)errors->count - 1;
}

static void take_diagnostic(struct reader *reader, struct job *job, const struct log_line *line)
{
	const char *path = normal_path(reader, line->file);
	struct preamble *preamble = preamble_of(job, path);

	job->error = NO_ERROR;
	if (line->kind == LOG_ERROR && is_in_probe(path, &preamble->chain))
		reader->log.probes++;
	else if (line->kind == LOG_ERROR)
		job->error = find_error(reader, line, path);
	if (job->error != NO_ERROR) {
		struct diagnostic *error = &reader->log.errors.items[job->error];

		error->count++;
		ARRAY_EACH(const struct location, location, &preamble->chain)
			chain_add(&error->chain, reader->arena, *location);
	}
	preamble_clear(preamble);
}

static void take_note(struct reader *reader, struct job *job, const struct log_line *line)
{
	/* Inclusions before a note say only how the note's own file was reached. */
	if (!job->preambles[job->latest].path)
		preamble_clear(&job->preambles[job->latest]);
	if (job->error == NO_ERROR)
		return;
	struct diagnostic *error = &reader->log.errors.items[job->error];
	struct location location = { ROLE_NOTE, error->at.path, line->line };

	if (!error->details && slice_contains(line->message, "#include <"))
		error->details =
			keep(reader, slice_skip(line->message,
						slice_find(line->message, SLICE("#include <"))));
	if (line->kind != LOG_NOTE)
		location.role = line->kind == LOG_MACRO ? ROLE_MACRO : ROLE_INSTANTIATION;
	if (line->file.len)
		location.path = normal_path(reader, line->file);
	if (location.line != error->at.line || strcmp(location.path, error->at.path) != 0)
		chain_add(&error->chain, reader->arena, location);
}

static void take_preamble(struct reader *reader, struct job *job, const struct log_line *line)
{
	bool is_instantiation = line->kind == LOG_REQUIRED_FROM;
	struct preamble *preamble =
		is_instantiation ? &job->preambles[job->latest] : open_preamble(job);
	struct location location = { is_instantiation ? ROLE_INSTANTIATION : ROLE_INCLUDE,
				     normal_path(reader, line->file), line->line };

	if (line->kind == LOG_SCOPE)
		preamble->path = arena_strdup(&preamble->arena, location.path);
	else
		chain_add(&preamble->chain, &preamble->arena, location);
}

/* The latest error, if nothing else has been reported since. */
static struct diagnostic *fresh_error(const struct reader *reader, const struct job *job)
{
	return job->just_erred ? &reader->log.errors.items[job->error] : NULL;
}

static void take_source(struct reader *reader, struct job *job, struct slice text, size_t line)
{
	struct diagnostic *error = fresh_error(reader, job);

	if (error && !error->source && (!line || line == error->at.line))
		error->source = keep(reader, text);
}

static bool is_detail(struct slice text)
{
	return slice_starts(text, "argument types are") ||
	       slice_starts(text, "operand types are") || slice_starts(text, "object type is");
}

static void take_line(struct reader *reader, struct job *job, const struct log_line *line)
{
	struct diagnostic *error = fresh_error(reader, job);

	switch (line->kind) {
	case LOG_ERROR:
	case LOG_WARNING:
		take_diagnostic(reader, job, line);
		break;
	case LOG_NOTE:
	case LOG_MACRO:
	case LOG_INSTANTIATION:
		take_note(reader, job, line);
		break;
	case LOG_INCLUDED_FROM:
	case LOG_SCOPE:
	case LOG_REQUIRED_FROM:
		take_preamble(reader, job, line);
		break;
	case LOG_SOURCE:
		take_source(reader, job, line->message, line->line);
		return;
	case LOG_FAILURE:
		if (!reader->log.failure)
			reader->log.failure = keep(reader, slice_take(line->text, FAILURE_LIMIT));
		break;
	case LOG_OTHER:
	case LOG_CARET:
		if (is_detail(line->text)) {
			if (error && !error->details)
				error->details = keep(reader, line->text);
			job->may_quote = true;
			return;
		}
		break;
	}
	job->just_erred = line->kind == LOG_ERROR && job->error != NO_ERROR;
	job->may_quote = line->file.len && line->kind != LOG_INCLUDED_FROM;
}

static void release_held(struct reader *reader, struct job *job)
{
	if (!job->holds)
		return;
	struct log_line line = log_line_parse(buffer_slice(&job->held));

	job->holds = job->may_quote = false;
	take_line(reader, job, &line);
}

/*
 * nvcc and older clangs quote source with no gutter, and source can look like an error. Only the
 * caret on the next line tells, so the line after a diagnostic is held until then.
 */
static void read_line(struct reader *reader, struct slice raw)
{
	reader->line.len = 0;
	log_line_clean(&reader->line, raw);
	struct log_line line = log_line_parse(buffer_slice(&reader->line));
	struct job *job = &reader->jobs[line.job % JOB_COUNT];

	if (!line.text.len)
		return;
	if (job->holds && line.kind == LOG_CARET) {
		take_source(reader, job, buffer_slice(&job->held), 0);
		job->holds = job->may_quote = false;
		return;
	}
	release_held(reader, job);
	if (job->may_quote) {
		job->held.len = 0;
		buffer_add(&job->held, line.text);
		job->holds = true;
	} else {
		take_line(reader, job, &line);
	}
}

/* A progress bar ends its lines with a bare CR. */
static void read_text(struct reader *reader, struct slice text)
{
	for (struct slice line; slice_next_line(&line, &text);)
		for (struct slice part; slice_next_field(&part, &line, '\r');)
			read_line(reader, part);
}

static struct reader *reader_start(struct arena *arena, struct arena *scratch)
{
	struct reader *reader = ARENA_NEW(scratch, struct reader);

	reader->arena = arena;
	reader->scratch = reader->seen.arena = scratch;
	reader->line = reader->path = reader->key = (struct buffer){ scratch };
	for (struct job *job = reader->jobs; job < reader->jobs + JOB_COUNT; job++)
		*job = (struct job){ .error = NO_ERROR, .held = { scratch } };
	return reader;
}

static struct build_log reader_finish(struct reader *reader)
{
	for (struct job *job = reader->jobs; job < reader->jobs + JOB_COUNT; job++) {
		release_held(reader, job);
		for (size_t i = 0; i < PREAMBLE_COUNT; i++)
			preamble_clear(&job->preambles[i]);
	}
	struct build_log log = reader->log;

	arena_free(reader->scratch);
	return log;
}

struct build_log build_log_parse(struct arena *arena, struct slice text)
{
	struct arena scratch = { 0 };
	struct reader *reader = reader_start(arena, &scratch);

	read_text(reader, text);
	return reader_finish(reader);
}

/* CI services hand out their logs as zip and gzip files. */
static bool is_compressed(struct slice start)
{
	static const char *const magics[] = { "PK\x03\x04", "\x1f\x8b", "\x28\xb5\x2f\xfd",
					      "\xfd\x37zXZ", "BZh9" };

	for (size_t i = 0; i < COUNT_OF(magics); i++)
		if (slice_starts(start, magics[i]))
			return true;
	return false;
}

static int read_file(struct reader *reader, const char *path, struct error *err)
{
	struct line_reader *lines;
	struct slice line;

	if (line_reader_open(&lines, reader->scratch, path, err) ||
	    line_reader_next(&line, lines, err))
		return -1;
	if (is_compressed(line))
		return error_input(err, "%s is compressed; unpack it, and give the log as text",
				   path ? path : "standard input");
	while (line.len) {
		read_text(reader, line);
		if (line_reader_next(&line, lines, err))
			return -1;
	}
	return 0;
}

int build_log_read(struct build_log *out, struct arena *arena, const char *path, struct error *err)
{
	struct arena scratch = { 0 };
	struct reader *reader = reader_start(arena, &scratch);
	int rc = read_file(reader, path, err);

	*out = reader_finish(reader);
	return rc;
}
