#include "base/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>

static atomic_int depth, pending;

static void die_of(int number)
{
	(void)signal(number, SIG_DFL);
	(void)raise(number);
}

static void on_signal(int number)
{
	pending = number;
	if (!depth)
		die_of(number);
}

static void catch_signal(int number)
{
	struct sigaction action = { .sa_handler = on_signal }, before;

	/* nohup and background jobs ignore some on purpose. */
	if (sigaction(number, NULL, &before) == 0 && before.sa_handler == SIG_DFL)
		sigaction(number, &action, NULL);
}

void interrupt_defer(void)
{
	if (depth++)
		return;
	catch_signal(SIGINT);
	catch_signal(SIGTERM);
	catch_signal(SIGHUP);
}

void interrupt_resume(void)
{
	if (--depth == 0 && pending) {
		(void)fflush(NULL);
		die_of(pending);
	}
}

int interrupt_pending(void)
{
	return pending;
}

int interrupt_check(struct error *err)
{
	return pending ? error_set(err, STATUS_ENVIRONMENT, "interrupted") : 0;
}
