#include "symbolize/kernel/kallsyms_files.h"

#include <cstddef>

#include "absl/strings/str_cat.h"
#include "base/input.h"
#include "base/io/byte_reader.h"
#include "base/io/read_all.h"
#include "base/status.h"
#include "symbolize/native/elf/elf_file.h"

namespace profconv {
namespace {

constexpr char kLivePath[] = "/proc/kallsyms";

absl::StatusOr<SharedKallsyms> ReadSaved(const std::string& path) {
  ASSIGN_OR_RETURN(Input input, Input::Open(path));
  ASSIGN_OR_RETURN(std::string text, ReadAll(input, "kallsyms", 256));
  auto kallsyms = std::make_shared<const Kallsyms>(std::move(text));
  if (kallsyms->empty() && !kallsyms->is_restricted() && !kallsyms->is_cut_short()) {
    return BadInput(path, "no ADDRESS TYPE NAME lines; copy /proc/kallsyms with cat");
  }
  return kallsyms;
}

// Appends whole lines, as the kernel gives them. Gives whether more may follow.
bool ReadLive(int fd, KallsymsFiles::Extent extent, std::string& text) {
  constexpr absl::string_view kLastLine = " _etext\n";
  char block[16 << 10];
  while (const size_t size = ReadSome(fd, kLivePath, block, sizeof block).value_or(0)) {
    text.append(block, size);
    const absl::string_view added(block, size);
    if (extent == KallsymsFiles::Extent::kOwnCode && added.back() == '\n' &&
        added.find(kLastLine) != absl::string_view::npos) {
      return true;
    }
  }
  return false;
}

}  // namespace

absl::StatusOr<SharedKallsyms> KallsymsFiles::Saved(const std::string& path) {
  const std::lock_guard<std::mutex> lock(saved_mutex_);
  const auto [at, is_new] = saved_.try_emplace(path);
  if (is_new) at->second = ReadSaved(path);
  return at->second;
}

SharedKallsyms KallsymsFiles::Live(Extent extent) {
  const std::lock_guard<std::mutex> lock(live_mutex_);
  if (live_ != nullptr && (extent == Extent::kOwnCode || !live_rest_.valid())) return live_;
  constexpr size_t kUsualSize = size_t{8} << 20;
  std::string text;
  text.reserve(kUsualSize);
  if (live_ != nullptr) {
    text = live_->text();
  } else if (absl::StatusOr<UniqueFd> fd = OpenRegularFile(kLivePath); fd.ok()) {
    live_rest_ = *std::move(fd);
  }
  if (live_rest_.valid() && !ReadLive(live_rest_.get(), extent, text)) live_rest_ = UniqueFd();
  live_ = std::make_shared<const Kallsyms>(std::move(text));
  return live_;
}

void KallsymsFiles::ForgetModules() {
  const std::lock_guard<std::mutex> lock(live_mutex_);
  if (!live_rest_.valid()) live_ = nullptr;
}

void KallsymsFiles::Preload() {
  const std::string copy =
      absl::StrCat(perf_cache_, "/[kernel.kallsyms]/", LiveKernelBuildId(), "/kallsyms");
  if (perf_cache_.empty() || !OpenRegularFile(copy).ok() || !Saved(copy).ok()) {
    Live(Extent::kOwnCode);
  }
}

std::string LiveKernelBuildId() { return BuildIdInNotesFile("/sys/kernel/notes"); }

std::string BuildIdInNotesFile(const std::string& path) {
  return BuildIdFromNotes(ReadRegularFile(path).value_or(""), kHostByteOrder);
}

}  // namespace profconv
