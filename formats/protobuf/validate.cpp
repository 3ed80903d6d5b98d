#include "formats/protobuf/validate.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "core/text/error.hpp"
#include "formats/protobuf/features.hpp"
#include "formats/protobuf/reserved.hpp"
#include "formats/protobuf/types.hpp"

namespace coremodels::protobuf {
namespace {

class Members {
 public:
  explicit Members(const Type& type) { reserved_.add_all(type.facts); }

  void add_name(const std::string& name, Span where) {
    if (reserved_.names.contains(name)) throw InputError(where, fmt::format("The name '{}' is reserved.", name));
    if (!names_.insert(name).second) throw InputError(where, fmt::format("'{}' is declared twice.", name));
  }

  void add_number(const Fact& fact, const std::string& name, bool may_repeat) {
    const std::int64_t number = fact.value.integer().value_or(0);
    if (reserved_.contains(number)) throw InputError(fact.where, fmt::format("The number {} is reserved.", number));
    const auto [owner, is_new] = owners_.try_emplace(number, name);
    if (!is_new && !may_repeat) {
      throw InputError(fact.where, fmt::format("The number {} is already that of '{}'.", number, owner->second));
    }
  }

 private:
  Reserved reserved_;
  std::set<std::string> names_;
  std::map<std::int64_t, std::string> owners_;
};

}  // namespace

void validate(const Type& type) {
  Members members(type);
  for (const Choice& choice : type.choices) members.add_name(choice.name, choice.where);
  for (const Element& field : type.elements) {
    const Fact& fact = *find(field.facts, Feature::Number);
    const std::int64_t number = fact.value.integer().value_or(0);
    if (number < 1 || number > kLastFieldNumber || (number >= kFirstInternalNumber && number <= kLastInternalNumber)) {
      throw InputError(fact.where, "A field number is from 1 to 536,870,911, and not from 19,000 to 19,999.");
    }
    members.add_name(field.name, field.where);
    members.add_number(fact, field.name, false);
  }
  if (!type.is(Type::Kind::Taxonomy)) return;
  if (type.terms.empty()) throw InputError(type.where, "An enum needs at least one value.");
  const Fact& first = *find(type.terms.front().facts, Feature::Number);
  if (first.value.integer() != 0 && Features(type.facts)[kEnumType] == "OPEN")
    throw InputError(first.where, "The first value of a proto3 enum must be 0, as that of any open enum.");
  const Fact* aliasing = find(type.facts, Feature::NativeNote, "allow_alias");
  for (const Term& term : type.terms) {
    members.add_name(term.name, term.where);
    members.add_number(*find(term.facts, Feature::Number), term.name,
                       aliasing != nullptr && aliasing->value.is_text("true"));
  }
}

}  // namespace coremodels::protobuf
