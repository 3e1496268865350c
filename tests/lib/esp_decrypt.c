// SPDX-License-Identifier: GPL-2.0
/*
 * esp_decrypt esp|esn|ike cbc|ctr|gcm KEY [HMAC_KEY]
 *
 * Authenticate and decrypt packets with the oracle's RC6, which shares no code
 * with ours. Prints "NEXT_HEADER PAYLOAD" for each line of the input, and stops
 * at the first bad one. KEY ends with the salt, if any; the HMAC is SHA-256-128.
 * "esn" is ESP with extended sequence numbers whose high half starts at 0;
 * "ike" is an IKEv2 message that has only an encrypted payload.
 */

#define MAX_BYTES	65536

#include <endian.h>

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

/* Packets may come out of order, so take the 64-bit number nearest to the last one. */
static void track_sequence(void)
{
	static uint64_t sequence;
	uint32_t low, high;

	memcpy(&low, packet.data + 4, sizeof(low));
	low = be32toh(low);
	sequence = sequence ? sequence + (int32_t)(low - (uint32_t)sequence) : low;
	high = htobe32(sequence >> 32);
	memcpy(sequence_high, &high, sizeof(high));
}

/* RFC 4868, and RFC 4303 for the high half, which is appended but not sent. */
static void compute_hmac(uint8_t *icv)
{
	oracle_hmac(&hmac_key, packet.data, packet.len - ICV, sequence_high,
		    protocol == ESN ? sizeof(sequence_high) : 0, icv);
}

/* RFC 3686 starts to count at 1, and GCM at 2. */
static void decrypt_ctr(const uint8_t *iv)
{
	uint8_t counter[BLOCK_SIZE] = { [BLOCK_SIZE - 1] = mode == GCM ? 2 : 1 };

	memcpy(counter, salt, SALT_SIZE);
	memcpy(counter + SALT_SIZE, iv, SHORT_IV);
	oracle_decrypt("ctr", &key, counter, text.data, text.len);
}

static void append(struct bytes *bytes, const uint8_t *more, size_t len)
{
	memcpy(bytes->data + bytes->len, more, len);
	bytes->len += len;
}

/* RFC 4106. The oracle gives a tag only when it encrypts, so encrypt the text again. */
static void compute_gcm_tag(const uint8_t *iv, uint8_t *icv)
{
	static struct vector v;

	v.key = key;
	v.plain = text;
	v.iv.len = 0;
	append(&v.iv, salt, SALT_SIZE);
	append(&v.iv, iv, SHORT_IV);
	v.aad.len = 0;
	append(&v.aad, packet.data, 4);
	append(&v.aad, sequence_high, protocol == ESN ? sizeof(sequence_high) : 0);
	append(&v.aad, packet.data + 4, 4);
	v.tag.len = ICV;
	oracle_encrypt("gcm", &v);
	memcpy(icv, v.tag.data, ICV);
}

static void decrypt_packet(void)
{
	size_t header = protocol == IKE ? IKE_HEADER + PAYLOAD_HEADER : ESP_HEADER;
	size_t start = header + (mode == CBC ? BLOCK_SIZE : SHORT_IV);
	uint8_t icv[SHA256_SIZE], *iv = packet.data + header;

	if (packet.len < start + 2 + ICV)
		errx(1, "a packet of %zu bytes is too short", packet.len);
	text.len = packet.len - start - ICV;
	memcpy(text.data, packet.data + start, text.len);
	track_sequence();

	if (mode == CBC)
		oracle_decrypt("cbc", &key, iv, text.data, text.len);
	else
		decrypt_ctr(iv);
	if (mode == GCM)
		compute_gcm_tag(iv, icv);
	else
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

	while (read_hex_line(&packet)) {
		decrypt_packet();
		print_payload();
	}
	return 0;
}
