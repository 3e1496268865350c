// SPDX-License-Identifier: GPL-2.0
/* Crypto++'s RC6. Its XTS is left out: with RC6, version 8.7 crashes. */

#include <cryptopp/gcm.h>
#include <cryptopp/modes.h>
#include <cryptopp/rc6.h>

#include "roster.h"

using namespace CryptoPP;

static const char name[] = "cryptopp-rc6";

template <class Mode> static bool run_mode(void *context, byte *dst, const byte *src, size_t len)
{
	Mode *mode = static_cast<Mode *>(context);

	if (mode->IsResynchronizable())
		mode->Resynchronize(bench_iv);
	mode->ProcessData(dst, src, len);
	return true;
}

template <class Gcm> static bool run_gcm(void *context, byte *dst, const byte *src, size_t len)
{
	Gcm *gcm = static_cast<Gcm *>(context);

	if (!gcm->IsForwardTransformation())
		return gcm->DecryptAndVerify(dst, src + len, BENCH_TAG_SIZE, bench_iv,
					     BENCH_NONCE_SIZE, bench_aad, BENCH_AAD_SIZE, src, len);
	gcm->EncryptAndAuthenticate(dst, dst + len, BENCH_TAG_SIZE, bench_iv, BENCH_NONCE_SIZE,
				    bench_aad, BENCH_AAD_SIZE, src, len);
	return true;
}

template <class Mode> static Mode *keyed()
{
	Mode *mode = new Mode;

	if (mode->IsResynchronizable())
		mode->SetKeyWithIV(bench_key, BENCH_KEY_SIZE, bench_iv);
	else
		mode->SetKey(bench_key, BENCH_KEY_SIZE, g_nullNameValuePairs);
	return mode;
}

template <class Mode> static void enter_mode(enum mode mode)
{
	using Encryption = typename Mode::Encryption;
	using Decryption = typename Mode::Decryption;

	enter(name, mode, false, run_mode<Encryption>, keyed<Encryption>());
	enter(name, mode, true, run_mode<Decryption>, keyed<Decryption>());
}

void enter_cryptopp(void)
{
	enter_mode<ECB_Mode<RC6>>(MODE_ECB);
	enter_mode<CBC_Mode<RC6>>(MODE_CBC);
	enter_mode<CTR_Mode<RC6>>(MODE_CTR);
	enter(name, MODE_GCM, false, run_gcm<GCM<RC6>::Encryption>, keyed<GCM<RC6>::Encryption>());
	enter(name, MODE_GCM, true, run_gcm<GCM<RC6>::Decryption>, keyed<GCM<RC6>::Decryption>());
}
