#include "core/text/csv.hpp"

#include <csv.h>

#include <algorithm>

#include "core/text/error.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

class Parser {
 public:
  explicit Parser(char separator) {
    constexpr std::size_t kGrowthBytes = std::size_t{1} << 20U;  // the library's buffer grows by a fixed step
    csv_init(&state_, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&state_, static_cast<unsigned char>(separator));
    csv_set_blk_size(&state_, kGrowthBytes);
  }
  ~Parser() { csv_free(&state_); }
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;

  // Returns how many bytes were valid.
  std::size_t feed(std::string_view text) {
    return csv_parse(&state_, text.data(), text.size(), add_cell, end_row, this);
  }
  bool finish() { return csv_fini(&state_, add_cell, end_row, this) == 0; }

  CsvRow row;
  bool is_inside_row = false;

 private:
  static void add_cell(void* text, std::size_t size, void* parser) {
    static_cast<Parser*>(parser)->row.cells.emplace_back(size > 0 ? static_cast<const char*>(text) : "", size);
  }
  static void end_row(int terminator, void* parser) {
    static_cast<Parser*>(parser)->is_inside_row = false;
    static_cast<Parser*>(parser)->row.ends_line = terminator != -1;
  }

  csv_parser state_{};
};

}  // namespace

// The library gives no offsets, and nothing may be thrown through it, so it is fed a line at a time.
void read_csv(const Source& source, std::size_t begin, char separator, const std::function<void(CsvRow&)>& visit) {
  const std::string_view text = source.text();
  const std::string_view blanks = separator == '\t' ? " \r\n" : " \t\r\n";
  Parser parser(separator);
  CsvRow& row = parser.row;
  const auto hand_over = [&] {
    if (std::ranges::any_of(row.cells, [](const std::string& cell) { return !cell.empty(); })) visit(row);
    row.cells.clear();
  };
  for (std::size_t end = begin; begin < text.size(); begin = end) {
    end = end_of_line(text, end);
    const std::string_view line = text.substr(begin, ++end - begin);
    if (!parser.is_inside_row) {
      if (line.find_first_not_of(blanks) == std::string_view::npos) continue;
      row.where = {&source, begin};
      parser.is_inside_row = true;
    }
    if (const std::size_t valid = parser.feed(line); valid < line.size()) {
      throw InputError({&source, begin + valid},
                       "The file is not valid CSV: a value that holds a double quote must be in double quotes, with "
                       "the inner ones doubled.");
    }
    if (!parser.is_inside_row) hand_over();
  }
  if (!parser.finish()) throw InputError(row.where, "The file is not valid CSV: a quote in this row is never closed.");
  hand_over();
}

}  // namespace coremodels
