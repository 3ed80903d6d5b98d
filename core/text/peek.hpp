#pragma once

#include <optional>
#include <vector>

#include "core/text/value.hpp"

namespace coremodels {

// What a look at a file's content has parsed. It stays with the source, so that the decoder need not parse it again.
struct Peek {
  bool is_json = false;
  std::vector<Value> documents;
  RepeatedKeys repeated;
};

// The one document that was peeked at in that syntax, if there is one. The peek is spent either way.
inline std::optional<Value> take_peeked(const Source& source, bool as_json, RepeatedKeys* repeated) {
  if (!source.peek) return std::nullopt;
  const std::shared_ptr<Peek> peek = std::exchange(source.peek, nullptr);
  if (peek->is_json != as_json || peek->documents.size() != 1) return std::nullopt;
  if (repeated != nullptr) std::move(peek->repeated.begin(), peek->repeated.end(), std::back_inserter(*repeated));
  return std::move(peek->documents.front());
}

}  // namespace coremodels
