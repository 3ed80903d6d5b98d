#pragma once

#include <cstdint>
#include <exception>
#include <memory>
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

struct Peek;

// One input. Spans point at it, so it never moves.
class Source {
 public:
  // With a `fault`, the bytes are not UTF-8: only a parser that reads the encoding itself, as XML's does, can use them.
  Source(std::string name, std::string bytes, std::exception_ptr fault = nullptr)
      : name_(std::move(name)), bytes_(std::move(bytes)), fault_(std::move(fault)) {}
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;

  const std::string& name() const { return name_; }
  const std::string& bytes() const { return bytes_; }
  const std::exception_ptr& fault() const { return fault_; }
  // The bytes as UTF-8. It throws the fault, if there is one.
  const std::string& text() const {
    if (fault_) std::rethrow_exception(fault_);
    return bytes_;
  }
  Position position_of(std::size_t offset) const;

  mutable std::shared_ptr<Peek> peek;

 private:
  struct Cursor {
    std::uint32_t line = 1;
    std::uint32_t column = 1;
  };
  Cursor advance(Cursor cursor, std::size_t from, std::size_t to) const;

  std::string name_;
  std::string bytes_;
  std::exception_ptr fault_;
  mutable std::vector<Cursor> checkpoints_;  // made on first use, so that a minified file is not rescanned per record
};

struct Span {
  const Source* source = nullptr;
  std::size_t offset = 0;

  Position position() const { return source != nullptr ? source->position_of(offset) : Position{}; }
};

}  // namespace coremodels
