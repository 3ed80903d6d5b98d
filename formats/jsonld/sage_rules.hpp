#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/model/schema.hpp"

namespace coremodels::jsonld {

// What a field's sms:validationRules say of its values. Without any it is one text.
class SageRules {
 public:
  explicit SageRules(Span where) : values(Shape::of({Primitive::String}, where)) {}

  // Whether the shape now says all that the rule does. A rule that only warns is not applied.
  bool apply(std::string_view rule, Span where);
  // The same for an sms:columnType, such as `integer` or `string_list`.
  bool apply_column_type(std::string_view name);

  Shape values;
  bool is_list = false;

 private:
  bool apply_one(const std::vector<std::string>& words, Span where);
  bool apply_range(const std::vector<std::string>& words, Span where);
};

}  // namespace coremodels::jsonld
