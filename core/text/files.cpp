#include "core/text/files.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "core/text/encoding.hpp"
#include "core/text/error.hpp"
#include "core/text/huge_pages.hpp"
#include "core/text/limits.hpp"
#include "core/text/output.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

struct ByteOrderMark {
  std::string_view bytes;
  const char* encoding;
};
constexpr std::array kMarks{
    ByteOrderMark{"\xFF\xFE\0\0"sv, "UTF-32LE"}, ByteOrderMark{"\0\0\xFE\xFF"sv, "UTF-32BE"},
    ByteOrderMark{"\xFF\xFE"sv, "UTF-16LE"},     ByteOrderMark{"\xFE\xFF"sv, "UTF-16BE"},
    ByteOrderMark{"\xEF\xBB\xBF"sv, "UTF-8"},    ByteOrderMark{""sv, nullptr},
};

[[noreturn]] void fail(const std::string& path, std::string_view action, int code) {
  throw InputError::in_file(path,
                            fmt::format("Cannot {} the file: {}.", action, std::generic_category().message(code)));
}

std::string read_all(std::FILE* file, const std::string& name) {
  std::string bytes;
  if (struct stat status{}; fstat(fileno(file), &status) == 0)
    bytes.reserve(std::min<std::size_t>(static_cast<std::size_t>(status.st_size), kMaxInputBytes));
  std::array<char, 1U << 16U> block{};
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), file)) {
    if (bytes.size() + count > kMaxInputBytes) {
      throw InputError::in_file(name, fmt::format("The file is over the limit of {} MB.", kMaxInputBytes >> 20U));
    }
    bytes.append(block.data(), count);
  }
  if (std::ferror(file) != 0) fail(name, "read", errno);
  return bytes;
}

// `valid` is the text up to the first byte that is not valid in the encoding.
std::exception_ptr fault_of(const Source& valid, std::string_view encoding, bool is_marked) {
  const std::size_t zero = valid.text().find('\0');
  const std::string_view advice = is_marked ? "Its byte-order mark says that it is. Save it as UTF-8."
                                            : "Name its encoding with --encoding, or save it as UTF-8.";
  return std::make_exception_ptr(NotText(
      {&valid, std::min(zero, valid.text().size())},
      zero != std::string::npos
          ? fmt::format("The file holds a NUL byte: it is binary, or UTF-16 with no byte-order mark. {}", advice)
          : fmt::format("The file is not valid {}. {}", encoding, advice)));
}

// With a NUL for each byte that is not valid.
std::string with_gaps(const Utf8Converter& converter, std::string text, std::string_view unread) {
  constexpr std::size_t kPiece = 256;  // or each such byte would cost as much as all that follows it
  while (!unread.empty()) {
    std::string_view piece = unread.substr(0, kPiece);
    const std::size_t offered = piece.size();
    text += converter.take(piece);
    if (piece.size() == offered) text += '\0';
    unread.remove_prefix(std::max<std::size_t>(offered - piece.size(), 1));
  }
  return text;
}

}  // namespace

void require_encoding(const std::string& encoding) {
  // Behind a comma, ICU takes options.
  const auto is_plain = [](char letter) { return is_word_character(letter) || letter == '-'; };
  if (!encoding.empty() && std::ranges::all_of(encoding, is_plain) && Utf8Converter(encoding.c_str()).knows_encoding())
    return;
  throw InputError(
      fmt::format("Unknown encoding '{}'. Use one such as latin1, windows-1252, utf-16le or shift_jis.", encoding));
}

std::unique_ptr<Source> source_from_bytes(std::string name, std::string_view bytes, const std::string& encoding) {
  size_pages_for(bytes.size());
  const ByteOrderMark* mark = kMarks.data();
  while (!bytes.starts_with(mark->bytes)) ++mark;
  const bool is_marked = mark->encoding != nullptr;
  const char* chosen = is_marked ? mark->encoding : encoding.empty() ? "UTF-8" : encoding.c_str();
  std::string_view unread = bytes.substr(mark->bytes.size());
  const Utf8Converter converter(chosen);
  if (!converter.knows_encoding()) fail(name, "decode", errno);
  auto valid = std::make_unique<Source>(std::move(name), converter.take(unread));
  const bool is_binary = valid->text().find('\0') != std::string::npos;
  if (unread.empty() && !is_binary) return valid;
  const std::exception_ptr fault = fault_of(*valid, chosen, is_marked);
  if (is_binary || (is_marked && chosen != "UTF-8"sv)) std::rethrow_exception(fault);
  const bool may_declare_another = !is_marked && encoding.empty();
  return std::make_unique<Source>(
      valid->name(), may_declare_another ? std::string(bytes) : with_gaps(converter, valid->text(), unread), fault);
}

std::optional<std::string> read_bytes_if_present(const std::string& path) {
  const File file(std::fopen(path.c_str(), "rb"), &std::fclose);
  if (!file && errno == ENOENT) return std::nullopt;
  if (!file) fail(path, "read", errno);
  return read_all(file.get(), path);
}

std::unique_ptr<Source> read_source(const std::string& path, const std::string& encoding) {
  protect(path == "-" ? "/dev/stdin" : path, kInputRole);
  return peek_source(path, encoding);
}

std::unique_ptr<Source> peek_source(const std::string& path, const std::string& encoding) {
  if (path == "-") return source_from_bytes("<stdin>", read_all(stdin, "<stdin>"), encoding);
  const auto bytes = read_bytes_if_present(path);
  if (!bytes) fail(path, "read", ENOENT);
  return source_from_bytes(path, *bytes, encoding);
}

fs::path real_path_of(const fs::path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

fs::path home_folder() {
  const char* home = std::getenv("HOME");
  if (home == nullptr || *home == '\0') throw InputError("HOME is not set, so the user's folders are unknown.");
  return home;
}

fs::path user_folder(const char* variable, std::string_view usual) {
  const char* folder = std::getenv(variable);
  return folder != nullptr && *folder == '/' ? fs::path(folder) : home_folder() / usual;
}

}  // namespace coremodels
