#include <fmt/core.h>

#include <unordered_set>

#include "core/model/walk.hpp"
#include "core/transform/plan/planners.hpp"

namespace coremodels {
namespace {

using Entries = std::vector<const Entry*>;

std::vector<Candidate> candidates_of(const Entries& entries) {
  return collect(entries, [](const Entry* entry) {
    return Candidate{entry->name(), &entry->facts(), entry->is_element() ? std::string_view() : entry->type->path};
  });
}

Entries named_types(const Catalogue& catalogue, Type::Kind kind) {
  Entries types;
  for (const Entry& entry : catalogue.entries()) {
    if (!entry.is_element() && entry.type->is(kind) && !entry.type->anonymous) types.push_back(&entry);
  }
  return types;
}

// The record that the whole schema is about, if there is no doubt which.
const Entry* sole_root(const Catalogue& catalogue) {
  const Schema& schema = catalogue.schema();
  if (schema.root) return &catalogue.type(*schema.root);
  const std::vector<std::size_t> uses = count_references(schema);
  Entries records = named_types(catalogue, Type::Kind::Record);
  if (records.size() > 1) std::erase_if(records, [&](const Entry* record) { return uses[record->type_id] > 0; });
  return records.size() == 1 ? records.front() : nullptr;
}

class Inference {
 public:
  Inference(Draft& draft, const MatchRules& rules)
      : draft_(draft), source_(draft.sides().source), hint_(*draft.sides().hint), rules_(rules) {}

  void run() {
    for (const Type::Kind kind : {Type::Kind::Record, Type::Kind::Taxonomy, Type::Kind::Alias}) match_types(kind);
    match_fields_of_new_records();
    // Two roots are each other's match whatever they are called, provided that they share a field.
    const Entry* source = sole_root(source_);
    const Entry* target = sole_root(hint_);
    if (source != nullptr && target != nullptr && !draft_.mentions(*source) && !draft_.writes(*target)) {
      match_fields(source->type_id, target->type_id);
      match_fields_of_new_records();
    }
  }

 private:
  template <class Pair>
  void match_free(Entries sources, Entries targets, const MatchRules& rules, Pair pair) {
    std::erase_if(targets, [&](const Entry* target) { return draft_.writes(*target); });
    const std::vector<Match> matches = match(candidates_of(sources), candidates_of(targets), rules);
    for (std::size_t at = 0; at < matches.size(); ++at) {
      if (matches[at].target) pair(*sources[at], *targets[*matches[at].target]);
      if (matches[at].is_ambiguous)
        draft_.explain(*sources[at], "Its match in the hint is ambiguous, and none is guessed.");
    }
  }

  void match_types(Type::Kind kind) {
    Entries sources = named_types(source_, kind);
    std::erase_if(sources, [&](const Entry* source) { return draft_.mentions(*source); });
    // Labels say where to look for meanings, even where they map nothing themselves.
    match_free(std::move(sources), named_types(hint_, kind), {true, true, rules_.case_sensitive},
               [&](const Entry& source, const Entry& target) {
                 if (rules_.by_label) return draft_.map_type(source, target, Origin::Inferred);
                 match_fields(source.type_id, target.type_id);
               });
  }

  void match_fields_of_new_records() {
    for (auto records = draft_.take_new_records(); !records.empty(); records = draft_.take_new_records()) {
      for (const auto& [source, target] : records) match_fields(source, target);
    }
  }

  void match_fields(TypeId source_type, TypeId target_type) {
    Entries sources;
    Entries targets;
    for (const Entry& entry : source_.elements(source_type)) {
      // One record may feed several of the hint's; what a guide has placed is left alone.
      if (!draft_.mentions(entry) || inferred_.contains(&entry)) sources.push_back(&entry);
    }
    for (const Entry& entry : hint_.elements(target_type)) targets.push_back(&entry);
    match_free(std::move(sources), std::move(targets), rules_, [&](const Entry& source, const Entry& target) {
      const Typed from{source_.schema(), source.element->shape};
      const Typed to{hint_.schema(), target.element->shape};
      if (const Transform* transform = simplest_transform(from, to)) {
        inferred_.insert(&source);
        return draft_.map_element(source, target, *transform);
      }
      draft_.explain(source, fmt::format("It matches {}, but no transform connects {} to {}.", target.path(),
                                         from.schema.describe(from.shape), to.schema.describe(to.shape)));
    });
  }

  Draft& draft_;
  const Catalogue& source_;
  const Catalogue& hint_;
  MatchRules rules_;
  std::unordered_set<const Entry*> inferred_;
};

}  // namespace

void infer(Draft& draft, const MatchRules& rules) { Inference(draft, rules).run(); }

}  // namespace coremodels
