#include "formats/sql/read/parts.hpp"

#include "core/text/strings.hpp"

namespace coremodels::sql {

Part& Parts::add(Part part) {
  Part*& slot = by_name_[{part.noun, part.subject}][part.signature];
  if (slot == nullptr) slot = &parts_.emplace_back();
  return *slot = std::move(part);
}

std::vector<Part*> Parts::named(const std::string& noun, const std::string& subject) const {
  const auto found = by_name_.find({noun, subject});
  if (found == by_name_.end()) return {};
  return collect(found->second, [](const auto& entry) { return entry.second; });
}

void Parts::rename(Part& part, const std::string& subject) {
  by_name_[{part.noun, part.subject}].erase(part.signature);
  part.subject = subject;
  by_name_[{part.noun, subject}][part.signature] = &part;
}

void Parts::drop(Part& part, bool cascades) {
  note_use(nullptr, part, true);
  drop_users_of(nullptr, cascades);
}

void Parts::drop_users_of(const void* used, bool cascades) {
  for (std::vector<const void*> gone{used}; !gone.empty();) {
    const auto [first, end] = users_.equal_range(gone.back());
    gone.pop_back();
    for (auto entry = first; entry != end; ++entry) {
      const auto [user, is_owned] = entry->second;
      if ((!is_owned && !cascades) || std::exchange(user->is_gone, true)) continue;
      by_name_[{user->noun, user->subject}].erase(user->signature);
      gone.push_back(user);
    }
    users_.erase(first, end);
  }
}

bool is_relation(std::string_view noun) { return is_one_of(noun, {"view", "virtual table", "synonym"}); }

}  // namespace coremodels::sql
