// SPDX-License-Identifier: GPL-2.0
/*
 * Teach charon to negotiate RC6 and to name it to the kernel.
 *
 * strongSwan hard-codes which transforms are AEADs and how each makes its IVs,
 * so GCM and RC6 for the IKE SA need strongswan-rc6.patch. One build of this
 * plugin serves both kinds of daemon, and asks at run time which it is in.
 */

#include <daemon.h>
#include <dlfcn.h>

#include "rc6_crypter.h"

/* charon adds a salt only for IDs that it knows, so our key lengths include it. */
#define SALT_BITS	32

static const struct rc6_transform {
	uint16_t id;
	uint16_t salt_bits;
	const char *suffix;
	char *kernel_name;
} transforms[] = {
	{ RC6_ID_CBC,	0,		"",		"cbc(rc6)" },
	{ RC6_ID_CTR,	SALT_BITS,	"ctr",		"rfc3686(ctr(rc6))" },
	{ RC6_ID_GCM16,	SALT_BITS,	"gcm16",	"rfc4106(gcm(rc6))" },
};

static enum_name_t names = {
	.first = RC6_ID_CBC,
	.last = RC6_ID_GCM16,
	.names = { "RC6_CBC", "RC6_CTR", "RC6_GCM_16" },
};

static bool daemon_is_patched(void)
{
	return encryption_algorithm_is_aead(RC6_ID_GCM16);
}

/* charon calls this for a keyword that nobody has registered. */
static proposal_token_t *explain_refusal(const char *keyword)
{
	if (!strpfx(keyword, "rc6"))
		return NULL;

	if (strstr(keyword, "gcm") && !daemon_is_patched())
		DBG1(DBG_CFG, "'%s' needs a strongSwan built with strongswan-rc6.patch", keyword);
	else
		DBG1(DBG_CFG, "RC6 is rc6_128, rc6_192 or rc6_256, alone or with ctr or gcm16 appended");
	return NULL;
}

static void register_transform(const struct rc6_transform *transform)
{
	char keyword[32];

	charon->kernel->register_algorithm(charon->kernel, transform->id, ENCRYPTION_ALGORITHM,
					   0, transform->kernel_name);
	for (int bits = 128; bits <= 256; bits += 64) {
		snprintf(keyword, sizeof(keyword), "rc6_%d%s", bits, transform->suffix);
		lib->proposal->register_token(lib->proposal, keyword, ENCRYPTION_ALGORITHM,
					      transform->id, bits + transform->salt_bits);
	}
}

static bool register_esp(plugin_t *plugin, plugin_feature_t *feature, bool load, void *data)
{
	/*
	 * Only the names can be taken back. The other registrations stay, which is
	 * safe because strongSwan never unmaps a plugin.
	 */
	if (!load) {
		if (encryption_algorithm_names == &names)
			encryption_algorithm_names = names.next;
		return true;
	}

	names.next = encryption_algorithm_names;
	encryption_algorithm_names = &names;
	for (size_t i = 0; i < countof(transforms); i++) {
		if (transforms[i].id != RC6_ID_GCM16 || daemon_is_patched())
			register_transform(&transforms[i]);
	}
	lib->proposal->register_algname_parser(lib->proposal, explain_refusal);
	return true;
}

static int get_features(plugin_t *plugin, plugin_feature_t *features[])
{
	enum { ESP_FEATURES = 2 };
	static plugin_feature_t all[] = {
		PLUGIN_CALLBACK(register_esp, NULL),
			PLUGIN_PROVIDE(CUSTOM, "rc6-esp"),
		PLUGIN_REGISTER(CRYPTER, rc6_crypter_create),
			PLUGIN_PROVIDE(CRYPTER, RC6_ID_CBC, 16),
			PLUGIN_PROVIDE(CRYPTER, RC6_ID_CBC, 24),
			PLUGIN_PROVIDE(CRYPTER, RC6_ID_CBC, 32),
	};

	*features = all;
	return daemon_is_patched() ? countof(all) : ESP_FEATURES;
}

static char *get_name(plugin_t *plugin)
{
	return "rc6";
}

static void destroy(plugin_t *plugin)
{
}

/*
 * strongSwan has no stable ABI and does not tell a plugin its version. A
 * function that 6.0 has and 5.9.8 lacks at least catches that upgrade.
 */
static bool built_for_this_daemon(void)
{
	bool is_newer = dlsym(RTLD_DEFAULT, "enum_add_enum_names");

#ifdef ENUM_EXT
	return is_newer;
#else
	return !is_newer;
#endif
}

__attribute__((__visibility__("default"))) plugin_t *rc6_plugin_create(void)
{
	static plugin_t plugin = {
		.get_name	= get_name,
		.get_features	= get_features,
		.destroy	= destroy,
	};

	if (!built_for_this_daemon()) {
		/* DBG1() would go through a structure whose layout this daemon may not share. */
		dbg(DBG_LIB, 1, "plugin 'rc6' was built for strongSwan %s; rebuild it", VERSION);
		return NULL;
	}
	return &plugin;
}
