#include "core/text/encoding.hpp"

#include <iconv.h>

#include <cstdint>

namespace coremodels {

Utf8Converter::Utf8Converter(const char* encoding) : growth_(std::string_view(encoding) == "UTF-8" ? 1 : 3) {
  iconv_t opened = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(opened) != -1) iconv_.reset(opened, iconv_close);
}

std::string Utf8Converter::take(std::string_view& bytes) const {
  std::string text(bytes.size() * growth_, '\0');
  char* in = const_cast<char*>(bytes.data());
  char* out = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  if (unread > 0) iconv(iconv_.get(), &in, &unread, &out, &room);
  iconv(iconv_.get(), nullptr, nullptr, &out, &room);  // some hold a letter back for an accent that may follow
  bytes.remove_prefix(bytes.size() - unread);
  text.resize(text.size() - room);
  return text;
}

}  // namespace coremodels
