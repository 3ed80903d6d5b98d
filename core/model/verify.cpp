#include "core/model/verify.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <stdexcept>
#include <unordered_set>

#include "core/model/ancestry.hpp"
#include "core/model/bounds.hpp"
#include "core/model/facts/keys.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

using Names = std::unordered_set<std::string_view>;

class Verifier {
 public:
  explicit Verifier(const Schema& schema) : schema_(schema), names_(schema.types.size()) {}

  std::vector<std::string> run() {
    require(schema_.root.value_or(0) < schema_.types.size() || !schema_.root, "the root is a type");
    for (const Fact& fact : schema_.facts) walk(fact, [&](const auto& node) { check(node); });
    for (const Type& type : schema_.types) {
      path_ = type.path;
      walk(type, [&](const auto& node) { check(node); });
    }
    // Keys are followed to other types, which is safe only now.
    for (TypeId id = 0; faults_.empty() && id < schema_.types.size(); ++id) check_keys(id);
    return std::move(faults_);
  }

 private:
  void require(bool holds, std::string_view invariant) {
    if (!holds) faults_.push_back(fmt::format("{}: {}", path_, invariant));
  }

  Names distinct_names(const auto& nodes) {
    Names names;
    for (const auto& node : nodes) require(names.insert(node.name).second, "names within a type are distinct");
    return names;
  }

  void check(const Node& /*any other*/) {}

  void check(const Type& type) {
    require(type.is(Type::Kind::Record) || (type.elements.empty() && type.choices.empty()),
            "only a record has elements");
    require(type.is(Type::Kind::Taxonomy) || type.terms.empty(), "only a taxonomy has terms");
    require(!type.enclosing || (*type.enclosing < schema_.types.size() && &schema_.types[*type.enclosing] != &type),
            "what encloses a type is another type");
    distinct_names(type.elements);
    distinct_names(type.terms);
    const Names choices = distinct_names(type.choices);
    for (const Element& element : type.elements) {
      if (element.choice.empty()) continue;
      require(choices.contains(element.choice), "an element's choice is one of its record's");
      require(!element.required, "an element of a choice is not required");
    }
  }

  void check(const Shape& shape) {
    const std::size_t members = shape.is(Shape::Kind::List) ? 1 : shape.is(Shape::Kind::Map) ? 2 : 0;
    require(shape.is(Shape::Kind::Union) || shape.members.size() == members, "a shape has the members of its kind");
    require(!shape.is(Shape::Kind::Reference) || shape.target < schema_.types.size(), "a reference is to a type");
  }

  void check(const Fact& fact) {
    using enum Feature;
    const Feature feature = fact.feature;
    require(direction_of(feature) == 0 || fact.value.is_number(), "a limit is a number");
    require(feature != Pattern || fact.value.is_string(), "a pattern is text");
    require((feature != OpenContent && feature != PatternContent && feature != Unevaluated) || fact.shapes.size() == 1,
            "a rule on undeclared members has one shape");
    require(feature < AllOf || feature > Extends || !fact.shapes.empty(), "a rule made of shapes has some");
    require(!is_key(feature) || !key_parts(fact).empty(), "a key has parts");
    if (feature != ForeignKey) return;
    const coremodels::ForeignKey key(fact);
    require(key.has_target() ? fact.shapes.front().is(Shape::Kind::Reference) : !key.dataset().empty(),
            "a foreign key refers to a type or a dataset");
    require(key.to().items().empty() || key.to().items().size() == key_parts(fact).size(),
            "both ends of a foreign key have as many parts");
  }

  // A part that is a list is a path into a nested record. A vendor may have a key on fields that it does not declare.
  bool has_elements(TypeId id, const std::vector<Value>& parts) {
    if (has(schema_.types[id].facts, Feature::Mixin)) return true;
    if (names_[id].empty()) {
      for (const TypeId owner : ancestry_of(schema_, id)) {
        for (const Element& element : schema_.types[owner].elements) names_[id].insert(element.name);
      }
    }
    return std::ranges::all_of(parts,
                               [&](const Value& part) { return part.is_array() || names_[id].contains(part.text()); });
  }

  void check_keys(TypeId id) {
    path_ = schema_.types[id].path;
    for (const Fact& fact : schema_.types[id].facts) {
      if (!is_key(fact.feature)) continue;
      require(has_elements(id, key_parts(fact)), "a key is made of its record's elements");
      const ForeignKey key(fact);
      require(!key.has_target() || has_elements(key.target(), key.to().items()), "a foreign key refers to elements");
    }
  }

  const Schema& schema_;
  std::vector<Names> names_;  // of each record's elements, with those that it inherits
  std::string_view path_ = "$";
  std::vector<std::string> faults_;
};

}  // namespace

std::vector<std::string> verify(const Schema& schema) { return Verifier(schema).run(); }

void verify_after(std::string_view stage, const Schema& schema) {
  static const bool is_wanted = std::getenv("COREMODELS_VERIFY") != nullptr;
  const std::vector<std::string> faults = is_wanted ? verify(schema) : std::vector<std::string>();
  if (!faults.empty())
    throw std::logic_error(fmt::format("After {}, the model breaks an invariant. {}", stage, join(faults, "; ")));
}

}  // namespace coremodels
