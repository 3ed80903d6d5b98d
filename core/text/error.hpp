#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "core/text/source.hpp"

namespace coremodels {

// Why a command could not run. It copies what it needs from the source, which may be gone when it is caught.
class InputError : public std::runtime_error {
 public:
  explicit InputError(const std::string& message);
  InputError(Span where, const std::string& message);
  static InputError in_file(std::string file, const std::string& message);

  InputError prefixed(std::string_view prefix) const;

  Position position;
  std::string excerpt;       // the source line, shortened around the fault; none if it holds a password
  std::size_t caret_at = 0;  // characters into the excerpt
};

}  // namespace coremodels
