#pragma once

#include <set>
#include <string>
#include <vector>

#include "formats/common/api/operation.hpp"

// One spelling for all that is the same on the wire.
namespace coremodels::api {

// `/pets/{}` for `/pets/{id}`. `names` gets those that were taken out.
std::string without_variables(const std::string& path, std::vector<std::string>* names = nullptr);
// In lower case, with no blank and no charset.
std::string plain_media_type(const std::string& media_type);
// `text/*` covers `text/csv`.
bool covers_media_type(const std::string& range, const std::string& media_type);
// How a value becomes text. With `is_scalar`, most styles are one.
std::string style_of(const Schema& schema, const Parameter& parameter, bool is_scalar);
// The fields of a form that are no scalars.
std::set<std::string> composite_fields(const Schema& schema, const Shape& form);
// Of those among `fields` that are not sent in the usual style.
Value styles_of_fields(const Value& encoding, const std::set<std::string>& fields);
Value media_types_of_fields(const Value& encoding);
// Sorted, and with each variable's default.
Value urls_of(const Value& servers);

}  // namespace coremodels::api
