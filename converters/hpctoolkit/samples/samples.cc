#include "converters/hpctoolkit/samples/samples.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_join.h"
#include "base/status.h"
#include "base/text.h"
#include "converters/hpctoolkit/reasons.h"
#include "converters/hpctoolkit/samples/metrics.h"
#include "converters/hpctoolkit/samples/own_costs.h"
#include "converters/hpctoolkit/samples/sample_values.h"
#include "converters/hpctoolkit/samples/stacks.h"
#include "profile/builder.h"

namespace profconv::hpctoolkit {
namespace {

// A tree stores a stack's frames once, and a profile once for each sample. So that a small file
// cannot fill the memory, the samples may take only so many words of 4 bytes.
constexpr uint64_t kFreeWords = uint64_t{1} << 26;
constexpr uint64_t kWordsPerValue = 512;

// Totals that differ by a smaller part are the same, as far as six digits can tell.
constexpr double kSameTotal = 1e-4;

class Converter : public ValueSink {
 public:
  Converter(Database& database, const Folder& folder, const std::string& name,
            const HpctoolkitOptions& options, std::vector<SampleType> types,
            Diagnostics& diagnostics)
      : database_(database),
        name_(name),
        options_(options),
        diagnostics_(diagnostics),
        own_costs_(database.tree()),
        stacks_(database.tree(), folder, options, builder_),
        values_(std::move(types), profile_),
        types_by_metric_(database.metrics().size()),
        last_samples_(database.tree().contexts.size()) {
    for (size_t i = 0; i < values_.types().size(); ++i) {
      types_by_metric_[values_.types()[i].metric] = i;
    }
  }

  absl::StatusOr<Profile> Convert() && {
    RETURN_IF_ERROR(ReadValues());
    for (size_t i = 0; i < values_.types().size(); ++i) CheckSums(i);
    if (profile_.samples.size() == 0) diagnostics_.Warning(name_ + ": every value is zero");
    const bool named = !options_.metrics.empty();
    values_.Finish(/*keep_all=*/named);
    profile_.default_sample_type =
        named ? profile_.sample_types[0].type : LikeliestSampleType(profile_);
    if (const Tree& tree = database_.tree(); tree.title != 0) {
      profile_.AddComment(absl::StrCat("HPCToolkit database: ", tree.strings[tree.title]));
    }
    return std::move(profile_);
  }

  bool StartThread(const Identity& identity) override {
    const std::optional<uint64_t> rank = identity[HpctoolkitLabel::kRank];
    if (rank)
      ranks_seen_ = {std::min(ranks_seen_.first, *rank), std::max(ranks_seen_.second, *rank)};
    const auto holds = [&](const HpctoolkitOptions::RankRange& range) {
      return rank && range.first <= *rank && *rank <= range.last;
    };
    if (!options_.ranks.empty() &&
        std::none_of(options_.ranks.begin(), options_.ranks.end(), holds))
      return false;
    labels_ = LabelsOf(identity);
    kept_a_thread_ = true;
    return true;
  }

  absl::Status Add(const Column& column) override {
    const size_t type = types_by_metric_[column.metric];
    values_read_ += column.values.size();
    for (const auto& [context, cost] : own_costs_.Of(column)) {
      const int64_t value = values_.Round(type, cost);
      if (value == 0) continue;
      values_.Add(SampleOf(context), type, value);
      const uint64_t words =
          stacks_.work() + 2 * profile_.samples.size() * profile_.samples.width();
      if (words > kFreeWords + kWordsPerValue * values_read_) {
        return Because(
            kTooManyValues,
            BadInput(name_, "has stacks so deep, or metrics so many, that the profile would be ",
                     "over 256 MiB and hundreds of times its size"));
      }
    }
    diagnostics_.Progress("reading values", values_read_ * sizeof(double), 0);
    return absl::OkStatus();
  }

 private:
  // The sample that a context's cost last went to.
  struct LastSample {
    LabelSetId labels = UINT32_MAX;
    uint32_t index = 0;
  };

  // The summary is far smaller than the threads, so it serves wherever it can.
  absl::Status ReadValues() {
    const std::vector<Metric>& metrics = database_.metrics();
    const bool by_rank = !options_.ranks.empty();
    const bool by_thread = by_rank || !options_.labels.empty();
    std::vector<bool> from_summary(metrics.size());
    from_threads_.resize(metrics.size());
    std::vector<std::string> only_summed;
    bool any_from_summary = false;
    bool any_from_threads = false;
    for (const SampleType& type : values_.types()) {
      const Metric& metric = metrics[type.metric];
      if (metric.in_threads && (by_thread || !metric.in_summary)) {
        from_threads_[type.metric] = any_from_threads = true;
      } else if (by_rank) {
        only_summed.push_back(Printable(type.name));
      } else {
        from_summary[type.metric] = any_from_summary = true;
      }
    }
    if (!only_summed.empty()) {
      absl::Status lack =
          BadInput(name_, "has only the sum over all ranks of ", absl::StrJoin(only_summed, ", "),
                   "; to choose ranks, give a directory that hpcprof-mpi --metric-db yes made");
      if (!any_from_threads) return lack;
      diagnostics_.Warning(lack.message());
    }
    if (any_from_summary) RETURN_IF_ERROR(database_.ReadSummary(from_summary, *this));
    if (any_from_threads) RETURN_IF_ERROR(database_.ReadThreads(from_threads_, *this));
    if (by_thread && !any_from_threads) {
      diagnostics_.Note(name_ + ": has only sums over all threads, so the samples have no labels");
    }
    return CheckRanks();
  }

  absl::Status CheckRanks() const {
    if (options_.ranks.empty() || kept_a_thread_) return absl::OkStatus();
    if (ranks_seen_.first > ranks_seen_.second) {
      return Because(kNoSuchRanks,
                     BadInput(name_, "has no ranks, since the program did not use MPI"));
    }
    return Because(kNoSuchRanks,
                   BadInput(name_, "has none of the chosen ranks; its own are between ",
                            ranks_seen_.first, " and ", ranks_seen_.second));
  }

  LabelSetId LabelsOf(const Identity& identity) {
    std::vector<Label> labels;
    for (const HpctoolkitLabel label : options_.labels) {
      if (!identity[label]) continue;
      const StringId key = profile_.strings.Intern(HpctoolkitLabelKey(label));
      const auto same_key = [key](const Label& other) { return other.key == key; };
      if (std::any_of(labels.begin(), labels.end(), same_key)) continue;
      if (label == HpctoolkitLabel::kNode) {
        // As hostid prints it.
        const std::string host = absl::StrCat(absl::Hex(*identity[label], absl::kZeroPad8));
        labels.push_back({key, profile_.strings.Intern(host)});
      } else {
        // pprof drops a label of zero that has no unit.
        labels.push_back({key, 0, static_cast<int64_t>(*identity[label]), key});
      }
    }
    return builder_.AddLabelSet(labels);
  }

  size_t SampleOf(ContextId context) {
    LastSample& last = last_samples_[context];
    if (last.labels != labels_) {
      last.labels = labels_;
      last.index = builder_.FindOrAddSample(stacks_.Of(context), labels_);
    }
    return last.index;
  }

  void CheckSums(size_t index) {
    const SampleType& type = values_.types()[index];
    const SampleValues::Sums& sums = values_.sums(index);
    const auto warn = [&](const Reason& reason, const auto&... problem) {
      diagnostics_.WarningFor(reason, absl::StrCat(name_, ": ", Printable(type.name), problem...));
    };
    if (sums.overflowed) warn(kTooManyValues, " adds up to more than a profile can hold");
    if (sums.negative > kSameTotal * sums.added) {
      warn(Reason(), " is too high by ",
           Percent(sums.negative, std::max(sums.added, sums.negative)),
           ", since some contexts cost less than their parts; rerun hpcprof");
    }
    const double total = database_.metrics()[type.metric].total;
    if (from_threads_[type.metric] && options_.ranks.empty() && total > 0 &&
        std::abs(sums.added - sums.negative - total) > kSameTotal * total) {
      warn(kBadThreadValues, " of the threads is ", Percent(sums.added, total),
           " of the database's total, so ", "their files are not all its own or not all there");
    }
  }

  Database& database_;
  const std::string& name_;
  const HpctoolkitOptions& options_;
  Diagnostics& diagnostics_;

  Profile profile_;
  ProfileBuilder builder_{profile_};
  OwnCosts own_costs_;
  Stacks stacks_;
  SampleValues values_;
  std::vector<size_t> types_by_metric_;
  std::vector<LastSample> last_samples_;  // By context.
  std::vector<bool> from_threads_;        // By metric.

  LabelSetId labels_ = kNoLabels;  // Of the current thread.
  bool kept_a_thread_ = false;
  std::pair<uint64_t, uint64_t> ranks_seen_ = {UINT64_MAX, 0};  // The lowest and the highest.
  uint64_t values_read_ = 0;
};

}  // namespace

absl::StatusOr<Profile> ReadSamples(Database& database, const Folder& folder,
                                    const std::string& name, const HpctoolkitOptions& options,
                                    Diagnostics& diagnostics) {
  ASSIGN_OR_RETURN(std::vector<SampleType> types,
                   ChooseSampleTypes(database.metrics(), options.metrics, name));
  return Converter(database, folder, name, options, std::move(types), diagnostics).Convert();
}

}  // namespace profconv::hpctoolkit
