#include "net/libcurl.h"

#include "base/arena.h"
#include "base/library.h"

struct libcurl libcurl;

#define FUNCTION(name) { "curl_" #name, &libcurl.name },

/* Debian gives the build on GnuTLS a name of its own. */
static const char *const names[] = { "libcurl.so.4", "libcurl-gnutls.so.4", NULL };
static const struct library_function functions[] = { LIBCURL_FUNCTIONS(FUNCTION){ NULL } };
static struct library library = { names, functions, MUTEX_INIT };

static void set_up(void)
{
	if (libcurl.global_init(CURL_GLOBAL_DEFAULT))
		out_of_memory();
}

int libcurl_load(struct error *err)
{
	static struct once once = ONCE_INIT;

	if (library_load(&library, err))
		return -1;
	once_run(&once, set_up);
	return 0;
}
