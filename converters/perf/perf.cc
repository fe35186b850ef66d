// A conversion has five stages, joined by an OrderedPipeline:
//
//   the caller's thread   reads records, follows the machine's tasks and memory, and makes batches;
//   any thread            decodes a batch, unwinds it, and tallies its stacks;
//   one at a time         gives their addresses locations, in file order;
//   any thread            spells the stacks as locations, and hashes them;
//   one at a time         adds the samples, in file order.

#include "converters/perf/perf.h"

#include <memory>
#include <utility>

#include "absl/algorithm/container.h"
#include "base/concurrency/executor.h"
#include "base/concurrency/ordered_pipeline.h"
#include "base/io/file.h"
#include "base/status.h"
#include "converters/perf/aggregate/accumulator.h"
#include "converters/perf/description.h"
#include "converters/perf/format/event_names.h"
#include "converters/perf/format/recording.h"
#include "converters/perf/losses.h"
#include "converters/perf/machine/jit_dumps.h"
#include "converters/perf/order/deferred_chains.h"
#include "converters/perf/samples/context_finder.h"
#include "converters/perf/unwind/dwarf_stacks.h"
#include "symbolize/locate/recorded_file.h"

namespace profconv {
namespace perf {
namespace {

// perf starts its account of the machine with records of its own types, or with the kernel's mmap.
bool MayBeginSnapshot(const Record& record) {
  if (record.type == kRecordMmap || record.type == kRecordMmap2) {
    return ModeOf(record.misc) == CpuMode::kKernel;
  }
  return record.type >= kRecordAttr && record.type != kRecordFinishedRound &&
         record.type != kRecordAuxtrace;
}

class SampleJob : public OrderedPipeline::Job {
 public:
  SampleJob(Tallies tallies, Accumulator& accumulator)
      : tallies_(std::move(tallies)), accumulator_(accumulator) {}

  void Run(int /*worker*/) override { tallies_.SpellStacks(); }
  void Commit() override { accumulator_.AddSamples(tallies_); }

 private:
  Tallies tallies_;
  Accumulator& accumulator_;
};

class BatchJob : public OrderedPipeline::Job {
 public:
  BatchJob(SampleBatch batch, std::vector<StackCounter>& counters, Accumulator& accumulator)
      : tallies_{std::move(batch)}, counters_(counters), accumulator_(accumulator) {}

  void Run(int worker) override {
    tallies_.counts = counters_[worker].Run(tallies_.batch);
    tallies_.batch.owners.clear();
  }

  void Commit() override { accumulator_.AddLocations(tallies_); }

  std::unique_ptr<Job> Sequel() override {
    return std::make_unique<SampleJob>(std::move(tallies_), accumulator_);
  }

 private:
  Tallies tallies_;
  std::vector<StackCounter>& counters_;
  Accumulator& accumulator_;
};

class Conversion {
 public:
  Conversion(Input& input, Recording& recording, BinaryStore& binaries, Diagnostics& diagnostics,
             const PerfOptions& options)
      : input_(input),
        recording_(recording),
        header_(recording.header()),
        diagnostics_(diagnostics),
        keep_(options.keep),
        keep_arguments_(options.keep_arguments),
        needs_times_(options.timeline ||
                     absl::c_linear_search(options.labels, PerfLabel::kTimestampNs)),
        labeler_(options.labels),
        jit_dumps_(header_, binaries.paths(), input.path()),
        dwarf_stacks_(binaries),
        pipeline_(options.threads) {
    for (int worker = 0; worker < ThreadCount(options.threads); ++worker) {
      counters_.emplace_back(labeler_, StackWalker(machine_.placements(), dwarf_stacks_));
    }
  }

  absl::StatusOr<Profile> Run() && {
    RETURN_IF_ERROR(CheckNewEvents());
    if (recording_.is_stream()) sequencer_.AssumeRoundsIfNone();
    RETURN_IF_ERROR(ReadRecords());
    if (pass_ == Pass::kChangesOnly) {
      pass_ = Pass::kSamplesOnly;
      sequencer_.ReplaySamples();
      RETURN_IF_ERROR(ReadRecords());
    }
    pipeline_.Wait();
    accumulator_.waits().AddSwitches(machine_.TakeSwitches());
    RETURN_IF_ERROR(CheckEvents());

    accumulator_.location_maker().Finish(machine_.placements(), machine_.first_started());
    labeler_.NameCgroups(cgroups_, profile_);
    SetSampleTypes(header_.events, accumulator_.totals(), accumulator_.waits().column(), keep_,
                   profile_);
    profile_.timeline.Sort();
    profile_.origin.walked_frame_pointers = WalksFramePointers(header_.events);
    for (const auto& [pid, path] : jit_dumps_.used())
      profile_.origin.jit_dumps.emplace_back(pid, path);
    AddComments(header_, keep_arguments_, profile_);
    SetTimes(header_, keep_, sequencer_.first_time(), sequencer_.last_time(),
             input_.modified_nanos(), profile_);
    DropDoubtfulBuildIds(machine_.placements(), profile_);
    DropBuildIdsOfSuccessors(profile_);
    MarkStaleMaps(accumulator_.location_maker().jit_images(), header_, input_,
                  sequencer_.first_time(), sequencer_.last_time(), profile_);
    Report();
    return std::move(profile_);
  }

 private:
  enum class Pass : uint8_t { kEverything, kChangesOnly, kSamplesOnly };

  struct HeldRecord {
    const Event* event;
    Record record;
    BlockOwner owner;
  };

  absl::Status ReadRecords() {
    constexpr uint64_t kProgressStep = uint64_t{4} << 20;
    uint64_t earlier_parts = 0;
    for (const Recording::Part& part : recording_.parts()) {
      RecordStream stream = recording_.Read(part);
      uint64_t next_progress = 0;
      for (Record record; stream.Next(record);) {
        if (record.type == kRecordSample) {
          AddSample(record, stream.owner());
        } else {
          AddOther(record, stream.owner());
          RETURN_IF_ERROR(CheckNewEvents());
          // A runtime may not have written its jitdump until it ends.
          if (recording_.is_stream() && machine_.AnnouncesJitDump(record)) stream.AwaitEnd();
        }
        if (stream.offset() < next_progress) continue;
        next_progress = stream.offset() + kProgressStep;
        diagnostics_.Progress("reading", earlier_parts + stream.offset() - part.offset,
                              recording_.size());
      }
      RETURN_IF_ERROR(stream.status());
      ReplayBackwardRecords();
      earlier_parts += part.records.size();
      const std::string& damage = part.damage.empty() ? stream.damage() : part.damage;
      if (pass_ != Pass::kSamplesOnly && !damage.empty()) {
        damages_.push_back(absl::StrCat(part.input->name(), ": the recording ", damage));
      }
    }
    deferred_chains_.Finish();
    sequencer_.Finish();
    return absl::OkStatus();
  }

  void AddSample(const Record& record, const BlockOwner& owner) {
    const Event* event = header_.events.OfSample(record.bytes);
    if (event == nullptr) {
      if (pass_ != Pass::kSamplesOnly) losses_.AddDamagedSamples(1);
      return;
    }
    if (event->writes_backward) {
      backward_.push_back({event, record, owner});
    } else {
      Sequence(*event, record, owner);
    }
  }

  void Sequence(const Event& event, const Record& record, const BlockOwner& owner) {
    if (event.defers_callchain && deferred_chains_.TakeSample(event, record)) return;
    sequencer_.AddSample(event, record, owner);
    if (sequencer_.IsStarved() && !recording_.is_stream()) {
      pass_ = Pass::kChangesOnly;
      sequencer_.SkipSamples();
    }
  }

  void AddOther(const Record& record, const BlockOwner& owner) {
    const Event* event =
        record.type < kRecordAttr ? header_.events.OfSideRecord(record.bytes) : nullptr;
    if (record.type == kRecordCallchainDeferred && event != nullptr) {
      deferred_chains_.AddChain(*event, record);
    }
    if (record.type == kRecordFinishedRound) EndRound();
    if (pass_ == Pass::kSamplesOnly) return;
    if (!sequencer_.has_snapshot() && MayBeginSnapshot(record)) {
      ReplayBackwardRecords();
      sequencer_.BeginSnapshot();
    }
    const bool is_switch = record.type == kRecordSwitch || record.type == kRecordSwitchCpuWide;
    if (is_switch && !wants_switches_)
      wants_switches_ = EventOfWaits(header_.events, keep_) != nullptr;
    if ((is_switch ? *wants_switches_ : Machine::IsChange(record.type)) && event != nullptr)
      AddChange(*event, record, owner);
    if (record.type == kRecordCgroup) {
      ByteReader body = record.Body(header_.order);
      std::string& path = cgroups_[body.U64()];
      path = std::string(body.CString());
    }
    if (!recording_.has_read_ahead()) header_.AddRecord(record);
    losses_.AddRecord(record, header_.order);
  }

  void AddChange(const Event& event, const Record& record, const BlockOwner& owner) {
    // Times would put it in order, and what perf itself writes is in order.
    if (event.writes_backward && event.time_from_end == 0 && !sequencer_.has_snapshot()) {
      backward_.push_back({&event, record, owner});
    } else {
      sequencer_.AddChange(event, record);
    }
  }

  void EndRound() {
    ReplayBackwardRecords();
    // Rounds say nothing of a directory's other files, or of buffers that are saved at the end.
    if (recording_.parts().size() > 1 || header_.events.any_writes_backward()) return;
    deferred_chains_.EndRound();
    sequencer_.EndRound();
  }

  void ReplayBackwardRecords() {
    for (; !backward_.empty(); backward_.pop_back()) {
      const auto& [event, record, owner] = backward_.back();
      if (record.type == kRecordSample) {
        Sequence(*event, record, owner);
      } else {
        sequencer_.AddChange(*event, record);
      }
    }
  }

  void Release(SampleRun run) {
    dwarf_stacks_.Start(header_, input_.modified_nanos());
    SampleBatch batch = context_finder_.Make(std::move(run), sequencer_.first_time());
    batch.needs_times = needs_times_;
    batch.switches = machine_.TakeSwitches();
    pipeline_.Submit(std::make_unique<BatchJob>(std::move(batch), counters_, accumulator_));
  }

  absl::Status CheckNewEvents() {
    for (; checked_events_ < header_.events.size(); ++checked_events_) {
      const std::string unknown = header_.events[checked_events_].UnknownLayout();
      if (unknown.empty()) continue;
      return BadInput(input_.name(),
                      "its samples have a layout that this version does not know: ", "an event's ",
                      unknown);
    }
    if (header_.events.size() <= kMaxEvents) return absl::OkStatus();
    return absl::ResourceExhaustedError(absl::StrCat(input_.name(), ": has more than the limit of ",
                                                     kMaxEvents, " events; record fewer"));
  }

  absl::Status CheckEvents() const {
    const EventTable& events = header_.events;
    if (events.size() == 0) {
      return BadInput(input_.name(),
                      "the recording ends before it describes any event; did perf record fail?");
    }
    if (header_.is_from_perf_stat && sequencer_.sample_count() == 0) {
      return BadInput(input_.name(), "has the counts of perf stat record, and no samples; ",
                      "use perf record, or read it with perf stat report");
    }
    for (const std::string& wanted : keep_.events) {
      std::string names;
      bool found = false;
      for (size_t i = 0; i < events.size(); ++i) {
        found = found || IsNamed(events[i], wanted);
        absl::StrAppend(&names, i == 0 ? "" : ", ", NameOf(events[i]));
      }
      if (!found)
        return BadInput(input_.name(), "has no event ", wanted, "; its events are ", names);
    }
    bool has_cpus = keep_.cpus.empty();
    for (size_t i = 0; i < events.size(); ++i) has_cpus = has_cpus || events[i].Has(kSampleCpu);
    if (has_cpus) return absl::OkStatus();
    return BadInput(input_.name(),
                    "its samples do not say their CPU; run perf record with --sample-cpu");
  }

  void Report() {
    for (const std::string& damage : damages_) {
      diagnostics_.Warning(absl::StrCat(damage, "; converted the whole samples that it has"));
    }
    losses_.AddDamagedSamples(context_finder_.damaged_samples() + accumulator_.damaged_samples());
    losses_.Report(input_.name(), sequencer_.sample_count(), profile_, diagnostics_);
    jit_dumps_.Report(diagnostics_);
    dwarf_stacks_.Report(input_.name(), diagnostics_);
    labeler_.ReportMissing(header_.events, input_.name(), diagnostics_);
    if (profile_.samples.size() > 0) return;
    diagnostics_.Warning(
        absl::StrCat(input_.name(), sequencer_.sample_count() == 0
                                        ? ": the recording has no samples"
                                        : ": none of the recording's samples is selected"));
  }

  Input& input_;
  Recording& recording_;
  Header& header_;
  Diagnostics& diagnostics_;
  const PerfSelection& keep_;
  const bool keep_arguments_;
  const bool needs_times_;
  const Labeler labeler_;

  Pass pass_ = Pass::kEverything;
  std::optional<bool> wants_switches_;
  size_t checked_events_ = 0;
  JitDumps jit_dumps_;
  Machine machine_{header_, jit_dumps_};
  Sequencer sequencer_{machine_, [this](SampleRun run) { Release(std::move(run)); }};
  std::vector<HeldRecord> backward_;  // Of the present round, from buffers that are newest first.
  DeferredChains deferred_chains_{
      [this](const auto&... sample) { sequencer_.AddSample(sample...); }};
  ContextFinder context_finder_{header_, machine_, keep_};
  absl::flat_hash_map<uint64_t, std::string> cgroups_;
  Losses losses_;
  std::vector<std::string> damages_;

  DwarfStacks dwarf_stacks_;
  std::vector<StackCounter> counters_;
  Profile profile_;
  Accumulator accumulator_{labeler_, profile_};
  OrderedPipeline pipeline_;  // Last, so that its jobs end before what they use.
};

// The kernel takes 40 ms or more to list its symbols, and no second core can help it.
bool IsWorthPreloadingKallsyms(Recording& recording, const SearchPaths& paths) {
  constexpr uint64_t kLongRecording = uint64_t{64} << 20;
  const Header& header = recording.header();
  return recording.size() >= kLongRecording && header.events.size() > 0 &&
         !header.events[0].exclude_kernel && IsThisHost({header.host}) && paths.kallsyms.empty() &&
         paths.vmlinux.empty();
}

}  // namespace
}  // namespace perf

absl::StatusOr<Profile> ConvertPerf(Input& input, BinaryStore& binaries, Diagnostics& diagnostics,
                                    const PerfOptions& options) {
  perf::Recording recording;
  RETURN_IF_ERROR(recording.Open(input));
  Executor preloader(2);
  // It takes a thread more than there are cores, so not where the caller has set their number.
  if (options.preload_symbols && options.threads == 0 &&
      perf::IsWorthPreloadingKallsyms(recording, binaries.paths())) {
    preloader.Start([&binaries] { binaries.PreloadKernelSymbols(); });
  }
  return perf::Conversion(input, recording, binaries, diagnostics, options).Run();
}

std::string SavedKallsymsPath(const Input& input) {
  const std::string path = input.path() + "/kcore_dir/kallsyms";
  return input.is_directory() && OpenRegularFile(path).ok() ? path : "";
}

}  // namespace profconv
