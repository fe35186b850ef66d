#ifndef PROFCONV_SYMBOLIZE_KERNEL_KALLSYMS_FILES_H_
#define PROFCONV_SYMBOLIZE_KERNEL_KALLSYMS_FILES_H_

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "base/io/file.h"
#include "symbolize/kernel/kallsyms.h"

namespace profconv {

using SharedKallsyms = std::shared_ptr<const Kallsyms>;

// The lists of kernel symbols on this machine, each read once. Threads may share it.
class KallsymsFiles {
 public:
  // The running kernel formats each line on demand, which takes 50 ms for 100,000. Its own code
  // comes first, and its data and modules often make up more than half.
  enum class Extent { kOwnCode, kAll };

  // `given` is the user's list and `perf_cache` perf's build-ID cache. Either may be empty.
  KallsymsFiles(std::string given, std::string perf_cache)
      : given_(std::move(given)), perf_cache_(std::move(perf_cache)) {}

  // A file in any packing. One without a single symbol is an error.
  absl::StatusOr<SharedKallsyms> Saved(const std::string& path);
  absl::StatusOr<SharedKallsyms> Given() { return Saved(given_); }

  // The running kernel's, to at least that extent. It may be empty.
  SharedKallsyms Live(Extent extent = Extent::kAll);

  // Modules come and go, so a list that has them must not outlast the work that it was read for.
  void ForgetModules();

  // Reads what naming the running kernel's own code will take.
  void Preload();

 private:
  const std::string given_;
  const std::string perf_cache_;

  std::mutex saved_mutex_;
  std::map<std::string, absl::StatusOr<SharedKallsyms>> saved_;

  std::mutex live_mutex_;
  SharedKallsyms live_;
  UniqueFd live_rest_;  // Open while live_ lacks a part.
};

// The running kernel's build ID, or empty.
std::string LiveKernelBuildId();

// The build ID in a file of ELF notes under /sys, or empty.
std::string BuildIdInNotesFile(const std::string& path);

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_KERNEL_KALLSYMS_FILES_H_
