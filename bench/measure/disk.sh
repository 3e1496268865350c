#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
#
# Usage: disk.sh ROUNDS TURNS DIR
# As root: measure dm-crypt in this kernel.
#
#	fio -> one linear device -> a dm-crypt device for each cell -> loop -> tmpfs
#
# fio reads and writes all over the linear device at random, one request at a time, and
# logs each. So the cells take turns, and a request's offset tells whose it was. All
# of them lie on the same memory, which is a loop device because /dev/ram0 may be in use.

. "$(dirname "$0")/lib.sh"

# Each line has a contestant's name, its key's size in bytes, and its cipher as dm-crypt spells
# it.
CONTESTANTS='
null             0  cipher_null-ecb
rc6-xts          64 rc6-xts-plain64
rc6-xts-generic  64 capi:xts-rc6-generic-plain64
aes-xts          64 aes-xts-plain64
aes-xts-tables   64 capi:xts(ecb(aes-generic))-plain64
serpent-xts      64 serpent-xts-plain64
adiantum         32 capi:adiantum(xchacha12,aes)-plain64'
SECTOR_SIZES=(512 4096)
REQUEST_BYTES=$((128 * 1024))
# A larger device would not fit the CPU's cache, and speed would then vary with where its pages
# lie.
CELL_BYTES=$REQUEST_BYTES
CELL_SECTORS=$((CELL_BYTES / 512))
PREFIX=rc6-bench-$$

# A cell is one cipher at one sector size. These lists have each cell's label in the samples and
# its device, in the order in which the linear device joins them.
labels=() devices=()

attach_memory()
{
	mkdir "$SCRATCH/memory"
	mount -t tmpfs tmpfs "$SCRATCH/memory"
	defer umount --lazy "$SCRATCH/memory"
	head -c $CELL_BYTES /dev/urandom >"$SCRATCH/memory/disk"
	loop=$(losetup --find --show "$SCRATCH/memory/disk")
	defer losetup --detach "$loop"
}

# map NAME: make a device-mapper device from the table on stdin.
map()
{
	dmsetup create "$1" || return
	defer dmsetup remove --retry "$1"
	[[ -e /dev/mapper/$1 ]] || dmsetup mknodes "$1"
}

# add_cell NAME KEY_BYTES CIPHER SECTOR_SIZE
add_cell()
{
	local device=$PREFIX-$1-$4 key before driver

	key=$(od -An -v -tx1 -N "$2" /dev/urandom | tr -d ' \n')
	before=$(crypto_drivers)
	if ! map "$device" <<<"0 $CELL_SECTORS crypt $3 ${key:--} 0 $loop 0 1 sector_size:$4" \
		2>"$SCRATCH/error"; then
		[[ $1 != @(null|rc6-*) ]] || fail "this kernel refuses $3: $(<"$SCRATCH/error")"
		progress "Leaving out $1 with $4-byte sectors: this kernel does not have it"
		return
	fi
	driver=$(driver_gained "$before" '^(xts|adiantum|ecb)[(]')
	[[ -n $driver ]] || fail "cannot tell which driver serves $1"
	[[ ${labels[*]} != *"\"$driver\",%s,$4"* ]] || return 0
	labels+=("$1,\"$driver\",%s,$4") devices+=("/dev/mapper/$device")
}

join_cells()
{
	local n

	for n in "${!devices[@]}"; do
		echo "$((n * CELL_SECTORS)) $CELL_SECTORS linear ${devices[n]} 0"
	done >"$SCRATCH/table"
	map "$PREFIX" <"$SCRATCH/table"
}

# time_round ROUND: a turn covers the whole device, once reading and once writing.
time_round()
{
	local direction

	for direction in read write; do
		fio --name=bench --filename="/dev/mapper/$PREFIX" --rw="rand$direction" --direct=1 \
			--ioengine=psync --eta=never --bs=$REQUEST_BYTES --randseed="$1" \
			--io_size=$((turns * ${#devices[@]} * CELL_BYTES)) \
			--write_lat_log="$SCRATCH/fio" --log_offset=1 --output="$SCRATCH/fio.out" ||
			fail "fio failed: $(<"$SCRATCH/fio.out")"
		# A line of the log has the time, nanoseconds, direction, bytes and offset.
		printf '%s\n' "${labels[@]}" |
			awk -F ', ' -v round="$1" -v direction=$direction -v cell=$CELL_BYTES '
			NR == FNR { label[NR - 1] = sprintf($0, direction); next }
			{ print round "," label[int($5 / cell)] ",1," $4 "," $2 }
			' - "$SCRATCH/fio_lat.1.log" >>"$samples"
	done
}

for program in fio dmsetup losetup; do
	command -v $program >/dev/null || fail "make bench-disk needs $program; install it"
done
start_measuring aesni_intel serpent_{sse2_x86_64,avx_x86_64,avx2} chacha_{x86_64,neon} \
	nhpoly1305_{sse2,avx2,neon} aes_{neon_bs,ce_blk}

attach_memory
while read -r name key_bytes cipher; do
	for size in "${SECTOR_SIZES[@]}"; do
		add_cell "$name" "$key_bytes" "$cipher" "$size"
	done
done < <(sed 1d <<<"$CONTESTANTS")
join_cells
for ((round = 1; round <= rounds; round++)); do
	progress "Round $round of $rounds"
	time_round $round
done
