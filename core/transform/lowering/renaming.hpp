#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/transform/format.hpp"
#include "core/transform/tally.hpp"

// --naming and --package.
namespace coremodels {

// The key of a Spelling on each element that was renamed; its value is the name that the source gave.
constexpr const char* kSourceName = "name in the source";

// What became of the names, for the facts that only a format can read.
class Renaming {
 public:
  using Names = std::unordered_map<std::string, std::string>;

  // The new name of a member of the values that `facts` speak of. Those of a field speak of its record.
  std::string field(const Facts& facts, const std::string& name) const;
  // The same for each text of a list.
  void follow(const Facts& facts, Value& names) const;

  struct Former {
    std::string scope;
    std::string name;
  };
  std::map<TypeId, Former> types;  // those that have another name or scope now
  std::unordered_map<const Facts*, const Names*> members;
  bool has_new_names = false;  // otherwise only the package is new
};

// A name that is in that case already stays as it is.
std::string in_case(std::string_view name, Case wanted);

namespace lowering {

// Spells the names of types and fields as the options ask, and moves the types to their package. Keys, rules and
// defaults follow. A second run changes only the names that have been made up since.
void respell(Schema& schema, const Format& target, const EncodeOptions& options, Tally& tally);

// Makes the schema one of no format, if the target would take it for its own and write it as it was spelled.
void detach(Schema& schema, const Format& target);

}  // namespace lowering
}  // namespace coremodels
