#include <fmt/core.h>

#include "core/model/naming.hpp"
#include "core/model/verify.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "core/transform/lowering/passes.hpp"

namespace coremodels::lowering {
namespace {

std::string branch_name(const Schema& schema, const Shape& branch) {
  switch (branch.kind) {
    case Shape::Kind::Scalar: {
      const std::string name = describe(branch.scalar);
      return name.substr(0, name.find_first_of("( "));
    }
    case Shape::Kind::List: return "list";
    case Shape::Kind::Map: return "map";
    case Shape::Kind::Reference: return snake_case(schema.types[branch.target].name);
    default: return "any";
  }
}

void wrap_members(Schema& schema, Tally& tally, Shape& container, const std::string& name,
                  const NeedsWrapper& needs_wrapper) {
  for (Shape& inner : container.members) {
    const bool is_branch = container.is(Shape::Kind::Union);
    if (inner.members.empty() && !needs_wrapper(container, inner)) continue;
    const std::string inner_name = nested_type_name(name, is_branch ? branch_name(schema, inner) : "item");
    if (needs_wrapper(container, inner)) {
      wrap(schema, tally, inner, inner_name);
    } else {
      wrap_members(schema, tally, inner, inner_name, needs_wrapper);
    }
  }
}

class UnionSplitter {
 public:
  UnionSplitter(const Schema& schema, Tally& tally, Type& record) : schema_(schema), tally_(tally), record_(record) {
    for (const Element& element : record.elements) names_.reserve(element.name);
    for (const Choice& choice : record.choices) names_.reserve(choice.name);
  }

  void split(Element whole) {
    // A member of a choice is spread over that same choice.
    std::string choice_name = whole.choice;
    if (choice_name.empty()) {
      Choice& choice = record_.choices.emplace_back();
      static_cast<Node&>(choice) = whole;
      choice_name = choice.name = whole.name;
      choice.invented = whole.invented;
      choice.required = whole.always_has_value();
      choice.facts = std::move(whole.facts);
      if (schema_.tells_absent_from_null && whole.shape.nullable) {
        tally_.note(whole, Cause::AbsentAsNull, "Null and an absent value are one here: no alternative is set.");
      }
    }
    std::vector<std::string> names;
    for (Shape& branch : whole.shape.members) {
      const std::string name = names_.claim(whole.name + "_" + suffix_for(branch, whole));
      Element& part = record_.elements.emplace_back(Element::invent(name, std::move(branch), false, whole));
      part.choice = choice_name;
      names.push_back(part.name);
    }
    tally_.note(whole, Cause::UnionSplit, fmt::format("Each alternative has its own field: {}.", join(names, ", ")));
  }

 private:
  std::string suffix_for(const Shape& branch, const Element& whole) const {
    if (!branch.is(Shape::Kind::Reference)) return branch_name(schema_, branch);
    // An unnamed branch is called after its owner, which need not be said twice.
    const Type& type = schema_.types[branch.target];
    const std::string owner = nested_type_name(record_.name, whole.name);
    if (!type.anonymous || !type.name.starts_with(owner)) return snake_case(type.name);
    if (type.name != owner) return snake_case(type.name.substr(owner.size()));
    return type.is(Type::Kind::Taxonomy) ? "enum" : "object";
  }

  const Schema& schema_;
  Tally& tally_;
  Type& record_;
  NameScope names_;
};

}  // namespace

void wrap(Schema& schema, Tally& tally, Shape& shape, std::string name) {
  tally.note(shape, Cause::Wrapped,
             fmt::format("{} cannot nest {} here, so it is the field 'value' of a record of its own.", tally.target(),
                         abbreviate(schema.describe(shape), 80)));
  const Node origin = shape;
  Type wrapper;
  static_cast<Node&>(wrapper) = origin;
  wrapper.path = wrapper.name = std::move(name);
  wrapper.anonymous = true;
  Facts annotations = take_if(shape.facts, [](const Fact& fact) { return fact.role() == Role::Annotation; });
  wrapper.elements.emplace_back(Element::invent("value", std::move(shape), true, origin)).facts =
      std::move(annotations);
  shape = Shape::reference(schema.add(std::move(wrapper)), origin.where);
}

void wrap_nested(Schema& schema, Tally& tally, const NeedsWrapper& needs_wrapper) {
  for (TypeId id = 0; id < schema.types.size(); ++id) {  // the wrappers have their turn too
    Type& type = schema.types[id];
    for (Element& element : type.elements) {
      if (element.shape.members.empty()) continue;
      const std::string name = element.invented ? type.name : nested_type_name(type.name, element.name);
      wrap_members(schema, tally, element.shape, name, needs_wrapper);
    }
  }
  verify_after("wrap_nested", schema);
}

void split_unions(Schema& schema, Tally& tally, const std::function<bool(const Shape&)>& wanted) {
  const auto is_split = [&](const Element& field) { return field.shape.is(Shape::Kind::Union) && wanted(field.shape); };
  for (Type& record : schema.types) {
    if (std::ranges::none_of(record.elements, is_split)) continue;
    UnionSplitter splitter(schema, tally, record);
    for (Element& element : std::exchange(record.elements, {})) {
      if (is_split(element)) {
        splitter.split(std::move(element));
      } else {
        record.elements.push_back(std::move(element));
      }
    }
  }
  verify_after("split_unions", schema);
}

}  // namespace coremodels::lowering
