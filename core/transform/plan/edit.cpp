#include <algorithm>

#include "core/model/ancestry.hpp"
#include "core/model/naming.hpp"
#include "core/text/strings.hpp"
#include "core/transform/lowering/inheritance.hpp"
#include "core/transform/plan/execute.hpp"
#include "core/transform/plan/mentions.hpp"

namespace coremodels {
namespace {

using Kind = Operation::Kind;
using StepsByField = std::map<std::string, std::vector<const Step*>, std::less<>>;

bool is_rename(const Step& step) { return step.transform != nullptr && is_identity(*step.transform); }

// A name that every format takes as it is, and tells apart from the others that its record has in scope.
bool is_plain_name(const Step& step, const Schema& schema) {
  constexpr std::size_t kLongest = 60;
  const auto letters_of = [](std::string_view name) { return lower_case(replace_all(name, "_", "")); };
  const std::string& name = step.names.front();
  const auto clashes = [&, letters = letters_of(name)](const auto& other) { return letters_of(other.name) == letters; };
  const Type& record = *step.source().type;
  const auto clashes_inside = [&](const Type& inner) {
    return inner.enclosing == step.source().type_id && (clashes(inner) || std::ranges::any_of(inner.terms, clashes));
  };
  return is_identifier(name) && name.size() <= kLongest && std::ranges::none_of(record.choices, clashes) &&
         std::ranges::none_of(schema.types, clashes_inside) &&
         std::ranges::none_of(record.elements,
                              [&](const Element& other) { return &other != step.source().element && clashes(other); });
}

Element transformed(const Element& source, const Step& step) {
  Element result;
  static_cast<Node&>(result) = source;
  const auto always_has_value = [](const Entry* part) { return part->element->always_has_value(); };
  if (step.transform->gives_text) {
    result.shape = Shape::of({}, source.shape.where);
    result.shape.id = source.shape.id;
    result.required = std::ranges::all_of(step.sources, always_has_value);
  } else {
    result.shape = source.shape;
    result.shape.facts.clear();
    result.required = std::ranges::any_of(step.sources, always_has_value);
  }
  if (step.sources.size() + step.names.size() > 2) return result;
  // It is still the same field, with other values.
  result.choice = source.choice;
  std::copy_if(source.facts.begin(), source.facts.end(), std::back_inserter(result.facts), [](const Fact& fact) {
    return fact.feature == Feature::Description || fact.feature == Feature::Label || fact.feature == Feature::Mapping;
  });
  return result;
}

class Editor {
 public:
  Editor(Schema schema, Tally& tally) : schema_(std::move(schema)), tally_(tally), kept_(schema_.types.size(), true) {}

  Schema run(const std::vector<Step>& steps) {
    if (std::ranges::all_of(steps, [](const Step& step) { return step.changes_nothing(); })) return std::move(schema_);
    for (const Step& step : steps) {
      if (!step.changes_nothing()) take_in(step);
    }
    if (!fields_.empty()) edit_fields(steps);
    tidy_after_plan(schema_, enums_as_text_, tally_);
    remove_dropped_types();
    if (!keeps_format_) forget_format(schema_);
    schema_.is_excerpt = true;
    return std::move(schema_);
  }

 private:
  void take_in(const Step& step) {
    account_for_step(step, tally_);
    const Entry& source = step.source();
    if (source.is_element()) {
      for (const Entry* part : step.sources) fields_[part->type_id][part->name()];
      keeps_format_ &= step.kind() == Kind::Drop || (is_rename(step) && is_plain_name(step, schema_));
    } else if (step.kind() == Kind::Drop) {
      kept_[source.type_id] = false;
    } else {
      if (step.operation->how == kPlainText && source.is_taxonomy()) enums_as_text_.push_back(source.type_id);
      Type& type = schema_.types[source.type_id];
      type.anonymous &= type.name == step.names.front();
      type.name = step.names.front();
      keeps_format_ = false;
    }
  }

  void edit_fields(const std::vector<Step>& steps) {
    // A field may be kept as well as changed, so each step that reads it counts.
    for (const Step& step : steps) {
      const auto record = step.source().is_element() ? fields_.find(step.source().type_id) : fields_.end();
      if (record == fields_.end()) continue;
      if (const auto field = record->second.find(step.source().name()); field != record->second.end())
        field->second.push_back(&step);
    }
    pass_changes_to_heirs();
    std::map<TypeId, RenamedElements> renamed;
    for (const auto& [id, changes] : fields_) renamed[id] = rewrite(schema_.types[id], changes);
    for (const Fact& stale : follow_changes(schema_, renamed)) {
      tally_.replace(stale, cause_when_lost(stale.feature),
                     "It mentions a field that the plan changes, so it is left out: " + describe(stale) + ".");
    }
  }

  void pass_changes_to_heirs() {
    const std::vector<std::vector<TypeId>> heirs = heirs_by_ancestor(schema_);
    bool uncovers_parent = false;
    for (const auto& [id, changes] : std::map(fields_)) {
      for (const TypeId heir : heirs[id]) fields_[heir].insert(changes.begin(), changes.end());
    }
    for (const auto& [id, changes] : fields_) {
      for (const TypeId ancestor : ancestry_of(schema_, id)) {
        for (const Element& element : schema_.types[ancestor].elements) {
          uncovers_parent |= changes.contains(element.name) &&
                             !(fields_.contains(ancestor) && fields_.at(ancestor).contains(element.name));
        }
      }
    }
    // An heir cannot rename or drop what a parent keeps.
    if (!uncovers_parent) return;
    lowering::flatten_inheritance(schema_, tally_);
    keeps_format_ = false;
  }

  RenamedElements rewrite(Type& record, const StepsByField& changes) {
    RenamedElements renamed;
    for (const auto& [name, steps] : changes) {
      const auto renaming = std::ranges::find_if(steps, [](const Step* step) { return is_rename(*step); });
      renamed[name] = renaming != steps.end() ? std::optional((*renaming)->names.front()) : std::nullopt;
      keeps_format_ &= steps.size() == 1;
    }
    for (Element& element : std::exchange(record.elements, {})) {
      const auto change = changes.find(element.name);
      if (change == changes.end()) {
        record.elements.push_back(std::move(element));
        continue;
      }
      for (const Step* step : change->second) {
        for (const std::string& name : step->names) {
          record.elements.push_back(is_rename(*step) ? element : transformed(element, *step));
          record.elements.back().name = name;
        }
      }
    }
    return renamed;
  }

  void remove_dropped_types() {
    for (TypeId id = 0; id < kept_.size(); ++id) {
      Type& type = schema_.types[id];
      if (!kept_[id]) continue;
      keeps_format_ &= !type.enclosing || kept_[*type.enclosing];
      const std::vector<TypeId> parents = parents_of(schema_, id);
      if (std::ranges::any_of(parents, [&](TypeId parent) { return !kept_[parent]; })) {
        lowering::flatten_inheritance(schema_, tally_);
        keeps_format_ = false;
      }
    }
    erase_facts(schema_, [&](const Fact& fact) { return refers_outside(fact, kept_); });
    keep_only(schema_, kept_);
    prune(schema_);
  }

  Schema schema_;
  Tally& tally_;
  std::vector<bool> kept_;
  std::map<TypeId, StepsByField> fields_;  // those that change, with the steps that they are the first source of
  std::vector<TypeId> enums_as_text_;
  bool keeps_format_ = true;
};

}  // namespace

Schema edit(const std::vector<Step>& steps, Schema source, Tally& tally) {
  return Editor(std::move(source), tally).run(steps);
}

}  // namespace coremodels
