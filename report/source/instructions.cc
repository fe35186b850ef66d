#include "report/source/instructions.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "profile/builder.h"
#include "report/stacks.h"
#include "symbolize/files/profiled_code.h"

namespace profconv {
namespace {

constexpr size_t kContext = 4;
constexpr size_t kMostCopies = 32;  // Of one function that was inlined in many places.

struct Cost {
  LocationId location = 0;
  const StackFrame* frame = nullptr;
  int64_t flat = 0;
  int64_t cum = 0;
  size_t last_sample = SIZE_MAX;
};

using Costs = std::map<std::pair<MappingId, RuntimeAddress>, Cost>;

std::vector<Costs> CountCosts(const Profile& profile, const StackTable& stacks, size_t type,
                              const std::vector<Listing::Function>& functions) {
  absl::flat_hash_map<absl::string_view, size_t> index_of;
  for (const Listing::Function& function : functions)
    index_of.emplace(function.name, index_of.size());
  std::vector<size_t> by_name(stacks.names().size(), SIZE_MAX);
  for (StringId name = 0; name < by_name.size(); ++name) {
    if (const auto found = index_of.find(stacks.names()[name]); found != index_of.end())
      by_name[name] = found->second;
  }
  std::vector<Costs> costs(functions.size());
  std::vector<FrameId> frames;
  for (size_t sample = 0; sample < profile.samples.size(); ++sample) {
    const int64_t value = profile.samples.value(sample, type);
    if (value == 0) continue;
    stacks.Expand(sample, frames);
    for (const FrameId& id : frames) {
      const StackFrame& frame = stacks.frames()[id];
      if (by_name[frame.name] == SIZE_MAX || frame.location == kNoLocation) continue;
      Cost& cost =
          costs[by_name[frame.name]][{frame.mapping, profile.locations[frame.location].address}];
      cost.location = frame.location;
      cost.frame = &frame;
      if (&id == &frames.back()) cost.flat = SaturatingAdd(cost.flat, value);
      if (std::exchange(cost.last_sample, sample) != sample)
        cost.cum = SaturatingAdd(cost.cum, value);
    }
  }
  return costs;
}

// Takes the costs that lie in `code`.
void AddParts(const ProfiledCode::Function& code, MappingId mapping, Costs& costs,
              std::vector<Listing::Part>& parts) {
  std::vector<Listing::Row> rows;
  std::vector<bool> is_shown(code.instructions.size());
  auto cost = costs.lower_bound({mapping, code.start});
  RuntimeAddress limit = code.start;
  for (const MachineInstruction& instruction : code.instructions) {
    const size_t index = rows.size();
    Listing::Row& row = rows.emplace_back();
    row.address = instruction.address;
    row.text = instruction.text.empty() ? "(no instruction)" : instruction.text;
    limit = limit + instruction.size;
    for (; cost != costs.end() && cost->first < std::pair(mapping, limit);
         cost = costs.erase(cost)) {
      row.file = std::string(cost->second.frame->file);
      row.line = cost->second.frame->line;
      row.flat = SaturatingAdd(row.flat, cost->second.flat);
      row.cum = SaturatingAdd(row.cum, cost->second.cum);
      for (size_t at = index - std::min(index, kContext);
           at <= index + kContext && at < is_shown.size(); ++at)
        is_shown[at] = true;
    }
  }
  for (size_t i = 0; i < rows.size(); ++i) {
    if (!is_shown[i]) continue;
    if (i == 0 || !is_shown[i - 1]) parts.emplace_back();
    parts.back().cum = SaturatingAdd(parts.back().cum, rows[i].cum);
    parts.back().rows.push_back(std::move(rows[i]));
  }
}

template <typename T>
bool CostsMore(const T& a, const T& b) {
  return std::abs(static_cast<double>(a.cum)) > std::abs(static_cast<double>(b.cum));
}

}  // namespace

void AddInstructions(const Profile& profile, size_t sample_type, BinaryStore& binaries,
                     absl::FunctionRef<void(const absl::Status&)> tell,
                     std::vector<Listing::Function>& functions) {
  Diagnostics said_already;
  const StackTable stacks(profile, said_already, StackTable::Detail::kAddresses);
  const ProfiledCode code(profile, binaries);
  std::vector<Costs> all = CountCosts(profile, stacks, sample_type, functions);
  for (size_t i = 0; i < functions.size(); ++i) {
    Costs& costs = all[i];
    std::vector<Listing::Part>& parts = functions[i].instructions;
    for (size_t copies = 0; !costs.empty() && copies < kMostCopies; ++copies) {
      const auto most = std::min_element(
          costs.begin(), costs.end(),
          [](const auto& a, const auto& b) { return CostsMore(a.second, b.second); });
      const auto place = most->first;
      const absl::StatusOr<ProfiledCode::Function> found = code.Disassemble(most->second.location);
      if (found.ok()) {
        AddParts(*found, place.first, costs, parts);
        costs.erase(place);
        continue;
      }
      tell(Reworded(found.status(), absl::StrCat("no instructions for ", functions[i].name, ": ",
                                                 found.status().message())));
      costs.erase(costs.lower_bound({place.first, RuntimeAddress()}),
                  costs.upper_bound({place.first, RuntimeAddress(UINT64_MAX)}));
    }
    if (!costs.empty())
      tell(BadInput(functions[i].name, "only the ", kMostCopies,
                    " costliest of its copies are shown"));
    std::stable_sort(parts.begin(), parts.end(), CostsMore<Listing::Part>);
  }
}

}  // namespace profconv
