#include "report/top.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "profile/builder.h"
#include "profile/sample_types.h"
#include "report/labels.h"
#include "report/stacks.h"

namespace profconv {
namespace {

using Cost = TopTable::Cost;
using Granularity = TopOptions::Granularity;
using Row = TopTable::Row;

uint64_t Magnitude(int64_t value) {
  return value < 0 ? -static_cast<uint64_t>(value) : static_cast<uint64_t>(value);
}

// What costs are sorted by, from the greatest down.
std::pair<uint64_t, uint64_t> Rank(const Cost& cost, bool by_cum) {
  return {Magnitude(by_cum ? cost.cum : cost.flat), Magnitude(by_cum ? cost.flat : cost.cum)};
}

// The samples that have the same values for the chosen labels.
struct SampleGroup {
  std::vector<std::string> values;
  std::vector<size_t> samples;
  StackTable::Totals totals;
};

std::vector<std::string> ValuesOf(const LabelTexts& labels, LabelSetId set,
                                  const std::vector<std::string>& keys) {
  if (keys.empty()) return {};
  std::map<absl::string_view, std::string> texts = labels.Of(set);
  std::vector<std::string> values(keys.size());
  for (size_t i = 0; i < keys.size(); ++i) values[i] = texts[keys[i]];
  return values;
}

absl::Status CheckKeys(const Profile& profile, const std::vector<std::string>& keys) {
  if (keys.empty() || profile.samples.size() == 0) return absl::OkStatus();
  std::set<absl::string_view> known;
  for (LabelSetId id = 0; id < profile.samples.label_set_count(); ++id) {
    for (const Label& label : profile.samples.label_set(id)) {
      known.insert(profile.strings[label.key]);
    }
  }
  for (const std::string& key : keys) {
    if (known.count(key) != 0) continue;
    return absl::InvalidArgumentError(
        absl::StrCat("the profile has no label \"", key, "\"; ",
                     known.empty() ? "add one with --labels, or with pbmerge --label-source"
                                   : absl::StrCat("choose from ", absl::StrJoin(known, ", "))));
  }
  return absl::OkStatus();
}

// Largest first, and otherwise in the order in which the profile has them.
std::vector<SampleGroup> GroupSamples(const Profile& profile, const StackTable& stacks,
                                      size_t sample_type, const std::vector<std::string>& keys) {
  const SampleTable& samples = profile.samples;
  const LabelTexts labels(profile);
  std::vector<SampleGroup> groups;
  std::map<std::vector<std::string>, size_t> by_values;
  std::vector<size_t> by_label_set(samples.label_set_count(), SIZE_MAX);
  for (size_t sample = 0; sample < samples.size(); ++sample) {
    const LabelSetId set = samples.label_set_of(sample);
    size_t& index = by_label_set[set];
    if (index == SIZE_MAX) {
      const auto [entry, is_new] =
          by_values.try_emplace(ValuesOf(labels, set, keys), groups.size());
      if (is_new) groups.push_back({entry->first});
      index = entry->second;
    }
    const int64_t value = samples.value(sample, sample_type);
    if (value != 0) groups[index].samples.push_back(sample);
    groups[index].totals.Add(value, stacks.IsBase(sample));
  }
  std::stable_sort(groups.begin(), groups.end(), [](const SampleGroup& a, const SampleGroup& b) {
    return Magnitude(a.totals.net) > Magnitude(b.totals.net);
  });
  return groups;
}

// Adds up costs one group at a time, so that memory does not grow with rows times groups.
class RowCounter {
 public:
  RowCounter(const Profile& profile, const StackTable& stacks, size_t sample_type,
             Granularity granularity)
      : profile_(profile), stacks_(stacks), sample_type_(sample_type) {
    absl::flat_hash_map<std::tuple<absl::string_view, absl::string_view, int64_t>, uint32_t> ids;
    const bool by_line = granularity == Granularity::kLine;
    for (const StackFrame& frame : stacks.frames()) {
      const absl::string_view name = granularity == Granularity::kBinary
                                         ? BinaryName(profile, frame.mapping)
                                         : stacks.names()[frame.name];
      const absl::string_view file = by_line ? frame.file : "";
      const int64_t line = by_line ? frame.line : 0;
      const auto [entry, is_new] = ids.try_emplace({name, file, line}, rows_.size());
      if (is_new) rows_.push_back({std::string(name), std::string(file), line});
      row_of_frame_.push_back(entry->second);
    }
    tallies_.resize(rows_.size());
  }

  void AddGroup(size_t group, const std::vector<size_t>& samples) {
    for (const size_t sample : samples) AddSample(sample);
    for (const uint32_t id : touched_) {
      const Cost cost = std::exchange(tallies_[id], {}).cost;
      if (cost.flat == 0 && cost.cum == 0) continue;
      Row& row = rows_[id];
      row.cost = {SaturatingAdd(row.cost.flat, cost.flat), SaturatingAdd(row.cost.cum, cost.cum)};
      row.shares.push_back({group, cost});
    }
    touched_.clear();
  }

  std::vector<Row> TakeRows() && {
    const auto is_idle = [](const Row& row) { return row.shares.empty(); };
    rows_.erase(std::remove_if(rows_.begin(), rows_.end(), is_idle), rows_.end());
    return std::move(rows_);
  }

 private:
  struct Tally {
    Cost cost;
    size_t last_sample = SIZE_MAX;  // So that recursion counts once.
  };

  void AddSample(size_t sample) {
    const int64_t value = profile_.samples.value(sample, sample_type_);
    stacks_.Expand(sample, frames_);
    for (const FrameId frame : frames_) {
      Tally& tally = tallies_[row_of_frame_[frame]];
      if (tally.last_sample == sample) continue;
      if (tally.last_sample == SIZE_MAX) touched_.push_back(row_of_frame_[frame]);
      tally.last_sample = sample;
      tally.cost.cum = SaturatingAdd(tally.cost.cum, value);
    }
    int64_t& flat = tallies_[row_of_frame_[frames_.back()]].cost.flat;
    flat = SaturatingAdd(flat, value);
  }

  const Profile& profile_;
  const StackTable& stacks_;
  size_t sample_type_;
  std::vector<Row> rows_;
  std::vector<uint32_t> row_of_frame_;
  std::vector<Tally> tallies_;  // For each row, in the current group.
  std::vector<uint32_t> touched_;
  std::vector<FrameId> frames_;
};

// The groups that have no item count as zero.
template <typename Items, typename Figure>
TopTable::Spread SpreadOf(const Items& items, size_t group_count, const Figure& figure) {
  TopTable::Spread spread;
  if (items.empty()) return spread;
  if (items.size() == group_count) spread.least = spread.most = figure(items.front());
  for (const auto& item : items) {
    spread.mean += static_cast<double>(figure(item));
    spread.least = std::min(spread.least, figure(item));
    spread.most = std::max(spread.most, figure(item));
  }
  spread.mean /= static_cast<double>(group_count);
  return spread;
}

void CompareGroups(std::vector<SampleGroup> groups, TopTable& table) {
  using Share = TopTable::Share;
  for (SampleGroup& group : groups) {
    table.groups.push_back({std::move(group.values), {group.totals.net, group.totals.whole}});
  }
  const size_t count = groups.size();
  table.total_spread =
      SpreadOf(table.groups, count, [](const TopTable::Group& g) { return g.total.net; });
  const bool by_cum = table.options.sort_by_cum;
  for (Row& row : table.rows) {
    row.flat_spread = SpreadOf(row.shares, count, [](const Share& s) { return s.cost.flat; });
    row.cum_spread = SpreadOf(row.shares, count, [](const Share& s) { return s.cost.cum; });
    std::sort(row.shares.begin(), row.shares.end(), [&](const Share& a, const Share& b) {
      return std::pair(Rank(b.cost, by_cum), a.group) < std::pair(Rank(a.cost, by_cum), b.group);
    });
  }
}

}  // namespace

absl::StatusOr<TopTable> ComputeTop(const Profile& profile, Diagnostics& diagnostics,
                                    const TopOptions& options) {
  ASSIGN_OR_RETURN(const size_t sample_type, ChooseSampleType(profile, options.sample_type));
  RETURN_IF_ERROR(CheckKeys(profile, options.by));
  WarnOfSaturation(profile, sample_type, diagnostics);
  const StackTable stacks(profile, diagnostics);
  TopTable table;
  table.options = options;
  table.options.sample_type = std::string(profile.strings[profile.sample_types[sample_type].type]);
  table.unit = std::string(profile.strings[profile.sample_types[sample_type].unit]);
  table.is_difference = stacks.is_difference();
  const StackTable::Totals totals = stacks.Total(sample_type);
  table.total = {totals.net, totals.whole};

  std::vector<SampleGroup> groups = GroupSamples(profile, stacks, sample_type, options.by);
  RowCounter counter(profile, stacks, sample_type, options.granularity);
  for (size_t i = 0; i < groups.size(); ++i) counter.AddGroup(i, groups[i].samples);
  table.rows = std::move(counter).TakeRows();
  std::sort(table.rows.begin(), table.rows.end(), [&](const Row& a, const Row& b) {
    const auto a_rank = Rank(a.cost, options.sort_by_cum);
    const auto b_rank = Rank(b.cost, options.sort_by_cum);
    return std::tie(b_rank, a.name, a.file, a.line) < std::tie(a_rank, b.name, b.file, b.line);
  });
  if (options.by.empty()) {
    for (Row& row : table.rows) row.shares.clear();
  } else {
    CompareGroups(std::move(groups), table);
  }
  return table;
}

}  // namespace profconv
