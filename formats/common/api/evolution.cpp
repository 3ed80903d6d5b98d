#include "formats/common/api/evolution.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <span>

#include "core/audit/evolution.hpp"
#include "core/audit/verdicts.hpp"
#include "core/model/second_core.hpp"
#include "core/model/walk.hpp"
#include "core/text/strings.hpp"
#include "formats/common/api/description.hpp"
#include "formats/common/api/endpoints.hpp"
#include "formats/common/api/payloads.hpp"
#include "formats/common/api/weights.hpp"
#include "formats/jsonschema/jsonschema.hpp"
#include "formats/jsonschema/source_json.hpp"

namespace coremodels::api {
namespace {

using Kind = Change::Kind;
using enum Severity;

Bearing bearing_of(const Fact& fact) {
  const Bearing usual = jsonschema::kEvolution.bearing_of(fact);
  if (fact.feature == Feature::Unresolved && fact.key == "type") return Bearing::Rule;  // no file would define it
  if (fact.feature != Feature::NativeNote || usual == Bearing::None) return usual;
  const std::string& key = fact.key;
  // What these say has its effect in the operations.
  if (key.starts_with(kComponents) ||
      is_one_of(key, {"info", "tags", "links", "servers", "securityDefinitions", "$self", "jsonSchemaDialect"}))
    return Bearing::None;
  if (is_one_of(key, {"readOnly", "writeOnly", "deprecated"})) return Bearing::Note;
  if (is_one_of(key, {"discriminator", "correlationId", "reply address", "collectionFormat"}))
    return Bearing::Definition;
  if (key.ends_with("bindings")) return jsonschema::holds_a_schema(fact.value) ? Bearing::Unknown : Bearing::Definition;
  if (!key.starts_with("x-")) return usual;
  // Generators name an enum's values, and its subtypes, in extensions.
  const std::string name = lower_case(key);
  return usual == Bearing::Unknown && name.find("enum") == std::string::npos &&
                 name.find("discriminator") == std::string::npos
             ? usual
             : Bearing::Note;
}

// An extension that is not understood may refer to a type, and that may have been renamed.
void blank_references(Value& value, const DatasetsBySubject& lasting) {
  for (Value& item : value.is_array() ? std::span(value.edit_items()) : std::span<Value>())
    blank_references(item, lasting);
  for (Member& member : value.is_object() ? std::span(value.edit_members()) : std::span<Member>()) {
    const std::string& text = member.value.text();
    const bool is_to_type =
        member.key == "$ref" && (text.starts_with("#/components/schemas/") || text.starts_with("#/definitions/"));
    if (is_to_type && !lasting.contains(text.substr(text.rfind('/') + 1))) member.value = "";
    blank_references(member.value, lasting);
  }
}

void blank_references(Schema& schema, const DatasetsBySubject& lasting) {
  walk(schema, [&](Fact& fact) {
    if (fact.feature == Feature::NativeNote && bearing_of(fact) == Bearing::Unknown)
      blank_references(fact.value, lasting);
  });
}

void normalise(Estate& before, Estate& after) {
  // What the new side lacks has its own finding.
  std::set<std::string> missing;
  for (const Fact& fact : take(after.schema.facts, Feature::Unresolved)) missing.insert(fact.value.text());
  std::erase_if(before.schema.facts, [&](const Fact& fact) {
    return fact.feature == Feature::Unresolved && missing.contains(fact.value.text());
  });
  add_endpoints(before, after);
  const Versions<DatasetsBySubject> named{datasets_by_subject(before), datasets_by_subject(after)};
  side_by_side(
      after.schema, [&] { blank_references(before.schema, named.after); },
      [&] { blank_references(after.schema, named.before); });
  side_by_side(
      after.schema, [&] { restate_payloads(before); }, [&] { restate_payloads(after); });
}

// A binary format knows a field by its number.
std::vector<std::string> keys_of(const Element& field) {
  const Fact* number = find(field.facts, Feature::Number);
  return number != nullptr ? std::vector{number->value.text()} : std::vector<std::string>();
}

// The subjects of the types that some operation uses.
std::set<std::string_view> used_in(const Estate& estate) {
  std::vector<TypeId> endpoints;
  for (const Dataset& dataset : estate.datasets) {
    if (Endpoint::is(estate.type_of(dataset))) endpoints.push_back(dataset.type);
  }
  const std::vector<bool> is_reached = reachable_from(estate.schema, std::move(endpoints), false);
  std::set<std::string_view> used;
  for (TypeId id = 0; id < is_reached.size(); ++id) {
    if (is_reached[id] && !estate.schema.types[id].anonymous) used.insert(estate.schema.types[id].path);
  }
  return used;
}

// Equal for the changes that are one edit: to a base, seen in each heir, or to a part that operations share.
std::string edit_of(const Change& change) {
  const Element* field = change.element.after != nullptr ? change.element.after : change.element.before;
  const Span where = field != nullptr ? field->where : change.where;
  const void* anchor = where.source != nullptr ? static_cast<const void*>(where.source)
                       : field != nullptr      ? static_cast<const void*>(field)
                                               : &change;
  return fmt::format("{} {} {}\n{}\n{}{}\n{}\n{}", anchor, where.offset, static_cast<int>(change.kind),
                     field != nullptr ? field->name : "", change.part, change.what, change.text.before,
                     change.text.after);
}

class Scales {
 public:
  Scales(Comparison& comparison, Versions<const Estate*> sides)
      : used_{used_in(*sides.before), used_in(*sides.after)},
        of_requests_(comparison, kRequest),
        of_responses_(comparison, kResponse) {
    for (const Estate* side : {sides.before, sides.after}) {
      for (const Dataset& dataset : side->datasets) {
        if (Endpoint::is(side->type_of(dataset)))
          endpoints_.try_emplace(side->type_of(dataset).path, &side->type_of(dataset));
      }
    }
  }

  // An edit that breaks both directions is two findings, since each has its own operations and its own example.
  void judge(const std::vector<Change*>& edit, std::vector<Finding>& findings) {
    const Verdict request = verdict_on(edit, kRequest);
    const Verdict response = verdict_on(edit, kResponse);
    if (request.changes.empty() && response.changes.empty()) return judge_unreached(*edit.front(), findings);
    const auto rank = [](const Verdict& verdict) {
      return verdict.changes.empty() ? 3 : static_cast<int>(verdict.weight.severity);
    };
    if (rank(request) <= rank(response)) findings.push_back(finding_on(*edit.front(), request, kRequest));
    if (rank(response) < rank(request) || rank(response) == 0)
      findings.push_back(finding_on(*edit.front(), response, kResponse));
  }

 private:
  struct Verdict {
    Weight weight{};
    std::vector<const Change*> changes{};  // those that weigh so much
  };

  const Type* endpoint_of(const Change& change) const {
    const auto found = endpoints_.find(change.dataset);
    return found != endpoints_.end() ? found->second : nullptr;
  }

  Effect directions_to(const Change& change) const {
    const Type* endpoint = endpoint_of(change);
    if (endpoint != nullptr && change.field.empty()) return Endpoint(*endpoint).direction;
    if (change.kind == Kind::DatasetAdded || change.kind == Kind::DatasetRemoved) return {};
    return change.sites.empty() ? kRequest : change.reached;  // what is said of the whole is weighed once
  }

  Verdict verdict_on(const std::vector<Change*>& edit, Effect direction) const {
    Verdict verdict;
    for (const Change* change : edit) {
      if (!(directions_to(*change) & direction).any()) continue;
      const Weight weight = weigh(*change, direction, endpoint_of(*change));
      if (verdict.changes.empty() || weight.severity < verdict.weight.severity) verdict = {weight};
      if (weight.severity == verdict.weight.severity) verdict.changes.push_back(change);
    }
    return verdict;
  }

  // `first` is where the edit was made, which may be a base that no operation names.
  Finding finding_on(const Change& first, const Verdict& verdict, Effect direction) {
    const Change& told = endpoint_of(first) != nullptr ? *verdict.changes.front() : first;
    Finding finding = finding_between_versions(told, verdict.weight.severity);
    if (!verdict.weight.code.empty()) finding.code = verdict.weight.code;
    const bool is_of_document = told.sites.empty() && endpoint_of(told) == nullptr;
    if (!is_of_document) finding.direction = direction == kRequest ? "request" : "response";
    finding.uses = told.sites.empty() && !is_of_document
                       ? Uses{std::make_shared<const std::vector<Use>>(1, Use{told.dataset, ""})}
                       : roots_of(verdict.changes, direction);
    reword(told, finding);
    if (finding.code != kOperationRemoved) (direction == kRequest ? of_requests_ : of_responses_).add(told, finding);
    return finding;
  }

  // Where an operation used the type, what stands in its place now has been compared there.
  void judge_unreached(const Change& change, std::vector<Finding>& findings) const {
    if ((change.kind == Kind::DatasetAdded ? used_.after : used_.before).contains(change.dataset)) return;
    const bool is_harmless = change.kind == Kind::DatasetAdded || change.kind == Kind::NoteChanged ||
                             used_.after.contains(change.dataset) ||
                             (change.kind == Kind::FieldAdded && !change.effect.tightens) ||
                             (change.kind == Kind::DatasetRemoved && !change.detail.empty());
    Finding& finding = findings.emplace_back(finding_between_versions(change, is_harmless ? Info : Warning));
    finding.detail = trim(finding.detail + " No operation used the type.");
  }

  Versions<std::set<std::string_view>> used_;
  std::map<std::string_view, const Type*> endpoints_;  // the old version of each, if there is one
  Examples of_requests_;
  Examples of_responses_;
};

// The directions are the description's own, so the mode makes no difference.
std::vector<Finding> weigh_all(Comparison& comparison, Versions<const Estate*> sides, Compatibility /*mode*/) {
  std::map<std::string, std::size_t> places;
  std::vector<std::vector<Change*>> edits;
  for (Change& change : comparison.changes()) {
    const Fact* fact = change.fact.before != nullptr ? change.fact.before : change.fact.after;
    if (fact != nullptr && is_one_of(fact->key, {"readOnly", "writeOnly"}))
      continue;  // told as a field that comes or goes
    restate(change);
    const auto [place, is_new] = places.try_emplace(edit_of(change), edits.size());
    (is_new ? edits.emplace_back() : edits[place->second]).push_back(&change);
  }
  std::vector<Finding> findings;
  if (edits.empty()) return findings;
  Scales scales(comparison, sides);
  for (const std::vector<Change*>& edit : edits) scales.judge(edit, findings);
  return findings;
}

}  // namespace

const Evolution kEvolution{
    .pairing = {.keys_of = keys_of, .is_root = Endpoint::is, .directions_of = directions_of},
    .bearing_of = bearing_of,
    .normalise = normalise,
    .weigh_all = weigh_all,
    .translate = jsonschema::translate,
};

}  // namespace coremodels::api
