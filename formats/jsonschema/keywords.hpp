#pragma once

#include <string_view>
#include <vector>

#include "core/model/schema.hpp"
#include "formats/jsonschema/vocabulary.hpp"

namespace coremodels::jsonschema {

// The well-formed keywords of one schema object. The reader takes each that it understands; what is left becomes a
// native fact, so nothing goes unseen.
class Keywords {
 public:
  // A malformed keyword that bears on validity is an error, unless `lenient`; any other is added to `flaws`.
  Keywords(const Value& schema, Draft draft, bool lenient, Facts& flaws);

  const Value* peek(std::string_view name) const;
  const Member* take(std::string_view name);
  // Takes a keyword that the model has no fact for, or spells another way, and remembers its value.
  const Member* take_verbatim(std::string_view name);
  std::vector<const Member*> take_rest();
  // Moves the keywords that validate into a set of their own.
  Keywords split_off_assertions();
  void remember(const Member& member);

  // Each key in the source's order, with its value where that was remembered and null otherwise.
  Value spelling() const;
  Span where() const { return schema_->where; }
  const Value& schema() const { return *schema_; }

 private:
  const Value* schema_;
  std::vector<const Member*> unread_;
  std::vector<const Member*> remembered_;
};

bool is_schema(const Value& value);

}  // namespace coremodels::jsonschema
