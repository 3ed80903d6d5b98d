#include "core/text/output.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <map>
#include <mutex>
#include <optional>
#include <system_error>

#include "core/text/error.hpp"

namespace coremodels {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_write(const std::string& path, int code) {
  throw InputError::in_file(path, fmt::format("Cannot write the file: {}.", std::generic_category().message(code)));
}

// /dev/stdout and /dev/fd/3 lead here. Opening one anew would start at the top of a log that the shell appends to.
std::optional<int> own_descriptor(const fs::path& destination) {
  if (destination.parent_path() != fmt::format("/proc/{}/fd", getpid())) return std::nullopt;
  return fs::is_symlink(destination) ? std::stoi(destination.filename()) : -1;
}

bool is_stream(const fs::path& destination) {
  std::error_code ignored;
  const fs::file_status status = fs::status(destination, ignored);
  return own_descriptor(destination) || (fs::exists(status) && !fs::is_regular_file(status));
}

// Closes the descriptor. Returns the cause of a failure, or 0.
int write_and_close(int descriptor, std::string_view bytes, bool flushes) {
  if (descriptor < 0) return errno;
  int cause = 0;
  while (!bytes.empty() && cause == 0) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count >= 0) bytes.remove_prefix(static_cast<std::size_t>(count));
    if (count < 0 && errno != EINTR) cause = errno;
  }
  if (cause == 0 && flushes && fsync(descriptor) != 0) cause = errno;
  return close(descriptor) != 0 && cause == 0 ? errno : cause;
}

// Returns the role that the file had before, if any.
std::optional<std::string> assign_role(const fs::path& file, std::string_view role) {
  static std::mutex mutex;
  static std::map<fs::path, std::string> roles;
  const std::scoped_lock lock(mutex);
  const auto [entry, is_new] = roles.try_emplace(file, role);
  return is_new ? std::nullopt : std::optional(entry->second);
}

}  // namespace

fs::path destination_of(const std::string& path) {
  constexpr int kMostLinks = 40;
  std::error_code ignored;
  fs::path place = fs::absolute(path, ignored);
  for (int links = 0; links < kMostLinks; ++links) {
    const fs::path folder = fs::weakly_canonical(place.parent_path(), ignored);
    if (!folder.empty()) place = folder / place.filename();
    if (own_descriptor(place) || !fs::is_symlink(place, ignored)) break;
    place = place.parent_path() / fs::read_symlink(place, ignored);
  }
  return place;
}

StagedFile::StagedFile(std::string path, std::string_view bytes)
    : path_(std::move(path)), target_(destination_of(path_)) {
  std::error_code ignored;
  if (fs::is_directory(target_, ignored)) refuse_write(path_, EISDIR);
  if (is_stream(target_)) {
    stream_bytes_ = bytes;
    return;
  }
  static std::atomic<unsigned> drafts = 0;
  draft_ = target_.parent_path() / fmt::format(".coremodels-{}-{}.tmp", getpid(), drafts++);
  fs::remove(draft_, ignored);  // left by a process of this id that was killed
  const int descriptor = open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) refuse_write(path_, errno);
  if (const fs::file_status old = fs::status(target_, ignored); fs::exists(old))
    fs::permissions(draft_, old.permissions(), ignored);
  if (const int cause = write_and_close(descriptor, bytes, true)) {
    fs::remove(draft_, ignored);
    refuse_write(path_, cause);
  }
}

StagedFile::~StagedFile() {
  std::error_code ignored;
  if (!draft_.empty()) fs::remove(draft_, ignored);
}

void StagedFile::publish() {
  if (is_for_stream()) {
    const std::optional<int> own = own_descriptor(target_);
    const int descriptor = own ? dup(*own) : open(target_.c_str(), O_WRONLY | O_CLOEXEC);
    if (const int cause = write_and_close(descriptor, stream_bytes_, false)) refuse_write(path_, cause);
    return;
  }
  if (std::rename(draft_.c_str(), target_.c_str()) != 0) refuse_write(path_, errno);
  // The rename has happened, so a folder that cannot be flushed is no failure to report.
  write_and_close(open(target_.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), "", true);
}

void write_atomically(const std::string& path, std::string_view bytes) { StagedFile(path, bytes).publish(); }

void protect(const std::string& path, std::string_view role) {
  std::error_code ignored;
  const fs::path file = destination_of(path);
  assign_role(own_descriptor(file) ? fs::canonical(file, ignored) : file, role);
}

void claim_output(const std::string& path) {
  const fs::path file = destination_of(path);
  if (is_stream(file)) return;
  if (const std::optional<std::string> role = assign_role(file, "another output of this command"))
    throw InputError::in_file(path, fmt::format("The file is {}, and would be overwritten. Name another.", *role));
}

}  // namespace coremodels
