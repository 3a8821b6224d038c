/* URLs as text. */
#ifndef NET_URL_H
#define NET_URL_H

#include "base/slice.h"

/* Whether it starts with a scheme and `://`. Anything else is a path. */
bool url_has_scheme(const char *url);

/* The path of a `file:` URL or a plain path, with a leading `~` expanded; NULL for any other. */
const char *url_local_path(struct arena *arena, const char *url);

/* The scheme, host and port, in lower case: who is asked. */
char *url_origin(struct arena *arena, const char *url) NEVER_NULL;

/* `user:password`, still encoded; empty if there is none. */
struct slice url_credentials(const char *url);

/* The last name of the path, still encoded and without the query. */
char *url_last_name(struct arena *arena, const char *url) NEVER_NULL;

/* With each %XX but %00 as its byte. */
char *url_decode(struct arena *arena, struct slice text) NEVER_NULL;

/* For messages: credentials, a conda token and the values of the query are replaced by `***`. */
char *url_for_display(struct arena *arena, const char *url) NEVER_NULL;

/* For scripts: the same, but for those values of the query that have no secret's name. */
char *url_without_secrets(struct arena *arena, const char *url) NEVER_NULL;

#endif
