// SPDX-License-Identifier: GPL-2.0
/*
 * Run the vectors on stdin through one of the kernel's algorithms or drivers,
 * by AF_ALG, and print how many there were. vector.h has their format. The first
 * failure ends the run, and so does a request that changes our vector registers.
 */

#include <errno.h>
#include <linux/if_alg.h>
#include <stdbool.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "vector.h"

#define PAGE		4096
#define CCM_IV_SIZE	16

static struct vector_file file = { .name = "standard input" };
static struct vector v;

/* The first block crosses a page, so that the drivers must walk the list. */
static _Alignas(PAGE) uint8_t pages[PAGE + 3 * MAX_BYTES];
static uint8_t *const output = pages + PAGE - 7;

static int open_algorithm(const char *type, const char *name)
{
	struct sockaddr_alg address = { .salg_family = AF_ALG };
	int fd = socket(AF_ALG, SOCK_SEQPACKET, 0);

	if (strlen(name) >= sizeof(address.salg_name))
		errx(2, "the name %s is too long", name);
	memcpy(address.salg_type, type, strlen(type));
	memcpy(address.salg_name, name, strlen(name));
	if (fd < 0 || bind(fd, (struct sockaddr *)&address, sizeof(address)))
		err(1, "AF_ALG does not offer %s", name);
	return fd;
}

static struct cmsghdr *add_control(struct msghdr *message, int type, size_t len)
{
	struct cmsghdr *header = message->msg_control + message->msg_controllen;

	header->cmsg_level = SOL_ALG;
	header->cmsg_type = type;
	header->cmsg_len = CMSG_LEN(len);
	message->msg_controllen += CMSG_SPACE(len);
	return header;
}

/*
 * The kernel runs a request inside this call, across which a vector register holds
 * a pattern. Our drivers clear those registers, so one that had not first made the
 * kernel save them would wipe the pattern.
 */
static ssize_t read_output(int fd, size_t len)
{
	const uint64_t pattern = 0x0123456789abcdef;
	uint64_t held = pattern;
#if defined(__x86_64__)
	long got = SYS_read;

	asm volatile("syscall" : "+a" (got), "+x" (held)
		     : "D" (fd), "S" (output), "d" (len) : "rcx", "r11", "memory");
#elif defined(__aarch64__)
	register long got asm("x0") = fd, call asm("x8") = SYS_read;
	register long to asm("x1") = (long)output, size asm("x2") = len;

	asm volatile("svc 0" : "+r" (got), "+w" (held)
		     : "r" (call), "r" (to), "r" (size) : "memory");
#else
	long got = read(fd, output, len);

	got = got < 0 ? -errno : got;
#endif
	if (held != pattern)
		errx(1, "line %u: the kernel changed our vector registers", file.line_number);
	errno = got < 0 ? -got : 0;
	return got;
}

/* Leaves the result in @output. Returns false, with errno set, if it is refused. */
static bool transform(int fd, uint32_t operation, const struct bytes *text)
{
	bool encrypt = operation == ALG_OP_ENCRYPT;
	struct iovec input[] = {
		{ v.aad.data, v.aad.len },
		{ (void *)text->data, text->len },
		{ v.tag.data, encrypt ? 0 : v.tag.len },
	};
	ssize_t sent = v.aad.len + text->len + input[2].iov_len;
	ssize_t expected = v.aad.len + text->len + (encrypt ? v.tag.len : 0), got;
	struct cmsghdr control[16] = {};
	struct msghdr message = { .msg_iov = input, .msg_iovlen = 3, .msg_control = control };
	uint32_t aad_len = v.aad.len;
	struct af_alg_iv *request_iv;

	memcpy(CMSG_DATA(add_control(&message, ALG_SET_OP, 4)), &operation, 4);
	memcpy(CMSG_DATA(add_control(&message, ALG_SET_AEAD_ASSOCLEN, 4)), &aad_len, 4);
	request_iv = (void *)CMSG_DATA(add_control(&message, ALG_SET_IV, 4 + v.iv.len));
	request_iv->ivlen = v.iv.len;
	memcpy(request_iv->iv, v.iv.data, v.iv.len);

	if (sendmsg(fd, &message, 0) != sent)
		err(1, "line %u: cannot send the request", file.line_number);
	/* Ask for at least a byte, or the kernel returns without checking the tag. */
	got = read_output(fd, expected ?: 1);
	if (got >= 0 && got != expected)
		errx(1, "line %u: got %zd bytes of %zd", file.line_number, got, expected);
	return got >= 0;
}

static void expect(const char *what, const uint8_t *actual, const struct bytes *expected)
{
	if (memcmp(actual, expected->data, expected->len))
		errx(1, "line %u: wrong %s", file.line_number, what);
}

static void check_mac(int fd)
{
	if (send(fd, v.plain.data, v.plain.len, 0) != (ssize_t)v.plain.len ||
	    recv(fd, output, v.cipher.len, 0) != (ssize_t)v.cipher.len)
		err(1, "line %u: cannot hash", file.line_number);
	expect("MAC", output, &v.cipher);
}

static void check_cipher(int fd)
{
	if (!transform(fd, ALG_OP_ENCRYPT, &v.plain))
		err(1, "line %u: cannot encrypt", file.line_number);
	expect("ciphertext", output + v.aad.len, &v.cipher);
	expect("tag", output + v.aad.len + v.cipher.len, &v.tag);

	if (!transform(fd, ALG_OP_DECRYPT, &v.cipher))
		err(1, "line %u: cannot decrypt", file.line_number);
	expect("plaintext", output + v.aad.len, &v.plain);

	if (v.tag.len) {
		v.tag.data[file.line_number % v.tag.len] ^= 1;
		if (transform(fd, ALG_OP_DECRYPT, &v.cipher) || errno != EBADMSG)
			errx(1, "line %u: a wrong tag did not get EBADMSG", file.line_number);
	}
}

/* The kernel takes CCM's nonce inside a counter block. */
static void frame_ccm_nonce(void)
{
	memmove(v.iv.data + 1, v.iv.data, v.iv.len);
	v.iv.data[0] = CCM_IV_SIZE - 2 - v.iv.len;
	memset(v.iv.data + 1 + v.iv.len, 0, CCM_IV_SIZE - 1 - v.iv.len);
	v.iv.len = CCM_IV_SIZE;
}

/* The AF_ALG type of the vector's mode */
static const char *socket_type(void)
{
	if (is_mode(&v, "cmac"))
		return "hash";
	return v.tag.len ? "aead" : "skcipher";
}

int main(int argc, char **argv)
{
	unsigned int count = 0;
	int algorithm = -1;

	if (argc != 2)
		errx(2, "usage: run_vectors ALGORITHM <VECTORS");

	for (file.stream = stdin; read_vector(&file, &v); count++) {
		const char *type = socket_type();
		int fd;

		if (v.iv.len > CCM_IV_SIZE)
			bad_vector(&file, "the IV is too long");
		if (is_mode(&v, "ccm") && v.iv.len < CCM_IV_SIZE - 2)
			frame_ccm_nonce();
		if (algorithm < 0)
			algorithm = open_algorithm(type, argv[1]);
		if (setsockopt(algorithm, SOL_ALG, ALG_SET_KEY, v.key.data, v.key.len))
			err(1, "line %u: cannot set the key", file.line_number);
		if (v.tag.len &&
		    setsockopt(algorithm, SOL_ALG, ALG_SET_AEAD_AUTHSIZE, NULL, v.tag.len))
			err(1, "line %u: cannot set the tag's length", file.line_number);
		fd = accept(algorithm, NULL, NULL);
		if (fd < 0)
			err(1, "line %u: cannot start a request", file.line_number);

		if (!strcmp(type, "hash"))
			check_mac(fd);
		else
			check_cipher(fd);
		close(fd);
	}
	if (!count)
		errx(1, "no vectors");
	printf("%u\n", count);
	return 0;
}
