#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/text/source.hpp"

namespace coremodels {

// Bytes become text here alone: in the encoding that a byte-order mark declares, else in `encoding`, else UTF-8. A
// file with a byte that is not valid there is refused once its text is asked for.
std::unique_ptr<Source> source_from_bytes(std::string name, std::string_view bytes, const std::string& encoding = "");
// Refuses a name that is no known encoding's.
void require_encoding(const std::string& encoding);
// `-` is standard input. The file is then protected from being an output.
std::unique_ptr<Source> read_source(const std::string& path, const std::string& encoding = "");
// The same for a file that may yet be an output: a hint, or one that is only looked at to see what it is.
std::unique_ptr<Source> peek_source(const std::string& path, const std::string& encoding = "");
std::optional<std::string> read_bytes_if_present(const std::string& path);

// The same however the file is reached, and it need not exist. Empty where it cannot be told.
std::filesystem::path real_path_of(const std::filesystem::path& path);
std::filesystem::path home_folder();
// The folder that an XDG variable names, or else its usual place in the home folder.
std::filesystem::path user_folder(const char* variable, std::string_view usual);

}  // namespace coremodels
