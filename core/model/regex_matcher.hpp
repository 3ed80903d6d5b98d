#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/text/source.hpp"

namespace coremodels::regex {

// An ECMA-262 regular expression, run by PCRE2.
class Matcher {
 public:
  explicit Matcher(std::string text);

  // Throws an InputError at `where` if the pattern is malformed, or backtracks past the limit on this subject.
  bool is_found_in(std::string_view subject, Span where) const;

 private:
  std::string text_;
  std::string fault_;
  std::shared_ptr<void> code_;
};

}  // namespace coremodels::regex
