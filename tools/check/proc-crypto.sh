# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
#
# Reading /proc/crypto, for rc6-check, the tests and the benchmarks.

# Print a line for each driver: algorithm, driver, priority, users. A user is a
# transform; a template instance that merely wraps the driver is not one.
crypto_drivers()
{
	local text

	# A new driver is listed twice, once as a "larval", until the kernel has tested it.
	# A read can miss a driver while that entry is being removed, so wait until it has gone.
	for _ in {1..20}; do
		text=$(</proc/crypto)
		[[ $text == *': larval'* ]] || break
		sleep 0.1
	done
	awk '$1 == "name" { name = $3 }
	     $1 == "driver" { driver = $3 }
	     $1 == "priority" { priority = $3 }
	     $1 == "refcnt" { users = $3 - 1 }
	     $1 == "type" && $3 != "larval" { print name, driver, priority, users }' <<<"$text"
}

# best_driver ALGORITHM: the one that a new user gets, or nothing if there is none.
# Among drivers of equal priority the kernel takes the newest, which it lists first.
best_driver()
{
	crypto_drivers | awk -v name="$1" '$1 == name && (!best || $3 > top) { top = $3; best = $2 }
					   END { if (best) print best }'
}
