#include "ops/build/build.h"

#include "base/fs.h"
#include "base/interrupt.h"
#include "base/path.h"
#include "base/stream.h"
#include "net/cache.h"
#include "ops/build/script.h"
#include "patch/mail.h"

struct build {
	const struct context *context;
	const struct build_request *request;
	struct build_report *report;
	struct rule_job job;
	struct stream log;
	bool log_failed;
};

/* A build of hours is worth more than its log. */
static void note_log_failure(struct build *build, const struct error *err)
{
	context_notice(build->context, "warning: the log is cut short: %s", err->message);
	build->log_failed = true;
}

static void take_output(void *data, struct slice bytes)
{
	struct build *build = data;
	struct error err;

	if (build->context->observer.output)
		build->context->observer.output(bytes);
	if (!build->log_failed && stream_append(&build->log, bytes, &err))
		note_log_failure(build, &err);
}

/* Only now is the prefix ours, and with it the log that an earlier build was writing. */
static void start_script(void *data, const struct rewrite_report *report)
{
	struct build *build = data;
	struct error err;

	build->request->on_rules(build->request->data, report);
	if (rule_outcomes_hold(&report->rules) && stream_empty(&build->log, &err))
		note_log_failure(build, &err);
}

/* One for each recipe and prefix, so that logs do not pile up. */
static const char *log_name(const struct build *build)
{
	struct arena *arena = build->context->arena;
	const char *name = build->request->plan->recipe->name;

	return arena_printf(arena, "%s-%.*s" LOG_SUFFIX,
			    mail_file_stem(arena, name ? name : "build"), LOG_HASH_DIGITS,
			    hash_of(arena, HASH_SHA256, slice_of(build->request->prefix->folder)));
}

static int open_default_log(struct build *build, struct error *err)
{
	const struct context *context = build->context;
	struct arena *arena = context->arena;
	const char *name = log_name(build), *folder;

	if (!cache_make_shelf(context, SHELF_LOGS, err) &&
	    !stream_open_to_append(&build->log, arena, cache_path(context, SHELF_LOGS, name), err))
		return 0;
	/* A cache that is shared, or mounted into a container, may be read-only. */
	if (fs_make_unique_folder(&folder, arena, NULL, "feedpatch-log-", err))
		return -1;
	return stream_open_to_append(&build->log, arena, path_join(arena, folder, name), err);
}

/* The log is opened only after the tree is made, since it may lie in it. */
static int check_log(const char *path, struct error *err)
{
	struct fs_info info = { FILE_ABSENT };

	if (path && fs_stat(&info, path, FS_FOLLOW, err))
		return -1;
	if (info.kind == FILE_FOLDER)
		return error_input(err, "%s is a folder; give --log the name of a file", path);
	return 0;
}

static int open_log(struct build *build, struct error *err)
{
	struct arena *arena = build->context->arena;
	const char *path = build->request->log;

	if (!path)
		return open_default_log(build, err);
	if (fs_make_folders(path_parent(arena, path), err))
		return -1;
	return stream_open_to_append(&build->log, arena, path, err);
}

static int build_in(struct build *build, const char *work, struct error *err)
{
	const struct context *context = build->context;
	const struct build_request *request = build->request;
	struct build_report *report = build->report;
	struct build_site site = { request->plan, request->choice, request->prefix,
				   request->prefix->folder };
	struct process script;
	struct rewrite_request rewrite = { build->job, &script, start_script, build };

	if (fs_absolute(&site.work, context->arena, work, err) ||
	    (request->build_prefix &&
	     fs_resolve(&site.build_prefix, context->arena, request->build_prefix, err)) ||
	    build_script_command(&script, context, &site, err) ||
	    prepare_plan(&report->preparation, context, request->plan, work, &request->options,
			 request->strict, err))
		return -1;
	request->on_patches(request->data, &report->preparation);
	if (!report->preparation.accepted)
		return 0;
	report->work = work;
	script.on_output = take_output;
	script.data = build;
	if (open_log(build, err) || rewrite_run(&report->rewrite, context, &rewrite, err))
		return -1;
	report->log = report->rewrite.ran ? build->log.name : NULL;
	return 0;
}

/* The tree is kept after a failed script, for whoever looks into it. */
static int build_in_temporary(struct build *build, struct error *err)
{
	struct arena *arena = build->context->arena;
	struct build_report *report = build->report;
	struct error ignored;
	const char *folder;

	interrupt_defer();
	if (fs_make_unique_folder(&folder, arena, NULL, "feedpatch-build-", err)) {
		interrupt_resume();
		return -1;
	}
	int rc = build_in(build, path_join(arena, folder, "work"), err);

	if ((rc || !report->rewrite.end.status) && !fs_remove_tree(folder, &ignored))
		report->work = NULL;
	interrupt_resume();
	return rc;
}

int build_run(struct build_report *out, const struct context *context,
	      const struct build_request *request, struct error *err)
{
	const struct recipe *recipe = request->plan->recipe;
	struct build build = { context,
			       request,
			       out,
			       { request->prefix, request->rules, recipe->platform, recipe->variant,
				 &request->options.fuzz, request->strict } };

	*out = (struct build_report){ 0 };
	if (recipe->skipped)
		return error_input(err,
				   "%s skips this variant of %s; choose another with -m or"
				   " --platform",
				   request->plan->feedstock->file, recipe->platform);
	/* A rule that does not fit should not cost a download, nor leave a tree. */
	if (check_log(request->log, err) ||
	    rewrite_evaluate(&out->rewrite, context, &build.job, err))
		return -1;
	if (request->dry_run || !rule_outcomes_hold(&out->rewrite.rules)) {
		request->on_rules(request->data, &out->rewrite);
		return 0;
	}
	out->rewrite = (struct rewrite_report){ 0 };
	return request->into ? build_in(&build, request->into, err)
			     : build_in_temporary(&build, err);
}
