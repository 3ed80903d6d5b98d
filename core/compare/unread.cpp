#include "core/compare/unread.hpp"

#include <array>

#include "core/text/digest.hpp"
#include "core/text/unicode.hpp"

namespace coremodels {
namespace {

// In the stored graph: never renamed.
constexpr auto kBearings =
    std::to_array<std::string_view>({"none", "note", "definition", "rule", "unknown", "missing"});

}  // namespace

Fact UnreadPart::make(std::string subject, std::string_view noun, Bearing bearing, std::string_view text,
                      std::string_view form, Span where) {
  constexpr std::size_t kLongest = 240;
  return {Feature::Spelling,
          Value::object({{"noun", noun},
                         {"bearing", kBearings.at(static_cast<std::size_t>(bearing))},
                         {"text", abbreviate(text, kLongest)},
                         {"digest", digest16(form)}}),
          where, std::move(subject)};
}

Bearing UnreadPart::bearing() const {
  const auto* found = std::ranges::find(kBearings, stored_["bearing"].text());
  return found != kBearings.end() ? static_cast<Bearing>(found - kBearings.begin()) : Bearing::Unknown;
}

}  // namespace coremodels
