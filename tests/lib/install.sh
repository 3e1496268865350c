# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Shared by the tests of installation. Unlike the selftests, those that run in
# a guest change it for good, so they are not for a real machine.

TOP=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
. "$TOP/tests/lib/ktap.sh"

PASSPHRASE=throwaway
# The disk of system.sh has a second keyslot, which is Serpent.
# shellcheck disable=SC2034
SERPENT_PASSPHRASE=independent

# put FILE TEXT: until the end of this test, FILE holds TEXT, as printf's %b.
# A script is made executable.
put()
{
	if [[ -e $1 ]]; then
		printf '%b\n' "$2" >"$SCRATCH/${1//\//_}"
		mount --bind "$SCRATCH/${1//\//_}" "$1"
		defer umount "$1"
	else
		mkdir -p "$(dirname "$1")"
		printf '%b\n' "$2" >"$1"
		defer rm "$1"
	fi
	[[ $2 != '#!'* ]] || chmod +x "$1"
}

# fake_command NAME SCRIPT
fake_command()
{
	put "/usr/local/bin/$1" "#!/bin/bash\n$2"
}

# fake_kernel RELEASE: an installed kernel that has neither headers nor rc6.
fake_kernel()
{
	mkdir "/lib/modules/$1"
	defer rm -r "/lib/modules/$1"
	touch "/lib/modules/$1"/modules.{builtin,builtin.modinfo,order}
	depmod "$1"
}

# other_build FILE: print that module with another build ID.
other_build()
{
	sed -E -e ':all; $!{N; b all}' -e 's/(\x14\x00{3}\x03\x00{3}GNU\x00)..../\1zzzz/' "$1"
}

# without_sys COMMAND...: run it as in a chroot where nobody has mounted /sys.
without_sys()
{
	unshare --mount sh -c 'mount -t tmpfs none /sys && exec "$@"' - "$@"
}

# paste_remedy TOPIC [COMMAND]...: give a shell the first command that rc6-check advises.
# Both are run through COMMAND.
paste_remedy()
{
	local remedy

	remedy=$({ "${@:2}" rc6-check "$1" || true; } | sed -n '/^ *-> .*run: / { s///p; q }')
	[[ -n $remedy ]] || fail "rc6-check $1 advises no command"
	"${@:2}" sh -c "$remedy"
}

# luks_format FILE CIPHER [OPTION]...
luks_format()
{
	cryptsetup luksFormat -q --pbkdf pbkdf2 --pbkdf-force-iterations 1000 -c "$2" "${@:3}" \
		"$1" <<<"$PASSPHRASE"
}
