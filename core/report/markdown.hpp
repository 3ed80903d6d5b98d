#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace coremodels::markdown {

// Users' text on one line, where it can open no tag, link, emphasis or table cell.
std::string text(std::string_view raw);
// Each cell is made text.
std::string row(const std::vector<std::string>& cells);
std::string table_head(const std::vector<std::string>& titles);
// In a fence that nothing inside can close.
std::string code_block(std::string_view content, std::string_view language);
// Markdown that the reader opens with a click. `summary` is not users' text.
std::string folded(std::string_view summary, std::string_view content);

}  // namespace coremodels::markdown
