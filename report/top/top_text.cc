#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/types/span.h"
#include "base/text.h"
#include "profile/units.h"
#include "report/top.h"

namespace profconv {
namespace {

// Figures are right-aligned to these widths, which all but extreme ones fit.
constexpr size_t kValueWidth = 9;
constexpr size_t kShareWidth = 7;

struct Step {
  double size;
  const char* suffix;
};

absl::Span<const Step> StepsOf(Dimension dimension) {
  static constexpr Step kTime[] = {{1, "ns"}, {1e3, "us"}, {1e6, "ms"}, {1e9, "s"}, {36e11, "h"}};
  static constexpr Step kMemory[] = {{1, "B"},       {0x1p10, "kB"}, {0x1p20, "MB"},
                                     {0x1p30, "GB"}, {0x1p40, "TB"}, {0x1p50, "PB"}};
  static constexpr Step kCount[] = {{1, ""}, {1e6, "M"}, {1e9, "G"}, {1e12, "T"}, {1e15, "P"}};
  if (dimension == Dimension::kTime) return kTime;
  if (dimension == Dimension::kMemory) return kMemory;
  return kCount;
}

// A value in the unit that suits its size: "1.25s", "340.00kB", "9999", "12.35M".
std::string ReadableValue(double value, absl::string_view unit) {
  if (value == 0) return "0";
  const Unit known = ParseUnit(unit).value_or(Unit{Dimension::kCount, 1});
  value *= static_cast<double>(known.size);
  const absl::Span<const Step> steps = StepsOf(known.dimension);
  Step step = steps.front();
  for (const Step& larger : steps) {
    // What would be rounded to "1000.00ms" is "1.00s".
    if (std::abs(value) + 0.005 * step.size >= larger.size) step = larger;
  }
  const int decimals = step.size == 1 && value == std::trunc(value) ? 0 : 2;
  return absl::StrFormat("%.*f%s", decimals, value / step.size, step.suffix);
}

std::string Pad(absl::string_view text, size_t width) {
  return absl::StrCat(std::string(width - std::min(width, text.size()), ' '), text, " ");
}

std::string Columns(absl::string_view value, absl::string_view share) {
  return Pad(value, kValueWidth) + Pad(share, kShareWidth);
}

std::string SpreadColumns(absl::string_view mean, absl::string_view least, absl::string_view most) {
  return Pad(mean, kValueWidth) + Pad(least, kValueWidth) + Pad(most, kValueWidth);
}

std::string RowName(const TopTable::Row& row) {
  std::string name = row.name;
  if (!row.file.empty() || row.line != 0) absl::StrAppend(&name, " ", row.file);
  if (row.line != 0) absl::StrAppend(&name, ":", row.line);
  return Printable(name);
}

std::string GroupName(const TopTable::Group& group) {
  std::string name;
  for (const std::string& value : group.values) {
    absl::StrAppend(&name, name.empty() ? "" : " ", value.empty() ? "(none)" : value);
  }
  return Printable(name);
}

class TextWriter {
 public:
  TextWriter(const TopTable& table, size_t limit)
      : table_(table),
        limit_(limit == 0 ? SIZE_MAX : limit),
        keys_(Printable(absl::StrJoin(table.options.by, " "))) {}

  std::string Write() && {
    WriteTotal();
    if (!table_.groups.empty()) WriteGroups();
    if (!table_.rows.empty()) WriteRows();
    return std::move(text_);
  }

 private:
  std::string Value(double value) const {
    return (table_.is_difference && value > 0 ? "+" : "") + ReadableValue(value, table_.unit);
  }

  std::string Figure(int64_t value, int64_t whole) const {
    const auto part = static_cast<double>(value);
    return Columns(Value(part), Percent(part, static_cast<double>(whole)));
  }

  std::string Figures(const TopTable::Cost& cost, const TopTable::Total& total) const {
    return Figure(cost.flat, total.whole) + Figure(cost.cum, total.whole);
  }

  void Line(absl::string_view figures, absl::string_view name) {
    absl::StrAppend(&text_, figures, " ", name, "\n");
  }

  // Calls `write` for each item up to the limit, and then says how many are left.
  template <typename Item, typename WriteItem>
  void List(const std::vector<Item>& items, size_t indent, const WriteItem& write) {
    std::for_each_n(items.begin(), std::min(items.size(), limit_), write);
    if (items.size() <= limit_) return;
    Line(std::string(indent, ' '),
         absl::StrCat("... and ", items.size() - limit_, " more (--limit=0 shows all)"));
  }

  void WriteTotal() {
    const auto net = static_cast<double>(table_.total.net);
    const auto whole = static_cast<double>(table_.total.whole);
    const std::string& type = table_.options.sample_type;
    absl::StrAppend(&text_, Printable(type), ": ", Value(net));
    // No suffix stands for such a unit.
    if (!ParseUnit(table_.unit) && table_.unit != type) text_ += " " + Printable(table_.unit);
    if (table_.is_difference) {
      absl::StrAppend(&text_, ", ", Percent(net, whole), " of the base's ",
                      ReadableValue(whole, table_.unit), "\n");
    } else {
      absl::StrAppend(&text_, " in all\n");
    }
  }

  void WriteGroups() {
    const TopTable::Spread& spread = table_.total_spread;
    absl::StrAppend(&text_, Count(table_.groups.size(), "group"), " by ", keys_, ": mean ",
                    Value(spread.mean), ", least ", Value(static_cast<double>(spread.least)),
                    ", most ", Value(static_cast<double>(spread.most)), "\n\n");
    const std::string heading = Columns("total", "total%") + Pad("of mean", kShareWidth);
    Line(heading, keys_);
    List(table_.groups, heading.size(), [&](const TopTable::Group& group) {
      const auto net = static_cast<double>(group.total.net);
      Line(Figure(group.total.net, table_.total.whole) +
               Pad(spread.mean == 0 ? "-" : absl::StrFormat("%.2fx", net / spread.mean),
                   kShareWidth),
           GroupName(group));
    });
  }

  void WriteRows() {
    const bool is_grouped = !table_.groups.empty();
    const bool by_binary = table_.options.granularity == TopOptions::Granularity::kBinary;
    const std::string heading = Columns("flat", "flat%") + Columns("cum", "cum%") +
                                (is_grouped ? SpreadColumns("mean", "least", "most") : "");
    text_ += "\n";
    Line(heading, absl::StrCat(by_binary ? "binary" : "function", is_grouped ? ", " : "", keys_));
    List(table_.rows, heading.size(), [&](const TopTable::Row& row) {
      if (is_grouped) return WriteGroupedRow(row, heading.size());
      Line(Figures(row.cost, table_.total), RowName(row));
    });
  }

  void WriteGroupedRow(const TopTable::Row& row, size_t width) {
    const TopTable::Spread& spread = table_.options.sort_by_cum ? row.cum_spread : row.flat_spread;
    Line(Figures(row.cost, table_.total) + SpreadColumns(Value(spread.mean),
                                                         Value(static_cast<double>(spread.least)),
                                                         Value(static_cast<double>(spread.most))),
         RowName(row));
    List(row.shares, width + 2, [&](const TopTable::Share& share) {
      const TopTable::Group& group = table_.groups[share.group];
      Line(Figures(share.cost, group.total) + SpreadColumns("", "", ""), "  " + GroupName(group));
    });
  }

  const TopTable& table_;
  size_t limit_;
  std::string keys_;
  std::string text_;
};

}  // namespace

std::string TopAsText(const TopTable& table, size_t limit) {
  return TextWriter(table, limit).Write();
}

}  // namespace profconv
