#include "load/adapters.h"

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "base/status.h"
#include "converters/perf/command/command_comment.h"
#include "converters/stacks/readers.h"
#include "profile/codec.h"
#include "profile/merge.h"
#include "profile/threads.h"

namespace profconv {
namespace {

// A word that every format takes, and the key of the label that stands for it in one format.
struct Alias {
  absl::string_view word;
  absl::string_view key;
};

constexpr Alias kLegacyAliases[] = {{kTidLabel, "thread"}, {kThreadNameLabel, "thread_name"}};
constexpr Alias kHpctoolkitAliases[] = {{kTidLabel, "thread"}, {kPidLabel, "rank"}};

// `labels` holds the format's default. Times are left out: they go to the timeline.
template <typename Key>
void ChooseLabels(const LoadOptions& options, std::optional<Key> (*from_word)(absl::string_view),
                  absl::Span<const Alias> aliases, std::vector<Key>& labels) {
  std::vector<std::string> words = options.labels.value_or(std::vector<std::string>());
  if (options.labels) labels.clear();
  words.insert(words.end(), options.more_labels.begin(), options.more_labels.end());
  for (absl::string_view word : words) {
    for (const Alias& alias : aliases) word = word == alias.word ? alias.key : word;
    const std::optional<Key> label = word == kTimeLabel ? std::nullopt : from_word(word);
    if (label && !absl::c_linear_search(labels, *label)) labels.push_back(*label);
  }
}

// Gives each label the key by which it was asked for.
absl::StatusOr<Profile> WithAliases(absl::StatusOr<Profile> profile, const LoadOptions& options,
                                    absl::Span<const Alias> aliases) {
  for (const Alias& alias : aliases) {
    if (!profile.ok() || !AsksForLabel(options, alias.word) || AsksForLabel(options, alias.key))
      continue;
    profile->samples.ForEachLabel([&](Label& label) {
      if (profile->strings[label.key] == alias.key) label.key = profile->strings.Intern(alias.word);
    });
  }
  return profile;
}

StacksOptions StacksOptionsOf(const LoadOptions& options) {
  StacksOptions own = options.stacks;
  ChooseLabels(options, StacksLabelFromKey, {}, own.labels);
  own.timeline = options.timeline;
  own.type = options.type;
  own.keep_arguments = options.keep_arguments;
  return own;
}

std::optional<PerfSelection::Time> PerfTime(const std::optional<TimeSpan::End>& end) {
  if (!end) return std::nullopt;
  return PerfSelection::Time{end->nanos, end->from_first_sample};
}

}  // namespace

bool AsksForLabel(const LoadOptions& options, absl::string_view key) {
  return (options.labels && absl::c_linear_search(*options.labels, key)) ||
         absl::c_linear_search(options.more_labels, key);
}

absl::StatusOr<Profile> WithChosenLabels(absl::StatusOr<Profile> profile,
                                         const LoadOptions& options) {
  if (!profile.ok() || !options.labels) return profile;
  FilterOptions filter;
  for (const absl::string_view key : {kPidLabel, kTidLabel, kThreadNameLabel, kProcessNameLabel}) {
    if (!AsksForLabel(options, key)) filter.drop_labels.emplace_back(key);
  }
  Diagnostics unheard;  // It would say which of them the profile never had.
  RETURN_IF_ERROR(FilterProfile(*profile, unheard, filter));
  return profile;
}

PerfOptions PerfOptionsOf(const LoadOptions& options) {
  PerfOptions own = options.perf;
  ChooseLabels(options, PerfLabelFromKey, {}, own.labels);
  own.timeline = options.timeline;
  own.threads = options.threads;
  own.keep_arguments = options.keep_arguments;
  own.preload_symbols = options.naming != LoadOptions::Naming::kNone;
  own.keep.from = PerfTime(options.filter.time.from);
  own.keep.to = PerfTime(options.filter.time.to);
  return own;
}

absl::StatusOr<Profile> ReadPprof(Input& input, BinaryStore& /*binaries*/, Diagnostics& diagnostics,
                                  const LoadOptions& options) {
  std::optional<Profile> first;  // Alone, it stays as it is: a merge would reorder it.
  Merger sum;
  int count = 0;
  const auto add = [&](Profile profile) {
    if (!options.keep_arguments) DropStoredArguments(profile);
    if (++count == 1) {
      first = std::move(profile);
      return absl::OkStatus();
    }
    if (first) RETURN_IF_ERROR(sum.Add(*std::exchange(first, std::nullopt), input.name()));
    return sum.Add(std::move(profile), absl::StrCat(input.name(), " (profile ", count, ")"));
  };
  RETURN_IF_ERROR(ReadProfiles(input, add));
  return WithChosenLabels(first ? *std::move(first) : std::move(sum).Finish(diagnostics), options);
}

absl::StatusOr<Profile> ReadLegacy(Input& input, BinaryStore& binaries, Diagnostics& diagnostics,
                                   const LoadOptions& options) {
  LegacyOptions own = options.legacy;
  for (const Alias& alias : kLegacyAliases) {
    own.thread_labels |= AsksForLabel(options, alias.word) || AsksForLabel(options, alias.key);
  }
  own.type = options.type;
  own.demangle = options.symbols.demangle;
  // A binary or a server names Go's allocator, now or later, and `drop_frames` then hides it.
  own.drop_go_allocator = options.naming != LoadOptions::Naming::kNone &&
                          binaries.paths().binaries.empty() &&
                          options.symbols.last_source == nullptr;
  ASSIGN_OR_RETURN(Profile profile, ConvertLegacy(input, diagnostics, own));
  if (profile.samples.size() == 0) diagnostics.Note(input.name() + ": has no samples");
  return WithAliases(std::move(profile), options, kLegacyAliases);
}

absl::StatusOr<Profile> ReadHpctoolkit(Input& input, BinaryStore& /*binaries*/,
                                       Diagnostics& diagnostics, const LoadOptions& options) {
  HpctoolkitOptions own = options.hpctoolkit;
  ChooseLabels(options, HpctoolkitLabelFromKey, kHpctoolkitAliases, own.labels);
  return WithAliases(ConvertHpctoolkit(input, diagnostics, own), options, kHpctoolkitAliases);
}

absl::StatusOr<Profile> ReadFolded(Input& input, BinaryStore& /*binaries*/,
                                   Diagnostics& diagnostics, const LoadOptions& options) {
  return ConvertFolded(input, diagnostics, StacksOptionsOf(options));
}

absl::StatusOr<Profile> ReadPerfScript(Input& input, BinaryStore& /*binaries*/,
                                       Diagnostics& diagnostics, const LoadOptions& options) {
  return ConvertPerfScript(input, diagnostics, StacksOptionsOf(options));
}

}  // namespace profconv
