#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/text/error.hpp"

struct UConverter;

namespace coremodels {

// A file is binary, or not in the encoding that it was taken to have.
class NotText : public InputError {
 public:
  using InputError::InputError;
};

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
