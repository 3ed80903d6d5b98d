#pragma once

#include <filesystem>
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

std::filesystem::path home_folder();
// The folder that an XDG variable names, or else its usual place in the home folder.
std::filesystem::path user_folder(const char* variable, std::string_view usual);

}  // namespace coremodels
