#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/model/walk.hpp"

namespace coremodels {

// The parts of a Feature::ForeignKey. It is a view of the fact, and edits one that is not const.
template <MaybeConst<Fact> Stored>
class ForeignKey {
 public:
  explicit ForeignKey(Stored& fact) : fact_(fact) {}

  // Lists of element names: those that refer, and those of the other record that they refer to.
  const Value& from() const { return fact_.value[kFrom]; }
  const Value& to() const { return fact_.value[kTo]; }
  Value& edit_from() const { return fact_.value.slot(kFrom); }
  Value& edit_to() const { return fact_.value.slot(kTo); }

  // In a schema the other record is a type. In an estate it is a dataset's subject, since it need not be there.
  bool has_target() const { return !fact_.shapes.empty(); }
  TypeId target() const { return fact_.shapes.front().target; }
  const std::string& dataset() const { return fact_.value[kDataset].text(); }
  void refer_to(std::string dataset) const { fact_.value.slot(kDataset) = std::move(dataset); }
  void refer_to(TypeId target) const {
    fact_.shapes = {Shape::reference(target, fact_.where)};
    if (!dataset().empty()) fact_.value.erase(kDataset);
  }

 private:
  static constexpr std::string_view kFrom = "from";
  static constexpr std::string_view kTo = "to";
  static constexpr std::string_view kDataset = "dataset";

  Stored& fact_;
};

inline Fact make_foreign_key(Value from, TypeId target, Value to, Span where) {
  Fact fact(Feature::ForeignKey, Value(), where);
  const ForeignKey key(fact);
  key.edit_from() = std::move(from);
  key.edit_to() = std::move(to);
  key.refer_to(target);
  return fact;
}

constexpr bool is_key(Feature feature) {
  return feature == Feature::PrimaryKey || feature == Feature::UniqueKey || feature == Feature::ForeignKey;
}

// The names of the record's own elements that a key is made of; none for any other fact.
inline const std::vector<Value>& key_parts(const Fact& fact) {
  static const std::vector<Value> kNone;
  if (!is_key(fact.feature)) return kNone;
  return (fact.feature == Feature::ForeignKey ? ForeignKey(fact).from() : fact.value).items();
}

}  // namespace coremodels
