// From shapes to the values that they hold.
#include <algorithm>
#include <set>

#include "core/compare/side.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"

namespace coremodels::comparison {
namespace {

// Past this many products, the alternatives of an intersection stay a condition.
constexpr std::size_t kMostProducts = 256;

Sort sort_of(const Scalar& scalar) {
  return scalar.is_numeric() ? Sort::Number : scalar.kind == Primitive::Boolean ? Sort::Boolean : Sort::Text;
}

bool tests(const Fact& fact, Sort sort) {
  switch (describe(fact.feature).domain) {
    case Domain::Number: return sort == Sort::Number;
    case Domain::Text: return sort == Sort::Text;
    case Domain::List: return sort == Sort::List;
    case Domain::Object: return sort == Sort::Object;
    case Domain::All: break;
  }
  if (is_one_of(fact.key, {"contains", "minContains", "maxContains", "unevaluatedItems"})) return sort == Sort::List;
  const bool is_for_objects =
      fact.key.starts_with("dependen") || is_one_of(fact.key, {"propertyNames", "unevaluatedProperties"});
  return !is_for_objects || sort == Sort::Object;
}

void open_to_other_sorts(Values& values) {
  for (const Sort sort : {Sort::Boolean, Sort::Number, Sort::Text, Sort::List, Sort::Object}) {
    if (std::any_of(values.branches.begin(), values.branches.end(),
                    [&](const Branch& one) { return one.sort == sort; }))
      continue;
    values.branches.push_back({sort, sort == Sort::Number
                                         ? Scalar::floating(0)
                                         : Scalar{sort == Sort::Boolean ? Primitive::Boolean : Primitive::String}});
  }
  values.is_untyped = true;
}

Values any_value(bool nullable) {
  Values values{nullable};
  open_to_other_sorts(values);
  return values;
}

template <class Item>
void add_new(std::vector<Item>& to, const std::vector<Item>& more) {
  const auto known = static_cast<std::ptrdiff_t>(to.size());
  for (const Item& item : more) {
    if (std::find(to.begin(), to.begin() + known, item) == to.begin() + known) to.push_back(item);
  }
}

Branch both(Branch one, const Branch& other) {
  const bool is_narrower = one.scalar.kind == Primitive::String || holds(one.scalar, other.scalar) ||
                           (other.scalar.kind == Primitive::Integer && one.scalar.kind != Primitive::Integer);
  if (is_narrower) one.scalar = other.scalar;
  if (one.parts.empty()) one.named = other.named;
  add_new(one.parts, other.parts);
  add_new(one.facts, other.facts);
  add_new(one.conditions, other.conditions);
  add_new(one.picks, other.picks);
  one.unevaluated.insert(one.unevaluated.end(), other.unevaluated.begin(), other.unevaluated.end());
  one.listing.reset();
  return one;
}

// Such alternatives only test what is declared beside them: `anyOf: [{required: [a]}, {required: [b]}]`.
bool are_tests(const std::vector<Shape>& alternatives) {
  const auto is_test = [](const Shape& shape) {
    return shape.is(Shape::Kind::Any) && !has(shape.facts, Feature::AllOf) && !has(shape.facts, Feature::Unresolved);
  };
  return !alternatives.empty() && std::all_of(alternatives.begin(), alternatives.end(), is_test);
}

// A format that has to give each property a type says so when the source gave none.
bool says_no_type(const Fact& fact) { return fact.feature == Feature::NativeType && fact.value.is_text(""); }

}  // namespace

class Opener {
 public:
  explicit Opener(Side& side) : side_(side), schema_(side.schema) {}

  Values open(const Shape& shape) {
    const DepthGuard guard(side_.depth_, shape.where);
    Values values = skeleton_of(shape);
    apply(shape.facts, shape.is_container(), values);
    return values;
  }

  const Values& definition_of(TypeId id) {
    static const Values anything = any_value(true);
    if (const auto known = side_.definitions_.find(id); known != side_.definitions_.end()) return known->second;
    if (side_.is_being_opened_[id]) return anything;  // an alias that is its own branch adds nothing
    side_.is_being_opened_[id] = true;
    const Type& type = schema_.types[id];
    Values values = type.is(Type::Kind::Alias) ? open(type.aliased) : values_of_type(id);
    apply(type.facts, type.is(Type::Kind::Record), values);
    if (!type.anonymous && values.branches.size() == 1 && values.branches.front().named == nullptr)
      values.branches.front().named = &type;
    side_.is_being_opened_[id] = false;
    return side_.definitions_.emplace(id, std::move(values)).first->second;
  }

  // `as_condition` stands for `other` where there would be too many branches.
  void intersect(Values& values, const Values& other, const Condition& as_condition) {
    values.nullable &= other.nullable;
    add_new(values.notes, other.notes);
    const bool is_large = values.branches.size() * other.branches.size() > kMostProducts;
    if (is_large && !values.is_untyped && !other.is_untyped && values.branches.size() > 1 && other.branches.size() > 1)
      return add_condition(values, as_condition);
    std::vector<Branch> products;
    for (const Branch& one : values.branches) {
      for (const Branch& two : other.branches) {
        if (one.sort == two.sort) products.push_back(both(one, two));
      }
    }
    charge(products, as_condition.shape != nullptr ? as_condition.shape->where : as_condition.fact->where);
    values.branches = std::move(products);
    values.is_untyped &= other.is_untyped;
  }

 private:
  Values skeleton_of(const Shape& shape) {
    if (std::any_of(shape.facts.begin(), shape.facts.end(), says_no_type)) return any_value(shape.nullable);
    Values values;
    switch (shape.kind) {
      case Shape::Kind::Any: return any_value(shape.nullable && lists_null(shape));
      case Shape::Kind::Never: break;
      case Shape::Kind::Scalar: values.branches.push_back({sort_of(shape.scalar), shape.scalar, {{&shape}}}); break;
      case Shape::Kind::List: values.branches.push_back({Sort::List, {}, {{&shape}}}); break;
      case Shape::Kind::Map: values.branches.push_back({Sort::Object, {}, {{&shape}}}); break;
      case Shape::Kind::Reference: values = follow(shape); break;
      case Shape::Kind::Union:
        values = alternatives(shape.members, has(shape.facts, Feature::Exclusive));
        if (!are_tests(shape.members)) break;
        values = any_value(values.nullable);
        add_condition(values, {.shape = &shape});
    }
    values.nullable |= shape.nullable;
    return values;
  }

  static bool lists_null(const Shape& shape) {
    const Fact* listed = find(shape.facts, Feature::AllowedValues);
    return listed == nullptr || std::any_of(listed->value.items().begin(), listed->value.items().end(),
                                            [](const Value& value) { return value.is_null(); });
  }

  Values values_of_type(TypeId id) {
    const bool is_record = schema_.types[id].is(Type::Kind::Record);
    Values values;
    values.branches.push_back({is_record ? Sort::Object : Sort::Text, {}, {{&side_.reference_to(id)}}});
    if (!is_record) return values;
    for (const TypeId layer : side_.ancestry(id)) {
      const Type& record = schema_.types[layer];
      const TypeId via = layer != id && side_.is_dataset_[layer] ? layer : kNoType;
      for (const Choice& choice : record.choices)
        add_condition(values, {.choice = &choice, .record = &record, .via = via});
      if (layer == id) continue;
      Values inherited = any_value(true);
      apply(record.facts, true, inherited);
      inherited.notes.clear();
      if (via != kNoType) mark(inherited, via);
      intersect(values, inherited, {.shape = &side_.reference_to(layer), .via = via});
    }
    return values;
  }

  Values follow(const Shape& reference) {
    Values values = definition_of(reference.target);
    charge(values.branches, reference.where);
    if (side_.is_dataset_[reference.target]) mark(values, reference.target);
    return values;
  }

  static void mark(Values& values, TypeId via) {
    const auto mark_all = [&](auto& nodes) {
      for (auto& node : nodes) node.via = via;
    };
    mark_all(values.notes);
    for (Branch& branch : values.branches) {
      mark_all(branch.parts);
      mark_all(branch.facts);
      mark_all(branch.conditions);
      mark_all(branch.unevaluated);
    }
  }

  Values alternatives(const std::vector<Shape>& shapes, bool is_exclusive) {
    Values all;
    std::size_t nulls = 0;
    std::set<std::pair<Sort, const Shape*>> plain;  // a type that is listed twice in each of a chain would double
    for (std::size_t at = 0; at < shapes.size(); ++at) {
      Values one = open(shapes[at]);
      nulls += one.nullable ? 1U : 0U;
      all.is_untyped |= one.is_untyped;
      all.notes.insert(all.notes.end(), one.notes.begin(), one.notes.end());
      for (Branch& branch : one.branches) {
        if (is_exclusive) branch.picks.emplace_back(&shapes, at);
        const bool is_plain = branch.parts.size() == 1 && branch.facts.empty() && branch.conditions.empty() &&
                              branch.picks.empty() && branch.unevaluated.empty();
        if (!is_plain || plain.emplace(branch.sort, branch.parts.front().node).second)
          all.branches.push_back(std::move(branch));
      }
    }
    std::set<const Fact*> noted;
    std::erase_if(all.notes, [&](const Reached<Fact>& note) { return !noted.insert(note.node).second; });
    all.nullable = is_exclusive ? nulls == 1 : nulls > 0;
    return all;
  }

  // `has_members`: they are those of a record, list or map, whose members are looked up there.
  void apply(const Facts& facts, bool has_members, Values& values) {
    if (has(facts, Feature::Untyped)) {
      open_to_other_sorts(values);
      values.nullable = true;
    }
    for (const Fact& fact : facts) {
      using enum Feature;
      const Feature feature = fact.feature;
      const Bearing bearing = side_.bearing_of(fact);
      const bool is_of_members =
          feature == Tuple || feature == OpenContent || feature == PatternContent || feature == Extends;
      if (bearing == Bearing::None || feature == Untyped || feature == Exclusive || says_no_type(fact) ||
          (is_of_members && has_members) || feature == Unevaluated)
        continue;
      if (bearing != Bearing::Rule && bearing != Bearing::Missing) {
        values.notes.push_back({&fact});
      } else if (feature == AllOf) {
        for (const Shape& part : fact.shapes) intersect(values, open(part), {.shape = &part});
      } else if (feature == AnyOf || feature == OneOf) {
        apply_alternatives(fact, values);
      } else {
        apply_rule(fact, facts, values);
      }
    }
    for (const Fact& fact : facts) {
      if (fact.feature != Feature::Unevaluated) continue;
      for (Branch& branch : values.branches) {
        if (tests(fact, branch.sort)) branch.unevaluated.push_back({&fact, branch.parts});
      }
    }
  }

  void apply_alternatives(const Fact& fact, Values& values) {
    const Values other = alternatives(fact.shapes, fact.feature == Feature::OneOf);
    if (!are_tests(fact.shapes)) return intersect(values, other, {.fact = &fact});
    values.nullable &= other.nullable;
    add_condition(values, {.fact = &fact});
  }

  void apply_rule(const Fact& fact, const Facts& siblings, Values& values) {
    const bool is_condition =
        is_dependency(fact) ||
        (fact.feature == Feature::Condition && is_one_of(fact.key, {"not", "if", "contains", "propertyNames"})) ||
        (fact.feature == Feature::Consequence && fact.key.starts_with("dependen"));
    const bool is_told_by_its_if = fact.feature == Feature::Consequence && is_one_of(fact.key, {"then", "else"});
    if (is_told_by_its_if) return;
    if (fact.feature == Feature::AllowedValues && std::exchange(values.is_untyped, false)) {
      std::erase_if(values.branches, [&](const Branch& branch) {
        return std::ranges::none_of(fact.value.items(),
                                    [&](const Value& one) { return comparison::sort_of(one) == branch.sort; });
      });
    }
    for (Branch& branch : values.branches) {
      if (!tests(fact, branch.sort)) continue;
      is_condition ? branch.conditions.push_back({.fact = &fact, .siblings = &siblings})
                   : branch.facts.push_back({&fact});
      branch.listing.reset();
    }
    if (!is_condition || !is_one_of(fact.key, {"not", "if"})) return;
    const Values test = open(fact.shapes.front());
    const Fact* consequence = find(siblings, Feature::Consequence, test.nullable ? "then" : "else");
    if (fact.key == "if") values.nullable &= consequence == nullptr || open(consequence->shapes.front()).nullable;
    if (fact.key == "not") values.nullable &= !test.nullable;
    // A reference may lead back here, and then seems to take anything.
    if (fact.key == "not" && is_any(test) && !fact.shapes.front().is(Shape::Kind::Reference)) values.branches.clear();
  }

  static void add_condition(Values& values, const Condition& condition) {
    for (Branch& branch : values.branches) {
      branch.conditions.push_back(condition);
      branch.listing.reset();
    }
  }

  void charge(const std::vector<Branch>& branches, Span where) {
    constexpr std::size_t kFree = 16;  // what any one use of a type may cost
    std::size_t size = 0;
    for (const Branch& branch : branches) size += 1 + branch.parts.size() + branch.unevaluated.size();
    side_.growth_ += size - std::min(size, kFree);
    if (side_.growth_ > kMaxGrowth) refuse_growth(where);
  }

  Side& side_;
  const Schema& schema_;
};

Side::Side(const Estate& whole, BearingOf bearing)
    : estate(whole),
      schema(whole.schema),
      bearing_of(bearing),
      is_dataset_(schema.types.size()),
      is_being_opened_(schema.types.size()) {
  for (const Dataset& dataset : estate.datasets) is_dataset_[dataset.type] = true;
}

const Values& Side::open(const Conjunction& shapes) {
  if (const auto known = opened_.find(shapes); known != opened_.end()) return known->second;
  Opener opener(*this);
  Values values = shapes.empty() ? any_value(true) : opener.open(*shapes.front());
  for (std::size_t at = 1; at < shapes.size(); ++at)
    opener.intersect(values, opener.open(*shapes[at]), {.shape = shapes[at]});
  return opened_.emplace(shapes, std::move(values)).first->second;
}

const Values& Side::open_dataset(TypeId id) { return Opener(*this).definition_of(id); }

const Shape& Side::reference_to(TypeId id) {
  const auto [entry, is_new] = references_.try_emplace(id);
  if (is_new) entry->second = Shape::reference(id, schema.types[id].where);
  return entry->second;
}

TypeId Side::id_of(const Type& type) {
  for (TypeId id = ids_.size(); id < schema.types.size(); ++id) ids_[&schema.types[id]] = id;
  return ids_.at(&type);
}

const Digests& Side::digests() { return digests_ ? *digests_ : digests_.emplace(schema); }

TypeId Branch::sole_via() const {
  const TypeId via = parts.empty() ? kNoType : parts.front().via;
  const auto all_are_its = [&](const auto& nodes) {
    return std::all_of(nodes.begin(), nodes.end(), [&](const auto& node) { return node.via == via; });
  };
  const bool is_all = all_are_its(parts) && all_are_its(facts) && all_are_its(conditions) && all_are_its(unevaluated);
  return is_all ? via : kNoType;
}

bool Branch::excludes(const Branch& other) const {
  for (const auto& [group, place] : picks) {
    for (const auto& [other_group, other_place] : other.picks) {
      if (group == other_group && place != other_place) return true;
    }
  }
  return false;
}

std::optional<Sort> sort_of(const Value& value) {
  if (value.is_null()) return std::nullopt;
  if (value.is_array() || value.is_object()) return value.is_array() ? Sort::List : Sort::Object;
  return value.is_boolean() ? Sort::Boolean : value.is_number() ? Sort::Number : Sort::Text;
}

bool is_any(const Values& values) {
  return values.is_untyped && values.branches.size() == 5 &&
         std::all_of(values.branches.begin(), values.branches.end(),
                     [](const Branch& branch) { return branch.is_bare(); });
}

std::set<TypeId> datasets_in(const Values& values) {
  std::set<TypeId> vias;
  for (const Branch& branch : values.branches) {
    for (const Part& part : branch.parts) vias.insert(part.via);
    for (const Reached<Fact>& fact : branch.facts) vias.insert(fact.via);
    for (const Condition& condition : branch.conditions) vias.insert(condition.via);
  }
  vias.erase(kNoType);
  return vias;
}

bool is_empty(const Values& values) { return values.branches.empty() && !values.nullable; }

bool is_dependency(const Fact& fact) {
  return fact.feature == Feature::NativeConstraint && is_one_of(fact.key, {"dependentRequired", "dependencies"});
}

}  // namespace coremodels::comparison
