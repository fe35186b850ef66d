#include "symbolize/locate/objects/tarballs.h"

#include <elf.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <memory>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "base/io/archive.h"
#include "base/path.h"
#include "base/status.h"
#include "symbolize/locate/objects/foreign_file.h"

namespace profconv {
namespace {

constexpr char kTemporary[] = "a temporary file";
constexpr size_t kMaxKernels = 16;

// Gives less than `buffer` holds only at the member's end.
absl::StatusOr<absl::string_view> Fill(Archive& archive, std::string& buffer) {
  size_t size = 0;
  for (size_t more = 1; more > 0 && size < buffer.size(); size += more) {
    ASSIGN_OR_RETURN(more, archive.ReadSome(&buffer[size], buffer.size() - size));
  }
  return absl::string_view(buffer.data(), size);
}

}  // namespace

Tarballs::Tarballs(const std::vector<std::string>& places) {
  for (const std::string& place : places) {
    std::error_code ignored;
    if (std::filesystem::is_regular_file(place, ignored)) archives_.push_back(place);
  }
}

void Tarballs::UnpackOnce() {
  std::call_once(once_, [&] {
    for (const std::string& path : archives_) {
      if (status_.ok()) status_ = Unpack(path);
    }
  });
}

absl::Status Tarballs::Unpack(const std::string& path) {
  ASSIGN_OR_RETURN(const std::unique_ptr<Archive> archive, Archive::Open(path));
  if (!contents_.valid()) {
    ASSIGN_OR_RETURN(contents_, OpenTemporaryFile());
  }
  while (true) {
    ASSIGN_OR_RETURN(const std::optional<Archive::Member> member, archive->Next());
    if (!member) return absl::OkStatus();
    if (!member->is_file) continue;
    RETURN_IF_ERROR(
        UnpackMember(*archive, absl::StrCat(path, "/", absl::StripPrefix(member->path, "./"))));
  }
}

absl::Status Tarballs::UnpackMember(Archive& archive, const std::string& path) {
  std::string buffer(size_t{64} << 10, '\0');
  ASSIGN_OR_RETURN(absl::string_view part, Fill(archive, buffer));
  const bool is_binary = absl::StartsWith(part, ELFMAG) || ForeignFile::HasMagic(part);
  int target = contents_.get();
  if (!is_binary) {
    // perf keeps it as "[kernel.kallsyms]/BUILD_ID/kallsyms".
    if (BaseName(path) != "kallsyms" || kallsyms_.size() == kMaxKernels) return absl::OkStatus();
    UniqueFd& own = kallsyms_[std::string(BaseName(FolderOf(path)))];
    ASSIGN_OR_RETURN(own, OpenTemporaryFile());
    target = own.get();
  }
  Span span = {contents_size_, 0};
  while (!part.empty()) {
    span.size += part.size();
    if (span.size > kMaxMemberGibibytes << 30 || span.offset + span.size > kMaxTotalGibibytes
                                                                               << 30) {
      return BadInput(path, "an archive may hold ", kMaxTotalGibibytes, " GiB of binaries, and ",
                      kMaxMemberGibibytes, " GiB in one; unpack it");
    }
    RETURN_IF_ERROR(WriteAll(target, kTemporary, part));
    ASSIGN_OR_RETURN(part, Fill(archive, buffer));
  }
  if (!is_binary) return absl::OkStatus();
  binaries_[path] = span;
  contents_size_ += span.size;
  return absl::OkStatus();
}

const absl::Status& Tarballs::status() {
  UnpackOnce();
  return status_;
}

std::vector<std::string> Tarballs::BinaryPaths() {
  UnpackOnce();
  std::vector<std::string> paths;
  paths.reserve(binaries_.size());
  for (const auto& [path, span] : binaries_) paths.push_back(path);
  return paths;
}

std::optional<absl::StatusOr<std::string>> Tarballs::Read(const std::string& path) {
  UnpackOnce();
  const auto found = binaries_.find(path);
  if (found == binaries_.end()) return std::nullopt;
  std::string bytes(found->second.size, '\0');
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t more = pread(contents_.get(), &bytes[done], bytes.size() - done,
                               static_cast<off_t>(found->second.offset + done));
    if (more <= 0) return FileError(kTemporary, more < 0 ? errno : EIO);
    done += more;
  }
  return bytes;
}

std::optional<std::string> Tarballs::KallsymsOf(absl::string_view build_id) {
  UnpackOnce();
  const auto found = kallsyms_.find(std::string(build_id));
  if (found == kallsyms_.end()) return std::nullopt;
  return absl::StrCat("/proc/self/fd/", found->second.get());
}

}  // namespace profconv
