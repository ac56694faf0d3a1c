// Hashes of text, UUIDs and RSA.
#include <gmp.h>
#include <nettle/asn1.h>
#include <nettle/bignum.h>
#include <nettle/rsa.h>
#include <re2/re2.h>

#include <cstdint>
#include <vector>

#include "ingest/language/functions/text_values.hpp"
#include "ingest/language/text/bytes.hpp"
#include "ingest/language/text/hashes.hpp"
#include "ingest/language/text/unicode.hpp"

namespace tfreach::ingest {
namespace {

template <text::Hash hash, auto spell>
Value hash_of_text(Arguments args) {
  return Value::string(spell(text::hash_of(hash, args[0].text())));
}

class RsaKey {
 public:
  RsaKey() {
    rsa_public_key_init(&public_);
    rsa_private_key_init(&private_);
    mpz_init(message_);
  }
  RsaKey(const RsaKey&) = delete;
  ~RsaKey() {
    rsa_public_key_clear(&public_);
    rsa_private_key_clear(&private_);
    mpz_clear(message_);
  }

  // From PKCS #1, or from PKCS #8, whose third field holds that.
  bool load(const std::string& der, bool is_wrapped) {
    constexpr unsigned kMostBits = 8192;
    asn1_der_iterator field{.length = der.size(), .data = reinterpret_cast<const std::uint8_t*>(der.data())};
    if (is_wrapped && (asn1_der_iterator_first(&field, field.length, field.data) != ASN1_ITERATOR_CONSTRUCTED ||
                       asn1_der_decode_constructed_last(&field) != ASN1_ITERATOR_PRIMITIVE ||
                       asn1_der_iterator_next(&field) != ASN1_ITERATOR_CONSTRUCTED ||
                       asn1_der_iterator_next(&field) != ASN1_ITERATOR_PRIMITIVE)) {
      return false;
    }
    return rsa_keypair_from_der(&public_, &private_, kMostBits, field.length, field.data) != 0 && is_consistent();
  }

  std::optional<std::string> decrypt(const std::string& cipher) {
    nettle_mpz_set_str_256_u(message_, cipher.size(), reinterpret_cast<const std::uint8_t*>(cipher.data()));
    std::size_t size = public_.size;
    std::string plain(size, '\0');
    if (mpz_sgn(message_) == 0 || mpz_cmp(message_, public_.n) >= 0 ||
        rsa_decrypt(&private_, &size, reinterpret_cast<std::uint8_t*>(plain.data()), message_) == 0) {
      return std::nullopt;
    }
    return plain.erase(size);
  }

 private:
  // Nettle asserts these, and so would end the program on a damaged key.
  bool is_consistent() const {
    return mpz_cmp(private_.a, private_.p) < 0 && mpz_cmp(private_.b, private_.q) < 0 &&
           mpz_cmp(private_.c, private_.p) < 0;
  }

  rsa_public_key public_{};
  rsa_private_key private_{};
  mpz_t message_{};
};

Value rsadecrypt(Arguments args) {
  constexpr std::size_t kSteps = 10'000;
  static const RE2 kPem(R"(-----BEGIN (RSA )?PRIVATE KEY-----([^-]*)-----END)");
  args.context().spend(kSteps);
  const std::string cipher = required(text::from_base64(args[0].text()));
  if (args[1].text().find("-----BEGIN ") == std::string::npos) throw InvalidCall();
  std::string kind;
  std::string body;
  if (!RE2::PartialMatch(args[1].text(), kPem, &kind, &body)) throw Unevaluable();  // such as OpenSSH's form
  std::erase_if(body, [](char c) { return c == ' ' || c == '\t'; });
  RsaKey key;
  if (!key.load(required(text::from_base64(body)), kind.empty())) throw InvalidCall();
  std::string plain = required(key.decrypt(cipher));
  if (!text::is_utf8(plain)) throw Unevaluable();
  return Value::string(std::move(plain));
}

}  // namespace

std::span<const Function> cryptography_functions() {
  using enum OnUnknown;
  using text::Hash;
  static const std::vector<Function> kTable{
      text_function("base64sha256", 1, embeds, hash_of_text<Hash::sha256, text::to_base64>),
      text_function("base64sha512", 1, embeds, hash_of_text<Hash::sha512, text::to_base64>),
      {.name = "bcrypt",
       .parameters = {text_parameter(embeds)},
       .variadic = number_parameter(),
       .result = Type::string(),
       .impure = true},
      text_function("md5", 1, embeds, hash_of_text<Hash::md5, text::to_hex>),
      text_function("rsadecrypt", 2, derives, rsadecrypt),
      text_function("sha1", 1, embeds, hash_of_text<Hash::sha1, text::to_hex>),
      text_function("sha256", 1, embeds, hash_of_text<Hash::sha256, text::to_hex>),
      text_function("sha512", 1, embeds, hash_of_text<Hash::sha512, text::to_hex>),
      {.name = "uuid", .result = Type::string(), .impure = true},
      text_function("uuidv5", 2, embeds,
                    [](Arguments a) { return Value::string(required(text::uuid_v5(a[0].text(), a[1].text()))); }),
  };
  return kTable;
}

}  // namespace tfreach::ingest
