#include "core/graph/folder_lock.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "core/text/error.hpp"
#include "core/text/output.hpp"

namespace coremodels {

FolderLock::FolderLock(const std::string& file)
    : descriptor_(open(destination_of(file).parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  if (descriptor_ >= 0 && flock(descriptor_, LOCK_EX) == 0) return;
  const std::string cause = std::generic_category().message(errno);
  if (descriptor_ >= 0) close(descriptor_);
  throw InputError::in_file(file, fmt::format("Cannot use the graph: {}.", cause));
}

FolderLock::~FolderLock() { close(descriptor_); }

}  // namespace coremodels
