#include "connectors/snowflake/rows.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text/csv.hpp"
#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/json_records.hpp"
#include "core/text/number.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::snowflake {
namespace {

constexpr std::size_t kUnread = SIZE_MAX;
constexpr std::size_t kSchemaCell = 1;  // each query starts with a database, a schema and a name

// Whether `text` is the heading in any letter case, and with spaces or hyphens for its underscores.
bool spells(std::string_view text, std::string_view heading) {
  return std::equal(text.begin(), text.end(), heading.begin(), heading.end(), [](char given, char wanted) {
    return to_upper(given) == wanted || (wanted == '_' && (given == ' ' || given == '-'));
  });
}

// As SnowSQL, Snowflake's unloader and Python write it in CSV.
bool spells_null(std::string_view text) { return is_one_of(text, {"NULL", "null", "\\N", "\\\\N", "None"}); }

class FileReader {
 public:
  FileReader(const Query& query, const Source& source, const std::function<void(const Row&)>& visit)
      : query_(query), source_(source), visit_(visit), row_{query, std::vector<std::string>(deleted_cell() + 1)} {}

  std::size_t read() {
    const std::string_view text = trim(source_.text());
    // For no rows, `snow sql --format csv` prints nothing. An estate with no columns is a failed export, though.
    if (text.empty() && query_.artifact == "columns")
      throw InputError({&source_, 0}, "The file is empty: its export failed.");
    if (text.empty()) return 0;
    const Header header = starts_json_records(text) ? Header{} : find_header();
    if (header.matches == query_.required) {
      read_csv(source_, header.offset, header.separator, [&](CsvRow& line) { add(line); });
    } else if (header.matches > 0 || !read_json_records(source_, [&](const Value& record) { add(record); })) {
      refuse_headings({&source_, header.offset}, header.cells);
    }
    return count_;
  }

 private:
  struct Header {
    std::size_t offset = 0;
    char separator = ',';
    std::vector<std::size_t> cells;
    std::size_t matches = 0;
  };

  // ACCOUNT_USAGE adds this column to any of the queries.
  std::size_t deleted_cell() const { return query_.headings.size(); }

  std::size_t cell_of(std::string_view heading) const {
    heading = trim(heading);
    for (std::size_t cell = 0; cell < query_.headings.size(); ++cell) {
      if (spells(heading, query_.headings[cell])) return cell;
    }
    return spells(heading, "DELETED") ? deleted_cell() : kUnread;
  }

  std::vector<std::size_t> cells_of(const std::vector<std::string>& headings) const {
    std::vector<std::size_t> cells;
    cells.reserve(headings.size());
    for (const std::string& heading : headings) cells.push_back(cell_of(heading));
    return cells;
  }

  std::vector<std::string> missing_from(const std::vector<std::size_t>& cells) const {
    std::vector<std::string> missing;
    for (std::size_t cell = 0; cell < query_.required; ++cell) {
      if (std::find(cells.begin(), cells.end(), cell) == cells.end()) missing.emplace_back(query_.headings[cell]);
    }
    return missing;
  }

  // The first line that has each required heading, which also settles the separator; else the one that has most.
  Header find_header() const {
    constexpr std::size_t kBytesSearched = 1U << 16U;
    const std::string_view text = std::string_view(source_.text()).substr(0, kBytesSearched);
    Header best;
    for (std::size_t begin = 0, end = 0; begin < text.size() && best.matches < query_.required; begin = end + 1) {
      end = std::min(text.find_first_of("\r\n", begin), text.size());
      const std::string line = replace_all(text.substr(begin, end - begin), "\"", "");
      for (const char separator : {',', ';', '\t', '|'}) {
        std::vector<std::size_t> cells = cells_of(split(line, separator));
        const std::size_t matches = query_.required - missing_from(cells).size();
        if (matches > best.matches) best = {begin, separator, std::move(cells), matches};
      }
    }
    return best;
  }

  [[noreturn]] void refuse_headings(Span where, const std::vector<std::size_t>& cells) const {
    throw InputError(where, fmt::format("The file is not the artifact '{}': it has no column {}. If its query failed, "
                                        "run it again, and save the result as JSON, or as CSV with a header.",
                                        query_.artifact, join(missing_from(cells), ", ")));
  }

  void start_row(Span where) {
    for (std::string& cell : row_.cells) cell.clear();
    row_.where = where;
  }

  void set_header(const CsvRow& line) {
    header_ = cells_of(line.cells);
    std::vector<bool> seen(row_.cells.size());
    for (std::size_t at = 0; at < header_.size(); ++at) {
      if (header_[at] == kUnread) continue;
      if (seen[header_[at]]) throw InputError(line.where, fmt::format("Two columns are called {}.", line.cells[at]));
      seen[header_[at]] = true;
    }
  }

  // Exports that were joined into one file repeat the header.
  bool is_header(const CsvRow& line) const {
    const auto is_first_heading = [&](const std::string& cell) { return spells(cell, query_.headings.front()); };
    return std::any_of(line.cells.begin(), line.cells.end(), is_first_heading) &&
           missing_from(cells_of(line.cells)).empty();
  }

  void add(CsvRow& line) {
    if (header_.empty() || is_header(line)) return set_header(line);
    if (line.cells.size() < header_.size() && !line.ends_line) {
      throw InputError(line.where, fmt::format("The last row has {} of {} values: the file was cut short.",
                                               line.cells.size(), header_.size()));
    }
    start_row(line.where);
    for (std::size_t at = 0; at < line.cells.size(); ++at) {
      if (at >= header_.size() && !line.cells[at].empty()) {
        throw InputError(line.where, fmt::format("The row has {} values, and the header {}. Put a value that holds "
                                                 "the separator in double quotes.",
                                                 line.cells.size(), header_.size()));
      }
      if (at >= header_.size() || header_[at] == kUnread) continue;
      const bool is_null = header_[at] >= query_.required && spells_null(line.cells[at]);
      if (!is_null) row_.cells[header_[at]] = std::move(line.cells[at]);
    }
    finish_row();
  }

  void add(const Value& record) {
    if (record.members().size() == 1 && record["status"].is_string()) return;  // of a statement such as USE
    start_row(record.where);
    header_.clear();
    for (const Member& member : record.members()) {
      const std::size_t cell = header_.emplace_back(cell_of(member.key));
      if (cell == kUnread) continue;
      if (member.value.is_array() || member.value.is_object())
        throw InputError(member.value.where, fmt::format("{} must be text or a number.", member.key));
      row_.cells[cell] = member.value.is_boolean() ? compact_json(member.value) : member.value.text();
    }
    if (!missing_from(header_).empty()) refuse(record);
    finish_row();
  }

  [[noreturn]] void refuse(const Value& record) const {
    for (const char* key : {"message", "error", "detail"}) {
      if (record[key].is_null()) continue;
      throw InputError(record[key].where,
                       fmt::format("The file is an error reply, not the artifact '{}': {} Run the query again.",
                                   query_.artifact, abbreviate(compact_json(record[key]), 300)));
    }
    refuse_headings(record.where, header_);
  }

  void finish_row() {
    ++count_;
    const std::string& deleted = row_[deleted_cell()];
    if (!deleted.empty() && !is_one_of(lower_case(trim(deleted)), {"", "false", "no", "n", "0"})) return;
    if (row_[kSchemaCell] == "INFORMATION_SCHEMA") return;
    for (std::size_t cell = 0; cell < query_.required && !query_.required_may_be_null; ++cell) {
      if (row_[cell].empty()) throw InputError(row_.where, fmt::format("The row has no {}.", query_.headings[cell]));
    }
    visit_(row_);
  }

  const Query& query_;
  const Source& source_;
  const std::function<void(const Row&)>& visit_;
  Row row_;
  std::vector<std::size_t> header_;  // the cell that each of the file's columns goes to
  std::size_t count_ = 0;
};

// A spreadsheet may group a whole number's thousands, or give it a fraction of zero.
std::string plain_digits(std::string_view text) {
  const std::size_t point = text.find_last_of(".,");
  if (point != std::string_view::npos && is_one_of(text.substr(point + 1), {"0", "00"})) text = text.substr(0, point);
  std::string digits;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool groups = at > 0 && (text.size() - at) % 4 == 0 && is_one_of(text.substr(at, 1), {",", ".", " ", "'"});
    if (!groups) digits += text[at];
  }
  // It also rounds a large number that it writes with an exponent, so only a small one is taken.
  const std::optional<std::string> scientific =
      digits.find_first_of("eE") != std::string::npos ? json_number(text) : std::nullopt;
  return scientific && Number(*scientific).integer_digits() <= 3 ? Number(*scientific).plain().value_or("") : digits;
}

}  // namespace

std::optional<int> Row::number(std::size_t cell) const {
  if (trim(cells[cell]).empty()) return std::nullopt;
  if (const std::optional<int> value = parse_integer<int>(plain_digits(trim(cells[cell]))); value >= 0) return value;
  throw InputError(where, fmt::format("{} must be a whole number in plain digits, not '{}'.", query.headings[cell],
                                      abbreviate(cells[cell], 40)));
}

std::optional<bool> Row::flag(std::size_t cell) const {
  const std::string word = lower_case(trim(cells[cell]));
  if (word.empty()) return std::nullopt;
  if (is_one_of(word, {"yes", "y", "true", "1"})) return true;
  if (is_one_of(word, {"no", "n", "false", "0"})) return false;
  throw InputError(where,
                   fmt::format("{} must be YES or NO, not '{}'.", query.headings[cell], abbreviate(cells[cell], 40)));
}

std::vector<std::size_t> read_rows(const Query& query, const std::vector<Artifact>& artifacts,
                                   const std::function<void(const Row&)>& visit) {
  std::vector<std::size_t> counts;
  for (const Artifact& artifact : artifacts) {
    if (artifact.name == query.artifact) counts.push_back(FileReader(query, *artifact.source, visit).read());
  }
  return counts;
}

std::string subject_at(const Row& row, std::size_t first) {
  return subject_part(row[first]) + "." + subject_part(row[first + 1]) + "." + subject_part(row[first + 2]);
}

}  // namespace coremodels::snowflake
