/* SPDX-License-Identifier: GPL-2.0 */
/* This file is generated. libtomcrypt computed the answers. */

static const struct library_answer library_answers[] = {
	{ ECB, 127, 0, 400, "31582043531c7125bd9861351842172c" },
	{ CBC, 24, 0, 400, "d53fd8f246d9da74c21eb64211b09c02" },
	{ CTR, 17, 0, 4099, "299f95f37f3f85a76eb63113bff0c97e" },
	{ XTS, 32, 0, 512, "fd074a753be25c2693c88fbfca82ccae" },
	{ XTS, 32, 0, 4101, "f206d6146b7df005525929881a095306" },
	{ GCM, 16, 0, 0, "5ef48eb15941accbbdd2384e315f0c0f" },
	{ GCM, 16, 13, 0, "82ca37b44a34742bb0e2f08d77608573" },
	{ GCM, 24, 0, 1, "b3d2c06f381fbca43974b782ed935233" },
	{ GCM, 32, 20, 1424, "aa2663f594f4336f990c770a0e950037" },
	{ GCM, 128, 300, 5001, "f5598cc8985eae10ef299e5e2f369ec4" },
	{ RFC4106, 16, 16, 64, "4d5b54cdb6beecd49bd106951efa8194" },
	{ RFC4106, 24, 20, 1424, "26929aa0195d16f9da7d9ed68d1cb03f" },
	{ RFC4106, 32, 16, 1424, "dc71d90a228a5159f5b2ed9c141853c8" },
	{ RFC4106, 32, 20, 4100, "b9f133f9a843bf31e07b6cde3681e142" },
	{ CCM, 32, 21, 333, "2688f7d4bc72ecba46b98fce89ce40f9" },
};

#define CMAC_KEY_LEN	32
#define CMAC_LEN	333
#define CMAC_ANSWER	"6bb1b3b0cc26c69aad4b9fdcd42737f9"
