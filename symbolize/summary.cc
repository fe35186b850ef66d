#include "symbolize/summary.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/containers/hash_index.h"
#include "base/text.h"

namespace profconv {
namespace {

constexpr size_t kMaxFiles = 5;
constexpr double kLeastShareForNote = 0.005;
constexpr double kLeastCallerShareForNote = 0.05;

struct Row {
  absl::string_view file;
  const Failure* failure;
  double weight = 0;
  size_t addresses = 0;
  double caller_share = 0;  // Of the samples that have it anywhere in their stack.
};

constexpr uint32_t kNamed = UINT32_MAX;

double WeightOf(const SampleTable& samples, size_t sample, size_t column) {
  return std::fabs(static_cast<double>(samples.value(sample, column)));
}

// It decides only whether a row is shown, so some of a large profile's samples will do.
void EstimateCallerShares(const Profile& profile, absl::Span<const uint32_t> row_of,
                          std::vector<Row>& rows) {
  constexpr size_t kEnoughSamples = 4096;
  const size_t stride = profile.samples.size() / kEnoughSamples + 1;
  std::vector<size_t> last_counted(rows.size(), SIZE_MAX);
  double total = 0;
  for (size_t i = 0; i < profile.samples.size(); i += stride) {
    const double weight = WeightOf(profile.samples, i, profile.DefaultSampleType());
    total += weight;
    for (const LocationId id : profile.samples.stack(i)) {
      const uint32_t row = row_of[id];
      if (row != kNamed && std::exchange(last_counted[row], i) != i)
        rows[row].caller_share += weight;
    }
  }
  for (Row& row : rows) row.caller_share /= std::max(total, 1.0);
}

// One row for each file and reason. `total` gets the weight of all samples.
std::vector<Row> Weigh(const Profile& profile, absl::Span<const Unnamed> unnamed, double& total) {
  std::vector<Row> rows;
  std::vector<uint32_t> row_of(profile.locations.size(), kNamed);
  std::map<std::pair<StringId, FailureKind>, uint32_t> known;
  for (const Unnamed& item : unnamed) {
    const StringId file = item.mapping != nullptr ? item.mapping->file : 0;
    const auto [at, is_new] = known.try_emplace({file, item.failure.reason}, rows.size());
    if (is_new) rows.push_back({profile.strings[file], &item.failure});
    rows[at->second].addresses += item.locations.size();
    for (const LocationId id : item.locations) row_of[id] = at->second;
  }
  if (profile.sample_types.empty()) return rows;
  const size_t column = profile.DefaultSampleType();
  for (size_t i = 0; i < profile.samples.size(); ++i) {
    constexpr size_t kLookAhead = 32;
    if (i + kLookAhead < profile.samples.size())
      Prefetch(profile.samples.stack(i + kLookAhead).data());
    const double weight = WeightOf(profile.samples, i, column);
    const absl::Span<const LocationId> stack = profile.samples.stack(i);
    total += weight;
    if (!stack.empty() && row_of[stack[0]] != kNamed) rows[row_of[stack[0]]].weight += weight;
  }
  EstimateCallerShares(profile, row_of, rows);
  return rows;
}

std::string Loss(const Row& row, double total) {
  if (row.weight > 0)
    return absl::StrCat("no names for ", Percent(row.weight, total), " of samples");
  return absl::StrCat("no names for ", Count(row.addresses, "caller"));
}

std::string Describe(const Row& row, double total) {
  const Failure& failure = *row.failure;
  return Printable(absl::StrCat(
      row.file.empty() ? "code outside any known file" : row.file, ": ", Loss(row, total), ": ",
      failure.problem.empty() ? "nothing holds symbols for this memory" : failure.problem,
      failure.remedy.empty() ? "" : "; ", failure.remedy));
}

}  // namespace

void Summarize(const Profile& profile, absl::Span<const Unnamed> unnamed,
               Diagnostics& diagnostics) {
  if (unnamed.empty()) return;
  double total = 0;
  std::vector<Row> rows = Weigh(profile, unnamed, total);
  const auto is_slight = [&](const Row& row) {
    // Callers count only where something can be done: those of a broken stack are not even code.
    const bool hides_callers = row.failure->reason == FailureKind::kNoSymbols &&
                               (!row.failure->remedy.empty() || row.failure->cause != Reason()) &&
                               row.caller_share > kLeastCallerShareForNote;
    return !row.failure->is_warning() && row.weight <= total * kLeastShareForNote && !hides_callers;
  };
  rows.erase(std::remove_if(rows.begin(), rows.end(), is_slight), rows.end());
  std::stable_sort(rows.begin(), rows.end(), [](const Row& a, const Row& b) {
    return std::pair(a.weight, a.addresses) > std::pair(b.weight, b.addresses);
  });
  const auto say = [&](bool is_warning, const Reason& cause, const std::string& message) {
    is_warning ? diagnostics.WarningFor(cause, message) : diagnostics.NoteFor(cause, message);
  };
  const size_t shown = rows.size() <= kMaxFiles + 1 ? rows.size() : kMaxFiles;
  Row rest = {};
  bool rest_is_warning = false;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (i < shown) {
      say(rows[i].failure->is_warning(), rows[i].failure->cause, Describe(rows[i], total));
      continue;
    }
    rest.weight += rows[i].weight;
    rest.addresses += rows[i].addresses;
    rest_is_warning |= rows[i].failure->is_warning();
  }
  if (shown == rows.size()) return;
  say(rest_is_warning, {}, absl::StrCat(rows.size() - shown, " more files: ", Loss(rest, total)));
}

}  // namespace profconv
