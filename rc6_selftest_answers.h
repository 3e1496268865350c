/* SPDX-License-Identifier: GPL-2.0 */
/* Do not edit: scripts/known-answers.sh writes this file, with libtomcrypt. */

#define WHOLE_LEN	1488
#define RAGGED_LEN	1493
#define KEY_LEN		32
#define AAD_LEN		21

#define ECB_DIGEST	0xc46de60178963e0a
#define CBC_DIGEST	0x107a8ecc25f2ef1c
#define CTR_DIGEST	0x5a891f43abf4bdcc
#define XTS_DIGEST	0xa4f300882168e22b
#define GCM_DIGEST	0x5377f97e5364b819
