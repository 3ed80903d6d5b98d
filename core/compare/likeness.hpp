#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/compare/side.hpp"

// Quick ways to see that two things are the same, or may be versions of one.
namespace coremodels::comparison {

// Equal for two that say the same in the same words, all the way down.
std::string digest_of(Side& side, const Fact& fact);
std::string digest_of(Side& side, const Condition& condition);
std::string digest_of(Side& side, const Branch& branch);

// Whether the two are alike in all but prose. False where a reference would have to be followed.
bool are_plainly_same(const Side& one, const Element& its, const Side& other, const Element& others);
bool are_plainly_same(const Side& one, const Shape& its, const Side& other, const Shape& others);

// Whether a reader's type takes data of the writer's by its name or an alias. Namespaces count only in an alias.
bool answers_to(const Type& reader, const Type& writer);
// For each of `before`, the place in `after` of the type with its full name or, `loosely`, an alias or its simple name.
std::vector<std::optional<std::size_t>> pair_by_name(const std::vector<const Type*>& before,
                                                     const std::vector<const Type*>& after, bool loosely);
std::vector<std::string> aliases_in(const Facts& facts);

// Names that are new, by the digest of what they name: one of them may be what a lost name has become.
class Newcomers {
 public:
  void add(const std::string& digest, const std::string& name) { names_[digest].push_back(name); }
  std::string hint_for(const std::string& digest, const std::string& lost) const;

 private:
  std::map<std::string, std::vector<std::string>> names_;
};

}  // namespace coremodels::comparison
