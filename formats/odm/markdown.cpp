#include "formats/odm/markdown.hpp"

#include <algorithm>
#include <utility>

#include "core/text/strings.hpp"

namespace coremodels::odm {
namespace {

using Kind = Block::Kind;
constexpr std::size_t kNone = std::string_view::npos;

struct Line {
  std::string_view text;  // trimmed
  std::size_t start;
};

bool is_made_of(std::string_view text, std::string_view characters) {
  return !text.empty() && text.find_first_not_of(characters) == kNone;
}

bool is_table_rule(std::string_view text) {
  return is_made_of(text, "|-:= \t") && text.find('|') != kNone && text.find_first_of("-=") != kNone;
}

// A bar inside backticks is meant as text, though Markdown would split there.
std::vector<std::string> cells_of(std::string_view row) {
  const bool has_whole_spans = std::count(row.begin(), row.end(), '`') % 2 == 0;
  std::vector<std::string> cells(1);
  bool in_code = false;
  for (std::size_t at = row.starts_with('|') ? 1 : 0; at < row.size(); ++at) {
    in_code ^= has_whole_spans && row[at] == '`';
    if (row.substr(at).starts_with("\\|")) {
      cells.back() += row[++at];
    } else if (row[at] != '|' || in_code) {
      cells.back() += row[at];
    } else if (at + 1 < row.size()) {
      cells.emplace_back();
    }
  }
  for (std::string& cell : cells) cell = std::string(trim(cell));
  return cells;
}

class BlockReader {
 public:
  explicit BlockReader(const Source& source) : source_(source) {
    const std::string_view text = source.text();
    for (std::size_t start = 0; start < text.size();) {
      const std::size_t end = end_of_line(text, start);
      lines_.push_back({trim(text.substr(start, end - start)), start});
      start = end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
    }
  }

  std::vector<Block> read() {
    while (next_ < lines_.size()) {
      const std::string_view text = line(next_);
      if (text.empty() || is_made_of(text, "-*_= ")) {
        ++next_;
      } else if (text.starts_with("<!--")) {
        while (next_ < lines_.size() && line(next_).find("-->") == kNone) ++next_;
        ++next_;
      } else if (is_fence(text)) {
        read_code();
      } else if (text.starts_with('#') || is_underlined(next_)) {
        read_heading();
      } else if (starts_table(next_)) {
        read_table();
      } else {
        read_paragraph();
      }
    }
    return std::move(blocks_);
  }

 private:
  static bool is_fence(std::string_view text) { return text.starts_with("```") || text.starts_with("~~~"); }
  std::string_view line(std::size_t at) const { return at < lines_.size() ? lines_[at].text : ""; }
  Span start_of(std::size_t at) const {
    return {&source_, at < lines_.size() ? lines_[at].start : source_.text().size()};
  }

  // A rule under a sentence is more often meant as a rule than as the mark of a heading.
  bool is_underlined(std::size_t at) const {
    const bool is_title = !line(at).ends_with('.') && line(at).find('|') == kNone;
    return is_title && (is_made_of(line(at + 1), "=") || is_made_of(line(at + 1), "-"));
  }

  bool starts_table(std::size_t at) const {
    return line(at).starts_with('|') || (line(at).find('|') != kNone && is_table_rule(line(at + 1)));
  }

  void read_code() {
    const std::string_view opening = line(next_++);
    const std::string_view fence = opening.substr(0, opening.find_first_not_of(opening.front()));
    const std::string_view info = trim(opening.substr(fence.size()));
    Block code{.kind = Kind::Code, .where = start_of(next_), .language = lower_case(info.substr(0, info.find(' ')))};
    while (next_ < lines_.size() && !(line(next_).starts_with(fence) && is_made_of(line(next_), "`~"))) ++next_;
    code.text = source_.text().substr(code.where.offset, start_of(next_++).offset - code.where.offset);
    blocks_.push_back(std::move(code));
  }

  void read_heading() {
    const Span where = start_of(next_);
    std::string_view text = line(next_++);
    std::size_t level = std::min(text.find_first_not_of('#'), text.size());
    text.remove_prefix(level);
    if (level == 0) level = line(next_++).starts_with('=') ? 1 : 2;
    blocks_.push_back({Kind::Heading, where, std::string(trim(text.substr(0, text.find_last_not_of('#') + 1))), level});
  }

  // Blank lines between its rows do not end a table; the head of another does.
  void read_table() {
    Block table{Kind::Table, start_of(next_)};
    for (bool follows_gap = false; next_ < lines_.size(); ++next_) {
      const std::string_view text = line(next_);
      if (text.empty() || text.starts_with("<!--")) {
        follows_gap = true;
        if (text.empty() || text.ends_with("-->")) continue;
        break;
      }
      const bool is_row =
          follows_gap ? text.starts_with('|') && !is_table_rule(line(next_ + 1)) : text.find('|') != kNone;
      if (!is_row || text.starts_with('#')) break;
      if (!is_table_rule(text)) table.rows.push_back({cells_of(text), start_of(next_)});
      follows_gap = false;
    }
    if (!table.rows.empty()) blocks_.push_back(std::move(table));
  }

  void read_paragraph() {
    Block paragraph{Kind::Paragraph, start_of(next_), std::string(line(next_))};
    for (++next_;
         !line(next_).empty() && !line(next_).starts_with('#') && !is_fence(line(next_)) && !starts_table(next_);
         ++next_) {
      if (!is_made_of(line(next_), "-*_= ")) paragraph.text += "\n" + std::string(line(next_));
    }
    blocks_.push_back(std::move(paragraph));
  }

  const Source& source_;
  std::vector<Line> lines_;
  std::size_t next_ = 0;
  std::vector<Block> blocks_;
};

}  // namespace

std::vector<Block> read_blocks(const Source& source) { return BlockReader(source).read(); }

std::string plain_text(std::string_view markdown) {
  std::string text;
  std::size_t link = kNone;  // where the `[` of an open link is in `text`
  const std::size_t last_parenthesis = markdown.rfind(')');
  bool in_code = false;
  for (std::size_t at = 0; at < markdown.size(); ++at) {
    const std::string_view rest = markdown.substr(at);
    in_code ^= rest.front() == '`';
    if (!in_code && rest.starts_with("**")) {
      ++at;
    } else if (!in_code && (rest.starts_with("\\_") || rest.starts_with("\\*"))) {
      text += markdown[++at];
    } else if (!in_code && link != kNone && rest.starts_with("](") && last_parenthesis != kNone &&
               last_parenthesis > at) {
      text.erase(std::exchange(link, kNone), 1);
      at = markdown.find(')', at);
    } else {
      if (!in_code && rest.front() == '[') link = text.size();
      text += rest.front();
    }
  }
  for (const char* tag : {"<br>", "<br/>", "<br />"}) text = replace_all(text, tag, "\n");
  return std::string(trim(text));
}

std::vector<std::string> code_spans(std::string_view markdown) {
  const std::vector<std::string> parts = split(markdown, '`');
  std::vector<std::string> spans;
  for (std::size_t at = 1; at + 1 < parts.size(); at += 2) {
    if (!trim(parts[at]).empty()) spans.emplace_back(trim(parts[at]));
  }
  return spans;
}

}  // namespace coremodels::odm
