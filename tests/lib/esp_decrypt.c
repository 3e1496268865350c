// SPDX-License-Identifier: GPL-2.0
/*
 * esp_decrypt esp|esn|ike cbc|ctr|gcm KEY [HMAC_KEY]
 *
 * Authenticate and decrypt packets with libtomcrypt's RC6, which shares no code
 * with ours. Prints "NEXT_HEADER PAYLOAD" for each line of the input, and stops
 * at the first bad one. KEY ends with the salt, if any; the HMAC is SHA-256-128.
 * "esn" is ESP with extended sequence numbers whose high half starts at 0;
 * "ike" is an IKEv2 message that has only an encrypted payload.
 */

#define MAX_BYTES	65536
#include "oracle.h"

#define ESP_HEADER	8
#define IKE_HEADER	28
#define PAYLOAD_HEADER	4
#define ICV		16
#define SHORT_IV	8

static enum { ESP, ESN, IKE } protocol;
static enum { CBC, CTR, GCM } mode;
static struct bytes key, hmac_key, packet, text;
static uint8_t sequence_high[4];
static const uint8_t *salt;
static gcm_state gcm;

/* Packets may come out of order, so take the 64-bit number nearest to the last one. */
static void track_sequence(void)
{
	static uint64_t sequence;
	uint32_t low;

	LOAD32H(low, packet.data + 4);
	sequence = sequence ? sequence + (int32_t)(low - (uint32_t)sequence) : low;
	STORE32H((uint32_t)(sequence >> 32), sequence_high);
}

/* RFC 4868, and RFC 4303 for the high half, which is appended but not sent. */
static void compute_hmac(uint8_t *icv)
{
	unsigned long icv_len = ICV;
	hmac_state hmac;

	check(hmac_init(&hmac, SHA256, hmac_key.data, hmac_key.len));
	check(hmac_process(&hmac, packet.data, packet.len - ICV));
	if (protocol == ESN)
		check(hmac_process(&hmac, sequence_high, sizeof(sequence_high)));
	check(hmac_done(&hmac, icv, &icv_len));
}

/* RFC 3686 */
static void decrypt_ctr(const uint8_t *iv)
{
	uint8_t counter[BLOCK_SIZE] = { [BLOCK_SIZE - 1] = 1 };

	memcpy(counter, salt, SALT_SIZE);
	memcpy(counter + SALT_SIZE, iv, SHORT_IV);
	oracle_decrypt("ctr", &key, counter, text.data, text.len);
}

/* RFC 4106 */
static void decrypt_gcm(uint8_t *iv, uint8_t *icv)
{
	unsigned long icv_len = ICV;

	check(gcm_reset(&gcm));
	check(gcm_add_iv(&gcm, salt, SALT_SIZE));
	check(gcm_add_iv(&gcm, iv, SHORT_IV));
	check(gcm_add_aad(&gcm, packet.data, 4));
	if (protocol == ESN)
		check(gcm_add_aad(&gcm, sequence_high, sizeof(sequence_high)));
	check(gcm_add_aad(&gcm, packet.data + 4, 4));
	check(gcm_process(&gcm, text.data, text.len, iv + SHORT_IV, GCM_DECRYPT));
	check(gcm_done(&gcm, icv, &icv_len));
}

static void decrypt_packet(void)
{
	size_t header = protocol == IKE ? IKE_HEADER + PAYLOAD_HEADER : ESP_HEADER;
	size_t start = header + (mode == CBC ? BLOCK_SIZE : SHORT_IV);
	uint8_t icv[ICV], *iv = packet.data + header;

	if (packet.len < start + 2 + ICV)
		errx(1, "a packet of %zu bytes is too short", packet.len);
	text.len = packet.len - start - ICV;
	memcpy(text.data, packet.data + start, text.len);
	track_sequence();

	if (mode == CBC)
		decrypt_cbc(&key, iv, text.data, text.len);
	else if (mode == CTR)
		decrypt_ctr(iv);
	else
		decrypt_gcm(iv, icv);
	if (mode != GCM)
		compute_hmac(icv);
	if (memcmp(icv, packet.data + packet.len - ICV, ICV))
		errx(1, "wrong ICV in a packet of %zu bytes", packet.len);
}

static void print_payload(void)
{
	int next_header = protocol == IKE ? packet.data[IKE_HEADER] : text.data[--text.len];
	size_t padding = text.data[--text.len];

	if (padding > text.len)
		errx(1, "wrong padding length");
	text.len -= padding;
	/* ESP pads with 1, 2, 3 and so on; IKE, with anything. */
	for (size_t i = 0; i < padding && protocol != IKE; i++) {
		if (text.data[text.len + i] != i + 1)
			errx(1, "wrong padding");
	}
	printf("%d", next_header);
	print_hex(&text);
	putchar('\n');
}

/* The position of @word among three. */
static int choose(const char *word, const char *const choices[3])
{
	for (int i = 0; i < 3; i++) {
		if (!strcmp(word, choices[i]))
			return i;
	}
	errx(2, "'%s' is not %s, %s or %s", word, choices[0], choices[1], choices[2]);
}

int main(int argc, char **argv)
{
	if (argc < 4 || argc > 5)
		errx(2, "usage: esp_decrypt esp|esn|ike cbc|ctr|gcm KEY [HMAC_KEY]");
	protocol = choose(argv[1], (const char *[]){ "esp", "esn", "ike" });
	mode = choose(argv[2], (const char *[]){ "cbc", "ctr", "gcm" });
	parse_hex(&key, argv[3]);
	parse_hex(&hmac_key, argc == 5 ? argv[4] : "-");
	if (key.len < BLOCK_SIZE)
		errx(2, "the key is too short");
	if (mode != CBC)
		key.len -= SALT_SIZE;
	salt = key.data + key.len;
	if (mode == GCM)
		check(gcm_init(&gcm, RC6, key.data, key.len));

	while (read_hex_line(&packet)) {
		decrypt_packet();
		print_payload();
	}
	return 0;
}
