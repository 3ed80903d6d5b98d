#pragma once

#include <memory>
#include <string>
#include <string_view>

struct UConverter;

namespace coremodels {

// From one encoding to UTF-8, by ICU.
class Utf8Converter {
 public:
  explicit Utf8Converter(const char* encoding);

  bool knows_encoding() const { return from_ != nullptr; }
  // As much as is valid, which is taken off `bytes`.
  std::string take(std::string_view& bytes) const;

 private:
  std::shared_ptr<UConverter> from_;
  std::shared_ptr<UConverter> to_;
};

}  // namespace coremodels
