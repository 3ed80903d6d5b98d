#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace coremodels {

// From one encoding to UTF-8, by iconv.
class Utf8Converter {
 public:
  explicit Utf8Converter(const char* encoding);

  bool knows_encoding() const { return iconv_ != nullptr; }
  // As much as is valid, which is taken off `bytes`.
  std::string take(std::string_view& bytes) const;

 private:
  std::shared_ptr<void> iconv_;
  std::size_t growth_;  // the most bytes of UTF-8 that one byte can give
};

}  // namespace coremodels
