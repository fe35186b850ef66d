#include <algorithm>
#include <atomic>
#include <optional>
#include <string>
#include <utility>
#include <vector>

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
  const MergeOptions& options;
  size_t total;
  size_t done = 0;
  absl::Status status;
  std::atomic<bool> failed = false;
};

absl::StatusOr<Profile> ReadProfileAt(const std::string& path) {
  ASSIGN_OR_RETURN(Input input, Input::Open(path));
  return ReadProfile(input);
}

// Holds one file's messages until it is that file's turn.
class HeldMessages : public Diagnostics {
 public:
  void Warning(absl::string_view text) override { Hold(true, std::nullopt, text); }
  void Note(absl::string_view text) override { Hold(false, std::nullopt, text); }
  void WarningFor(const Reason& reason, absl::string_view text) override {
    Hold(true, reason, text);
  }
  void NoteFor(const Reason& reason, absl::string_view text) override { Hold(false, reason, text); }

  void PassTo(Diagnostics& diagnostics) const {
    for (const auto& [is_warning, reason, text] : messages_) {
      if (reason) {
        is_warning ? diagnostics.WarningFor(*reason, text) : diagnostics.NoteFor(*reason, text);
      } else {
        is_warning ? diagnostics.Warning(text) : diagnostics.Note(text);
      }
    }
  }

 private:
  struct Message {
    bool is_warning;
    std::optional<Reason> reason;
    std::string text;
  };

  void Hold(bool is_warning, std::optional<Reason> reason, absl::string_view text) {
    messages_.push_back({is_warning, reason, std::string(text)});
  }

  std::vector<Message> messages_;
};

class FileJob : public OrderedPipeline::Job {
 public:
  FileJob(Outcome& outcome, const std::string& path, bool is_base)
      : outcome_(outcome), path_(path), is_base_(is_base) {}

  void Run(int /*worker*/) override {
    if (outcome_.failed) return;
    const auto& load = outcome_.options.load;
    profile_ = load ? load(path_, messages_) : ReadProfileAt(path_);
  }

  void Commit() override {
    if (outcome_.failed) return;
    messages_.PassTo(outcome_.diagnostics);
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
  HeldMessages messages_;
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
  Outcome outcome = {Merger(options.source_label), diagnostics, options,
                     paths.size() + bases.size()};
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
