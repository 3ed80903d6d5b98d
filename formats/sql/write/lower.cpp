#include <fmt/core.h>

#include <set>
#include <unordered_map>

#include "core/model/ancestry.hpp"
#include "core/model/facts/keys.hpp"
#include "core/transform/lowering/invented_keys.hpp"
#include "core/transform/lowering/nested.hpp"
#include "core/transform/lowering/passes.hpp"
#include "formats/odcs/odcs.hpp"
#include "formats/sql/sql.hpp"
#include "formats/sql/write/layout.hpp"
#include "formats/sql/write/physical.hpp"

namespace coremodels::sql {
namespace {

// Each heir gets a table of its own, where a foreign key to its parent does not look.
void note_references_to_parents(const Schema& schema, Tally& tally) {
  std::vector<bool> has_heirs(schema.types.size());
  for (TypeId id = 0; id < schema.types.size(); ++id) {
    for (const TypeId parent : parents_of(schema, id)) has_heirs[parent] = true;
  }
  for (const Type& type : schema.types) {
    for (const Fact& key : type.facts) {
      if (key.feature != Feature::ForeignKey || !has_heirs[ForeignKey(key).target()]) continue;
      tally.note(key, Cause::ConstraintAdded,
                 fmt::format("A foreign key finds only the rows of {0}, so an heir of {0} needs a row there too.",
                             schema.types[ForeignKey(key).target()].name));
    }
  }
}

// Whatever type another server has, its values can be written as text; few of them are JSON.
void make_unknown_types_text(Schema& schema) {
  walk(schema, [](Shape& shape) {
    if (!shape.is(Shape::Kind::Any) || !has(shape.facts, Feature::Unresolved)) return;
    shape.kind = Shape::Kind::Scalar;
    shape.nullable = false;
  });
}

// The script is then written as another server's would be.
void leave_own_spelling(Schema& schema) {
  erase_facts(schema, [](const Fact& fact) {
    return native::is(fact, native::kDialect) || native::is(fact, native::kMembers);
  });
}

void require_primary_keys(Schema& schema, Tally& tally) {
  for (Type& type : schema.types) {
    const Fact* key = find(type.facts, Feature::PrimaryKey);
    if (key == nullptr) continue;
    std::set<std::string_view> names;
    for (const Value& name : key_parts(*key)) names.insert(name.text());
    const auto is_part = [&](const Element& element) { return names.contains(element.name); };
    if (std::count_if(type.elements.begin(), type.elements.end(), is_part) != std::ssize(key_parts(*key))) continue;
    for (Element& element : type.elements) {
      if (!is_part(element) || is_not_null(element)) continue;
      tally.note(element, Cause::ConstraintAdded, "A column of the primary key is NOT NULL.");
      element.required = true;
      element.shape.nullable = false;
    }
  }
}

// No server indexes or refers to "anything": a key of no stated type is text, and a reference is what its key is.
class KeyTyper {
 public:
  KeyTyper(Schema& schema, Tally& tally) : schema_(schema), tally_(tally), shapes_(schema.types.size()) {}

  void run() {
    for (const bool references : {false, true}) {
      for (TypeId id = 0; id < schema_.types.size(); ++id) {
        for (const Fact& key : schema_.types[id].facts) {
          if ((key.feature == Feature::ForeignKey) == references) give_types(id, key);
        }
      }
    }
  }

 private:
  Shape* shape_of(TypeId id, const Value& name) {
    std::unordered_map<std::string_view, Shape*>& shapes = shapes_[id];
    if (shapes.empty()) {
      for (Element& element : schema_.types[id].elements) shapes[element.name] = &element.shape;
    }
    return shapes[name.text()];
  }

  void give_types(TypeId id, const Fact& key) {
    const std::vector<Value>& names = key_parts(key);
    const std::vector<Value>& referred = ForeignKey(key).to().items();
    for (std::size_t at = 0; at < names.size(); ++at) {
      Shape* shape = shape_of(id, names[at]);
      const Shape* model = at < referred.size() ? shape_of(ForeignKey(key).target(), referred[at]) : nullptr;
      const bool has_model = model != nullptr && model->is(Shape::Kind::Scalar);
      if (shape == nullptr) continue;
      if (shape->is(Shape::Kind::Any)) {
        *shape = as_scalar(std::move(*shape), has_model ? model->scalar : Scalar{});
      } else if (has_model && shape->is(Primitive::String) && has(shape->facts, Feature::Untyped)) {
        shape->scalar = model->scalar;
      }
    }
  }

  Shape as_scalar(Shape shape, const Scalar& scalar) {
    tally_.note(shape, Cause::TypeApproximated,
                fmt::format("It may hold any value, but as part of a key it is written as {}.", describe(scalar)));
    shape.kind = Shape::Kind::Scalar;
    shape.scalar = scalar;
    shape.nullable = false;
    return shape;
  }

  Schema& schema_;
  Tally& tally_;
  std::vector<std::unordered_map<std::string_view, Shape*>> shapes_;
};

}  // namespace

void lower(Schema& schema, const Target& target, Tally& tally) {
  const bool rearranges = target.nested != Nested::Native;
  if (rearranges && schema.format == kName && lowering::has_nested_records(schema)) leave_own_spelling(schema);
  if (stays_native(schema, target)) return;
  const Dialect& dialect = target.dialect;
  const bool has_keys = target.style == Style::Exact && target.declares_members;
  if (schema.format == odcs::kName) use_physical_model(schema, target, tally);
  if (has_keys && dialect.enforces_keys()) note_references_to_parents(schema, tally);
  if (dialect.nests() && schema.format == kName) inline_composite_types(schema, tally);
  lowering::reduce_to_records(schema, tally);
  if (schema.format == kName) {
    make_unknown_types_text(schema);
  } else if (has_keys) {
    KeyTyper(schema, tally).run();
  }
  if (rearranges) lowering::arrange_nested(schema, tally, target.nested);
  if (dialect.nests()) {
    if (rearranges && target.nested != Nested::Json) lowering::make_tables(schema, tally);
    if (target.declares_members) {
      nest_records(schema, dialect, tally);
    } else {
      walk(schema, [](Element& element) { leave_undeclared(element.shape); });
    }
    if (!dialect.has(Syntax::KeysTakeNull)) require_primary_keys(schema, tally);
    return;
  }
  lowering::make_tables(schema, tally);
  const Limits& limits = dialect.limits;
  const TypeChooser types(schema, dialect, target.style);
  int last_alignment = 1;
  lowering::split_wide_tables(schema, tally, [&](const Element& column, bool is_key) {
    const std::int64_t key_length = is_key && has_keys ? limits.key_length : kUnbounded;
    if (limits.share_of_row == nullptr) return lowering::RowShares{1.0 / static_cast<double>(limits.columns)};
    const ColumnType type = types.choose(column.shape, key_length);
    std::array<double, 2> size = limits.share_of_row(type);
    if (limits.alignment_in_row != nullptr) {
      // At worst the gap before it is what the column before lacks of its alignment. A boolean takes one byte.
      const int alignment = limits.alignment_in_row(type);
      const int gap = std::max(alignment - std::exchange(last_alignment, alignment), 0);
      size[0] += gap * limits.share_of_row({.holds = {Primitive::Boolean}})[0];
    }
    return lowering::RowShares{1.0 / static_cast<double>(limits.columns), size[0], size[1]};
  });
  lowering::note_invented_keys(schema, tally);
}

}  // namespace coremodels::sql
