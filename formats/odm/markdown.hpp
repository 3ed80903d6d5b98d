#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/text/source.hpp"

// As much of Markdown as a data model is written in.
namespace coremodels::odm {

struct Row {
  std::vector<std::string> cells;
  Span where;
};

struct Block {
  enum class Kind : std::uint8_t { Heading, Paragraph, Table, Code };

  Kind kind;
  Span where;  // of Code: its first line after the fence
  std::string text{};
  std::size_t level = 0;    // Heading
  std::string language{};   // Code, in lower case
  std::vector<Row> rows{};  // Table; the first is its head
};

std::vector<Block> read_blocks(const Source& source);

// Without emphasis and the addresses of links. Code keeps its backticks.
std::string plain_text(std::string_view markdown);
// What stands between each pair of backticks.
std::vector<std::string> code_spans(std::string_view markdown);

}  // namespace coremodels::odm
