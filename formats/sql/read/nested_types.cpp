// The types of a dialect whose columns hold records, lists and maps.
#include <fmt/core.h>

#include <unordered_set>

#include "core/model/naming.hpp"
#include "core/text/error.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "formats/sql/native.hpp"
#include "formats/sql/read/definitions.hpp"
#include "formats/sql/read/model.hpp"
#include "formats/sql/read/pieces.hpp"
#include "formats/sql/type_names.hpp"

namespace coremodels::sql {
namespace {

// What a type that is spelled out in place is called.
struct Place {
  Place inside(const std::string& member) const { return {nested_type_name(name, member), path + "." + member}; }

  std::string name;
  std::string path;
};

class TypeReader {
 public:
  TypeReader(Model& model, const Type& owner) : model_(model), grammar_(model.grammar()), owner_(owner) {}

  // It is nullable only if the type itself says so.
  Shape read(Tokens type, const Place& place) {
    const Span where = type.front().where;
    const DepthGuard guard(depth_, where);
    Cursor cursor(type, grammar_, type.back().where);
    std::size_t last = 0;
    for (Cursor scout = cursor; !scout.is_done(); scout.skip()) last = scout.mark();
    if (last > 0 && type[last].is("[|array")) return list_of(type.first(last), type.subspan(last), place);
    const Token& head = cursor.skip();
    if (last != 1 || cursor.peek().width < 2) return named(type);
    std::vector<Cursor> parts = cursor.group().items();
    if (parts.size() > 1 && parts.back().is_done()) parts.pop_back();
    if (parts.empty()) return named(type);
    if (is_wrapper(head.text, dialect_)) {
      Shape shape = read(take_type(parts.back()), place);
      shape.nullable |= lower_case(nesting_.nullable).starts_with(lower_case(head.text));
      return shape;
    }
    if (head.is(nesting_.records) || head.is(nesting_.tagged_unions)) return record_of(head, parts, place);
    if (head.is(nesting_.spread)) return Shape::list(record_of(head, parts, place), where);
    if (head.is("enum|enum8|enum16")) return taxonomy_of(parts, place, where);
    if (head.is(nesting_.unions)) return union_of(parts, place, where);
    if (head.is("array|list") && parts.size() == 1) return Shape::list(item_of(parts.front(), place), where);
    return head.is("map") && parts.size() == 2 ? map_of(parts, place, where) : named(type);
  }

 private:
  Shape named(Tokens type) {
    if (grammar_.has(Syntax::UserTypes)) {
      Cursor cursor(type, grammar_, type.back().where);
      const Object* own = model_.catalog.find_type(cursor.qualified_name());
      // One that is defined later is another, and would make a cycle.
      const std::optional<TypeId> id = own != nullptr && cursor.is_done() ? model_.id_of(own) : std::nullopt;
      if (id && (!owner_.is(Type::Kind::Alias) || *id < id_of_owner())) return Shape::reference(*id, type[0].where);
    }
    return shape_of_built_in(model_, type);
  }

  TypeId id_of_owner() const { return model_.id_of(model_.catalog.find_type({owner_.scope, owner_.name})).value_or(0); }

  bool takes_null(const Shape& shape, bool is_not_null) const {
    return shape.nullable || (nesting_.nullable.empty() && !nesting_.has_plain_lists && !is_not_null);
  }

  Shape item_of(Cursor& part, const Place& place) {
    Shape item = read(take_type(part), {nested_type_name(place.name, "item"), place.path});
    item.nullable = takes_null(item, part.accept("not null"));
    part.accept("collate @");
    part.expect_end("the end of the type");
    return item;
  }

  // `T[]`, `T[3]`, `T ARRAY`
  Shape list_of(Tokens item_type, Tokens brackets, const Place& place) {
    if (item_type.size() > 1 && item_type.back().is("array") && brackets[0].is("["))
      item_type = item_type.first(item_type.size() - 1);
    Shape item = read(item_type, {nested_type_name(place.name, "item"), place.path});
    item.nullable = true;
    Shape list = Shape::list(std::move(item), item_type.front().where);
    const std::optional<std::int64_t> size = brackets.size() == 3 ? parse_integer(brackets[1].text) : std::nullopt;
    for (const Feature bound : {Feature::MinItems, Feature::MaxItems}) {
      if (size) list.facts.emplace_back(bound, *size, brackets[1].where);
    }
    return list;
  }

  Shape map_of(std::vector<Cursor>& parts, const Place& place, Span where) {
    const Tokens key_type = take_type(parts.front());
    Shape key = read(key_type, {nested_type_name(place.name, "key"), place.path});
    Shape map = Shape::map(item_of(parts.back(), {place.name, place.path + ".*"}), where);
    if (key.is(Primitive::String) || key.is(Primitive::Integer) || key.is(Primitive::Boolean)) {
      map.members.front() = std::move(key);
    } else {
      map.members.front().facts.push_back(
          native_fact(Feature::NativeType, kNativeKey, spelling_of(key_type), key.where,
                      fmt::format("The keys are {}, and are read as text.", excerpt_of(key_type))));
    }
    return map;
  }

  Shape union_of(std::vector<Cursor>& parts, const Place& place, Span where) {
    Shape either = Shape::any_of({}, where);
    for (Cursor& part : parts)
      either.members.push_back(read(take_type(part), place.inside(std::to_string(either.members.size() + 1))));
    either.nullable = true;
    return either;
  }

  Shape define(Type::Kind kind, const Place& place, Span where) {
    constexpr std::size_t kLongestName = 200;
    Type type;
    type.kind = kind;
    type.where = where;
    type.name = first_bytes(place.name, kLongestName);
    type.scope = owner_.scope;
    type.path = place.path;
    type.anonymous = true;
    Shape reference = Shape::reference(model_.schema.add(std::move(type)), where);
    reference.defines_target = true;
    return reference;
  }

  // `'a' = 1` also says how a value is stored.
  Shape taxonomy_of(std::vector<Cursor>& parts, const Place& place, Span where) {
    Shape reference = define(Type::Kind::Taxonomy, place, where);
    std::unordered_set<std::string> seen;
    for (Cursor& part : parts) {
      const Span at = part.peek().where;
      const std::string label = part.text();
      if (!part.at("=")) part.expect_end("',' or ')'");
      if (seen.insert(label).second) model_.schema.types[reference.target].terms.push_back({{.where = at}, label, {}});
    }
    return reference;
  }

  Shape record_of(const Token& head, std::vector<Cursor>& parts, const Place& place) {
    Shape reference = define(Type::Kind::Record, place, head.where);
    Type& record = model_.schema.types[reference.target];
    std::unordered_set<std::string> seen;
    for (Cursor& part : parts) {
      const Element& member = record.elements.emplace_back(member_of(part, place, record.elements.size()));
      if (!seen.insert(grammar_.identity_of(member.name)).second)
        throw InputError(member.where, fmt::format("'{}' already has a field '{}'.", place.path, member.name));
    }
    record.facts.push_back(native_fact(Feature::Spelling, native::kMembers,
                                       Value::strings(collect(record.elements, &Element::name)), head.where));
    if (!head.is(nesting_.tagged_unions)) return reference;
    record.choices.push_back({{.where = head.where}, "choice", true, true, {}});
    for (Element& member : record.elements) {
      member.choice = "choice";
      member.required = false;
    }
    return reference;
  }

  // One with no name goes by its position.
  Element member_of(Cursor& part, const Place& place, std::size_t position) {
    Element member;
    member.where = part.peek().where;
    member.invented = part.peek(1).is(Token::Kind::End) || part.peek(1).is("(|<|[");
    if (part.is_done() || (!member.invented && !part.at_name())) part.refuse("a field");
    member.name = member.invented ? std::to_string(position + 1) : content_of(part.skip(), dialect_);
    part.accept(":");
    ColumnDefinition column{.where = member.where};
    std::vector<Constraint> constraints;
    parse_column(part, column, constraints);
    if (column.type.is_empty()) part.refuse("a type");
    member.shape = read(column.type.tokens, place.inside(member.name));
    member.required = settle_null(member.shape, column.is_nullable, dialect_);
    add_description(member.facts, column.description);
    add_settings(member.facts, column.settings, dialect_);
    if (!column.initial.is_empty()) column.clauses.push_back(column.initial);
    for (const Snippet& clause : column.clauses) {
      member.facts.push_back(
          native_fact(Feature::NativeNote, "member clause", spelling_of(clause.tokens), clause.where(),
                      fmt::format("The clause \"{}\" is not carried over.", excerpt_of(clause.tokens))));
    }
    return member;
  }

  Model& model_;
  const Grammar& grammar_;
  const Dialect& dialect_ = *grammar_.dialect;
  const Nesting& nesting_ = dialect_.nesting;
  const Type& owner_;
  int depth_ = 0;
};

}  // namespace

bool settle_null(Shape& shape, std::optional<bool> is_nullable, const Dialect& dialect) {
  const bool type_takes_null = std::exchange(shape.nullable, shape.is(Shape::Kind::Any));
  return !is_nullable.value_or(dialect.nesting.nullable.empty() || type_takes_null);
}

Shape shape_of_nesting_type(Model& model, const Type& owner, const ColumnDefinition& column) {
  const Place whole{owner.name, owner.path};
  return TypeReader(model, owner)
      .read(column.type.tokens, owner.is(Type::Kind::Alias) ? whole : whole.inside(column.name));
}

}  // namespace coremodels::sql
