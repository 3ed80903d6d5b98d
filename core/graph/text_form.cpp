#include "core/graph/text_form.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <tuple>
#include <unordered_set>

#include "core/graph/sealed_block.hpp"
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

Row row_in(const Value& record) {
  const std::vector<Value>& parts = record["key"].items();
  const bool is_key = !parts.empty() && parts.size() <= kKeyParts &&
                      std::all_of(parts.begin(), parts.end(), [](const Value& part) { return part.is_string(); });
  if (!is_key || record.find("value") == nullptr)
    throw InputError(record.where, "The graph is damaged: a record is an object with a 'key' and a 'value'.");
  std::vector<std::string> key = record["key"].texts();
  key.resize(kKeyParts);
  return {key[0], key[1], key[2], key[3], key[4], key[5], compact_json(record["value"])};
}

std::string key_of(const RowView& row) {
  const std::array parts{row.project, row.estate, row.dataset, row.kind, row.part, row.name};
  std::size_t count = parts.size();
  while (count > 0 && parts.at(count - 1).empty()) --count;
  std::string key = "[";
  for (std::size_t at = 0; at < count; ++at) append_json_string(key += at > 0 ? "," : "", parts.at(at));
  return key += ']';
}

struct Record {
  std::string_view key;  // as `key_of` spells it
  RowView row;
};

// Nearly all lines are as we wrote them, and have no escape in their keys. Whether the value is JSON is not asked.
std::optional<Record> split_record(std::string_view line) {
  constexpr std::string_view kBeforeKey = R"({"key":)";
  constexpr std::string_view kBeforeValue = R"(],"value":)";
  if (!line.starts_with(R"({"key":[")") || !line.ends_with('}')) return std::nullopt;
  std::array<std::string_view, kKeyParts> parts;
  std::size_t at = kBeforeKey.size();
  for (std::string_view& part : parts) {
    const std::size_t begin = at += 2;
    while (at < line.size() && line[at] != '"' && line[at] != '\\' && !is_control(line[at])) ++at;
    if (at == line.size() || line[at] != '"') break;
    part = line.substr(begin, at++ - begin);
    if (line.substr(at).starts_with(",\"")) continue;
    if (part.empty() || !line.substr(at).starts_with(kBeforeValue)) break;
    std::string_view value = line.substr(at + kBeforeValue.size());
    value.remove_suffix(1);
    return Record{line.substr(kBeforeKey.size(), at + 1 - kBeforeKey.size()),
                  {parts[0], parts[1], parts[2], parts[3], parts[4], parts[5], value}};
  }
  return std::nullopt;
}

[[noreturn]] void refuse_text(Span where, std::string_view fault) {
  throw InputError(where, fmt::format("The graph {}. {}", fault, kRestore));
}

[[noreturn]] void refuse_block(const BlockName& name, const SealedBlock& block) {
  const auto last = std::find_if(name.rbegin(), name.rend(), [](std::string_view part) { return !part.empty(); });
  refuse_text(block.where, last == name.rend() ? "has lost or gained lines of its projects"
                                               : fmt::format("has lost or gained lines of '{}'", *last));
}

}  // namespace

class TextForm::Reader {
 public:
  explicit Reader(TextForm& form) : form_(form), source_(*form.source_) {}

  void run() {
    const std::string_view text = source_.text();
    for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
      end = std::min(text.find('\n', begin), text.size());
      std::string_view line = text.substr(begin, end - begin);
      if (line.ends_with('\r')) line.remove_suffix(1);
      const bool may_be_plain = version_ > 1 || (version_ == 1 && line.find("://") == std::string_view::npos);
      if (const auto record = may_be_plain ? split_record(line) : std::nullopt;
          record && is_compact(record->row.value)) {
        if (admit(*record, {&source_, begin})) add(record->row);
      } else if (is_conflict_marker(line)) {
        throw InputError({&source_, begin}, fmt::format("The graph holds a merge conflict. {}", kRestore));
      } else if (!trim(line).empty()) {
        read_line(parse_stored_json(source_, begin, end));
      }
    }
    if (version_ == 1) return check_frames();
    if (!has_trailer_) refuse_text({&source_, text.size()}, "is cut short");
    for (const auto& [name, block] : blocks_) {
      if (!block.is_listed || block.seal != block.digest()) refuse_block(name, block);
    }
  }

 private:
  // Most fields have one of a few definitions.
  bool is_compact(std::string_view value) {
    constexpr std::size_t kMostRemembered = 4096;
    if (compact_.contains(value)) return true;
    try {
      if (compact_json(parse_stored_json(value)) != value) return false;
    } catch (const InputError&) {
      return false;  // reading the whole line tells where
    }
    if (compact_.size() == kMostRemembered) compact_.clear();
    compact_.insert(value);
    return true;
  }

  std::string_view keep(std::string text) { return form_.respelled_.emplace_back(std::move(text)); }

  RowView keep(const Row& row) {
    return {keep(row.project), keep(row.estate), keep(row.dataset), keep(row.kind),
            keep(row.part),    keep(row.name),   keep(row.value)};
  }

  void read_line(const Value& line) {
    if (version_ == 0) {
      version_ = version_in(line);
    } else if (line[kTrailer].is_true()) {
      has_trailer_ = true;
    } else if (const std::vector<Value>& name = line[kListed].items(); name.size() == 3) {
      block_at({keep(name[0].text()), keep(name[1].text()), keep(name[2].text())}, line.where).is_listed = true;
    } else {
      Row row = row_in(line);
      const RowView kept = keep(row);
      if (admit({keep(key_of(kept)), kept}, line.where)) add(version_ == 1 && migrate(row) ? keep(row) : kept);
    }
  }

  // Counts the record to its block, and says whether it is a row of the graph.
  bool admit(const Record& record, Span where) {
    const RowView& row = record.row;
    SealedBlock& block = block_at({row.project, row.estate, row.dataset}, where);
    const bool is_seal = row.kind == kSeal;
    const bool is_new =
        is_seal ? std::exchange(block.seal, parse_stored_json(row.value).text()).empty() : block.add(record.key);
    if (!is_new) refuse_text(where, "has this key twice, as when both sides of a merge are kept");
    return !is_seal;
  }

  void add(const RowView& row) {
    const GroupName name{row.project, row.kind, row.estate, row.dataset};
    if (group_ == nullptr || group_->first != name) group_ = &*form_.groups_.try_emplace(name).first;
    group_->second.push_back({row.part, row.name, row.value});
  }

  SealedBlock& block_at(const BlockName& name, Span where) {
    if (block_ == nullptr || block_->first != name) block_ = &*blocks_.try_emplace(name).first;
    if (!block_->second.has_keys()) block_->second.where = where;
    return block_->second;
  }

  // Version 1 has no seals, but the lines of each dataset stand between these two.
  void check_frames() const {
    for (const auto& [name, block] : blocks_) {
      const auto has = [&](const char* kind) { return block.has(key_of({name[0], name[1], name[2], kind})); };
      const bool is_framed = has("dataset") && has("uid");
      if (!name[2].empty() && !is_framed && (has("dataset") || has("uid") || has("type"))) refuse_block(name, block);
    }
  }

  TextForm& form_;
  const Source& source_;
  std::int64_t version_ = 0;
  bool has_trailer_ = false;
  std::map<BlockName, SealedBlock> blocks_;
  std::unordered_set<std::string_view> compact_;
  // Those of the line before, which are mostly those of this one.
  std::pair<const BlockName, SealedBlock>* block_ = nullptr;
  std::pair<const GroupName, std::vector<Entry>>* group_ = nullptr;
};

TextForm::TextForm(std::unique_ptr<Source> source) : source_(std::move(source)) {
  Reader(*this).run();
  const auto key_within = [](const Entry& entry) { return std::tie(entry.part, entry.name); };
  for (auto& [name, entries] : groups_) {
    if (std::ranges::adjacent_find(entries, std::greater_equal(), key_within) == entries.end()) continue;
    // Keys of version 1 may have differed in their passwords alone. The last one counts.
    std::ranges::reverse(entries);
    std::ranges::stable_sort(entries, {}, key_within);
    entries.erase(std::ranges::unique(entries, {}, key_within).begin(), entries.end());
  }
}

void TextForm::view(std::initializer_list<std::string_view> prefix, const VisitRow& visit) const {
  GroupName first;
  const std::span wanted(prefix);
  const std::size_t known = std::min(wanted.size(), first.size());
  std::ranges::copy(wanted.first(known), first.begin());
  for (auto group = groups_.lower_bound(first); group != groups_.end(); ++group) {
    const auto& [project, kind, estate, dataset] = group->first;
    if (!std::ranges::equal(wanted.first(known), std::span(group->first).first(known))) break;
    for (const Entry& entry : group->second) {
      const std::array rest{entry.part, entry.name};
      if (std::equal(prefix.begin() + known, prefix.end(), rest.begin()))
        visit({project, estate, dataset, kind, entry.part, entry.name, entry.value});
    }
  }
}

bool is_text_form(const std::string& path) { return lower_case(path).ends_with(".jsonl"); }

std::string text_form_of(const std::vector<Row>& rows) {
  std::vector<std::string> lines{compact_json(Value::object({{kHeader, "graph"}, {"version", kGraphVersion}})),
                                 compact_json(Value::object({{kTrailer, true}}))};
  const auto add_record = [&](const std::string& key, const std::string& value) {
    lines.push_back(fmt::format(R"({{"key":{},"value":{}}})", key, value));
  };
  std::deque<std::string> keys;
  std::map<BlockName, SealedBlock> blocks;
  for (const Row& row : rows) {
    blocks[{row.project, row.estate, row.dataset}].add(keys.emplace_back(key_of(view_of(row))));
    add_record(keys.back(), row.value);
  }
  for (const auto& [name, block] : blocks) {
    lines.push_back(compact_json(Value::object({{kListed, Value::array({name.begin(), name.end()})}})));
    add_record(key_of({name[0], name[1], name[2], kSeal}), compact_json(block.digest()));
  }
  std::sort(lines.begin(), lines.end());
  return join(lines, "\n") + "\n";
}

}  // namespace coremodels
