#include "base/context.h"

void context_notice(const struct context *context, const char *format, ...)
{
	struct arena scratch = { 0 };
	va_list args;

	if (!context->observer.notice)
		return;
	va_start(args, format);
	context->observer.notice(arena_vprintf(&scratch, format, args));
	va_end(args);
	arena_free(&scratch);
}

void context_progress(const struct context *context, const char *label, uint64_t done,
		      uint64_t total)
{
	if (context->observer.progress)
		context->observer.progress(label, done, total);
}
