#include "core/text/files.hpp"

#include <fmt/core.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "core/text/encoding.hpp"
#include "core/text/error.hpp"
#include "core/text/limits.hpp"
#include "core/text/output.hpp"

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
    ByteOrderMark{"\xEF\xBB\xBF"sv, "UTF-8"},    ByteOrderMark{""sv, "UTF-8"},
};

[[noreturn]] void fail(const std::string& path, std::string_view action, int code) {
  throw InputError::in_file(path,
                            fmt::format("Cannot {} the file: {}.", action, std::generic_category().message(code)));
}

std::string read_all(std::FILE* file, const std::string& name) {
  std::string bytes;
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
std::exception_ptr fault_of(const Source& valid, const char* encoding) {
  const std::size_t zero = valid.text().find('\0');
  return std::make_exception_ptr(
      InputError({&valid, std::min(zero, valid.text().size())},
                 zero != std::string::npos
                     ? "The file holds a NUL byte: it is binary, or UTF-16 with no byte-order mark. Save it as UTF-8."
                     : fmt::format("The file is not valid {}. Save it as UTF-8.", encoding)));
}

}  // namespace

std::unique_ptr<Source> source_from_bytes(std::string name, std::string_view bytes) {
  const ByteOrderMark* mark = kMarks.data();
  while (!bytes.starts_with(mark->bytes)) ++mark;
  std::string_view unread = bytes.substr(mark->bytes.size());
  const Utf8Converter converter(mark->encoding);
  if (!converter.knows_encoding()) fail(name, "decode", errno);
  auto valid = std::make_unique<Source>(std::move(name), converter.take(unread));
  const bool is_binary = valid->text().find('\0') != std::string::npos;
  if (unread.empty() && !is_binary) return valid;
  if (is_binary || !mark->bytes.empty()) std::rethrow_exception(fault_of(*valid, mark->encoding));
  return std::make_unique<Source>(valid->name(), std::string(bytes), fault_of(*valid, mark->encoding));
}

std::optional<std::string> read_bytes_if_present(const std::string& path) {
  const File file(std::fopen(path.c_str(), "rb"), &std::fclose);
  if (!file && errno == ENOENT) return std::nullopt;
  if (!file) fail(path, "read", errno);
  return read_all(file.get(), path);
}

std::unique_ptr<Source> read_source(const std::string& path) {
  protect(path == "-" ? "/dev/stdin" : path, kInputRole);
  return peek_source(path);
}

std::unique_ptr<Source> peek_source(const std::string& path) {
  if (path == "-") return source_from_bytes("<stdin>", read_all(stdin, "<stdin>"));
  const auto bytes = read_bytes_if_present(path);
  if (!bytes) fail(path, "read", ENOENT);
  return source_from_bytes(path, *bytes);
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
