#include "base/buffer.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/judgements.h"
#include "cli/options.h"
#include "cli/upkeep.h"
#include "net/url.h"
#include "recipe/platform.h"

static const struct option to_option = {
	.name = "to",
	.value = "VERSION",
	.help = "the version to move to (default: the newest final release)",
};

static const struct option accept_option = {
	.name = "accept-checksum",
	.help = "take the new checksum of a file whose URL has not changed",
};

static const struct option renumber_option = {
	.name = "renumber",
	.help = "close the gaps in the patches' numbers",
};

/* A use that has the row's verdict, on this machine's platform if there is one. */
static const struct survey_use *failing_use(const struct survey_row *row)
{
	const struct survey_use *chosen = row->uses.items;

	ARRAY_EACH(const struct survey_use, use, &row->uses)
		if (use->judgement->verdict == row->judgement->verdict &&
		    (chosen->judgement->verdict != row->judgement->verdict ||
		     slice_is(slice_of(use->recipe->platform), platform_native())))
			chosen = use;
	return chosen;
}

/* What the series was written for, as `edit --base` takes it; or NULL. */
static const char *old_source(struct arena *arena, const struct upkeep *upkeep,
			      const struct survey_use *use)
{
	ARRAY_EACH(const struct recipe, old, &upkeep->old_variants) {
		if (!slice_equal(slice_of(old->platform), slice_of(use->recipe->platform)) ||
		    use->source >= old->sources.count ||
		    !old->sources.items[use->source].urls.count)
			continue;
		const char *url = old->sources.items[use->source].urls.items[0];

		if (!url_has_scheme(url))
			return path_join(arena, upkeep->before.folder, url);
		return url_credentials(url).len ? url_for_display(arena, url) : url;
	}
	return NULL;
}

static void print_edit_command(const struct call *call, const struct upkeep_request *request,
			       const struct upkeep *upkeep, const struct survey_row *row)
{
	struct arena *arena = call->context.arena;
	const struct survey_use *use = failing_use(row);
	const char *base = use->source ? NULL : request->survey.base;
	struct buffer command = { arena };

	if (!base && upkeep_changes_version(upkeep))
		base = old_source(arena, upkeep, use);
	buffer_printf(&command, "feedpatch edit %s --into %s",
		      text_for_shell(arena, request->recipe),
		      text_for_shell(arena, arena_printf(arena, "edit-%s", use->recipe->version)));
	if (base)
		buffer_printf(&command, " --base %s", text_for_shell(arena, base));
	if (!slice_is(slice_of(use->recipe->platform), platform_native()))
		buffer_printf(&command, " --platform %s", use->recipe->platform);
	if (use->source)
		buffer_printf(&command, " --source-index %zu", use->source);
	print_line(stderr, "To resolve it with git, and then finish with 'feedpatch save':\n  %s",
		   buffer_string(&command));
}

static int report_what_is_left(const struct call *call, const struct upkeep_request *request,
			       const struct upkeep *upkeep)
{
	const struct survey_row *conflict = NULL;
	int status = STATUS_DONE;

	ARRAY_EACH(const struct patch_outcome, outcome, &upkeep->patches) {
		const struct judgement *judgement = outcome->row->judgement;

		if (!outcome->needs_person)
			continue;
		status = STATUS_NO;
		print_problem("%s needs a person, and was left as it is%s", judgement->entry->name,
			      judgement->verdict == VERDICT_REWORKED && !request->drop_reworked
				      ? "; if upstream does have it, use --drop-reworked"
				      : "");
		if (judgement->verdict == VERDICT_CONFLICT) {
			print_failed_hunks(stderr, judgement);
			conflict = conflict ? conflict : outcome->row;
		}
	}
	if (conflict && !call_has(call, &option_dry_run))
		print_edit_command(call, request, upkeep, conflict);
	return status;
}

static int run(struct call *call, struct error *err)
{
	struct upkeep_request request;
	struct upkeep upkeep;

	if (call_upkeep_request(&request, call, err))
		return -1;
	request.to = call_value(call, &to_option);
	request.accept_checksum = call_has(call, &accept_option);
	request.renumber = call_has(call, &renumber_option);
	if (bump_plan(&upkeep, &call->context, &request, !call_has(call, &option_dry_run), err) ||
	    call_carry_out(call, &upkeep, err))
		return -1;
	return report_what_is_left(call, &request, &upkeep);
}

static const struct option *const options[] = {
	&to_option,	  &accept_option,
	&renumber_option, &option_drop_reworked,
	&option_dry_run,  &option_commit_upkeep,
	&option_platform, &option_variant,
	&option_source,	  &option_base,
	&option_upstream, &option_at,
	&option_fuzz,	  NULL,
};

const struct command command_bump = {
	.name = "bump",
	.summary = "move a recipe and its patches to another release",
	.usage = "[RECIPE] [--to VERSION]",
	.description =
		"Sets the version, its checksums and git tag, and the build number. Then it drops\n"
		"merged patches, trims partial ones and rebases the rest, for every variant and "
		"as\n"
		"one step. If a patch needs a person, it does all else, names that patch and exits "
		"1.\n"
		"With the present version it only refreshes the patches.\n",
	.examples = "feedpatch bump\n"
		    "feedpatch bump --to 1.26.0 --dry-run\n"
		    "feedpatch bump abseil-cpp-feedstock --renumber --commit\n",
	.options = options,
	.max_operands = 1,
	.run = run,
};
