// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: charon-settings LIBSTRONGSWAN DAEMON|/FILE
 *
 * For rc6-check: have the installed strongSwan read strongswan.conf as DAEMON
 * would, and print the settings that matter to RC6. Exits with 1, after the
 * parser's own messages, if the daemon would refuse the file. Given the path of
 * swanctl.conf instead, print its connections and pools as SECTION.SECTION.KEY=VALUE.
 *
 * This must still work when strongSwan has been upgraded and the plugin has not.
 * So it uses no headers, and only members that have not moved between releases.
 */
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXIT_REFUSED	1
#define EXIT_TROUBLE	2
/* That of connections.NAME.children.NAME */
#define MAX_DEPTH	4

/* The start of library_t. */
struct library {
	void *get, *set;
	const char *ns, *conf;
};

/* The start of enumerator_t. */
struct enumerator {
	bool (*enumerate)(struct enumerator *this, ...);
};

/* The start of settings_t. */
struct settings {
	char *(*get_str)(struct settings *this, const char *key, const char *def, ...);
	bool (*get_bool)(struct settings *this, const char *key, int def, ...);
	int (*get_int)(struct settings *this, const char *key, int def, ...);
	void *unused[8];
	struct enumerator *(*sections)(struct settings *this, const char *section, ...);
	struct enumerator *(*values)(struct settings *this, const char *section, ...);
	void (*add_fallback)(struct settings *this, const char *section, const char *fallback, ...);
	bool (*load_files)(struct settings *this, const char *pattern, bool merge);
};

static void *need(void *found)
{
	if (!found) {
		fprintf(stderr, "%s\n", dlerror());
		exit(EXIT_TROUBLE);
	}
	return found;
}

static bool has_word(const char *list, const char *word)
{
	size_t length;

	for (; *list; list += length + strspn(list + length, " ")) {
		length = strcspn(list, " ");
		if (length == strlen(word) && !strncmp(list, word, length))
			return true;
	}
	return false;
}

static bool is_on(struct settings *settings, const char *daemon, const char *key)
{
	return settings->get_bool(settings, "%s.%s", false, daemon, key);
}

/* A plugin's "load" is a priority or a switch. Without load_modular, it must be listed too. */
static bool loads(struct settings *settings, const char *daemon, const char *plugin)
{
	bool modular = is_on(settings, daemon, "load_modular");

	if (!modular && !has_word(settings->get_str(settings, "%s.load", "", daemon), plugin))
		return false;
	return settings->get_int(settings, "%s.plugins.%s.load", 0, daemon, plugin) ||
	       settings->get_bool(settings, "%s.plugins.%s.load", !modular, daemon, plugin);
}

/* Print the section that the first @depth of @names lead to, and those inside it. */
static void print_section(struct settings *settings, const char **names, int depth)
{
	/* The library finds the levels by the dots in the format, not in its arguments. */
	static const char *const formats[MAX_DEPTH] = { "%s", "%s.%s", "%s.%s.%s", "%s.%s.%s.%s" };
	const char *format = formats[depth - 1], *key, *value;
	struct enumerator *found;

	found = settings->values(settings, format, names[0], names[1], names[2], names[3]);
	while (found->enumerate(found, &key, &value)) {
		printf(format, names[0], names[1], names[2], names[3]);
		printf(".%s=", key);
		for (; value && *value; value++)
			putchar(*value == '\n' ? ' ' : *value);
		putchar('\n');
	}
	found = settings->sections(settings, format, names[0], names[1], names[2], names[3]);
	while (depth < MAX_DEPTH && found->enumerate(found, &names[depth]))
		print_section(settings, names, depth + 1);
}

int main(int argc, char **argv)
{
	static const char *const switches[] = {
		"load_modular", "send_vendor_id", "accept_private_algs",
	};
	struct settings *(*settings_create)(const char *file);
	bool (*library_init)(const char *file, const char *ns);
	struct settings *settings;
	struct library **lib;
	const char *daemon, *list;
	void *handle;

	if (argc != 3) {
		fprintf(stderr, "Usage: charon-settings LIBSTRONGSWAN DAEMON|/FILE\n");
		return EXIT_TROUBLE;
	}
	daemon = argv[2];
	handle = need(dlopen(argv[1], RTLD_LAZY));
	library_init = need(dlsym(handle, "library_init"));
	settings_create = need(dlsym(handle, "settings_create"));
	lib = need(dlsym(handle, "lib"));

	if (*daemon == '/') {
		const char *connections[MAX_DEPTH] = { "connections" };
		const char *pools[MAX_DEPTH] = { "pools" };

		/* Given the file itself, settings_create() would hide a syntax error. */
		settings = library_init("", "swanctl") ? settings_create(NULL) : NULL;
		if (!settings || !settings->load_files(settings, daemon, false))
			return EXIT_REFUSED;
		print_section(settings, connections, 1);
		print_section(settings, pools, 1);
		return 0;
	}
	if (!library_init(NULL, daemon))
		return EXIT_REFUSED;

	/* The library's own copy of the settings is a member that does move. */
	settings = settings_create((*lib)->conf);
	if (strcmp(daemon, "charon"))
		settings->add_fallback(settings, daemon, "charon");
	settings->add_fallback(settings, daemon, "libstrongswan");

	printf("file=%s\n", (*lib)->conf);
	/* A "!" marks a plugin as critical. */
	printf("rc6=%d\n", loads(settings, daemon, "rc6") || loads(settings, daemon, "rc6!"));
	for (size_t i = 0; i < sizeof(switches) / sizeof(*switches); i++)
		printf("%s=%d\n", switches[i], is_on(settings, daemon, switches[i]));
	list = settings->get_str(settings, "%s.load", "", daemon);
	printf("load=%s\n", strchr(list, '\n') ? "" : list);
	return 0;
}
