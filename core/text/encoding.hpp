#pragma once

#include <iconv.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace coremodels {

// From one encoding to UTF-8, by iconv.
class Utf8Converter {
 public:
  explicit Utf8Converter(const char* encoding) : growth_(std::string_view(encoding) == "UTF-8" ? 1 : 3) {
    iconv_t opened = iconv_open("UTF-8", encoding);
    if (reinterpret_cast<std::intptr_t>(opened) != -1) iconv_.reset(opened, iconv_close);
  }

  bool knows_encoding() const { return iconv_ != nullptr; }
  // As much as is valid, which is taken off `bytes`.
  std::string take(std::string_view& bytes) const {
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

 private:
  std::shared_ptr<void> iconv_;
  std::size_t growth_;  // the most bytes of UTF-8 that one byte can give
};

}  // namespace coremodels
