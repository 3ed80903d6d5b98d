#include "formats/jsonschema/validate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"
#include "core/text/suggestions.hpp"
#include "core/text/unicode.hpp"
#include "formats/jsonschema/validation/rules.hpp"

namespace coremodels::jsonschema {
namespace {

// A value of the document, and the way to it.
struct Place {
  const Value& value;
  const Place* parent = nullptr;
  std::size_t index = 0;  // among the parent's items or members

  Place child(std::size_t at) const {
    return {value.is_array() ? value.items()[at] : value.members()[at].value, this, at};
  }
};

std::string path_of(const Place& place) {
  if (place.parent == nullptr) return "$";
  std::string path = path_of(*place.parent);
  if (place.parent->value.is_array()) return path += fmt::format("[{}]", place.index);
  const std::string& key = place.parent->value.members()[place.index].key;
  const bool is_word = !key.empty() && !is_digit(key[0]) && std::ranges::all_of(key, is_word_character);
  return path += is_word ? "." + key : "[" + compact_json(key) + "]";
}

struct Outcome {
  bool is_valid = true;
  bool is_of_other_type = false;  // so that this is not the branch that a faulty value was meant for
  std::vector<bool> evaluated;    // by item or member; empty unless the schema has an `unevaluated...` keyword

  void mark(std::size_t at) {
    if (!evaluated.empty()) evaluated[at] = true;
  }
  void merge(const Outcome& part) {
    is_valid = is_valid && part.is_valid;
    is_of_other_type = is_of_other_type || part.is_of_other_type;
    for (std::size_t at = 0; at < part.evaluated.size(); ++at) {
      if (part.evaluated[at]) mark(at);
    }
  }
};

// The check of one document. Only a reference can lead to one rule and value twice, so only those are remembered.
class Check {
 public:
  explicit Check(const Rules& rules) : rules_(rules) {}

  std::vector<Violation> run(const Value& document) && {
    follow(&rules_.root(), {document}, true);
    std::ranges::stable_sort(violations_,
                             [](const Violation& a, const Violation& b) { return a.where.offset < b.where.offset; });
    return std::move(violations_);
  }

 private:
  // One rule on one value. Unless it `reports`, it only finds the verdict.
  struct Step {
    const Rule& rule;
    const Place& place;
    bool reports;
    Outcome outcome{};
  };
  struct Visit {
    Outcome outcome;  // valid while under way, which ends a cycle that consumes nothing
    bool is_reported = false;
  };

  void fail(Step& step, const Place& place, const std::string& message, std::string_view keyword = {}) {
    step.outcome.is_valid = false;
    if (!step.reports || !said_.emplace(&place.value, message).second) return;
    violations_.push_back({path_of(place), message, place.value.where, &place.value, step.rule.schema, keyword});
  }

  Outcome follow(const Rule* rule, const Place& place, bool reports) {
    const auto [entry, is_new] = visits_.try_emplace({rule, &place.value});
    Visit& visit = entry->second;
    if (is_new) visit.outcome = apply(rule, place, false);
    if (reports && !visit.outcome.is_valid && !std::exchange(visit.is_reported, true)) apply(rule, place, true);
    return visit.outcome;
  }

  Outcome apply(const Rule* rule, const Place& place, bool reports) {
    if (rule == nullptr) return {};
    const Value& value = place.value;
    const DepthGuard guard(depth_, value.where);
    if (!rule->unresolved.empty()) {
      throw InputError(value.where, fmt::format("This cannot be checked: the reference '{}' leads out of the schema.",
                                                abbreviate(rule->unresolved, 200)));
    }
    Step step{*rule, place, reports};
    if (rules_.has_unevaluated()) step.outcome.evaluated.resize(value.items().size() + value.members().size());
    if (!passes_assertions(step) && (!reports || step.outcome.is_of_other_type)) return std::move(step.outcome);
    apply_in_place(step);
    if (value.is_object()) apply_to_members(step);
    if (value.is_array()) apply_to_items(step);
    const Rule* rest = value.is_array() ? rule->unevaluated_items : rule->unevaluated_properties;
    for (std::size_t at = 0; rest != nullptr && at < step.outcome.evaluated.size(); ++at) {
      if (!step.outcome.evaluated[at]) apply_to_child(step, rest, at);
    }
    return std::move(step.outcome);
  }

  bool passes_assertions(Step& step) {
    Faults faults;
    if (step.rule.admits_nothing) faults.emplace_back("No value is allowed here.");
    if (step.rule.type) step.rule.type(step.place.value, faults);
    step.outcome.is_of_other_type = !faults.empty();
    for (const std::string& fault : faults) fail(step, step.place, fault, "type");
    if (step.outcome.is_of_other_type) return false;
    for (const auto& [keyword, assertion] : step.rule.assertions) {
      const std::size_t known = faults.size();
      assertion(step.place.value, faults);
      for (std::size_t at = known; at < faults.size(); ++at) fail(step, step.place, faults[at], keyword);
    }
    return faults.empty();
  }

  void apply_in_place(Step& step) {
    const Rule& rule = step.rule;
    for (const Rule* target : rule.references) step.outcome.merge(follow(target, step.place, step.reports));
    for (const Rule* part : rule.all_of) step.outcome.merge(apply(part, step.place, step.reports));
    if (!rule.any_of.empty()) choose(step, rule.any_of, false);
    if (!rule.one_of.empty()) choose(step, rule.one_of, true);
    if (rule.negated != nullptr && apply(rule.negated, step.place, false).is_valid) {
      fail(step, step.place, fmt::format("The schema rules out {} here.", shown(step.place.value)));
    }
    if (rule.condition == nullptr) return;
    const Outcome condition = apply(rule.condition, step.place, false);
    if (condition.is_valid) step.outcome.merge(condition);
    step.outcome.merge(apply(condition.is_valid ? rule.then : rule.otherwise, step.place, step.reports));
  }

  void choose(Step& step, const std::vector<const Rule*>& branches, bool is_exclusive) {
    std::size_t matches = 0;
    std::vector<const Rule*> of_this_type;
    for (const Rule* branch : branches) {
      const Outcome outcome = apply(branch, step.place, false);
      if (!outcome.is_of_other_type) of_this_type.push_back(branch);
      if (!outcome.is_valid) continue;
      ++matches;
      step.outcome.merge(outcome);
      if (!is_exclusive && step.outcome.evaluated.empty()) return;
    }
    if (matches == 1 || (matches > 1 && !is_exclusive)) return;
    if (matches > 1) {
      return fail(step, step.place, fmt::format("Expected a match of one alternative only, but {} match.", matches),
                  "oneOf");
    }
    step.outcome.is_valid = false;
    step.outcome.is_of_other_type = step.outcome.is_of_other_type || of_this_type.empty();
    if (!step.reports) return;
    if (of_this_type.size() == 1) return step.outcome.merge(apply(of_this_type.front(), step.place, true));
    fail(step, step.place,
         fmt::format("Expected one of {} alternatives, but found {} that fits none.", branches.size(),
                     shown(step.place.value)),
         "anyOf");
  }

  void apply_to_child(Step& step, const Rule* rule, std::size_t at) {
    if (rule == nullptr) return;
    step.outcome.mark(at);
    if (!step.reports && !step.outcome.is_valid) return;
    if (rule->admits_nothing && step.reports && step.place.value.is_object()) {
      return fail(step, step.place.child(at), not_allowed(step.rule, step.place.value.members()[at].key),
                  "additionalProperties");
    }
    if (!apply(rule, step.place.child(at), step.reports).is_valid) step.outcome.is_valid = false;
  }

  std::string not_allowed(const Rule& rule, const std::string& key) {
    constexpr int kMostHints = 20;  // each costs a pass over the known names
    std::vector<std::string> known;
    if (hints_++ < kMostHints && !rule.properties.contains(key)) {
      for (const auto& [name, property] : rule.properties) known.emplace_back(name);
    }
    return fmt::format("The field {} is not allowed.{}", shown(key), did_you_mean(key, known));
  }

  void apply_to_members(Step& step) {
    const Rule& rule = step.rule;
    const std::vector<Member>& members = step.place.value.members();
    for (std::size_t at = 0; at < members.size(); ++at) {
      const Member& member = members[at];
      const auto property = rule.properties.find(member.key);
      bool is_known = property != rule.properties.end();
      if (is_known) apply_to_child(step, property->second, at);
      for (const auto& [pattern, content] : rule.pattern_properties) {
        if (!pattern.is_found_in(member.key, member.where)) continue;
        is_known = true;
        apply_to_child(step, content, at);
      }
      if (!is_known) apply_to_child(step, rule.other_properties, at);
      if (const auto dependent = rule.dependents.find(member.key); dependent != rule.dependents.end()) {
        step.outcome.merge(apply(dependent->second, step.place, step.reports));
      }
      if (rule.property_names != nullptr && !apply(rule.property_names, {name_of(member)}, false).is_valid) {
        fail(step, step.place.child(at), fmt::format("A field may not be named {}.", shown(member.key)));
      }
    }
  }

  // Visits are remembered by address, so each name is made once and kept.
  const Value& name_of(const Member& member) {
    Value& name = names_.try_emplace(&member, member.key).first->second;
    name.where = member.where;
    return name;
  }

  void apply_to_items(Step& step) {
    const Rule& rule = step.rule;
    std::int64_t contained = 0;
    for (std::size_t at = 0; at < step.place.value.items().size(); ++at) {
      apply_to_child(step, at < rule.first_items.size() ? rule.first_items[at] : rule.other_items, at);
      if (rule.contained == nullptr || !apply(rule.contained, step.place.child(at), false).is_valid) continue;
      ++contained;
      step.outcome.mark(at);
    }
    const bool too_few = contained < rule.least_contained;
    if (rule.contained == nullptr || (!too_few && contained <= rule.most_contained)) return;
    fail(step, step.place,
         fmt::format("Expected at {} {} of the items to match 'contains', but found {}.", too_few ? "least" : "most",
                     too_few ? rule.least_contained : rule.most_contained, contained));
  }

  const Rules& rules_;
  std::map<std::pair<const Rule*, const Value*>, Visit> visits_;
  std::map<const Member*, Value> names_;
  std::set<std::pair<const Value*, std::string>> said_;
  std::vector<Violation> violations_;
  int hints_ = 0;
  int depth_ = 0;
};

}  // namespace

Validator::Validator(Value schema) : rules_(std::make_shared<Rules>(std::move(schema))) {}

std::vector<Violation> Validator::check(const Value& document) const { return Check(*rules_).run(document); }

}  // namespace coremodels::jsonschema
