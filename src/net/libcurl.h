/*
 * libcurl, loaded at the first transfer. With what it links it is the slowest of our libraries to
 * load, and most runs find their sources in the cache.
 */
#ifndef NET_LIBCURL_H
#define NET_LIBCURL_H

#include <curl/curl.h>

#include "base/error.h"

/* clang-format off */
#define LIBCURL_FUNCTIONS(each) \
	each(easy_init) \
	each(easy_setopt) \
	each(easy_perform) \
	each(easy_getinfo) \
	each(easy_strerror) \
	each(easy_cleanup) \
	each(global_init) \
	each(slist_append) \
	each(slist_free_all)
/* clang-format on */

#define LIBCURL_POINTER(name) __typeof__(curl_##name) *(name);

/* `libcurl.easy_init` is curl_easy_init, once libcurl_load has succeeded. */
extern struct libcurl {
	LIBCURL_FUNCTIONS(LIBCURL_POINTER)
} libcurl;

int libcurl_load(struct error *err);

#endif
