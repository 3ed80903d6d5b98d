#pragma once

#include <concepts>
#include <type_traits>
#include <vector>

#include "core/model/schema.hpp"

namespace coremodels {

template <class T, class Plain>
concept MaybeConst = std::same_as<std::remove_const_t<T>, Plain>;

// Calls `visit` on the node and then on each node inside it, for the kinds of node that `visit` takes.
// References are not followed.
template <class Visit>
class Walker {
 public:
  explicit Walker(Visit& visit) : visit_(visit) {}

  void enter(MaybeConst<Schema> auto& schema) {
    enter_all(schema.facts);
    enter_all(schema.types);
  }
  void enter(MaybeConst<Type> auto& type) {
    call(type);
    enter_all(type.facts);
    enter_all(type.choices);
    enter_all(type.elements);
    enter_all(type.terms);
    if (type.is(Type::Kind::Alias)) enter(type.aliased);
  }
  void enter(MaybeConst<Element> auto& element) {
    call(element);
    enter(element.shape);
    enter_all(element.facts);
  }
  void enter(MaybeConst<Shape> auto& shape) {
    call(shape);
    enter_all(shape.members);
    enter_all(shape.facts);
  }
  void enter(MaybeConst<Fact> auto& fact) {
    call(fact);
    enter_all(fact.shapes);
  }
  template <class Leaf>
  void enter(Leaf& leaf) requires MaybeConst<Leaf, Term> || MaybeConst<Leaf, Choice> {
    call(leaf);
    enter_all(leaf.facts);
  }

 private:
  void enter_all(auto& nodes) {
    for (auto& node : nodes) enter(node);
  }
  void call(auto& node) {
    if constexpr (std::is_invocable_v<Visit&, decltype(node)>) visit_(node);
  }

  Visit& visit_;
};

template <class Root, class Visit>
void walk(Root& root, Visit visit) {
  Walker<Visit>(visit).enter(root);
}

template <class Predicate>
void erase_facts(Schema& schema, Predicate unwanted) {
  std::erase_if(schema.facts, unwanted);
  walk(schema, [&](auto& node) {
    if constexpr (requires { node.facts; }) std::erase_if(node.facts, unwanted);
  });
}

// Makes the schema one of no format, so that no encoder takes its native facts and spellings for its own.
void forget_format(Schema& schema);

std::size_t count_nodes(const Shape& shape);
// Gives each node its id, and returns one more than the highest.
NodeId number_nodes(Schema& schema);

// Each type that `type` refers to, once a reference, in order.
std::vector<TypeId> references_of(const Type& type);
std::vector<std::size_t> count_references(const Schema& schema);
std::vector<bool> reachable_from(const Schema& schema, std::vector<TypeId> starts, bool with_enclosing);

bool refers_outside(const Fact& fact, const std::vector<bool>& kept);
// Removes the other types, and the schema's own facts that mention one. The rest get new ids.
void keep_only(Schema& schema, const std::vector<bool>& kept);
// Removes the anonymous and imported types that nothing uses.
void prune(Schema& schema);
// Puts type `standing[id]` wherever type `id` is used, and removes what is then unused.
void replace_types(Schema& schema, const std::vector<TypeId>& standing);

// The declared root, else the first record that no other type uses, else the first type.
std::optional<TypeId> main_type(const Schema& schema);

}  // namespace coremodels
