#include "core/graph/text_form.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/text/digest.hpp"
#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

// The four kinds of line, which sort in this order. Records have the key "key".
constexpr const char* kHeader = "coremodels";
constexpr const char* kListed = "holds";
constexpr const char* kTrailer = "last";
constexpr const char* kSeal = "seal";  // a kind of record
constexpr std::size_t kKeyParts = 6;

constexpr std::string_view kRestore =
    "Restore it from git. After a merge, take one side's whole file, and run the other's `accept` or `import` again.";

bool is_conflict_marker(std::string_view line) {
  return line.starts_with("<<<<<<<") || line.starts_with("=======") || line.starts_with(">>>>>>>") ||
         line.starts_with("|||||||");
}

std::int64_t version_in(const Value& header) {
  const std::optional<std::int64_t> version =
      header[kHeader].is_text("graph") ? header["version"].integer() : std::nullopt;
  if (!version) throw InputError(header.where, "The file is not a coremodels graph.");
  if (*version > kGraphVersion) throw InputError(header.where, newer_version_message(*version));
  return *version;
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
  while (!key.empty() && key.back().empty()) key.pop_back();
  return compact_json(Value::strings(key));
}

// The records of one project, estate and dataset. A line at the top of the file lists it, and its seal stands among
// its own lines, so a branch changes no line of a block that it does not touch.
using BlockName = std::vector<std::string>;
struct Block {
  std::string digest() const { return digest16(join({keys.begin(), keys.end()}, "\n")); }

  std::set<std::string> keys;  // not the values, so that changes to two of them still merge
  std::string seal;
  bool is_listed = false;
  Span where;
};

class Reader {
 public:
  Reader(const Source& source, const std::function<void(const Row&)>& visit) : source_(source), visit_(visit) {}

  void run() {
    const std::string_view text = source_.text();
    for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
      end = std::min(text.find('\n', begin), text.size());
      const std::string_view line = text.substr(begin, end - begin);
      if (is_conflict_marker(line))
        throw InputError({&source_, begin}, fmt::format("The graph holds a merge conflict. {}", kRestore));
      if (!trim(line).empty()) read_line(parse_stored_json(source_, begin, end));
    }
    if (version_ == 1) return check_frames();
    if (!has_trailer_) refuse({&source_, text.size()}, "is cut short");
    for (const auto& [name, block] : blocks_) {
      if (!block.is_listed || block.seal != block.digest()) refuse_block(name, block);
    }
  }

 private:
  void read_line(const Value& line) {
    if (version_ == 0) {
      version_ = version_in(line);
    } else if (line[kTrailer].is_true()) {
      has_trailer_ = true;
    } else if (line[kListed].items().size() == 3) {
      block_at(line[kListed].texts(), line.where).is_listed = true;
    } else {
      read_record(line);
    }
  }

  void read_record(const Value& record) {
    Row row = row_of(record);
    Block& block = block_at({row.project, row.estate, row.dataset}, record.where);
    const bool is_new = row.kind == kSeal ? std::exchange(block.seal, record["value"].text()).empty()
                                          : block.keys.insert(key_of(row)).second;
    if (!is_new) refuse(record.where, "has this key twice, as when both sides of a merge are kept");
    if (row.kind == kSeal) return;
    if (version_ == 1) migrate(row);
    visit_(row);
  }

  Block& block_at(const BlockName& name, Span where) {
    Block& block = blocks_[name];
    if (block.keys.empty()) block.where = where;
    return block;
  }

  // Version 1 has no seals, but the lines of each dataset stand between these two.
  void check_frames() const {
    for (const auto& [name, block] : blocks_) {
      const auto has = [&](const char* kind) { return block.keys.contains(key_of({name[0], name[1], name[2], kind})); };
      const bool is_framed = has("dataset") && has("uid");
      if (!name[2].empty() && !is_framed && (has("dataset") || has("uid") || has("type"))) refuse_block(name, block);
    }
  }

  [[noreturn]] static void refuse_block(const BlockName& name, const Block& block) {
    const auto last = std::find_if(name.rbegin(), name.rend(), [](const std::string& part) { return !part.empty(); });
    refuse(block.where,
           fmt::format("has lost or gained lines of {}", last == name.rend() ? "its projects" : "'" + *last + "'"));
  }

  [[noreturn]] static void refuse(Span where, std::string_view fault) {
    throw InputError(where, fmt::format("The graph {}. {}", fault, kRestore));
  }

  const Source& source_;
  const std::function<void(const Row&)>& visit_;
  std::int64_t version_ = 0;
  bool has_trailer_ = false;
  std::map<BlockName, Block> blocks_;
};

}  // namespace

bool is_text_form(const std::string& path) { return lower_case(path).ends_with(".jsonl"); }

void read_text_form(const Source& source, const std::function<void(const Row&)>& visit) { Reader(source, visit).run(); }

std::string text_form_of(const std::vector<Row>& rows) {
  std::vector<std::string> lines{compact_json(Value::object({{kHeader, "graph"}, {"version", kGraphVersion}})),
                                 compact_json(Value::object({{kTrailer, true}}))};
  const auto add_record = [&](const std::string& key, const std::string& value) {
    lines.push_back(fmt::format(R"({{"key":{},"value":{}}})", key, value));
  };
  std::map<BlockName, Block> blocks;
  for (const Row& row : rows)
    add_record(*blocks[{row.project, row.estate, row.dataset}].keys.insert(key_of(row)).first, row.value);
  for (const auto& [name, block] : blocks) {
    lines.push_back(compact_json(Value::object({{kListed, Value::strings(name)}})));
    add_record(key_of({name[0], name[1], name[2], kSeal}), compact_json(block.digest()));
  }
  std::sort(lines.begin(), lines.end());
  return join(lines, "\n") + "\n";
}

}  // namespace coremodels
