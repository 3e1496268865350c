# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Downloading from any Debian suite with a private apt, which needs no privileges and
# installs nothing. Source lib.sh first.

# debian_mirror LABEL SUFFIX: the URL from which this machine gets that Debian archive.
# apt knows labels only after an update, so on Debian itself we also look by the suite's
# name. A derivative may use the same name for an archive of its own.
debian_mirror()
{
	local targets=(apt-get indextargets --format '$(REPO_URI)')

	{
		"${targets[@]}" "Label: $1"
		if grep -qx ID=debian /etc/os-release; then
			"${targets[@]}" --no-release-info "Release: bookworm$2" "Component: main"
			"${targets[@]}" --no-release-info "Release: trixie$2" "Component: main"
		fi
	} | sed -n 1p
}

# A derivative's apt knows no mirror of Debian, but debootstrap has a default, which it cannot print.
default_mirror()
{
	"$TOP/scripts/host-tools.sh" mirror
	sed -n 's/^DEF_MIRROR="\(.*\)"$/\1/p' "$(command -v debootstrap)"
}

# debian_sources deb|deb-src SUITE: the lines of a sources.list.
debian_sources()
{
	local type=$1 suite=${2%-backports} main security
	local keyring=/usr/share/keyrings/debian-archive-keyring.gpg
	local key="[signed-by=$keyring]"

	main=${RC6_MIRROR:-$(debian_mirror Debian '')}
	main=${main:-$(default_mirror)}
	[[ -n $main ]] || die "neither apt nor debootstrap names a Debian mirror; set RC6_MIRROR to the URL of one"
	[[ -f $keyring ]] || die "install debian-archive-keyring, to check Debian's packages with"
	security=$(debian_mirror Debian-Security -security)
	security=${security:-${main%/}-security}
	echo "$type $key $main $suite main"
	echo "$type $key $security $suite-security main"
	# Backports are listed as sources only if SUITE names them, because "apt-get source" would
	# prefer them.
	[[ $type-$2 != @(deb-trixie|*-backports) ]] || echo "$type $key $main $suite-backports main"
}

# missing_archives SUITE: print each of the suite's archives that its mirror answers "not found" for.
missing_archives()
(
	make_scratch
	debian_sources deb "$1" | while read -r _ _ url name _; do
		answer=$(LC_ALL=C /usr/lib/apt/apt-helper download-file \
			 "${url%/}/dists/$name/InRelease" "${scratch:?}/$name" 2>&1) ||
			[[ $answer != *@(' 404 '|'File not found')* ]] || echo "$name"
	done
)

# has_left_the_mirror SUITE: a mirror that lacks Debian 12 too is only broken, and does not count.
has_left_the_mirror()
{
	[[ -n $(missing_archives "$1") && -z $(missing_archives bookworm) ]]
}

# private_apt DIR deb|deb-src SUITE ARCH: point apt-get and apt-cache in this shell at
# that suite. They keep their state in DIR.
private_apt()
{
	local dir=$1 type=$2 suite=$3 arch=$4

	command -v apt-get >/dev/null || advise_container "this needs apt, to fetch Debian's packages"
	unset APT_CONFIG
	mkdir -p "$dir"/{lists/partial,archives/partial,empty}
	debian_sources "$type" "$suite" >"$dir/sources.list"
	: >"$dir/status"
	{
		# The host's settings for a proxy and for a mirror that lags apply; its hooks do not.
		apt-config dump Acquire::http Acquire::https Acquire::Check-Valid-Until
		cat <<-END
		APT::Architecture "$arch";
		APT::Architectures { "$arch"; };
		APT::Install-Recommends "false";
		APT::Sandbox::User "$(id -un)";
		Acquire::Languages "none";
		Acquire::Retries "3";
		Dir::Cache "$dir";
		Dir::State "$dir";
		Dir::State::status "$dir/status";
		Dir::Etc::Parts "$dir/empty";
		Dir::Etc::PreferencesParts "$dir/empty";
		Dir::Etc::SourceParts "$dir/empty";
		Dir::Etc::SourceList "$dir/sources.list";
		END
	} >"$dir/apt.conf"
	export APT_CONFIG=$dir/apt.conf

	# Mirrors drop superseded packages, so old lists lead to failed downloads.
	if [[ -z $(find "$dir" -maxdepth 1 -name updated -mmin -720) ]]; then
		say "Reading Debian's package lists for $suite ($arch)"
		quietly apt-get update --error-on=any
		touch "$dir/updated"
	fi
}

# download_source SUITE APT-ARGUMENT...: run "apt-get source" in the current folder.
download_source()
(
	make_scratch
	private_apt "${scratch:?}" deb-src "$1" amd64
	quietly apt-get source "${@:2}"
)
