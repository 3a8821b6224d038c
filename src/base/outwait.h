/* Waiting for a lock (base/lock.h) while cleaning up, when an interrupt must not end the wait. */
#ifndef BASE_OUTWAIT_H
#define BASE_OUTWAIT_H

/* Returns once nobody holds the lock on `path`. It takes no lock, and makes no file. */
void outwait_lock(const char *path);

#endif
