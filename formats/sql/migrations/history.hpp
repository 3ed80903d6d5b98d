#pragma once

#include <string>

#include "core/compare/unread.hpp"

// The facts by which a schema says how it came about. The key of each is the name of its step.
namespace coremodels::sql::migrations {

// An unread part with no bearing, since the review compares it.
struct StepFact {
  static constexpr std::string_view kNoun = "migration";

  static Fact make(const std::string& name, const std::string& form, const std::string& folder,
                   const std::string& version, bool may_change, Span where) {
    Fact fact = UnreadPart::make(name, kNoun, Bearing::None, "", form, where);
    fact.value.add("folder", folder);
    fact.value.add("version", version);
    fact.value.add("may change", may_change);
    return fact;
  }
  static bool is(const Fact& fact) { return UnreadPart::is(&fact) && UnreadPart(fact).noun() == kNoun; }

  const Fact& fact;
  const std::string& digest() const { return fact.value["digest"].text(); }
  const std::string& folder() const { return fact.value["folder"].text(); }
  const std::string& version() const { return fact.value["version"].text(); }  // empty where any order will do
  bool may_change() const { return fact.value["may change"].is_true(); }
};

struct EventFact {
  static constexpr std::string_view kAltered = "altered";
  static constexpr std::string_view kLost = "lost";  // the rows or values of something that is there at the end
  static constexpr std::string_view kFailed = "failed";

  struct Parts {
    std::string_view deed;
    std::vector<std::string> tables;   // each name that it has had
    std::vector<std::string> columns;  // likewise; none for the table itself
    std::string text{};
    std::string since{};  // the steps from which and until which what was lost had its name
    std::string until{};
  };
  static Fact make(const std::string& step, const Parts& parts, Span where) {
    return {Feature::Spelling,
            Value::object({{"deed", parts.deed},
                           {"tables", Value::strings(parts.tables)},
                           {"fields", Value::strings(parts.columns)},
                           {"text", parts.text},
                           {"since", parts.since},
                           {"until", parts.until}}),
            where, step};
  }

  const Fact& fact;
  // Empty for a fact of another kind.
  std::string_view deed() const {
    return fact.feature == Feature::Spelling ? std::string_view(fact.value["deed"].text()) : std::string_view();
  }
  std::vector<std::string> tables() const { return fact.value["tables"].texts(); }
  std::vector<std::string> columns() const { return fact.value["fields"].texts(); }
  const std::string& text() const { return fact.value["text"].text(); }
  const std::string& since() const { return fact.value["since"].text(); }
  const std::string& until() const { return fact.value["until"].text(); }
};

}  // namespace coremodels::sql::migrations
