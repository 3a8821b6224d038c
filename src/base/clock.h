/* The time, and waiting. */
#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H

#include <stdint.h>

#include "base/error.h"

/* Seconds since the epoch. */
int64_t clock_now(void);

/* Fails as soon as a deferred signal is pending. */
int clock_sleep(uint64_t milliseconds, struct error *err);

#endif
