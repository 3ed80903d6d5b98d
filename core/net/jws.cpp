#include "core/net/jws.hpp"

#include <cjose/cjose.h>

#include <memory>

#include "core/net/library.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"

namespace coremodels::jws {
namespace {

constexpr std::size_t kLeastRsaBits = 2048;

struct Jose {
  Library file{"libcjose.so.0", "libcjose0"};
  decltype(&cjose_jws_import) read_token = COREMODELS_LOAD(file, cjose_jws_import);
  decltype(&cjose_jws_release) free_token = COREMODELS_LOAD(file, cjose_jws_release);
  decltype(&cjose_jws_get_protected) header = COREMODELS_LOAD(file, cjose_jws_get_protected);
  decltype(&cjose_header_get) parameter = COREMODELS_LOAD(file, cjose_header_get);
  decltype(&cjose_jws_verify) verify = COREMODELS_LOAD(file, cjose_jws_verify);
  decltype(&cjose_jws_get_plaintext) payload = COREMODELS_LOAD(file, cjose_jws_get_plaintext);
  decltype(&cjose_jwk_import) read_key = COREMODELS_LOAD(file, cjose_jwk_import);
  decltype(&cjose_jwk_release) free_key = COREMODELS_LOAD(file, cjose_jwk_release);
  decltype(&cjose_jwk_get_keysize) key_bits = COREMODELS_LOAD(file, cjose_jwk_get_keysize);
};

const Jose& library() {
  static const Jose jose;
  return jose;
}

using Token = std::unique_ptr<cjose_jws_t, decltype(&cjose_jws_release)>;

Token read_token(const std::string& text) {
  return {library().read_token(text.data(), text.size(), nullptr), library().free_token};
}

std::optional<Header> header_of(const Token& token) {
  if (!token) return std::nullopt;
  const auto parameter = [&](const char* name) {
    const char* text = library().parameter(library().header(token.get()), name, nullptr);
    return std::string(text != nullptr ? text : "");
  };
  Header header{parameter("alg"), parameter("kid")};
  const bool is_allowed =
      is_one_of(header.algorithm, {"RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512"});
  return is_allowed ? std::optional(std::move(header)) : std::nullopt;
}

bool may_sign(const Value& key, const Header& header) {
  const auto allows = [&](const char* name, std::string_view use) {
    return key[name].is_null() || key[name].is_text(use);
  };
  return key["kty"].is_text(header.algorithm.starts_with('E') ? "EC" : "RSA") && allows("alg", header.algorithm) &&
         allows("use", "sig");
}

}  // namespace

void load_library() { library(); }

std::optional<Header> header_of(const std::string& token) { return header_of(read_token(token)); }

std::optional<std::string> verified_payload(const std::string& token, const Value& key) {
  const Jose& jose = library();
  const Token signed_part = read_token(token);
  const std::optional<Header> header = header_of(signed_part);
  if (!header || !may_sign(key, *header)) return std::nullopt;
  const std::string text = compact_json(key);
  const std::unique_ptr<cjose_jwk_t, decltype(jose.free_key)> verifier(jose.read_key(text.data(), text.size(), nullptr),
                                                                       jose.free_key);
  if (!verifier || (key["kty"].is_text("RSA") && jose.key_bits(verifier.get(), nullptr) < kLeastRsaBits))
    return std::nullopt;
  std::uint8_t* bytes = nullptr;
  std::size_t size = 0;
  if (!jose.verify(signed_part.get(), verifier.get(), nullptr) ||
      !jose.payload(signed_part.get(), &bytes, &size, nullptr))
    return std::nullopt;
  return std::string(reinterpret_cast<const char*>(bytes), size);
}

}  // namespace coremodels::jws
