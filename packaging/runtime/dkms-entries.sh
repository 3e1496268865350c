# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Which versions of rc6 DKMS has, and whether it can still build them. Part of lib.sh.

# dkms_setting NAME DEFAULT: print one of DKMS's settings. Their files are shell code.
dkms_setting()
(
	set +eu
	declare "$1=$2"
	for file in /etc/dkms/framework.conf{,.d/*.conf}; do
		# shellcheck source=/dev/null
		[[ ! -f $file ]] || . "$file" >/dev/null
	done
	echo "${!1}"
)

dkms_entries_folder()
{
	echo "$(dkms_setting dkms_tree /var/lib/dkms)/rc6"
}

# Print the folder in which DKMS puts modules. DKMS chooses it by distribution, ignoring dkms.conf.
dkms_module_folder()
(
	set +eu
	# shellcheck source=/dev/null
	file=$(first_file {/etc,/usr/lib}/os-release) && . "$file"
	case ${ID_LIKE:-$ID} in
	fedora* | rhel*)		echo extra ;;
	sles* | suse* | opensuse*)	echo updates ;;
	*)				echo updates/dkms ;;
	esac
)

# "dkms status" cannot be asked, because it stops at the first entry that has lost its source.
dkms_versions()
{
	local folder

	folder=$(dkms_entries_folder)
	[[ -d $folder ]] || return 0
	find "$folder/" -mindepth 1 -maxdepth 1 -type d ! -name original_module -printf '%f\n' | sort -V
}

# has_lost_source VERSION
has_lost_source()
{
	[[ ! -f $(dkms_entries_folder)/$1/source/dkms.conf ]]
}

# Print why DKMS would not build rc6 for a new kernel. Fails if its entries show no reason.
dkms_flaw()
{
	local versions version folder

	versions=$(dkms_versions)
	for version in $versions; do
		! has_lost_source "$version" || { echo "DKMS has lost the source of rc6 $version"; return; }
	done
	[[ -z $versions ]] || return
	for folder in "$(dkms_module_folder)" rc6-kept; do
		! compgen -G "/lib/modules/*/$folder/rc6.ko*" >/dev/null ||
			{ echo "DKMS has lost its entry for rc6"; return; }
	done
	return 1
}

how_to_repair_dkms()
{
	local newest

	newest=$(compgen -G '/usr/src/rc6-*/install/dkms-setup' | cut -d / -f 4 | sort -V | tail -n 1)
	if [[ -f /usr/src/$newest/dkms.conf ]]; then
		echo "run: $SHARE/dkms-setup add ${newest#rc6-}"
	else
		echo "install RC6 again, with 'make install', or reinstall the package rc6-dkms"
	fi
}
