// Lowering for the dialects whose columns hold records, lists and maps.
#include <fmt/core.h>

#include <algorithm>

#include "core/model/facts/keys.hpp"
#include "core/model/naming.hpp"
#include "core/transform/lowering/passes.hpp"
#include "formats/sql/sql.hpp"
#include "formats/sql/write/layout.hpp"

namespace coremodels::sql {
namespace {

// Of all the columns of a record together. It is Snowflake's limit on one, and keeps the others' scripts in bounds.
constexpr std::size_t kMostMembers = 1000;

void note_inlining(const Type& record, Tally& tally) {
  tally.note(record, Cause::TypeInlined, "The record is no table: each column that holds it spells it out.");
}

void turn_maps_into_lists(Schema& schema, Tally& tally, Shape& shape, const std::string& name) {
  for (Shape& member : shape.members) turn_maps_into_lists(schema, tally, member, nested_type_name(name, "item"));
  if (!shape.is(Shape::Kind::Map) || shape.item().is(Shape::Kind::Any)) return;
  tally.note(shape, Cause::Reshaped,
             fmt::format("{} has no map, so it is a list of records of 'key' and 'value', whose keys may repeat.",
                         tally.target()));
  Type entry;
  entry.path = entry.name = nested_type_name(name, "entry");
  entry.anonymous = true;
  entry.elements.push_back(Element::invent("key", std::move(shape.members.front()), true));
  entry.elements.push_back(Element::invent("value", std::move(shape.item()), true));
  shape.kind = Shape::Kind::List;
  shape.members = {Shape::reference(schema.add(std::move(entry)), shape.where)};
}

void reshape(Schema& schema, const Nesting& nesting, Tally& tally) {
  for (TypeId id = 0, declared = schema.types.size(); id < declared && nesting.map.empty(); ++id) {
    Type& type = schema.types[id];
    for (Element& element : type.elements) {
      if (!element.shape.members.empty())
        turn_maps_into_lists(schema, tally, element.shape, nested_type_name(type.name, element.name));
    }
  }
  const auto is_split = [&](const Shape& shape) {
    return shape.is(Shape::Kind::Union) && schema.reaches_record(shape);
  };
  lowering::wrap_nested(schema, tally, [&](const Shape& container, const Shape& inner) {
    const bool is_list_in_list = container.is(Shape::Kind::List) && inner.is(Shape::Kind::List);
    return container.is_container() && (is_split(inner) || (nesting.has_plain_lists && is_list_in_list));
  });
  lowering::split_unions(schema, tally, is_split);
  lowering::give_unused_enums_a_table(schema, tally);
}

// What something adds to a statement, roughly and at most.
struct Size {
  Size& operator+=(const Size& more) {
    members += more.members;
    bytes += more.bytes;
    return *this;
  }

  std::size_t members = 0;
  std::size_t bytes = 0;
};

// A record is spelled out wherever it is used, so one that holds itself, or too much, is cut off somewhere.
class Nester {
 public:
  Nester(Schema& schema, const Dialect& dialect, Tally& tally)
      : schema_(schema), limits_(dialect.limits), tally_(tally), marks_(schema.types.size()), sizes_(marks_.size()) {}

  void run() {
    const std::vector<std::size_t> uses = count_references(schema_);
    if (schema_.root) measure_from(*schema_.root);
    for (const int turn : {0, 1, 2}) {
      for (TypeId id = 0; id < uses.size(); ++id) {
        if ((uses[id] == 0 ? 0 : schema_.types[id].anonymous ? 2 : 1) == turn) measure_from(id);
      }
    }
    lowering::split_wide_tables(schema_, tally_, [&](const Element& column, bool /*is_key*/) {
      const Size size = size_of(column);
      return lowering::RowShares{static_cast<double>(size.members) / static_cast<double>(limits_.columns),
                                 static_cast<double>(size.bytes) / static_cast<double>(limits_.statement), 0};
    });
    choose_tables();
  }

 private:
  enum class Mark : std::uint8_t { Unseen, Open, Measured };

  // The reference to the record that the element holds, or has a list or map of.
  Shape* reference_in(Element& element) const {
    Shape* shape = &element.shape;
    while (shape->is_container()) shape = &shape->item();
    return schema_.record_of(*shape) != nullptr && !is_undeclared(*shape) ? shape : nullptr;
  }

  // Chains of records may be longer than the stack is deep.
  void measure_from(TypeId start) {
    if (marks_[start] != Mark::Unseen) return;
    marks_[start] = Mark::Open;
    for (std::vector<std::pair<TypeId, std::size_t>> open{{start, 0}}; !open.empty();) {
      const auto [id, at] = open.back();
      Type& type = schema_.types[id];
      if (at == type.elements.size()) {
        fit(type, sizes_[id]);
        marks_[id] = Mark::Measured;
        open.pop_back();
        continue;
      }
      ++open.back().second;
      Shape* reference = reference_in(type.elements[at]);
      if (reference == nullptr) continue;
      if (marks_[reference->target] == Mark::Open) leave_undeclared(*reference);
      if (marks_[reference->target] != Mark::Unseen) continue;
      marks_[reference->target] = Mark::Open;
      open.emplace_back(reference->target, 0);
    }
  }

  Size size_of(const Element& element) const {
    constexpr std::size_t kWordsOfColumn = 64;
    Size size{1, kWordsOfColumn + element.name.size()};
    walk(element, [&](const Fact& fact) {
      size.bytes += fact.value.text().size() + 16 * fact.value.items().size() +
                    (fact.is_constraint() ? kWordsOfColumn + 2 * element.name.size() : 0);
    });
    walk(element.shape, [&](const Shape& part) {
      if (part.is(Shape::Kind::Reference) && !is_undeclared(part) && part.target < sizes_.size())
        size += sizes_[part.target];
    });
    return size;
  }

  // The smallest records stay declared.
  void fit(Type& type, Size& whole) {
    for (const Term& term : type.terms) whole.bytes += term.name.size() + 8;
    std::vector<Shape*> references;
    for (Element& element : type.elements) {
      references.push_back(reference_in(element));
      walk(element.shape, [&](const Shape& part) {
        if (schema_.taxonomy_of(part) != nullptr) measure_from(part.target);
      });
    }
    std::erase(references, nullptr);
    std::stable_sort(references.begin(), references.end(), [&](const Shape* one, const Shape* other) {
      return sizes_[one->target].members < sizes_[other->target].members;
    });
    Size nested;
    for (Shape* reference : references) {
      nested += sizes_[reference->target];
      if (nested.members > kMostMembers || nested.bytes > limits_.statement / 2) leave_undeclared(*reference);
    }
    for (const Element& element : type.elements) whole += size_of(element);
  }

  // A named record that has a key, or that no column declares, is a table; so is any that a foreign key refers to.
  void choose_tables() {
    std::vector<bool> is_declared(schema_.types.size());
    std::vector<bool> is_table(schema_.types.size());
    const std::vector<std::size_t> uses = count_references(schema_);
    for (TypeId id = 0; id < uses.size(); ++id) {
      Type& type = schema_.types[id];
      for (Element& element : type.elements) {
        if (const Shape* reference = reference_in(element)) is_declared[reference->target] = true;
      }
      for (const Fact& fact : type.facts) {
        if (fact.feature == Feature::ForeignKey) is_table[ForeignKey(fact).target()] = true;
        if (is_key(fact.feature) && !type.anonymous) is_table[id] = true;
      }
    }
    for (TypeId id = 0; id < uses.size(); ++id) {
      Type& type = schema_.types[id];
      std::erase_if(type.facts, [](const Fact& fact) { return native::is(fact, native::kMembers); });
      const bool was_table = schema_.format == kName;
      const bool stands_alone = !type.anonymous && (was_table || (!is_declared[id] && !type.elements.empty()));
      if (!type.is(Type::Kind::Record) || is_table[id] || stands_alone || uses[id] == 0 || schema_.root == id) continue;
      type.facts.emplace_back(Feature::Spelling, Value(), type.where, std::string(native::kMembers));
      if (!type.anonymous) note_inlining(type, tally_);
    }
  }

  Schema& schema_;
  const Limits& limits_;
  Tally& tally_;
  std::vector<Mark> marks_;
  std::vector<Size> sizes_;  // with all that it declares
};

}  // namespace

void inline_composite_types(Schema& schema, Tally& tally) {
  const std::vector<std::size_t> uses = count_references(schema);
  for (TypeId id = 0; id < uses.size(); ++id) {
    Type& type = schema.types[id];
    if (uses[id] == 0 || !type.is(Type::Kind::Record) || native::find(type.facts, native::kCreateType) == nullptr)
      continue;
    note_inlining(type, tally);
    type.anonymous = true;
  }
}

void nest_records(Schema& schema, const Dialect& dialect, Tally& tally) {
  reshape(schema, dialect.nesting, tally);
  Nester(schema, dialect, tally).run();
}

}  // namespace coremodels::sql
