#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "core/text/source.hpp"

namespace coremodels {

struct Reach;

enum class Section : std::uint8_t { Coverage, Drift, Conformance };
enum class Severity : std::uint8_t { Error, Warning, Info };

inline std::string_view name_of(Section section) {
  return section == Section::Coverage ? "Coverage" : section == Section::Drift ? "Drift" : "Conformance";
}

inline std::string_view name_of(Severity severity) {
  return severity == Severity::Error ? "Error" : severity == Severity::Warning ? "Warning" : "Info";
}

struct Finding {
  std::string subject() const { return field.empty() ? dataset : dataset + "." + field; }

  Section section;
  Severity severity;
  std::string_view code;
  std::string dataset;
  std::string field;
  std::string message;
  std::string detail{};
  Position position{};
  std::shared_ptr<const Reach> impact{};  // of drift, where a graph is at hand
};

}  // namespace coremodels
