#include "core/graph/text_form.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>
#include <unordered_set>

#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

constexpr const char* kHeader = "coremodels";
constexpr std::size_t kKeyParts = 6;

bool is_conflict_marker(std::string_view line) {
  return line.starts_with("<<<<<<<") || line.starts_with("=======") || line.starts_with(">>>>>>>") ||
         line.starts_with("|||||||");
}

void check_header(const Value& record) {
  const std::optional<std::int64_t> version =
      record[kHeader].is_text("graph") ? record["version"].integer() : std::nullopt;
  if (!version) throw InputError(record.where, "The file is not a coremodels graph.");
  if (*version > kGraphVersion) throw InputError(record.where, newer_version_message(*version));
}

Row row_of(const Value& record) {
  const std::vector<Value>& parts = record["key"].items();
  const bool is_key = !parts.empty() && parts.size() <= kKeyParts &&
                      std::all_of(parts.begin(), parts.end(), [](const Value& part) { return part.is_string(); });
  if (!is_key || record.find("value") == nullptr)
    throw InputError(record.where, "The graph is damaged: a record is an object with a 'key' and a 'value'.");
  std::vector<std::string> key = record["key"].texts();
  key.resize(kKeyParts);
  return {key[0], key[1], key[2], key[3], key[4], key[5], compact_json(record["value"])};
}

std::string key_of(const Row& row) {
  std::vector<std::string> key{row.project, row.estate, row.dataset, row.kind, row.part, row.name};
  while (key.back().empty()) key.pop_back();
  return compact_json(Value::strings(key));
}

}  // namespace

std::string newer_version_message(std::int64_t version) {
  return fmt::format("The graph has format version {}, and this coremodels reads up to {}. Upgrade coremodels.",
                     version, kGraphVersion);
}

bool is_text_form(const std::string& path) { return lower_case(path).ends_with(".jsonl"); }

void read_text_form(const Source& source, const std::function<void(const Row&)>& visit) {
  const std::string_view text = source.text();
  bool has_header = false;
  std::unordered_set<std::string> keys;
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    end = std::min(text.find('\n', begin), text.size());
    const std::string_view line = text.substr(begin, end - begin);
    if (trim(line).empty()) continue;
    if (is_conflict_marker(line)) {
      throw InputError({&source, begin},
                       "The graph holds a merge conflict. Keep one side of it, then run `coremodels accept` or "
                       "`import` again for the other.");
    }
    const Value record = parse_json(source, begin, end);
    if (!std::exchange(has_header, true)) {
      check_header(record);
      continue;
    }
    const Row row = row_of(record);
    if (!keys.insert(key_of(row)).second)
      throw InputError(record.where, "The graph has this key twice, as when both sides of a merge are kept. Keep one.");
    visit(row);
  }
}

std::string text_form_of(const std::vector<Row>& rows) {
  std::vector<std::string> lines{compact_json(Value::object({{kHeader, "graph"}, {"version", kGraphVersion}}))};
  for (const Row& row : rows) lines.push_back(fmt::format(R"({{"key":{},"value":{}}})", key_of(row), row.value));
  std::sort(lines.begin(), lines.end());
  return join(lines, "\n") + "\n";
}

FolderLock::FolderLock(const std::string& file)
    : descriptor_(open(std::filesystem::absolute(file).parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  if (descriptor_ >= 0 && flock(descriptor_, LOCK_EX) == 0) return;
  const std::string cause = std::generic_category().message(errno);
  if (descriptor_ >= 0) close(descriptor_);
  throw InputError::in_file(file, fmt::format("Cannot use the graph: {}.", cause));
}

FolderLock::~FolderLock() { close(descriptor_); }

}  // namespace coremodels
