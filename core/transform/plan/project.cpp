#include <fmt/core.h>

#include "core/model/facts/keys.hpp"
#include "core/transform/plan/execute.hpp"
#include "core/transform/plan/mentions.hpp"
#include "core/transform/plan/overlay.hpp"

namespace coremodels {
namespace {

using Kind = Operation::Kind;

class Projection {
 public:
  Projection(const Sides& sides, Tally& tally)
      : source_(sides.source.schema()),
        hint_(*sides.hint),
        tally_(tally),
        result_(hint_.schema()),
        overlay_(source_, hint_.schema(), tally),
        is_written_(hint_.entries().size()),
        feeders_(result_.types.size()) {}

  Schema run(const std::vector<Step>& steps, Ledger& unmatched) {
    for (const Step& step : steps) {
      account_for_step(step, tally_);
      for (const Entry* target : step.targets) is_written_[hint_.place_of(*target)] = true;
      if (step.kind() == Kind::TypeMapping) feeders_[step.targets.front()->type_id] = step.source().type_id;
    }
    for (const Step& step : steps) {
      if (step.kind() == Kind::ElementMapping) write_elements(step);
    }
    leave_out_unwritten_elements(unmatched);
    std::vector<TypeId> enums_as_text;
    for (const Step& step : steps) {
      if (step.kind() == Kind::TypeMapping || step.kind() == Kind::TaxonomyMapping) write_type(step);
      if (step.kind() == Kind::TaxonomyMapping && step.operation->how == kPlainText)
        enums_as_text.push_back(step.targets.front()->type_id);
    }
    overlay_.lay(Node{}, source_.facts, result_.facts);
    tidy_after_plan(result_, enums_as_text, tally_);
    leave_out_unwritten_types(unmatched);
    result_.tells_absent_from_null = source_.tells_absent_from_null;
    return std::move(result_);
  }

 private:
  bool is_written(const Entry& target) const { return is_written_[hint_.place_of(target)]; }

  void write_elements(const Step& step) {
    const Entry& source = step.source();
    for (const Entry* target : step.targets) {
      Element& element = result_.types[target->type_id]
                             .elements[hint_.place_of(*target) - hint_.place_of(hint_.type(target->type_id)) - 1];
      if (step.sources.size() + step.targets.size() > 2) {
        static_cast<Node&>(element) = source.node();
        element.shape.id = source.element->shape.id;
        continue;
      }
      overlay_.lay(*source.element, element);
      new_names_[{source.type_id, target->type_id}][source.name()] = target->name();
      if (feeders_[target->type_id] != source.type_id) {
        tally_.note(source.node(), Cause::Reshaped, fmt::format("The field moves to {}.", target->type->path));
      }
    }
  }

  void write_type(const Step& step) {
    const Entry& source = step.source();
    const TypeId id = step.targets.front()->type_id;
    Facts facts = source.type->facts;
    follow_in_keys(facts, new_names_[{source.type_id, id}]);
    overlay_.lay(*source.type, facts, result_.types[id]);
    if (source_.root == source.type_id) result_.root = id;
  }

  void leave_out_unwritten_elements(Ledger& unmatched) {
    std::map<TypeId, RenamedElements> renamed;
    for (const Entry& target : hint_.entries()) {
      if (!target.is_element() || is_written(target) || !is_written(hint_.type(target.type_id))) continue;
      renamed[target.type_id][target.name()] = std::nullopt;
      unmatched.push_back(
          {Cause::TargetUnmatched, target.path(), "No source is mapped to this field of the hint, so it is left out."});
    }
    for (const auto& entry : renamed) {
      std::erase_if(result_.types[entry.first].elements,
                    [&](const Element& element) { return entry.second.contains(element.name); });
    }
    follow_changes(result_, renamed);
    for (Type& type : result_.types) {
      std::erase_if(type.facts, [&](const Fact& fact) {
        return fact.feature == Feature::ForeignKey && !is_written(hint_.type(ForeignKey(fact).target()));
      });
    }
  }

  // A type that no operation writes is still drawn in, whole, where a written field has it.
  void leave_out_unwritten_types(Ledger& unmatched) {
    std::vector<TypeId> written;
    for (TypeId id = 0; id < result_.types.size(); ++id) {
      if (is_written(hint_.type(id))) written.push_back(id);
    }
    const std::vector<bool> kept = reachable_from(result_, written, false);
    for (TypeId id = 0; id < kept.size(); ++id) {
      if (kept[id] || result_.types[id].anonymous) continue;
      unmatched.push_back({Cause::TargetUnmatched, result_.types[id].path,
                           "No source is mapped to this type of the hint, so it is left out."});
    }
    keep_only(result_, kept);
    prune(result_);
  }

  const Schema& source_;
  const Catalogue& hint_;
  Tally& tally_;
  Schema result_;
  Overlay overlay_;
  std::vector<bool> is_written_;
  std::vector<std::optional<TypeId>> feeders_;  // the source type of each of the hint's
  std::map<std::pair<TypeId, TypeId>, RenamedElements> new_names_;
};

}  // namespace

Schema project(const std::vector<Step>& steps, const Sides& sides, Tally& tally, Ledger& unmatched) {
  return Projection(sides, tally).run(steps, unmatched);
}

}  // namespace coremodels
