#include "cli/mcp/window.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/mcp/ledger_page.hpp"
#include "cli/mcp/schemas.hpp"
#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/number.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::mcp {
namespace {

// A result is sent twice, once as text, and the official clients hang up on a message over 10 MiB.
constexpr std::int64_t kMostReplyBytes = 3'000'000;
constexpr std::int64_t kLeastReplyBytes = 10'000;
constexpr std::int64_t kMostEntries = 1'000'000;
constexpr std::size_t kShortLedger = 20;
constexpr std::size_t kRoomForNote = 600;
constexpr std::size_t kLeastRoomForLists = 2000;
constexpr std::size_t kLeastRoomForEntry = 400;

bool is_indivisible(std::string_view key) { return is_one_of(key, {"schema", "artifacts", "script"}); }

[[noreturn]] void refuse_cursor() {
  throw InputError(
      "The cursor is none that this tool gave. Pass the last reply's nextCursor, with the same arguments.");
}

// A list of the result, emptied while the room is shared out.
struct List {
  std::string name;
  Value* place;
  std::vector<Value> entries;
  std::size_t first = 0;
  std::size_t most = 0;
  std::size_t bytes = 0;  // of the entries that are asked for, counted no further than the room

  // At least one, so that each page gets on.
  std::size_t refill(std::size_t room) {
    std::size_t used = 0;
    for (std::size_t at = first; at < first + most; ++at) {
      if (at == first) shrink_to(entries[at], std::max(room, kLeastRoomForEntry));
      const std::size_t size = compact_json(entries[at]).size() + 1;
      if (at > first && used + size > room) break;
      used += size;
      place->push(std::move(entries[at]));
    }
    return used;
  }
};

// Those at the top, and those of an object there, such as `plan.operations`.
std::vector<List> take_lists(Value& object, const std::string& prefix = "") {
  std::vector<List> lists;
  for (Member& member : object.edit_members()) {
    if (is_indivisible(member.key)) continue;
    if (member.value.is_array())
      lists.push_back({prefix + member.key, &member.value, std::exchange(member.value.edit_items(), {})});
    if (!member.value.is_object() || !prefix.empty()) continue;
    for (List& inner : take_lists(member.value, member.key + ".")) lists.push_back(std::move(inner));
  }
  return lists;
}

// The smallest first, so that what one does not need goes to the others.
void share_room(std::vector<List>& lists, std::size_t room) {
  std::ranges::stable_sort(lists, [](const List& a, const List& b) { return a.bytes < b.bytes; });
  for (std::size_t at = 0; at < lists.size(); ++at)
    room -= std::min(room, lists[at].refill(room / (lists.size() - at)));
}

void leave_out_indivisible(Value& result, std::size_t room, Value& omitted) {
  std::erase_if(result.edit_members(), [&](const Member& member) {
    const std::size_t size = is_indivisible(member.key) ? compact_json(member.value).size() : 0;
    if (size > room) omitted.slot(member.key + "Bytes") = size;
    return size > room;
  });
}

void cut_lists(Value& value, std::size_t most) {
  if (value.is_object()) {
    for (Member& member : value.edit_members()) cut_lists(member.value, most);
  } else if (value.is_array()) {
    std::vector<Value>& items = value.edit_items();
    items.resize(std::min(items.size(), most));
    for (Value& item : items) cut_lists(item, most);
  }
}

void cut_members(Value& value, std::size_t most) {
  if (value.is_array()) {
    for (Value& item : value.edit_items()) cut_members(item, most);
  } else if (value.is_object()) {
    std::vector<Member>& members = value.edit_members();
    members.resize(std::min(members.size(), most));
    for (Member& member : members) cut_members(member.value, most);
  }
}

}  // namespace

std::optional<std::size_t> parse_count(std::string_view digits) { return parse_integer<std::uint32_t>(digits); }

// The validator takes 5.0 and 5e0 for integers too.
std::optional<std::size_t> count_in(const Value& number) {
  return number.is_number() ? parse_count(Number(number.text()).plain().value_or("")) : std::nullopt;
}

void cut_texts(Value& value, std::size_t characters, std::string_view marker) {
  if (value.is_object()) {
    for (Member& member : value.edit_members()) cut_texts(member.value, characters, marker);
  } else if (value.is_array()) {
    for (Value& item : value.edit_items()) cut_texts(item, characters, marker);
  } else if (const std::string_view head = first_characters(value.text(), characters);
             value.is_string() && head.size() < value.text().size()) {
    value = fmt::format("{}{}", head, marker);
  }
}

void shrink_to(Value& entry, std::size_t bytes) {
  constexpr std::size_t kCharactersForEachItem = 10;
  constexpr std::size_t kShortest = 40;
  for (std::size_t length = bytes / 2; length >= kShortest && compact_json(entry).size() > bytes; length /= 2) {
    cut_texts(entry, length, "…");
    cut_lists(entry, length / kCharactersForEachItem);
    if (entry.is_object()) entry.slot("shortened") = true;
  }
  // What is left is a map with very many keys, or very deep.
  for (std::size_t most = bytes / kShortest; most > 0 && compact_json(entry).size() > bytes; most /= 2) {
    cut_members(entry, most);
    if (entry.is_object()) entry.slot("shortened") = true;
  }
  if (compact_json(entry).size() > bytes) entry = Value::object({{"shortened", true}});
}

void shrink_all_but_lists(Value& result, std::size_t bytes) {
  Value rest = Value::object();
  for (Member& member : result.edit_members()) {
    if (!member.value.is_array()) rest.add(member.key, std::move(member.value));
  }
  shrink_to(rest, bytes);
  // What `rest` has lost goes from the result too. The order stays.
  std::erase_if(result.edit_members(),
                [&](const Member& one) { return !one.value.is_array() && rest.find(one.key) == nullptr; });
  for (Member& member : rest.edit_members()) result.slot(member.key) = std::move(member.value);
}

Window::Window(const Value& arguments)
    : bytes_(count_in(arguments["maxBytes"]).value_or(kDefaultReplyBytes)),
      limit_(count_in(arguments["limit"])),
      is_default_(!limit_ && arguments["maxBytes"].is_null()) {
  const std::string& cursor = arguments["cursor"].text();
  for (const std::string& part : cursor.empty() ? std::vector<std::string>() : split(cursor, ',')) {
    const std::size_t colon = part.find(':');
    const std::optional<std::size_t> offset = parse_count(part.substr(colon + 1));
    if (colon == std::string::npos || !offset) refuse_cursor();
    offsets_[part.substr(0, colon)] = *offset;
  }
}

Member Window::bytes_argument() { return {"maxBytes", schema::integer(kLeastReplyBytes, kMostReplyBytes)}; }

std::vector<Member> Window::paging_arguments() {
  return {{"limit", schema::integer(1, kMostEntries)}, {"cursor", schema::text()}, bytes_argument()};
}

std::size_t Window::offset_of(const std::string& list) const {
  const auto found = offsets_.find(list);
  return found != offsets_.end() ? found->second : 0;
}

void Window::fit(Value& result, bool offers_cursor) const {
  Value omitted = result["omitted"];
  result.erase("omitted");
  const std::size_t room = bytes_ - kRoomForNote;
  // A short ledger that comes whole is the command's own.
  const bool is_short =
      offsets_.empty() && result[kLedgerKey].items().size() <= std::min(kShortLedger, limit_or(SIZE_MAX));
  const bool is_whole = result[kLedgerKey].is_null() || (is_short && compact_json(result).size() <= room);
  LedgerPage ledger = is_whole ? LedgerPage{} : order_ledger(result);
  const bool counts_losses =
      is_default_ && !ledger.counted.is_null() && (offsets_.empty() || offset_of(kLedgerKey) < ledger.listed);
  if (counts_losses && offsets_.empty()) result.add("otherLossiness", std::move(ledger.counted));
  if (!offsets_.empty())
    std::erase_if(result.edit_members(),
                  [](const Member& one) { return is_indivisible(one.key) || one.key == "markdown"; });
  const std::size_t known = omitted.members().size();
  leave_out_indivisible(result, room - kLeastRoomForLists, omitted);
  const bool lacks_whole = omitted.members().size() > known;

  std::vector<List> lists = take_lists(result);
  if (!offsets_.empty()) std::erase_if(lists, [&](const List& list) { return !offsets_.contains(list.name); });
  if (lists.size() < offsets_.size()) refuse_cursor();
  for (List& list : lists) {
    list.first = std::min(offset_of(list.name), list.entries.size());
    list.most = std::min(limit_or(SIZE_MAX), list.entries.size() - list.first);
    if (counts_losses && list.name == kLedgerKey) list.most = ledger.listed - list.first;
    for (std::size_t at = 0; at < list.most && list.bytes <= room; ++at)
      list.bytes += compact_json(list.entries[list.first + at]).size() + 1;
  }
  share_room(lists, room - std::min(room - kLeastRoomForLists, compact_json(result).size()));

  std::vector<std::string> cursor;
  for (const List& list : lists) {
    const std::size_t next = list.first + list.place->items().size();
    const std::size_t left = list.entries.size() - next + count_in(omitted[list.name]).value_or(0);
    if (left == 0) continue;
    omitted.slot(list.name) = left;
    cursor.push_back(fmt::format("{}:{}", list.name, next));
  }
  if (omitted.members().empty()) return;
  result.add("omitted", std::move(omitted));
  std::vector<std::string> advice{"`omitted` says what this reply leaves out. Counts are of the whole."};
  if (result.find("otherLossiness") != nullptr)
    advice.emplace_back("`otherLossiness` counts by code the records that change no data, or only edge values.");
  if (lacks_whole)
    advice.emplace_back("The output is too large, and is never cut: ask for fewer types, or raise `maxBytes`.");
  if (!cursor.empty())
    advice.emplace_back(offers_cursor ? "For more, pass `nextCursor` as `cursor`." : "For more, raise `maxBytes`.");
  if (!cursor.empty() && offers_cursor) result.add("nextCursor", join(cursor, ","));
  result.slot("note") = join(advice, " ");
}

}  // namespace coremodels::mcp
