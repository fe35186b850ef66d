#include "symbolize/files/file_source.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/text.h"
#include "symbolize/files/back_ends.h"
#include "symbolize/files/linked_address.h"
#include "symbolize/reasons.h"

namespace profconv {
namespace {

// The batches that one file is behind.
struct Group {
  FoundBinary found;
  std::vector<Batch*> batches;
};

// One address of one batch.
struct Question {
  ElfAddress address;
  uint32_t batch;
  uint32_t index;
};

// Why none of a mapping's addresses could be placed in the file.
Failure WhyUnplaced(const FoundBinary& found) {
  if (found.file.is_damaged()) {
    return {FailureKind::kDamaged, "the file is cut short", "", kNoBinary};
  }
  if (found.foreign != nullptr && found.image == nullptr) {
    return {FailureKind::kNotFound,
            "the file has code for several processors, and the profile does not say which ran", "",
            kNoBinary};
  }
  if (!found.file.is_debug_only()) return Uncovered();
  return {FailureKind::kNotFound, "its debug file alone does not tell which code was mapped", "",
          kNoBinary};
}

void ResolveGroup(const Group& group, DebugFiles& debug_files, const SourceContext& context) {
  const std::vector<Batch*>& batches = group.batches;
  std::vector<Question> questions;
  std::vector<bool> is_placed(batches.size());
  for (uint32_t b = 0; b < batches.size(); ++b) {
    for (uint32_t i = 0; i < batches[b]->addresses.size(); ++i) {
      const auto address =
          LinkedAddress(group.found, batches[b]->mapping, batches[b]->addresses[i]);
      if (!address) continue;
      questions.push_back({*address, b, i});
      is_placed[b] = true;
    }
  }
  const auto by_address = [](const Question& a, const Question& b) {
    return a.address < b.address;
  };
  const bool was_sorted = std::is_sorted(questions.begin(), questions.end(), by_address);
  if (!was_sorted) std::stable_sort(questions.begin(), questions.end(), by_address);
  std::vector<ElfAddress> addresses;
  for (const Question& question : questions) {
    if (addresses.empty() || addresses.back() != question.address) {
      addresses.push_back(question.address);
    }
  }
  FileFrames read;
  if (!addresses.empty()) {
    read = BackEnd::For(group.found, context.options.symbolizer, debug_files)
               .Read(group.found, addresses,
                     {context.options.demangle, debug_files, context.executor});
  }
  if (!read.loss.problem.empty()) {
    context.diagnostics.WarningFor(
        read.loss.cause,
        Printable(absl::StrCat(group.found.recorded_path,
                               ": lines and inlined frames may be missing: ", read.loss.problem)));
  }
  for (size_t b = 0; b < batches.size(); ++b) {
    if (batches[b]->mapping == nullptr) continue;  // The file was only a guess for these.
    batches[b]->failure = is_placed[b] ? read.failure : WhyUnplaced(group.found);
  }
  if (batches.size() == 1 && was_sorted && addresses.size() == batches[0]->addresses.size()) {
    batches[0]->answers = std::move(read.answers);
    return;
  }
  std::vector<Frame> frames;
  size_t at = 0;
  for (const Question& question : questions) {
    if (addresses[at] != question.address) ++at;
    read.answers.Get(at, frames);
    batches[question.batch]->answers.Set(question.index, frames);
  }
}

}  // namespace

absl::Status FileSource::Resolve(const SourceContext& context, absl::Span<Batch> batches) {
  std::vector<Group> groups;
  for (Batch& batch : batches) {
    FoundBinary found = files_.Find(batch.mapping);
    batch.failure = std::move(found.failure);
    if (!found) continue;
    if (groups.empty() || groups.back().found.binary != found.binary ||
        groups.back().found.image != found.image) {
      groups.push_back({std::move(found)});
    }
    groups.back().batches.push_back(&batch);
  }
  for (const Group& group : groups) ResolveGroup(group, files_.finder().debug_files(), context);
  return absl::OkStatus();
}

}  // namespace profconv
