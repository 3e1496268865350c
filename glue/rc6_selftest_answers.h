/* SPDX-License-Identifier: GPL-2.0 */
/* This file is generated. libtomcrypt computed the answers. */

static const unsigned int test_lengths[] __initconst = {
	16, 37, 87, 128, 183, 250, 256, 343, 471, 599, 1024, 1493,
};

#define MAX_LEN		1493
#define MAX_AAD_LEN	188
#define AAD_DIVISOR	8
#define KEY_LEN		32
#define INPUT_STEP	0x2545f491u

#define ECB_DIGEST	0xebfb59a6aa04cac0
#define CBC_DIGEST	0x87ccaccb26932862
#define CTR_DIGEST	0x978d7d6b251fd200
#define CTR_CARRY_DIGEST	0x63145c86f28d89fd
#define XTS_DIGEST	0x99da93b104941ca3
#define GCM_DIGEST	0x0a3f627816c379ee
