#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/text/source.hpp"

namespace coremodels {

// Bytes become text here alone: UTF-8, or the encoding that a byte-order mark declares.
std::unique_ptr<Source> source_from_bytes(std::string name, std::string_view bytes);
// `-` is standard input.
std::unique_ptr<Source> read_source(const std::string& path);
std::optional<std::string> read_bytes_if_present(const std::string& path);
// The file holds either its old bytes or all of the new ones.
void write_atomically(const std::string& path, std::string_view bytes);

}  // namespace coremodels
