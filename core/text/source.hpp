#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace coremodels {

// Line and column count from 1, the column in characters. Line 0 means "somewhere in this file".
struct Position {
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
};

// One input as UTF-8 text. Spans point at it, so it never moves.
class Source {
 public:
  Source(std::string name, std::string text) : name_(std::move(name)), text_(std::move(text)) {}
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;

  const std::string& name() const { return name_; }
  const std::string& text() const { return text_; }
  Position position_of(std::size_t offset) const;

 private:
  struct Cursor {
    std::uint32_t line = 1;
    std::uint32_t column = 1;
  };
  Cursor advance(Cursor cursor, std::size_t from, std::size_t to) const;

  std::string name_;
  std::string text_;
  mutable std::vector<Cursor> checkpoints_;  // made on first use, so that a minified file is not rescanned per record
};

struct Span {
  const Source* source = nullptr;
  std::size_t offset = 0;

  Position position() const { return source != nullptr ? source->position_of(offset) : Position{}; }
};

}  // namespace coremodels
