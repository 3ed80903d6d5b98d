#pragma once

#include "cli/mcp/entities/catalog.hpp"

namespace coremodels::mcp {

// The reply of a `download`. A local server saves the file, and a remote one hands it over.
Value deliver(const std::string& bytes, const std::string& extension, const Execution& execution);

// By the leading bytes, and else by the media type; empty where neither tells.
std::string extension_of(std::string_view bytes, std::string_view media_type);

}  // namespace coremodels::mcp
