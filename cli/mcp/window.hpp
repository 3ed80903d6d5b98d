#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/text/value.hpp"

namespace coremodels::mcp {

// About 20,000 tokens where a reply is mostly ids, and fewer for prose.
constexpr std::size_t kDefaultReplyBytes = 50'000;

// How much of a result a caller is to get: from the arguments `limit`, `cursor` and `maxBytes`.
class Window {
 public:
  explicit Window(const Value& arguments);

  static Member bytes_argument();
  static std::vector<Member> paging_arguments();

  std::size_t bytes() const { return bytes_; }
  std::size_t limit_or(std::size_t otherwise) const { return limit_.value_or(otherwise); }
  std::size_t offset_of(const std::string& list) const;

  // Cuts the result's lists to share the room, and counts what is left of each under `omitted`, where the tool may
  // have put a count of its own. A schema or file is never cut: it is there whole, or not at all. By default a
  // ledger ends where `order_ledger` says, and the cursor leads to the rest.
  void fit(Value& result, bool offers_cursor) const;

 private:
  std::size_t bytes_;
  std::optional<std::size_t> limit_;
  bool is_default_;                             // the caller named no size
  std::map<std::string, std::size_t> offsets_;  // of the lists that the cursor goes on with
};

// Cuts each string in it at so many characters, and appends `marker` there.
void cut_texts(Value& value, std::size_t characters, std::string_view marker);
// Makes one entry that is too large for any reply small enough, with a mark at each cut.
void shrink_to(Value& entry, std::size_t bytes);
// The same for a whole result, whose lists are left for `fit` to cut and count.
void shrink_all_but_lists(Value& result, std::size_t bytes);
std::optional<std::size_t> parse_count(std::string_view digits);
std::optional<std::size_t> count_in(const Value& number);

}  // namespace coremodels::mcp
