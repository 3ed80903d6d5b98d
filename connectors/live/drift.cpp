#include "connectors/live/drift.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "connectors/live/json_path.hpp"
#include "core/text/collections.hpp"
#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::live {

// Names the field of each violation, and finds the fields that the description lacks. It takes all the values of one
// field together, so the schema is looked up once for a page.
class Drift::Walk {
 public:
  using Values = std::vector<const Value*>;

  Walk(Drift& drift, const std::vector<jsonschema::Violation>& violations, const Values& records)
      : drift_(drift), records_(records.begin(), records.end()) {
    for (const jsonschema::Violation& violation : violations) violations_[violation.value].push_back(&violation);
  }

  void run(const Value& reply, const jsonschema::Outline& outline) {
    visit({&reply}, outline, "$", true);
    // Those under a keyword that an outline does not follow.
    for (const auto& [value, rest] : violations_) {
      for (const jsonschema::Violation* violation : rest) judge(*violation, outline, violation->path, true);
    }
  }

 private:
  static std::string child(const std::string& field, std::string_view key) {
    constexpr std::size_t kLongestKey = 100;
    return field + (field.empty() ? "" : ".") + abbreviate(key, kLongestKey);
  }

  void visit(const Values& values, const jsonschema::Outline& outline, std::string field, bool is_required) {
    if (std::ranges::any_of(values, [&](const Value* value) { return records_.contains(value); })) field.clear();
    Values items;
    Values entries;  // of a map, whose keys are data
    std::map<std::string_view, Values> members;
    for (const Value* value : values) {
      if (const auto found = violations_.extract(value)) judge_all(found.mapped(), outline, field, is_required);
      for (const Value& item : value->items()) items.push_back(&item);
      for (const Member& member : value->members()) members[member.key].push_back(&member.value);
    }
    if (outline.is_empty()) return;
    if (const Value& missing = outline.keyword(kUnresolvedKeyword); !missing.is_null()) {
      drift_.note({Severity::Error, "not-compared", field,
                   fmt::format("The description does not define {}.", compact_json(missing)), values.size()});
    }
    if (!items.empty()) visit(items, outline.item(), field, true);
    const bool is_map = outline.expects_any_key();
    for (const auto& [key, same] : members) {
      const bool is_declared = outline.declares(key);
      if (!is_declared && is_map) entries.insert(entries.end(), same.begin(), same.end());
      if (!is_declared && is_map) continue;
      if (!is_declared && !outline.keyword("properties").is_null() && !violations_.contains(same.front()))
        drift_.note(
            {Severity::Info, "field-added", child(field, key), "The description lacks this field.", same.size()});
      visit(same, outline.member(key), child(field, key), outline.needs(key));
    }
    if (!entries.empty()) visit(entries, outline.member("*"), child(field, "*"), false);
  }

  // One value counts once for each schema that it lacks fields of.
  void judge_all(const std::vector<const jsonschema::Violation*>& violations, const jsonschema::Outline& outline,
                 const std::string& field, bool is_required) {
    std::unordered_set<const Value*> lacking;
    for (const jsonschema::Violation* violation : violations) {
      if (violation->keyword != "required" || lacking.insert(violation->schema).second)
        judge(*violation, outline, field, is_required);
    }
  }

  void judge(const jsonschema::Violation& violation, const jsonschema::Outline& outline, const std::string& field,
             bool is_required) {
    const std::string_view keyword = violation.keyword;
    if (keyword == "required") {
      for (const std::string& name : (*violation.schema)["required"].texts()) {
        if (violation.value->find(name) == nullptr && !outline.member(name).keyword("writeOnly").is_true())
          drift_.note({Severity::Error, "field-removed", child(field, name), "The required field is missing."});
      }
      return;
    }
    Difference difference{Severity::Error, "constraint-relaxed", field, violation.message};
    if (violation.value->is_null()) {
      difference.code = "field-now-optional";
      if (!is_required && !drift_.definition_.can_say_null) difference.severity = Severity::Warning;
    } else if (is_one_of(keyword, {"type", "anyOf"})) {
      difference.code = "field-type-drift";
    } else if (is_one_of(keyword, {"enum", "const"})) {
      difference.code = "enum-widened";
    } else if (keyword == "additionalProperties") {
      difference.code = "field-added";
    } else if (keyword == "oneOf") {
      difference.severity = Severity::Warning;  // it fits several, so a client can read it
    }
    drift_.note(difference);
  }

  Drift& drift_;
  std::unordered_set<const Value*> records_;
  std::map<const Value*, std::vector<const jsonschema::Violation*>> violations_;
};

Drift::Drift(const Definition& definition, const Endpoint& endpoint) : definition_(definition), endpoint_(endpoint) {}

void Drift::note(const Difference& difference) {
  constexpr std::size_t kMostKept = 1000;
  const std::tuple key(difference.severity, difference.field, difference.code);
  if (const auto [entry, is_new] = found_.try_emplace(key, difference); !is_new)
    entry->second.count += difference.count;
  if (found_.size() > kMostKept) found_.erase(std::prev(found_.end()));
}

// Services leave out a list that is empty. One under another name would pass for that.
void Drift::check_envelope(const Value& reply) {
  if (endpoint_.records.empty() || !JsonPath(endpoint_.records).select(reply).empty()) return;
  const jsonschema::Outline outline = definition_.outline_of(endpoint_.reply);
  for (const Member& member : reply.members()) {
    const auto is_list = [](const Member& one) { return !one.value.items().empty(); };
    if (outline.declares(member.key) || !(is_list(member) || std::ranges::any_of(member.value.members(), is_list)))
      continue;
    note({Severity::Error, "field-removed", endpoint_.records,
          fmt::format("The reply has no records there, and has a list under {}.",
                      compact_json(abbreviate(member.key, 100)))});
  }
}

void Drift::check(const Value& reply, const std::vector<const Value*>& records) {
  if (endpoint_.reply.is_null()) return;
  try {
    if (!validator_) validator_.emplace(definition_.standalone(endpoint_.reply));
    Walk(*this, validator_->check(reply), records).run(reply, definition_.outline_of(endpoint_.reply));
    check_envelope(reply);
  } catch (const InputError& error) {
    note({Severity::Error, "not-compared", "", error.what()});
  }
}

std::vector<Difference> Drift::differences() const {
  return collect(found_, [](const auto& entry) { return entry.second; });
}

}  // namespace coremodels::live
