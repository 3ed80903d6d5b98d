#pragma once

#include <string>
#include <string_view>

// UTF-8 text by its characters.
namespace coremodels {

bool is_utf8(std::string_view text);
std::size_t count_characters(std::string_view text);
std::string_view first_characters(std::string_view text, std::size_t count);
std::string_view first_bytes(std::string_view text, std::size_t count);  // never cuts a character
std::string abbreviate(std::string_view text, std::size_t characters);
std::u32string code_points(std::string_view text);
void append_code_point(std::string& text, char32_t code);
std::string without_accents(std::string_view text);
std::string fold_case_and_accents(std::string_view text);

// One line that cannot drive a terminal or start a workflow command: control characters are spelled out.
std::string printable(std::string_view text);

}  // namespace coremodels
