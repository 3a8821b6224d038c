#include "net/libcurl.h"

#include "base/arena.h"
#include "base/library.h"
#include "base/thread.h"

static struct libcurl libcurl;
static struct error failure;
static bool is_loaded;

/* The selection fails to compile unless the pointer has the type that libcurl's header gives. */
/* clang-format off */
#define FUNCTION(name) \
	{ "curl_" #name, _Generic(libcurl.name, __typeof__(&curl_##name): &libcurl.name) }
/* clang-format on */

static void load(void)
{
	/* Debian gives the build on GnuTLS a name of its own. */
	static const char *const names[] = { "libcurl.so.4", "libcurl-gnutls.so.4", NULL };
	const struct library_function functions[] = {
		FUNCTION(global_init),	FUNCTION(easy_init),	FUNCTION(easy_setopt),
		FUNCTION(easy_perform), FUNCTION(easy_getinfo), FUNCTION(easy_strerror),
		FUNCTION(easy_cleanup), FUNCTION(slist_append), FUNCTION(slist_free_all),
	};

	is_loaded = !library_load(names, functions, COUNT_OF(functions), &failure);
	if (is_loaded && libcurl.global_init(CURL_GLOBAL_DEFAULT))
		out_of_memory();
}

int libcurl_open(const struct libcurl **out, struct error *err)
{
	static struct once once = ONCE_INIT;

	once_run(&once, load);
	*out = &libcurl;
	if (!is_loaded)
		*err = failure;
	return is_loaded ? 0 : -1;
}
