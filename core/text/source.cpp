#include "core/text/source.hpp"

#include <algorithm>

#include "core/text/strings.hpp"

namespace coremodels {
namespace {
constexpr std::size_t kCheckpointBytes = 128;
}

Source::Cursor Source::advance(Cursor cursor, std::size_t from, std::size_t to) const {
  for (std::size_t at = from; at < to; ++at) {
    const char c = bytes_[at];
    const bool is_plain = static_cast<signed char>(c) > '\r';  // most bytes, told by one comparison
    if (!is_plain && ends_line(bytes_, at)) {
      cursor = {cursor.line + 1, 1};
    } else if (is_plain || !is_continuation_byte(c) || at == 0 || is_ascii(bytes_[at - 1])) {  // as in Latin-1 XML
      ++cursor.column;
    }
  }
  return cursor;
}

Position Source::position_of(std::size_t offset) const {
  offset = std::min(offset, bytes_.size());
  const std::size_t block = offset / kCheckpointBytes;
  if (checkpoints_.empty()) checkpoints_.emplace_back();
  while (checkpoints_.size() <= block) {
    const std::size_t end = checkpoints_.size() * kCheckpointBytes;
    checkpoints_.push_back(advance(checkpoints_.back(), end - kCheckpointBytes, end));
  }
  const Cursor cursor = advance(checkpoints_[block], block * kCheckpointBytes, offset);
  return {name_, cursor.line, cursor.column};
}

}  // namespace coremodels
