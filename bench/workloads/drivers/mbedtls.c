/* Mbed TLS: the hashes, ciphers and modular power that a TLS connection spends its time in. */
#include "workload.h"
#include <mbedtls/bignum.h>
#include <mbedtls/chachapoly.h>
#include <mbedtls/gcm.h>
#include <mbedtls/sha256.h>
#include <mbedtls/sha512.h>

enum { RECORD = 16384, RECORDS = 280, MODULUS_BYTES = 256 };

static void protect_records(const unsigned char *data) {
  mbedtls_gcm_context gcm;
  mbedtls_chachapoly_context chacha;
  mbedtls_gcm_init(&gcm);
  mbedtls_chachapoly_init(&chacha);
  REQUIRE(mbedtls_gcm_setkey(&gcm, MBEDTLS_CIPHER_ID_AES, data, 128) == 0);
  REQUIRE(mbedtls_chachapoly_setkey(&chacha, data) == 0);
  for (int i = 0; i < RECORDS; i++, data += RECORD) {
    unsigned char out[RECORD];
    struct {
      unsigned char gcm[16], chacha[16], sha256[32], sha512[64];
    } tags;
    REQUIRE(mbedtls_gcm_crypt_and_tag(&gcm, MBEDTLS_GCM_ENCRYPT, RECORD, data, 12, NULL, 0, data,
                                      out, sizeof tags.gcm, tags.gcm) == 0);
    REQUIRE(mbedtls_sha256_ret(out, RECORD, tags.sha256, 0) == 0);
    REQUIRE(mbedtls_chachapoly_encrypt_and_tag(&chacha, RECORD, data, NULL, 0, data, out,
                                               tags.chacha) == 0);
    REQUIRE(mbedtls_sha512_ret(out, RECORD, tags.sha512, 0) == 0);
    add_to_checksum(&tags, sizeof tags);
  }
}

static void modular_power(const unsigned char *data) {
  mbedtls_mpi base, exponent, modulus, result, *all[] = {&base, &exponent, &modulus, &result};
  for (int i = 0; i < 4; i++) {
    mbedtls_mpi_init(all[i]);
    REQUIRE(mbedtls_mpi_read_binary(all[i], data + i * MODULUS_BYTES, MODULUS_BYTES) == 0);
  }
  unsigned char out[MODULUS_BYTES];
  REQUIRE(mbedtls_mpi_set_bit(&modulus, 0, 1) == 0);
  REQUIRE(mbedtls_mpi_exp_mod(&result, &base, &exponent, &modulus, NULL) == 0);
  REQUIRE(mbedtls_mpi_write_binary(&result, out, sizeof out) == 0);
  add_to_checksum(out, sizeof out);
}

void workload(void) {
  const unsigned char *data = read_input("photo.rgb", NULL);
  protect_records(data);
  for (int i = 0; i < 8; i++)
    modular_power(data + i * RECORD);
}
