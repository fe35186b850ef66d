#include "report/top.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "base/text.h"
#include "profile/builder.h"
#include "profile/filter/times.h"
#include "profile/sample_types.h"
#include "report/stacks.h"
#include "report/top/groups.h"
#include "report/top/rows.h"

namespace profconv {
namespace {

using Entry = RowCounter::Entry;
using Share = TopTable::Share;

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

void SetShares(std::vector<Share> shares, size_t group_count, bool by_cum, TopTable::Row& row) {
  row.flat_spread = SpreadOf(shares, group_count, [](const Share& s) { return s.cost.flat; });
  row.cum_spread = SpreadOf(shares, group_count, [](const Share& s) { return s.cost.cum; });
  std::stable_sort(shares.begin(), shares.end(), [&](const Share& a, const Share& b) {
    return IsLarger(a.cost, b.cost, by_cum);
  });
  row.shares = std::move(shares);
}

// Counts one group at a time, so that memory does not grow with rows times groups.
void AddRowsOfGroups(const SampleGroups& groups, RowCounter& counter, TopTable& table) {
  std::vector<std::vector<Share>> shares(counter.row_count());
  for (size_t group = 0; group < groups.size(); ++group) {
    table.groups.push_back(
        {groups[group].values, {groups[group].totals.net, groups[group].totals.whole}});
    for (const Entry& entry : counter.Count(groups[group].amounts)) {
      shares[entry.row].push_back({group, entry.cost});
    }
  }
  table.total_spread =
      SpreadOf(table.groups, groups.size(), [](const TopTable::Group& g) { return g.total.net; });
  std::vector<Entry> entries;
  for (uint32_t row = 0; row < shares.size(); ++row) {
    if (shares[row].empty()) continue;
    TopTable::Cost& sum = entries.emplace_back(Entry{row}).cost;
    for (const Share& share : shares[row]) {
      sum = {SaturatingAdd(sum.flat, share.cost.flat), SaturatingAdd(sum.cum, share.cost.cum)};
    }
  }
  const bool by_cum = table.options.sort_by_cum;
  table.rows_left_out = counter.KeepLargest(table.options.limit, by_cum, entries);
  for (const Entry& entry : entries) {
    SetShares(std::move(shares[entry.row]), groups.size(), by_cum,
              table.rows.emplace_back(counter.Describe(entry)));
  }
}

// Gives the number of rows that the limit left out.
size_t AddRows(absl::Span<const Amount> amounts, const TopOptions& options, RowCounter& counter,
               std::vector<TopTable::Row>& rows) {
  std::vector<Entry> entries = counter.Count(amounts);
  const size_t left_out = counter.KeepLargest(options.limit, options.sort_by_cum, entries);
  rows.reserve(entries.size());
  for (const Entry& entry : entries) rows.push_back(counter.Describe(entry));
  return left_out;
}

void AddSlices(const Profile& profile, const StackTable& stacks, size_t sample_type,
               SampleGroups& groups, RowCounter& counter, TopTable& table) {
  const Timeline& timeline = profile.timeline;
  const auto first = static_cast<uint64_t>(FirstSampleTime(profile));
  const auto start_of = [&](const Timeline::Event& event) {
    const uint64_t offset = static_cast<uint64_t>(event.time) - first;
    return offset - offset % table.options.every_nanos;
  };
  for (auto event = timeline.events().begin(); event != timeline.events().end();) {
    const uint64_t start = start_of(*event);
    std::map<size_t, std::vector<Amount>> by_group;
    for (; event != timeline.events().end() && start_of(*event) == start; ++event) {
      const int64_t value = timeline.value(*event, sample_type);
      if (value != 0) by_group[groups.Find(*event)].push_back({event->sample, value});
    }
    for (const auto& [group, amounts] : by_group) {
      StackTable::Totals totals;
      for (const Amount& amount : amounts) totals.Add(amount.value, stacks.IsBase(amount.sample));
      TopTable::Slice& slice =
          table.slices.emplace_back(TopTable::Slice{start, group, {totals.net, totals.whole}});
      slice.rows_left_out = AddRows(amounts, table.options, counter, slice.rows);
    }
  }
}

void WarnOfUntimed(const TopTable& table, Diagnostics& diagnostics) {
  int64_t timed = 0;
  for (const TopTable::Slice& slice : table.slices) timed = SaturatingAdd(timed, slice.total.net);
  if (timed == table.total.net) return;
  const double untimed = static_cast<double>(table.total.net) - static_cast<double>(timed);
  diagnostics.Warning(
      absl::StrCat(Percent(std::abs(untimed), static_cast<double>(table.total.whole)),
                   " of the cost has no times, and is in no slice"));
}

}  // namespace

absl::StatusOr<TopTable> ComputeTop(const Profile& profile, Diagnostics& diagnostics,
                                    const TopOptions& options) {
  ASSIGN_OR_RETURN(const size_t sample_type, ChooseSampleType(profile, options.sample_type));
  RETURN_IF_ERROR(CheckLabelKeys(profile, options.by));
  if (options.every_nanos != 0) RETURN_IF_ERROR(CheckHasTimes(profile));
  WarnOfSaturation(profile, sample_type, diagnostics);
  const StackTable stacks(profile, diagnostics, DetailFor(options.granularity));
  TopTable table;
  table.options = options;
  table.options.sample_type = std::string(profile.strings[profile.sample_types[sample_type].type]);
  table.unit = std::string(profile.strings[profile.sample_types[sample_type].unit]);
  table.is_difference = stacks.is_difference();
  const StackTable::Totals totals = stacks.Total(sample_type);
  table.total = {totals.net, totals.whole};
  table.has_base = totals.base != 0;

  SampleGroups groups(profile, stacks, sample_type, options.by);
  RowCounter counter(profile, stacks, options.granularity);
  if (!options.by.empty()) {
    AddRowsOfGroups(groups, counter, table);
  } else if (groups.size() != 0) {
    table.rows_left_out = AddRows(groups[0].amounts, options, counter, table.rows);
  }
  if (options.every_nanos != 0 && !profile.timeline.empty()) {
    AddSlices(profile, stacks, sample_type, groups, counter, table);
    WarnOfUntimed(table, diagnostics);
  }
  return table;
}

}  // namespace profconv
