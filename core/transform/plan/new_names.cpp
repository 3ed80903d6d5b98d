#include "core/transform/plan/new_names.hpp"

#include <algorithm>

#include "core/model/naming.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

std::string in_style_of(const Type& record, std::string pascal) {
  const auto any_name = [&](auto test) {
    return std::ranges::any_of(record.elements, [&](const Element& e) { return test(e.name); });
  };
  const bool has_lower = any_name([](const std::string& name) { return name != upper_case(name); });
  const bool has_upper = any_name([](const std::string& name) { return name != lower_case(name); });
  if (!has_upper) return snake_case(pascal);
  if (!has_lower) return upper_case(snake_case(pascal));
  if (any_name([](const std::string& name) { return is_lower(name[0]); })) pascal[0] = to_lower(pascal[0]);
  return pascal;
}

}  // namespace

std::optional<std::string> name_from_target_id(const std::string& id, TypeId owner, const Catalogue& source) {
  const Entry& type = source.type(owner);
  const Entry* known = source.find(id);
  if (known != nullptr && known->is_element() && known->type_id == owner) return known->name();
  for (const std::string& start : {type.type->path, type.type->qualified_name(), type.name(), type.id}) {
    if (id.starts_with(start + ".")) return id.substr(start.size() + 1);
  }
  const std::string& stem = source.stem(owner);
  const bool continues_stem = id.starts_with(stem) && (is_upper(id[stem.size()]) || is_digit(id[stem.size()]));
  if (id.find('.') != std::string::npos) return std::nullopt;
  if (continues_stem) return in_style_of(*type.type, id.substr(stem.size()));
  return known != nullptr && known->is_element() ? std::nullopt : std::optional(id);
}

}  // namespace coremodels
