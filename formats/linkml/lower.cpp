// What must be done to a schema before it can be written with attributes under classes.
#include <fmt/core.h>

#include "core/model/ancestry.hpp"
#include "core/model/walk.hpp"
#include "core/transform/lowering/passes.hpp"
#include "formats/linkml/intersections.hpp"
#include "formats/linkml/layout.hpp"
#include "formats/linkml/linkml.hpp"
#include "formats/linkml/parents.hpp"

namespace coremodels::linkml {
namespace {

// A map that was read from objects inlined by their key becomes those objects again.
void restore_dictionaries(Schema& schema, Tally& tally) {
  walk(schema, [&](Shape& shape) {
    const Fact* origin = find(shape.facts, Feature::Spelling, kDictionary);
    if (origin == nullptr) return;
    walk(shape.item(), [&](const Shape& value) {
      const Type* variant = schema.record_of(value);
      if (variant != nullptr) walk(*variant, [&](const Node& node) { tally.settle(node); });
    });
    for (const Shape& branch : shape.item().members) walk(branch, [&](const Node& node) { tally.settle(node); });
    Shape item = origin->shapes.front();
    item.facts = std::move(shape.item().facts);
    shape.kind = Shape::Kind::List;
    shape.members = {std::move(item)};
    shape.facts.emplace_back(Feature::NativeConstraint, true, shape.where, std::string(kDictionary));
    for (Fact& fact : shape.facts) {
      if (fact.feature == Feature::MinEntries) fact.feature = Feature::MinItems;
      if (fact.feature == Feature::MaxEntries) fact.feature = Feature::MaxItems;
    }
  });
}

// Leaves each record only parents that are records, each once, and none that closes a cycle.
class ParentCutter {
 public:
  ParentCutter(Schema& schema, Tally& tally) : schema_(schema), tally_(tally), progress_(schema.types.size()) {}

  void run() {
    for (TypeId start = 0; start < progress_.size(); ++start) {
      for (std::vector<std::pair<TypeId, bool>> pending{{start, false}}; !pending.empty();) {
        const auto [id, parents_are_done] = pending.back();
        pending.pop_back();
        if (parents_are_done) progress_[id] = Progress::Done;
        if (progress_[id] != Progress::Pending) continue;
        progress_[id] = Progress::Active;
        cut(schema_.types[id]);
        pending.emplace_back(id, true);
        for (const TypeId parent : parents_of(schema_, id)) pending.emplace_back(parent, false);
      }
    }
  }

 private:
  enum class Progress : std::uint8_t { Pending, Active, Done };

  void cut(Type& type) {
    std::unordered_set<TypeId> seen;
    for (Fact& fact : type.facts) {
      if (fact.feature != Feature::Extends) continue;
      std::erase_if(fact.shapes, [&](const Shape& parent) {
        const bool are_records = type.is(Type::Kind::Record) && schema_.record_of(parent) != nullptr;
        if (are_records && progress_[parent.target] != Progress::Active) return !seen.insert(parent.target).second;
        tally_.note(fact, Cause::ConditionDropped,
                    fmt::format("The parent {} is left out, because {}.", schema_.describe(parent),
                                are_records ? "LinkML allows no cycle of parents" : "only a class can extend a class"));
        return true;
      });
    }
    tally_.settle_all(
        take_if(type.facts, [](const Fact& f) { return f.feature == Feature::Extends && f.shapes.empty(); }));
  }

  Schema& schema_;
  Tally& tally_;
  std::vector<Progress> progress_;
};

// A slot is one value or many, so only an alternative or the value of a map can be a container again.
bool needs_wrapper(const Shape& container, const Shape& inner) {
  return container.is(Shape::Kind::List) && inner.is_container();
}

}  // namespace

void lower(Schema& schema, const EncodeOptions& options, Tally& tally) {
  if (keeps_layout(schema)) return;
  if (schema.format == kName) restore_dictionaries(schema, tally);
  std::erase_if(schema.facts,
                [](const Fact& fact) { return fact.feature == Feature::Spelling && fact.key == kFingerprint; });
  turn_intersections_into_parents(schema, tally);
  lowering::reduce_to_records(
      schema, tally, {.inheritance = true, .scalar_aliases = true, .open_records = options.style == Style::Exact});
  lowering::wrap_nested(schema, tally, needs_wrapper);
  ParentCutter(schema, tally).run();
}

}  // namespace coremodels::linkml
