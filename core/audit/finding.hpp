#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "core/compare/use.hpp"
#include "core/text/source.hpp"

namespace coremodels {

struct Example;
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
  std::string before{};                   // what changed, as text; empty for nothing
  std::string after{};
  Uses uses{};
  std::string_view direction{};  // in an API, "request" or "response"; `uses` are then operations
  std::shared_ptr<const Example> example{};
  std::string baseline{};            // where there are several
  bool is_of_missing_input = false;  // which no `accept` can settle
  std::string folder{};              // that the position's file is within, if not the working directory
  // A dataset whose other findings say enough. If it has any, this one is not shown, and is accepted with them.
  std::string implied_by{};
};

}  // namespace coremodels
