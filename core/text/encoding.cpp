#include "core/text/encoding.hpp"

#include <unicode/ucnv.h>
#include <unicode/udata.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <mutex>

namespace coremodels {
namespace {

// It stops at a byte that is not valid, where ICU would otherwise put a substitute.
std::shared_ptr<UConverter> strict_converter(const char* encoding) {
  UErrorCode status = U_ZERO_ERROR;
  static std::once_flag once;
  std::call_once(once, udata_setFileAccess, UDATA_NO_FILES, &status);  // else a name could be that of a table's file
  std::shared_ptr<UConverter> converter(*encoding != '\0' ? ucnv_open(encoding, &status) : nullptr, ucnv_close);
  if (converter) ucnv_setToUCallBack(converter.get(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  return converter;
}

// How many of the last bytes that it read made it stop.
std::size_t count_invalid_bytes(const UConverter* converter) {
  std::array<char, 32> invalid{};
  auto count = static_cast<std::int8_t>(invalid.size());
  UErrorCode status = U_ZERO_ERROR;
  ucnv_getInvalidChars(converter, invalid.data(), &count, &status);
  return count > 0 ? static_cast<std::uint8_t>(count) : 1;
}

}  // namespace

Utf8Converter::Utf8Converter(const char* encoding)
    : from_(strict_converter(encoding)), to_(strict_converter("UTF-8")) {}

std::string Utf8Converter::take(std::string_view& bytes) const {
  const std::size_t growth = ucnv_getType(from_.get()) == UCNV_UTF8 ? 1 : 3;  // the most that one byte can give
  // After a fault, what ICU has written is not all that came before it, so that part is converted again.
  for (std::string_view valid = bytes; !valid.empty();) {
    std::string text(valid.size() * growth, '\0');
    const char* in = valid.data();
    char* out = text.data();
    UErrorCode status = U_ZERO_ERROR;
    ucnv_convertEx(to_.get(), from_.get(), &out, out + text.size(), &in, in + valid.size(), nullptr, nullptr, nullptr,
                   nullptr, /*reset=*/1, /*flush=*/1, &status);
    if (U_SUCCESS(status) != 0) {
      bytes.remove_prefix(valid.size());
      text.resize(static_cast<std::size_t>(out - text.data()));
      return text;
    }
    const auto read = static_cast<std::size_t>(in - valid.data());
    valid = valid.substr(0, read - std::min(read, count_invalid_bytes(from_.get())));
  }
  return "";
}

}  // namespace coremodels
