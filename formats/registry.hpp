#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/transform/format.hpp"

namespace coremodels {

std::span<const Format> all_formats();

// By name or alias, in any letter case. Each refuses a format that cannot serve, and lists those that can.
const Format& source_format(std::string_view name);
const Format& target_format(std::string_view name);
// By the file's extension and content. `flag` is how the user can settle it.
const Format& detect_format(const Source& source, std::string_view flag = "--from");
bool has_source_extension(std::string_view path, const Format* only);
// Whether files of many other kinds have such a name, so that only the content shows it to be a schema.
bool may_be_unrelated(std::string_view path, const Format* only);
bool is_recognised(const Source& source, const Format* only);

// Says in the model's terms what the schema's format spells in its own way, unless the target spells it alike.
void translate_for(const Format& target, Schema& schema);

// Checks a --vendor or --target-version against the format's row. An empty vendor becomes the default.
std::string checked_vendor(const Format& format, std::string_view vendor);
std::string checked_version(const Format& format, std::string_view version);

}  // namespace coremodels
