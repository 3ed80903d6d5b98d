// What only SQL says, under the names that --naming and --package give.
#include "core/transform/lowering/renaming.hpp"

#include "core/text/strings.hpp"
#include "formats/sql/dialects/dialect.hpp"
#include "formats/sql/native.hpp"
#include "formats/sql/sql.hpp"

namespace coremodels::sql {
namespace {

class NameFollower {
 public:
  NameFollower(Schema& schema, const Renaming& renaming) : schema_(schema), renaming_(renaming) {
    const Fact* origin = native::find(schema.facts, native::kDialect);
    if (origin == nullptr) return;
    dialect_ = &dialect_of(origin->value.text());
    for (const auto& [id, former] : renaming.types)
      by_former_name_[lower_case(dialect_->quote(scope_or_default(former.scope), former.name))] = id;
  }

  void run() {
    for (TypeId id = 0; id < schema_.types.size(); ++id) {
      Type& type = schema_.types[id];
      follow_in(type.facts);
      if (const auto former = renaming_.types.find(id); former != renaming_.types.end()) {
        if (former->second.name != type.name) leave_bare(type.facts);
        if (former->second.scope != type.scope) move_in_database(type);
      }
      for (Element& column : type.elements) {
        follow_in(column.facts);
        if (find(column.facts, Feature::Spelling, kSourceName) != nullptr) leave_bare(column.facts);
      }
    }
  }

 private:
  // So that a server which folds names finds it with no quotes.
  static void leave_bare(Facts& facts) {
    if (native::find(facts, native::kBare) == nullptr)
      facts.emplace_back(Feature::Spelling, Value(), Span{}, std::string(native::kBare));
  }

  static void move_in_database(Type& type) {
    for (Fact& fact : type.facts) {
      if (native::is(fact, native::kDatabase)) fact.value.edit_items().back() = type.scope;
    }
  }

  void follow_in(Facts& facts) {
    for (Fact& fact : facts) {
      if (!native::is(fact, fact.key) || !fact.value.is_object()) continue;
      const bool lists_columns = is_one_of(fact.key, {native::kIndex, native::kLayout, native::kAction});
      for (Member& part : fact.value.edit_members()) {
        if (lists_columns && is_one_of(part.key, {"of", "columns"})) renaming_.follow(facts, part.value);
        follow_in_pieces(part.value, facts);
      }
    }
  }

  void follow_in_pieces(Value& value, const Facts& facts) {
    if (value.is_array()) {
      for (Value& item : value.edit_items()) {
        if (item.is_string()) follow_type_name(item);
        follow_in_pieces(item, facts);
      }
    } else if (const Value& column = native::Piece{value}.column(); column.is_string()) {
      const std::string name = renaming_.field(facts, column.text());
      if (name != column.text()) value = native::Piece::of_column(name);
    } else if (value.is_object()) {
      for (Member& member : value.edit_members()) follow_in_pieces(member.value, facts);
    }
  }

  std::string scope_or_default(const std::string& scope) const {
    return scope.empty() ? std::string(dialect_->names.default_schema) : scope;
  }

  // The type in `'admin'::public."Role"` is a piece by itself, with its name as the server folds it.
  void follow_type_name(Value& piece) const {
    const std::string& text = piece.text();
    const auto found = by_former_name_.find(lower_case(text));
    if (found == by_former_name_.end()) return;
    const Type& type = schema_.types[found->second];
    const std::string name = dialect_->quote(type.name);
    const bool only_moves = renaming_.types.at(found->second).name == type.name;
    piece = dialect_->quote(scope_or_default(type.scope)) + "." +
            (only_moves ? text.substr(text.size() - name.size()) : name);
  }

  Schema& schema_;
  const Renaming& renaming_;
  const Dialect* dialect_ = nullptr;
  std::map<std::string, TypeId> by_former_name_;  // quoted, and in lower case
};

}  // namespace

void follow_names(Schema& schema, const Renaming& renaming) { NameFollower(schema, renaming).run(); }

}  // namespace coremodels::sql
