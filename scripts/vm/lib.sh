# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
#
# Shared by the scripts that fetch, build and boot guests.

. "$(dirname "${BASH_SOURCE[0]}")/../cache.sh"
. "$TOP/scripts/debian.sh"

VM=$TOP/scripts/vm

kernel_table()
{
	grep '^[^#]' "$VM/kernels.conf"
}

# own_kernel_row PATH: a row of the table for the user's source tree or finished build.
own_kernel_row()
{
	local arch=${ARCH:-x86_64}

	[[ $1 =~ ^[[:alnum:]/._+@-]+$ ]] || die "the kernel's makefiles cannot work in '$1'"
	if [[ -f $1/.config ]]; then
		arch=$(sed -n 's/^CONFIG_UML=y/um/p; s/^CONFIG_X86_64=y/x86_64/p; s/^CONFIG_ARM64=y/arm64/p' \
			"$1/.config" | sort | sed -n 1p)
	elif [[ ! -f $1/init/main.c ]]; then
		die "$1 is neither a Linux source tree nor a finished build"
	fi
	kernel_table | awk -v arch="$arch" '$2 == arch && $6 == "built" && !found++
		END { exit !found }' || die "a guest's kernel must be for x86_64, arm64 or um, and $1 is not"
}

# select_kernel NAME|PATH: set a variable for each column of kernels.conf, and
#   tree         the PATH, or nothing for a kernel of the table
#   kernel_id    the name of its folders in the cache
#   debian_arch  the architecture of its userland
#   arch_options what the kernel's make needs to build for it
select_kernel()
{
	local row

	tree=''
	row=$(kernel_table | awk -v name="$1" '$1 == name ""')
	if [[ -z $row ]]; then
		[[ -d $1 ]] || die "'$1' is no folder, and no kernel in scripts/vm/kernels.conf"
		tree=$(realpath "$1")
		row=$(own_kernel_row "$tree")
	fi
	read -r name arch default_cpu series kernel_suite package <<<"$row"
	kernel_id=$name debian_arch=amd64 arch_options=(ARCH="$arch")
	[[ -z $tree ]] || kernel_id=own-$arch-$(cksum <<<"$tree" | cut -d' ' -f1) series=''
	if [[ $arch == arm* ]]; then
		debian_arch=${arch/%arm/armhf}
		"$TOP/scripts/host-tools.sh" "$debian_arch"
		arch_options+=(CROSS_COMPILE="${CROSS_TOOLS[$debian_arch]}")
	fi
}

# report_release RELEASE: note what really runs as the selected kernel, for tests/run.py.
report_release()
{
	local warning=''

	if [[ -n $series && $1 != "$series"@(|[!0-9]*) ]]; then
		warning="Debian has moved on from Linux $series; $1 is used in its place"
		say "$warning"
	fi
	[[ -z ${RC6_RELEASES:-} ]] || echo "$1 $warning" >>"$RC6_RELEASES"
}

# compiler_for_guest SUITE PACKAGE...: print the compiler command for an x86-64 guest's program
# that links with those packages. A newer host's C library would tie the program to symbols that
# Debian 12's lacks.
compiler_for_guest()
{
	local root

	if [[ $1 == bookworm && $(getconf GNU_LIBC_VERSION) != 'glibc 2.36' ]]; then
		root=$("$VM/get-userland.sh" bookworm amd64 libc6-dev "${@:2}")
		echo "gcc-12 --sysroot=$root -B$root/usr/lib/x86_64-linux-gnu"
	else
		echo gcc
	fi
}

# use_suite SUITE [ARCH]: point this shell's apt at that suite, with its lists in the cache.
use_suite()
{
	local dir=$CACHE/apt/${1%-backports}-${2:-amd64}

	lock "$dir"
	private_apt "$dir" deb "${1%-backports}" "${2:-amd64}"
}

# The release that the selected kernel's meta-package stands for today. Call use_suite first.
current_release()
{
	local target=''

	[[ $kernel_suite != *-backports ]] || target=/$kernel_suite
	apt-cache depends "$package$target" | sed -n 's/.*Depends: linux-image-//p' | grep . ||
		die "Debian's $kernel_suite has no $package; update scripts/vm/kernels.conf"
}

# with_dependencies PACKAGE...: print these packages, and all that an empty system needs for them.
with_dependencies()
{
	apt-get --simulate install "$@" | awk '$1 == "Inst" { print $2 }'
}

# register DIR DEB: tell DIR's dpkg that the package is installed, without its scripts.
register()
{
	local info=$1/var/lib/dpkg/info name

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
	make_scratch "$CACHE/apt/download.XXXXXX"
	cd "$scratch" || exit
	quietly apt-get download "$@"
	for deb in *.deb; do
		dpkg-deb --fsys-tarfile "$deb" |
			tar -x -C "$dir" --keep-directory-symlink --no-same-owner \
			    --exclude=./usr/share/{doc,info,locale,man}
		[[ ! -d $dir/var/lib/dpkg/info ]] || register "$dir" "$deb"
	done
)
