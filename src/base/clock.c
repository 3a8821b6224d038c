#include "base/clock.h"

#include <time.h>

#include "base/interrupt.h"

/* A signal wakes only the thread that it reaches, so the others look this often. */
#define NAP_MS 50

int64_t clock_now(void)
{
	return time(NULL);
}

int clock_sleep(uint64_t milliseconds, struct error *err)
{
	while (milliseconds && !interrupt_pending()) {
		uint64_t nap = MIN(milliseconds, NAP_MS);

		(void)nanosleep(&(struct timespec){ 0, (long)nap * 1000000 }, NULL);
		milliseconds -= nap;
	}
	return interrupt_check(err);
}
