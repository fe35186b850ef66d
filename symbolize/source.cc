#include "symbolize/source.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <numeric>
#include <string>
#include <tuple>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/containers/radix_sort.h"
#include "base/status.h"
#include "base/text.h"
#include "symbolize/frame_writer.h"
#include "symbolize/reasons.h"
#include "symbolize/summary.h"

namespace profconv {
namespace {

// What is left to do for one mapping.
struct Open {
  const Mapping* mapping = nullptr;
  std::vector<std::pair<RuntimeAddress, LocationId>> locations;
  Failure failure;
};

// What a source says on one of the executor's threads, until it can be told in a fixed order.
class HeldMessages : public Diagnostics {
 public:
  struct Message {
    bool is_warning;
    Reason reason;
    std::string text;
  };

  void Warning(absl::string_view text) override { WarningFor({}, text); }
  void Note(absl::string_view text) override { NoteFor({}, text); }
  void WarningFor(const Reason& reason, absl::string_view text) override {
    all_.push_back({true, reason, std::string(text)});
  }
  void NoteFor(const Reason& reason, absl::string_view text) override {
    all_.push_back({false, reason, std::string(text)});
  }

  const std::vector<Message>& all() const { return all_; }

 private:
  std::vector<Message> all_;
};

// Mappings that go to a source together, and what came of it.
struct Job {
  std::vector<Open*> mappings;
  size_t weight = 0;
  std::vector<NamedLocations> results;
  HeldMessages messages;
  absl::Status status;
};

bool HasName(const Profile& profile, LocationId id) {
  const absl::Span<const Line> lines = profile.locations.lines(id);
  return std::any_of(lines.begin(), lines.end(), [&](const Line& line) {
    const Function& function = profile.functions[line.function];
    return function.name != 0 || function.system_name != 0;
  });
}

// One entry for each mapping, and a last one for the locations without any.
std::vector<Open> FindOpenLocations(const Profile& profile, bool force) {
  std::vector<Open> open(profile.mappings.size() + 1);
  for (size_t i = 0; i < profile.mappings.size(); ++i) open[i].mapping = &profile.mappings[i];
  const auto index_of = [&](LocationId id) {
    return std::min<size_t>(profile.locations[id].mapping, profile.mappings.size());
  };
  std::vector<size_t> counts(open.size());
  for (LocationId id = 0; id < profile.locations.size(); ++id) ++counts[index_of(id)];
  for (size_t i = 0; i < open.size(); ++i) open[i].locations.reserve(counts[i]);
  for (LocationId id = 0; id < profile.locations.size(); ++id) {
    const Location& location = profile.locations[id];
    if (HasName(profile, id) && (!force || location.address == RuntimeAddress())) continue;
    open[index_of(id)].locations.emplace_back(location.address, id);
  }
  return open;
}

std::vector<Job> GroupByFile(std::vector<Open>& open) {
  std::vector<Job> jobs;
  std::map<std::tuple<StringId, StringId, uint64_t, uint64_t>, size_t> job_of;
  for (Open& entry : open) {
    if (entry.locations.empty()) continue;
    const Mapping file = entry.mapping != nullptr ? *entry.mapping : Mapping();
    const auto [at, is_new] = job_of.try_emplace(
        {file.file, file.build_id, file.inode, file.inode_generation}, jobs.size());
    if (is_new) jobs.emplace_back();
    jobs[at->second].mappings.push_back(&entry);
    jobs[at->second].weight += entry.locations.size();
  }
  return jobs;
}

Batch MakeBatch(const Open& entry) {
  Batch batch;
  batch.mapping = entry.mapping;
  batch.addresses.reserve(entry.locations.size());
  for (const auto& [address, id] : entry.locations) {
    if (batch.addresses.empty() || batch.addresses.back() != address) {
      batch.addresses.push_back(address);
    }
  }
  return batch;
}

// Moves the locations that `batch` answers out of `entry`.
NamedLocations TakeAnswered(Batch& batch, Open& entry) {
  NamedLocations named;
  size_t index = 0;
  size_t kept = 0;
  for (const auto& location : entry.locations) {
    if (batch.addresses[index] != location.first) ++index;
    if (batch.answers.Has(index)) {
      named.locations.push_back({location.second, static_cast<uint32_t>(index)});
    } else {
      entry.locations[kept++] = location;
    }
  }
  entry.locations.resize(kept);
  named.answers = std::move(batch.answers);
  return named;
}

absl::Status Ask(SymbolSource& source, const SourceContext& context, Job& job) {
  std::vector<Open*> asked;
  std::vector<Batch> batches;
  for (Open* entry : job.mappings) {
    if (entry->locations.empty()) continue;
    asked.push_back(entry);
    batches.push_back(MakeBatch(*entry));
  }
  if (batches.empty()) return absl::OkStatus();
  RETURN_IF_ERROR(source.Resolve(context, absl::MakeSpan(batches)));
  for (size_t i = 0; i < batches.size(); ++i) {
    Failure& known = asked[i]->failure;
    if (batches[i].failure.reason > known.reason) known = std::move(batches[i].failure);
    if (batches[i].answers.function_count() == 0) continue;
    NamedLocations& named = job.results.emplace_back(TakeAnswered(batches[i], *asked[i]));
    named.Demangle(context.options.demangle, context.executor);
  }
  return absl::OkStatus();
}

std::vector<size_t> HeaviestFirst(const std::vector<Job>& jobs) {
  std::vector<size_t> order(jobs.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](size_t a, size_t b) { return jobs[a].weight > jobs[b].weight; });
  return order;
}

void RunJobs(absl::Span<SymbolSource* const> sources, const SourceContext& context,
             std::vector<Job>& jobs) {
  const std::vector<size_t> order = HeaviestFirst(jobs);
  std::mutex progress_mutex;
  size_t done = 0;
  context.executor.For(jobs.size(), [&](size_t turn) {
    Job& job = jobs[order[turn]];
    for (Open* entry : job.mappings) {
      RadixSort(entry->locations, [](const auto& location) { return location.first.value(); });
    }
    const SourceContext own = {context.profile, context.options, context.executor, job.messages};
    for (SymbolSource* source : sources) {
      if (job.status.ok()) job.status = Ask(*source, own, job);
    }
    const std::lock_guard<std::mutex> lock(progress_mutex);
    context.diagnostics.Progress("symbolizing", ++done, jobs.size());
  });
}

// Those of the files with the most addresses first, and only a few.
void PassOnMessages(const std::vector<Job>& jobs, Diagnostics& diagnostics) {
  constexpr size_t kMaxWarnings = 5;
  size_t warnings = 0;
  for (const size_t index : HeaviestFirst(jobs)) {
    for (const auto& [is_warning, reason, text] : jobs[index].messages.all()) {
      if (!is_warning) {
        diagnostics.NoteFor(reason, text);
      } else if (++warnings <= kMaxWarnings) {
        diagnostics.WarningFor(reason, text);
      }
    }
  }
  if (warnings <= kMaxWarnings) return;
  diagnostics.Warning(absl::StrCat(Count(warnings - kMaxWarnings, "more file"),
                                   " may lack lines and inlined frames"));
}

std::vector<Unnamed> ListUnnamed(const Profile& profile, const std::vector<Open>& open,
                                 bool force) {
  std::vector<Unnamed> unnamed;
  for (const Open& entry : open) {
    Unnamed item = {entry.mapping, entry.failure, {}};
    if (profile.mappings.empty() && item.failure.reason == FailureKind::kNone) {
      item.failure = {FailureKind::kNoSource, "the profile has no memory map", "", kNoMemoryMap};
    }
    item.locations.reserve(entry.locations.size());
    for (const auto& [address, id] : entry.locations) {
      // Zero stands for a frame that the profiler could not get, as in Go's threadcreate profile.
      const bool is_wanted = address != RuntimeAddress() && (!force || !HasName(profile, id));
      if (is_wanted) item.locations.push_back(id);
    }
    if (!item.locations.empty()) unnamed.push_back(std::move(item));
  }
  return unnamed;
}

}  // namespace

absl::Status ApplySources(absl::Span<SymbolSource* const> sources,
                          absl::FunctionRef<absl::Status()> check, const SymbolizeOptions& options,
                          Profile& profile, Diagnostics& diagnostics) {
  Executor executor(options.threads);
  const SourceContext context = {profile, options, executor, diagnostics};
  std::vector<Open> open = FindOpenLocations(profile, options.force);
  std::vector<Job> jobs = GroupByFile(open);
  RunJobs(sources, context, jobs);
  RETURN_IF_ERROR(check());
  for (const Job& job : jobs) RETURN_IF_ERROR(job.status);
  PassOnMessages(jobs, diagnostics);
  if (options.last_source != nullptr) {
    Job& rest = jobs.emplace_back();
    for (Open& entry : open) rest.mappings.push_back(&entry);
    RETURN_IF_ERROR(Ask(*options.last_source, context, rest));
  }

  DemangleFunctions(options, executor, profile);
  FrameWriter writer(profile);
  for (Job& job : jobs) {
    for (NamedLocations& named : job.results) writer.Write(std::move(named));
  }
  writer.Finish();
  Summarize(profile, ListUnnamed(profile, open, options.force), diagnostics);
  return absl::OkStatus();
}

}  // namespace profconv
