// All in which the static binary differs from the ordinary one. It runs on any Linux, so it loads none of the machine's
// libraries, and does not take Debian's paths for granted.
#include "core/net/library.hpp"

#include <cjose/cjose.h>
#include <curl/curl.h>
#include <nss.h>
#include <openssl/err.h>
#include <openssl/ssl.h>

#include <cstdlib>
#include <string_view>

#include "core/text/error.hpp"

namespace coremodels {
namespace {

// These two are part of the C library. Any other in nsswitch.conf would be loaded from the machine.
[[maybe_unused]] const int kNameServices = __nss_configure_lookup("hosts", "files dns");

CURLcode trust_the_machines_certificates(CURL* /*handle*/, void* context, void* /*unused*/) {
  const auto load = [&](const char* file) {
    return SSL_CTX_load_verify_file(static_cast<SSL_CTX*>(context), file) == 1;
  };
  if (const char* chosen = std::getenv("SSL_CERT_FILE"); chosen != nullptr && *chosen != '\0')
    return load(chosen) ? CURLE_OK : CURLE_SSL_CACERT_BADFILE;
  for (const char* bundle : {"/etc/ssl/certs/ca-certificates.crt",                 // Debian, Ubuntu, Alpine, Arch
                             "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",  // Fedora, RHEL
                             "/etc/pki/tls/certs/ca-bundle.crt",                   // older ones of those
                             "/etc/ssl/ca-bundle.pem",                             // SUSE
                             "/etc/ssl/cert.pem"}) {
    if (load(bundle)) break;
    ERR_clear_error();
  }
  return CURLE_OK;
}

CURL* open_trusting() {
  CURL* handle = curl_easy_init();
  curl_easy_setopt(handle, CURLOPT_SSL_CTX_FUNCTION, trust_the_machines_certificates);
  return handle;
}

}  // namespace

Library::Library(const std::string& file, const std::string& /*package*/)
    : handle_(nullptr), advice_(file + " is not part of the static binary.") {
  OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, nullptr);  // openssl.cnf may name modules to load
}

void* Library::address_of(const char* name) const {
  if (std::string_view(name) == "curl_easy_init") return reinterpret_cast<void*>(open_trusting);
#undef COREMODELS_LOAD
#define COREMODELS_LOAD(library, function) \
  if (std::string_view(name) == #function) return reinterpret_cast<void*>(function);
#include "static/loaded_functions.inc"
  throw InputError(advice_);
}

}  // namespace coremodels
