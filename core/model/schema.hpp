#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/model/feature.hpp"
#include "core/model/scalar.hpp"
#include "core/text/collections.hpp"
#include "core/text/value.hpp"

namespace coremodels {

using TypeId = std::size_t;
using NodeId = std::uint32_t;

// Anything that the ledger can speak of. Copies share the id, so a loss is traced to what the source wrote.
struct Node {
  NodeId id = 0;  // 0 until the pipeline numbers the source, and for what a pass makes up
  Span where{};
};

struct Shape;

struct Fact : Node {
  Fact(Feature what, Value content, Span at, std::string name = {});
  Fact(Feature what, std::vector<Shape> parts, Span at, std::string name = {});
  // Out of line, because Shape is not complete here.
  Fact(const Fact& other);
  Fact(Fact&& other) noexcept;
  Fact& operator=(const Fact& other);
  Fact& operator=(Fact&& other) noexcept;
  ~Fact();

  Role role() const { return describe(feature).role; }
  bool is_constraint() const { return role() == Role::Constraint; }
  // It is as the source format has it, and no other format can write it.
  bool is_native() const { return feature == Feature::NativeNote || feature == Feature::NativeConstraint; }

  Feature feature;
  std::string key;
  Value value;
  std::vector<Shape> shapes;
  std::string explanation;  // replaces the ledger's usual wording when this fact is lost
};

// "pattern \"^a\"", "rule 'not'": for messages.
std::string describe(const Fact& fact);

using Facts = std::vector<Fact>;

const Fact* find(const Facts& facts, Feature feature);
const Fact* find(const Facts& facts, Feature feature, std::string_view key);
inline bool has(const Facts& facts, Feature feature) { return find(facts, feature) != nullptr; }
void append(Facts& to, Facts more);

template <class Predicate>
Facts take_if(Facts& facts, Predicate wanted) {
  Facts taken;
  std::erase_if(facts, [&](Fact& fact) {
    if (!wanted(fact)) return false;
    taken.push_back(std::move(fact));
    return true;
  });
  return taken;
}
Facts take(Facts& facts, Feature feature);

// What values a place holds, with the constraints on them.
struct Shape : Node {
  enum class Kind : std::uint8_t { Any, Never, Scalar, Reference, List, Map, Union };

  static Shape any(Span where);
  static Shape never(Span where);
  static Shape null(Span where);  // Never, and nullable
  static Shape of(Scalar scalar, Span where);
  static Shape text(Fact fact);  // a string, with this fact
  static Shape reference(TypeId target, Span where);
  static Shape list(Shape item, Span where);
  static Shape map(Shape value, Span where);  // with text keys
  static Shape any_of(std::vector<Shape> branches, Span where);

  bool is(Kind wanted) const { return kind == wanted; }
  bool is(Primitive wanted) const { return kind == Kind::Scalar && scalar.kind == wanted; }
  bool is_container() const { return kind == Kind::List || kind == Kind::Map; }
  bool is_impossible() const { return kind == Kind::Never && !nullable; }
  // A list's items or a map's values.
  const Shape& item() const { return members.back(); }
  Shape& item() { return members.back(); }

  Kind kind = Kind::Any;
  bool nullable = true;
  bool defines_target = false;  // the source wrote the target's definition here, not its name
  Scalar scalar{};
  TypeId target = 0;
  std::vector<Shape> members;  // List: item. Map: key, value. Union: branches
  Facts facts;
};

// A field of a record.
struct Element : Node {
  // One that a pass makes up, in the name of `origin`.
  static Element invent(std::string name, Shape shape, bool required, const Node& origin = {});

  bool always_has_value() const { return required && !shape.nullable; }
  // What each of its values is: the item if it is a list, or else its shape.
  const Shape& value_shape() const { return shape.is(Shape::Kind::List) ? shape.item() : shape; }

  std::string name;
  Shape shape;
  bool required = false;  // it is always present; whether it may be null is its shape's matter
  bool invented = false;  // the name is ours, so changing it loses nothing
  std::string choice;     // the name of the Choice that it belongs to, if any
  Facts facts;
};

// Elements of which at most one is present.
struct Choice : Node {
  std::string name;
  bool required = false;  // then exactly one
  bool invented = false;
  Facts facts;
};

// A value of a taxonomy.
struct Term : Node {
  std::string name;
  Facts facts;
};

struct Type : Node {
  enum class Kind : std::uint8_t { Record, Taxonomy, Alias };

  static Type open_record(const std::string& name, Span where);

  bool is(Kind wanted) const { return kind == wanted; }
  // The names of the elements of each choice, by its name.
  std::map<std::string, std::vector<std::string>> alternatives() const;
  std::string qualified_name() const { return scope.empty() ? name : scope + "." + name; }

  Kind kind = Kind::Record;
  std::string name;
  std::string scope;       // the namespace and the enclosing types, joined by dots
  std::string path;        // how the ledger names it
  bool anonymous = false;  // the name is ours, and the type exists only for the place that uses it
  bool imported = false;   // defined in another file, and here only because something uses it
  std::optional<TypeId> enclosing;
  std::vector<Element> elements;  // Record
  std::vector<Choice> choices;    // Record
  std::vector<Term> terms;        // Taxonomy
  Shape aliased;                  // Alias
  Facts facts;
};

struct Schema {
  TypeId add(Type type);
  // The type that `shape` refers to, if it is a reference to one of that kind.
  const Type* target_of(const Shape& shape, Type::Kind kind) const;
  const Type* record_of(const Shape& shape) const { return target_of(shape, Type::Kind::Record); }
  const Type* taxonomy_of(const Shape& shape) const { return target_of(shape, Type::Kind::Taxonomy); }
  // What the shape is behind any aliases.
  const Shape& resolved(const Shape& shape) const;
  // A scalar, or a value of a taxonomy.
  bool is_plain(const Shape& shape) const { return shape.is(Shape::Kind::Scalar) || taxonomy_of(shape) != nullptr; }
  // Whether it is a record, or has one in its lists, maps and unions.
  bool reaches_record(const Shape& shape) const;
  // "list of int32", "Depot or null": for messages.
  std::string describe(const Shape& shape) const;

  std::string name;
  std::string format;      // the one that its native facts and spellings belong to
  std::deque<Type> types;  // in declaration order; a deque, so that adding one moves no other
  std::optional<TypeId> root;
  bool tells_absent_from_null = false;
  bool is_excerpt = false;  // some of the source's types were left out, or another was made the root
  Facts facts;
};

}  // namespace coremodels
