/* SPDX-License-Identifier: GPL-2.0 */
/* Do not edit: scripts/known-answers.sh writes this file, with libtomcrypt. */

#define WHOLE_LEN	976
#define RAGGED_LEN	981
#define KEY_LEN		32
#define AAD_LEN		21

#define ECB_DIGEST	0x4ab700fb1915f417
#define CBC_DIGEST	0x22bccf028667adeb
#define CTR_DIGEST	0xe83273ec275aae98
#define XTS_DIGEST	0xabff4eb4bfb05657
#define GCM_DIGEST	0xd51c8809d50efc9c
