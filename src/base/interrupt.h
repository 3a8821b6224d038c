/*
 * SIGINT, SIGTERM and SIGHUP end the program at once, except while they are deferred: code that
 * has something to clean up defers them, polls, and cleans up as for any other failure.
 */
#ifndef BASE_INTERRUPT_H
#define BASE_INTERRUPT_H

#include "base/error.h"

/* Pairs of these nest, across threads too. The last resume dies of a signal that came between. */
void interrupt_defer(void);
void interrupt_resume(void);

/* The deferred signal, or 0. It also makes a blocking call return EINTR. */
int interrupt_pending(void);

/* Fails if a signal is pending. */
int interrupt_check(struct error *err);

#endif
