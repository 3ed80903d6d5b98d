#pragma once

#include <optional>
#include <vector>

#include "core/audit/finding.hpp"
#include "core/compare/compare.hpp"
#include "core/compare/compatibility.hpp"
#include "core/compare/pairing.hpp"
#include "core/model/estate.hpp"

// How a schema is judged whose data has writers as well as readers.
namespace coremodels {

class DecodeContext;

// What a format adds to the one comparison. Only `bearing_of` and `translate` count where the other side is of another
// format.
struct Evolution {
  Pairing pairing{};
  BearingOf bearing_of = usual_bearing;
  // Says in facts what the format cares about, each in one spelling, so that the comparison sees it.
  void (*normalise)(Estate& before, Estate& after) = nullptr;
  // Given the usual severity, returns the format's, or none for what is no finding. It may reword the change.
  std::optional<Severity> (*weigh)(Change& change, Compatibility mode, Severity usual) = nullptr;
  bool has_json_data = true;  // so that a document can show a break
  // In place of `weigh`, where a finding depends on more than one change.
  std::vector<Finding> (*weigh_all)(Comparison& comparison, Versions<const Estate*> sides,
                                    Compatibility mode) = nullptr;
  // Types may move between the files that give one name here.
  std::optional<std::string> (*unit_of)(const Schema& file) = nullptr;
  // Has the last word on the findings: for what the two ends do not show, such as the way from one to the other.
  void (*review)(const Estate& before, const Estate& after, std::vector<Finding>& findings) = nullptr;
  // Reads a file that is to be compared, if not as one that is to be converted.
  Schema (*decode)(const Source&, DecodeContext&) = nullptr;
  // Says in the model's terms what the format spells in its own way, for a comparison with another format.
  void (*translate)(Schema& schema) = nullptr;
};

// It counts only between two versions of one format, and a baseline that may lack parts does not lack it by change.
void mark_as_derived(Type& dataset);

// The effects that stop a reader in this mode.
Effect breaking_in(Compatibility mode);

// Each named type of the schema's own file is a dataset, and so is its root. Their paths become their subjects.
Estate estate_of(Schema schema);
// Says that the estate keeps all that its files say. One that was stored without this may lack what they always said.
void mark_as_complete(Estate& estate);
bool may_lack_parts(const Estate& estate);

// Which of its sets of rules a format is to apply, if it has several. The new side carries the choice.
void choose_rules(Estate& estate, const std::string& name);
std::string chosen_rules(const Schema& schema);

// An operation of an API. Unlike other services, each is accepted and imported by itself.
inline bool is_operation(const Fact& fact) {
  return fact.feature == Feature::Service && fact.value["method"].is_string();
}
bool is_empty(const Estate& estate);  // it has no dataset and no operation
constexpr std::string_view kOperationRemoved = "operation-removed";
constexpr std::string_view kSecurityTightened = "security-tightened";

// In the words of a diff.
Finding finding_between_versions(const Change& change, Severity severity);

// Both are as decoded, and each comes with the row of its format.
std::vector<Finding> judge_evolution(Estate before, Estate after, Compatibility mode, Versions<const Evolution*> rows);

}  // namespace coremodels
