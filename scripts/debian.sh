# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# A private apt for each Debian suite. It downloads into the cache, needs no
# privileges and installs nothing. Source lib.sh first.

# debian_mirror LABEL SUFFIX: the host's mirror of an archive. Until apt has read its
# lists it knows no labels, and the suite's name has to do. On a derivative, that name
# would find the derivative's own archive.
# shellcheck disable=SC2016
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

debian_sources()
{
	local suite=$1 main security type
	local keyring=/usr/share/keyrings/debian-archive-keyring.gpg
	local key="[signed-by=$keyring]"

	main=${RC6_MIRROR:-$(debian_mirror Debian '')}
	[[ -n $main ]] || die "apt has no Debian mirror here; set RC6_MIRROR to the URL of one"
	[[ -f $keyring ]] || die "install debian-archive-keyring, to check Debian's packages with"
	security=$(debian_mirror Debian-Security -security)
	security=${security:-${main%/}-security}
	for type in deb deb-src; do
		echo "$type $key $main $suite main"
		echo "$type $key $security $suite-security main"
	done
	[[ $suite != trixie ]] || echo "deb $key $main $suite-backports main"
}

# use_suite SUITE [ARCH]: point apt-get and apt-cache in this shell at SUITE.
use_suite()
{
	local suite=$1 arch=${2:-amd64}
	local dir=$CACHE/apt/$suite-$arch

	command -v apt-get >/dev/null ||
		die "apt-get and debian-archive-keyring are needed to fetch Debian's packages"
	unset APT_CONFIG
	lock "$dir"
	mkdir -p "$dir"/{lists/partial,archives/partial,empty}
	debian_sources "$suite" >"$dir/sources.list"
	: >"$dir/status"
	{
		# The host's proxy settings apply; its hooks do not.
		apt-config dump Acquire::http Acquire::https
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
		logged "$dir/update.log" apt-get update --error-on=any
		touch "$dir/updated"
	fi
}

# dependencies PACKAGE PATTERN: the direct dependencies that match PATTERN.
dependencies()
{
	apt-cache depends "$1" | awk '/Depends:/ { print $2 }' | grep -E -- "$2" ||
		die "$1 depends on nothing like $2"
}

# with_dependencies PACKAGE...: all that an empty system needs for them.
with_dependencies()
{
	apt-get --simulate install "$@" | awk '$1 == "Inst" { print $2 }'
}

# register DIR DEB: tell DIR's dpkg that the package is installed, without its scripts.
register()
{
	local info=$1/var/lib/dpkg/info name

	# shellcheck disable=SC2016
	name=$(dpkg-deb --show --showformat '${binary:Package}' "$2")
	echo 1 >"$info/format"
	{ dpkg-deb --field "$2"; printf 'Status: install ok installed\n\n'; } >>"$info/../status"
	dpkg-deb --fsys-tarfile "$2" | tar -t | sed 's|^\./$|/.|; s|^\.||; s|/$||' >"$info/$name.list"
	dpkg-deb --ctrl-tarfile "$2" |
		tar -x -C "$info" --no-same-owner --transform "s|^\./\(.\)|$name.\1|" \
		    --exclude={config,triggers,conffiles,'p*inst','p*rm'}
}

# unpack DIR PACKAGE...: download the packages and extract their files. If DIR has
# a database for dpkg, they are entered there.
unpack()
(
	dir=$1
	shift
	mkdir -p "$dir"
	debs=$(mktemp -d "$CACHE/apt/download.XXXXXX")
	trap 'rm -rf "$debs"' EXIT
	trap 'exit 130' INT TERM HUP
	cd "$debs" || exit
	logged "$dir.download.log" apt-get download "$@"
	for deb in *.deb; do
		dpkg-deb --fsys-tarfile "$deb" |
			tar -x -C "$dir" --keep-directory-symlink --no-same-owner \
			    --exclude=./usr/share/{doc,info,locale,man}
		[[ ! -d $dir/var/lib/dpkg/info ]] || register "$dir" "$deb"
	done
)
