/* SPDX-License-Identifier: GPL-2.0 */
/* Do not edit: scripts/known-answers.sh writes this file, with libtomcrypt. */

static const unsigned int test_lengths[] __initconst = {
	16, 37, 87, 128, 183, 250, 256, 343, 471, 599, 1024, 1493,
};

#define MAX_LEN		1493
#define KEY_LEN		32
#define AAD_DIVISOR	8

#define ECB_DIGEST	0x86710b8c6e9c9d31
#define CBC_DIGEST	0xf48ff89c3f15d99d
#define CTR_DIGEST	0x0ffb203b47b8877d
#define XTS_DIGEST	0xf3c1ddf9ec1e0791
#define GCM_DIGEST	0x1613bf71313ca03d
