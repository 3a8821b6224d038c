/* What the environment says about the network, in the variables that conda reads. */
#ifndef NET_SETTINGS_H
#define NET_SETTINGS_H

#include <stdint.h>

struct net_settings {
	uint64_t retries;
	uint64_t back_off_ms; /* before the first retry; it doubles for each later one */
	uint64_t connect_ms, stall_ms;
	/* Each of these may be NULL. */
	const char *certificates, *certificate_folder;
	const char *netrc;
	const char *http_proxy; /* only from the spelling that libcurl ignores */
};

struct net_settings net_settings(void);

#endif
