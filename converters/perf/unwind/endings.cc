#include "converters/perf/unwind/endings.h"

#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/text.h"
#include "symbolize/reasons.h"

namespace profconv::perf {
namespace {

using Cause = Endings::Cause;

// A sample's size has 16 bits.
constexpr size_t kLargestCopy = 65528;

// Less than this share of the stacks is not worth a note, or a further cause in one.
constexpr double kLeastShare = 0.005;

// The place where most stacks end, and how many others there are.
std::string NamePlaces(const std::map<std::string, uint64_t>& places) {
  const auto most = std::max_element(places.begin(), places.end(),
                                     [](auto& a, auto& b) { return a.second < b.second; });
  const std::string name = Printable(most->first);
  return places.size() == 1 ? name
                            : absl::StrCat(name, " and ", Count(places.size() - 1, "other file"));
}

std::string ExplainDepth(size_t copy_size) {
  // The kernel takes the sample's other fields out of the largest size.
  const bool is_largest = copy_size > kLargestCopy - 2048;
  return absl::StrCat("are deeper than the ", copy_size, " bytes that were copied (",
                      is_largest ? "perf copies no more; use frame pointers and --call-graph fp"
                                 : absl::StrCat("record with --call-graph dwarf,",
                                                std::min(4 * copy_size, kLargestCopy)),
                      ")");
}

std::string Explain(Cause cause, const std::string& place, size_t copy_size) {
  switch (cause) {
    case Cause::kDeeperThanCopy:
      return ExplainDepth(copy_size);
    case Cause::kNotCopied:
      return "go on in memory that was not copied, such as another stack (--call-graph fp needs no "
             "copy)";
    case Cause::kMissingFile:
      return absl::StrCat("end in ", place, ", whose recorded version was not found");
    case Cause::kNoTable:
      return absl::StrCat("end in code of ", place,
                          " without unwind tables (build with -fasynchronous-unwind-tables, or "
                          "supply its debug file)");
    case Cause::kGeneratedCode:
      return "end in generated code without frame pointers (for Java, use "
             "-XX:+PreserveFramePointer)";
    case Cause::kBadRules:
      return absl::StrCat("end where the unwind tables of ", place, " lead nowhere");
    case Cause::kUnmapped:
      return "start in memory whose mapping was not recorded";
    case Cause::k32BitTask:
      return "are of 32-bit Arm tasks, which are not unwound (record with --call-graph fp)";
    case Cause::kArchitecture:
      return absl::StrCat("are from ", place.empty() ? "an unknown architecture" : place,
                          ", and only x86 and AArch64 are unwound (record with --call-graph fp)");
  }
  return "";
}

}  // namespace

void Endings::Merge(const Endings& other) {
  stacks_ += other.stacks_;
  largest_copy_ = std::max(largest_copy_, other.largest_copy_);
  for (const auto& [cause, places] : other.ends_) {
    for (const auto& [place, count] : places) ends_[cause][place] += count;
  }
}

Reason Endings::reason() const {
  return ends_.count(Cause::kMissingFile) != 0 ? kNoBinary : Reason();
}

std::string Endings::Describe() const {
  std::vector<std::pair<uint64_t, Cause>> causes;
  uint64_t total = 0;
  for (const auto& [cause, places] : ends_) {
    causes.emplace_back(0, cause);
    for (const auto& [place, count] : places) causes.back().first += count;
    total += causes.back().first;
  }
  const auto whole = static_cast<double>(stacks_);
  if (static_cast<double>(total) <= kLeastShare * whole) return "";
  std::sort(causes.rbegin(), causes.rend());

  std::string text = absl::StrCat(Percent(static_cast<double>(total), whole), " of ",
                                  Count(stacks_, "stack"), " lack their outer frames");
  for (const auto& [count, cause] : causes) {
    const bool is_first = cause == causes.front().second;
    const auto part = static_cast<double>(count);
    if (!is_first && part < kLeastShare * whole) break;
    absl::StrAppend(&text, is_first ? ": " : "; ", Percent(part, whole), " ",
                    Explain(cause, NamePlaces(ends_.at(cause)), largest_copy_));
  }
  return text;
}

}  // namespace profconv::perf
