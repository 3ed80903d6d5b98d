#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/transform/tally.hpp"
#include "formats/shex/notation.hpp"

// Annotations and semantic actions as facts, and back.
namespace coremodels::shex {

// `// sh:name "..."`: the name of a field or a type, where its IRI does not end in it.
const Annotation* stated_name(const Trailer& trailer);
// A stated name that another node had first stays a mere annotation.
inline const Annotation* if_taken(const Annotation* stated, const std::string& name) {
  return stated != nullptr && stated->object.text == name ? stated : nullptr;
}

// All but `skipped`.
void read_trailer(const Trailer& trailer, const Annotation* skipped, const Notation& notation, Facts& facts);

// The literal for a string, a number or a boolean.
std::optional<std::string> literal_of(const Value& value);

class TrailerWriter {
 public:
  TrailerWriter(Notation& notation, Tally& tally, bool is_native)
      : notation_(notation), tally_(tally), is_native_(is_native) {}

  std::string name(std::string_view name);
  // One text for each annotation and action. `written` are the facts that have another place.
  std::vector<std::string> write(const Facts& facts, std::initializer_list<const Fact*> written = {});

 private:
  std::vector<std::string> objects_of(const Fact& fact, const Value& spelling);

  Notation& notation_;
  Tally& tally_;
  bool is_native_;
};

}  // namespace coremodels::shex
