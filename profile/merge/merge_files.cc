#include <algorithm>
#include <atomic>
#include <utility>

#include "base/concurrency/ordered_pipeline.h"
#include "base/input.h"
#include "base/status.h"
#include "profile/codec.h"
#include "profile/merge.h"

namespace profconv {
namespace {

// What the jobs' second halves build.
struct Outcome {
  Merger merger;
  Diagnostics& diagnostics;
  size_t total;
  size_t done = 0;
  absl::Status status;
  std::atomic<bool> failed = false;
};

absl::StatusOr<Profile> ReadProfileAt(const std::string& path) {
  ASSIGN_OR_RETURN(Input input, Input::Open(path));
  return ReadProfile(input);
}

class FileJob : public OrderedPipeline::Job {
 public:
  FileJob(Outcome& outcome, const std::string& path, bool is_base)
      : outcome_(outcome), path_(path), is_base_(is_base) {}

  void Run(int /*worker*/) override {
    if (!outcome_.failed) profile_ = ReadProfileAt(path_);
  }

  void Commit() override {
    if (outcome_.failed) return;
    outcome_.status = Merge();
    outcome_.failed = !outcome_.status.ok();
    outcome_.diagnostics.Progress("merging", ++outcome_.done, outcome_.total);
  }

 private:
  absl::Status Merge() {
    RETURN_IF_ERROR(profile_.status());
    return is_base_ ? outcome_.merger.Subtract(*std::move(profile_), path_)
                    : outcome_.merger.Add(*std::move(profile_), path_);
  }

  Outcome& outcome_;
  const std::string& path_;
  bool is_base_;
  absl::StatusOr<Profile> profile_;
};

}  // namespace

absl::StatusOr<Profile> MergeFiles(const std::vector<std::string>& paths, Diagnostics& diagnostics,
                                   const MergeOptions& options) {
  const std::vector<std::string>& bases = options.base_paths;
  if (paths.empty()) return absl::InvalidArgumentError("there is no profile to merge");
  if (std::count(paths.begin(), paths.end(), "-") + std::count(bases.begin(), bases.end(), "-") >
      1) {
    return absl::InvalidArgumentError("standard input can be read only once; name a file");
  }
  Outcome outcome = {Merger(options.source_label), diagnostics, paths.size() + bases.size()};
  {
    OrderedPipeline pipeline(options.threads);
    for (size_t i = 0; i < outcome.total && !outcome.failed; ++i) {
      const bool is_base = i >= paths.size();
      const std::string& path = is_base ? bases[i - paths.size()] : paths[i];
      pipeline.Submit(std::make_unique<FileJob>(outcome, path, is_base));
    }
  }
  RETURN_IF_ERROR(outcome.status);
  Profile sum = std::move(outcome.merger).Finish(diagnostics);
  if (options.normalize) NormalizeDifference(sum);
  return sum;
}

}  // namespace profconv
