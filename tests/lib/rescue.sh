# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# For the tests of rc6-rescue. dm-crypt writes the file "data" into volumes, the module
# is unloaded, and rc6-rescue must get that file back. The volumes are written once,
# and each test gets them in a folder of its own, so any test can run alone.

. "$(dirname "${BASH_SOURCE[0]}")/disks.sh"

SECRET='correct horse'
QUICK_KEYSLOT=(--batch-mode --key-file pass "${FAST_PBKDF[@]}")
HEADER_SIZE=$((1024 * 1024))
# shellcheck disable=SC2034
SMALL_LUKS2=(--type luks2 --luks2-keyslots-size $((HEADER_SIZE - 32768)))

# rescue_tests_start MIB WRITER [PATTERN]...: the function WRITER makes the script's volumes.
rescue_tests_start()
{
	# The two steps that prepare the volumes run whichever tests are selected.
	ktap_start "${@:3}" ${3:+'^dm-crypt writes the volumes$' '^the module is gone$'}
	require_guest
	# The extra 12 KiB leave rc6-rescue's last buffer partly filled.
	DATA_SIZE=$(($1 * 1024 * 1024 + 3 * 4096))
	# shellcheck disable=SC2034
	VOLUME_SECTORS=$(((HEADER_SIZE + DATA_SIZE) / 512))
	BACKEND=$(expected_backend)
	mkdir "$SCRATCH/volumes"
	cd "$SCRATCH/volumes" || exit
	printf %s "$SECRET" >pass
	# The data is text, because rc6-rescue refuses an output that looks like noise.
	random_bytes $((DATA_SIZE * 3 / 4)) | base64 -w 0 >data
	run_test "dm-crypt writes the volumes" "$2"
	block_module rc6
	run_test "the module is gone" module_is_gone
	touch "$SCRATCH/volumes-written"
}

# rescue_test NAME COMMAND...: like run_test, in a new folder that has links to the volumes.
rescue_test()
{
	run_test "$1" in_own_folder "${@:2}"
}

in_own_folder()
{
	defer rm -rf "$SCRATCH/test"
	cp -al "$SCRATCH/volumes" "$SCRATCH/test"
	cd "$SCRATCH/test" || exit
	"$@"
	assert_no "changes to the files that all tests share" \
		find "$SCRATCH/volumes" -type f -newer "$SCRATCH/volumes-written"
}

module_is_gone()
{
	assert_fails 'reload ioctl .* No such file' cryptsetup open --key-file pass luks2 "$VOLUME"
	assert_no "RC6 drivers" rc6_drivers
}

# format NAME OPTION...: run luksFormat with a seeded volume key.
format()
{
	local name=$1

	shift
	touch "$name"
	random_bytes 128 >seeded.key
	cryptsetup luksFormat "${QUICK_KEYSLOT[@]}" --volume-key-file seeded.key \
		-c rc6-xts-plain64 "$@" "$name"
}

# fill NAME OPEN-OPTION...: write "data" into the volume, and check that our best driver did it.
fill()
{
	cryptsetup open "${@:2}" "$1" "$VOLUME"
	rc6_drivers | awk -v name="-rc6-$BACKEND" '$4 > 0 && $2 ~ name { n++ } END { exit !n }'
	dd if=data of="$MAPPED" bs=64k conv=fsync
	[[ $1 != plain* ]] || dmsetup table --showkeys "$VOLUME" | cut -d ' ' -f 5 >"$1.hex"
	close_volume
}

# write NAME OFFSET OPTION...: make a LUKS volume that holds "data" at byte OFFSET. Its key
# is saved in binary as NAME.key, and as luksDump prints it as NAME.dump.
write()
{
	local name=$1 offset=$2 header=$1 header_option=()

	shift 2
	if [[ $name == detached* ]]; then
		header=$name.header
		header_option=(--header "$header")
		truncate -s "$HEADER_SIZE" "$header"
	fi
	truncate -s $((offset + DATA_SIZE)) "$name"
	format "$name" "${header_option[@]}" "$@"
	fill "$name" --key-file pass "${header_option[@]}"
	cryptsetup luksDump -q -d pass --dump-volume-key "$header" >"$name.dump"
	cryptsetup luksDump -q -d pass --dump-volume-key --volume-key-file "$name.key" "$header"
}

# attach FILE [OPTION]...: put FILE on a loop device, whose name goes in $LOOP.
attach()
{
	LOOP=$(losetup --find --show "$@")
	defer losetup --detach "$LOOP"
}

# map NAME TABLE-LINE...: make a device-mapper device that lasts until the test ends.
map()
{
	printf '%s\n' "${@:2}" | dmsetup create "$1"
	defer dmsetup remove "$1"
}

# enlarge BYTES: "big" is a copy of the volume luks2 with that much room for data.
enlarge()
{
	cp luks2 big
	truncate -s $((HEADER_SIZE + $1)) big
}

# failing_disk NAME DISK-SECTOR-SIZE BYTE+LENGTH...: make /dev/mapper/failing, which shows that
# volume but fails to read the given stretches. BYTE counts from the start of the volume's data.
failing_disk()
{
	local hole start at=0 end=$VOLUME_SECTORS

	attach "$1" --sector-size "$2"
	for hole in "${@:3}"; do
		start=$(((HEADER_SIZE + ${hole%+*}) / 512))
		((start == at)) || echo "$at $((start - at)) linear $LOOP $at"
		at=$((start + ${hole#*+} / 512))
		echo "$start $((at - start)) error"
	done >table
	((at == end)) || echo "$at $((end - at)) linear $LOOP $at" >>table
	dmsetup create failing table
	defer dmsetup remove failing
}

# punch FILE START BYTE+LENGTH...: make holes there. BYTE counts from START.
punch()
{
	local hole

	for hole in "${@:3}"; do
		fallocate --punch-hole --offset $(($2 + ${hole%+*})) --length "${hole#*+}" "$1"
	done
}

# exits STATUS PATTERN COMMAND...: remove "out" and run the command. It must end with STATUS
# and print a match for PATTERN. Its messages are kept in the file "errors" and in $said.
exits()
{
	local status=0

	[[ ! -e out ]] || rm out
	"${@:3}" 2>errors || status=$?
	# Starting a program is slow in a guest, so the shell reads the file itself.
	IFS= read -rd '' said <errors || true
	[[ $status == "$1" && $said =~ $2 ]] ||
		fail "'${*:3}' should exit with $1 and say '$2', not $status and: $said"
}

# rescues ARGUMENT...: the output must equal what was written, with no warning but the one
# for a layout that no header confirms.
rescues()
{
	exits 0 '100%' rc6-rescue "$@" out
	cmp data out
	[[ ! " $* " =~ \ (-c|--cipher)\  ]] || said=${said/rc6-rescue: warning: nothing can verify}
	[[ $said != *rc6-rescue:* ]] || fail "it warned: $said"
}

# refuses STATUS PATTERN ARGUMENT...: rc6-rescue must fail like that, and create no output.
refuses()
{
	exits "$1" "$2" rc6-rescue "${@:3}" out
	[[ ! -e out ]]
}

# opens STATUS ARGUMENT...: the volume is $NBD, served by the process $SERVER, until the test ends.
opens()
{
	NBD=$(exits "$1" '' rc6-rescue --open "${@:2}")
	SERVER=$(<"/sys/block/${NBD#/dev/}/pid")
	defer closes "$SERVER"
}

# closes PID [SIGNAL]: signal that server if it still runs, and wait for its end.
closes()
{
	kill -"${2:-TERM}" "$1" || true
	timeout 30 sh -c "while [ -e /proc/$1/exe ]; do sleep 0.02; done"
}

# at_terminal COMMAND [PROMPT KEYS]...: run it on a pseudo-terminal, whose output goes
# to "screen", and press each KEYS once its PROMPT is there.
at_terminal()
{
	local command=$1

	shift
	mkdir -p /dev/pts
	mountpoint -q /dev/pts || mount -t devpts devpts /dev/pts
	rm -f out
	: >screen
	# script(1) sends Ctrl-D when its input ends, so the last round keeps the input open
	# until the command has printed its status.
	# shellcheck disable=SC2094
	for _ in $(seq 0 2 $#); do
		timeout 60 sh -c "until grep -q '${1:-status [0-9]}' screen; do sleep 0.02; done"
		printf %s "${2:-}"
		shift 2 || break
	done | script -qec "$command; echo status \$?" /dev/null >screen
	cat screen
}
