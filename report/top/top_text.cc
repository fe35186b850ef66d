#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/text.h"
#include "report/text/table.h"
#include "report/text/values.h"
#include "report/top.h"
#include "report/top/names.h"

namespace profconv {
namespace {

constexpr size_t kValue = TextTable::kValueWidth;
constexpr size_t kShare = TextTable::kShareWidth;

std::string ShareOf(int64_t part, const TopTable::Total& total) {
  return Percent(static_cast<double>(part), static_cast<double>(total.whole));
}

class TextWriter {
 public:
  TextWriter(const TopTable& table, size_t limit, const TextStyle& style)
      : table_(table),
        limit_(limit == 0 ? SIZE_MAX : limit),
        style_(style),
        keys_(absl::StrJoin(table.options.by, " ")),
        heading_(absl::StrCat(NameHeading(table.options.granularity), keys_.empty() ? "" : ", ",
                              keys_)) {}

  std::string Write() && {
    WriteTotal();
    if (!table_.groups.empty()) WriteGroups();
    if (!table_.slices.empty()) {
      WriteSlices();
    } else if (!table_.rows.empty()) {
      WriteRows();
    }
    return std::move(text_);
  }

 private:
  template <typename Number>
  std::string Value(Number value) const {
    return (table_.is_difference ? ReadableChange : ReadableValue)(static_cast<double>(value),
                                                                   table_.unit);
  }

  std::string Whole(const TopTable::Total& total) const {
    return ReadableValue(static_cast<double>(total.whole), table_.unit);
  }

  std::vector<std::string> Figures(const TopTable::Cost& cost, const TopTable::Total& total) const {
    return {Value(cost.flat), ShareOf(cost.flat, total), Value(cost.cum), ShareOf(cost.cum, total)};
  }

  Tone ToneOf(const TopTable::Cost& cost, const TopTable::Total& total) const {
    const int64_t value = table_.options.sort_by_cum ? cost.cum : cost.flat;
    const Tone tone = ToneOfShare(static_cast<double>(value), static_cast<double>(total.whole));
    return value < 0 && tone != Tone::kPlain ? Tone::kBetter : tone;
  }

  size_t Shown(size_t count) const { return std::min(count, limit_); }

  // It always states what the shares are of.
  void WriteTotal() {
    const TopTable::Total& total = table_.total;
    const std::string& type = table_.options.sample_type;
    absl::StrAppend(&text_, Printable(type), ": ", Value(total.net),
                    UnitAfterTotal(type, table_.unit));
    if (table_.has_base) {
      absl::StrAppend(&text_, ", ", ShareOf(total.net, total), " of the base's ", Whole(total));
    } else {
      text_ += table_.is_difference ? ", and nothing in the base" : " in all";
      if (total.net != total.whole) {
        absl::StrAppend(&text_, "; shares are of ", Whole(total), ", the sum without signs");
      }
    }
    text_ += "\n";
  }

  void WriteGroups() {
    const std::vector<TopTable::Group>& groups = table_.groups;
    const TopTable::Spread& spread = table_.total_spread;
    absl::StrAppend(&text_, Count(groups.size(), "group"), " by ", Printable(keys_), ": mean ",
                    Value(spread.mean), ", least ", Value(spread.least), ", most ",
                    Value(spread.most), "\n\n");
    std::vector<TextTable::Column> columns = {{"total"}, {"total%", kShare}, {"of mean", kShare}};
    const auto has_signs = [](const TopTable::Group& g) { return g.total.net != g.total.whole; };
    if (std::any_of(groups.begin(), groups.end(), has_signs)) columns.push_back({"shares of"});
    TextTable list(columns, keys_, style_, text_);
    for (size_t i = 0; i < Shown(groups.size()); ++i) {
      const TopTable::Total& total = groups[i].total;
      const auto net = static_cast<double>(total.net);
      list.Row({Value(total.net), ShareOf(total.net, table_.total),
                spread.mean == 0 ? "-" : absl::StrFormat("%.2fx", net / spread.mean), Whole(total)},
               GroupName(groups[i]));
    }
    list.More(groups.size() - Shown(groups.size()));
  }

  void WriteRows() {
    const bool by_cum = table_.options.sort_by_cum;
    const bool is_grouped = !table_.groups.empty();
    // Beside the spread of one figure, a narrow terminal has no room for the other.
    std::vector<TextTable::Column> columns = {{"flat", kValue, by_cum && is_grouped},
                                              {"flat%", kShare, by_cum},
                                              {"cum", kValue, !by_cum && is_grouped},
                                              {"cum%", kShare, !by_cum}};
    if (is_grouped) columns.insert(columns.end(), {{"mean"}, {"least"}, {"most"}});
    text_ += "\n";
    TextTable list(columns, heading_, style_, text_);
    for (size_t i = 0; i < Shown(table_.rows.size()); ++i) {
      const TopTable::Row& row = table_.rows[i];
      const TopTable::Spread& spread = by_cum ? row.cum_spread : row.flat_spread;
      std::vector<std::string> figures = Figures(row.cost, table_.total);
      if (is_grouped) {
        figures.insert(figures.end(),
                       {Value(spread.mean), Value(spread.least), Value(spread.most)});
      }
      list.Row(figures, RowName(row), ToneOf(row.cost, table_.total));
      for (size_t k = 0; k < Shown(row.shares.size()); ++k) {
        const TopTable::Group& group = table_.groups[row.shares[k].group];
        list.Row(Figures(row.shares[k].cost, group.total), "  " + GroupName(group));
      }
      list.More(row.shares.size() - Shown(row.shares.size()), 2);
    }
    list.More(table_.rows_left_out + table_.rows.size() - Shown(table_.rows.size()));
  }

  void WriteSlices() {
    const uint64_t step = table_.options.every_nanos;
    text_ += "\n";
    TextTable list({{"time"}, {"flat"}, {"flat%", kShare}, {"cum"}, {"cum%", kShare, true}},
                   heading_, style_, text_);
    uint64_t last_start = table_.slices.front().start_nanos;
    size_t left_out = 0;
    for (const TopTable::Slice& slice : table_.slices) {
      // A stall of a program that waits shows as nothing else.
      if (const uint64_t gap = slice.start_nanos - last_start; gap > step) {
        list.Row({ReadableOffset(last_start + step), "0"},
                 absl::StrCat("(no samples for ",
                              ReadableValue(static_cast<double>(gap - step), "ns"), ")"),
                 Tone::kHeading);
      }
      last_start = slice.start_nanos;
      std::string name = table_.groups.empty() ? "(all)" : GroupName(table_.groups[slice.group]);
      if (slice.total.net != slice.total.whole) name += ", with shares of " + Whole(slice.total);
      list.Row({ReadableOffset(slice.start_nanos), Value(slice.total.net)}, name, Tone::kHeading);
      for (size_t i = 0; i < Shown(slice.rows.size()); ++i) {
        const TopTable::Row& row = slice.rows[i];
        std::vector<std::string> figures = Figures(row.cost, slice.total);
        figures.insert(figures.begin(), "");
        list.Row(figures, "  " + RowName(row), ToneOf(row.cost, slice.total));
      }
      left_out += slice.rows_left_out + slice.rows.size() - Shown(slice.rows.size());
    }
    list.More(left_out);
  }

  const TopTable& table_;
  size_t limit_;
  const TextStyle& style_;
  std::string keys_;
  std::string heading_;
  std::string text_;
};

}  // namespace

std::string TopAsText(const TopTable& table, size_t limit, const TextStyle& style) {
  return TextWriter(table, limit, style).Write();
}

}  // namespace profconv
