#include "converters/legacy/draft.h"

#include <numeric>
#include <utility>

namespace profconv::legacy {

absl::Span<const LocationId> Draft::Locate(absl::Span<const uint64_t> stack, Addresses kind) {
  const uint64_t caller_step = kind == Addresses::kReturns || kind == Addresses::kLeafThenReturns;
  uint64_t next_step = kind == Addresses::kReturns;
  stack_.clear();
  for (const uint64_t number : stack) {
    const uint64_t address = number - std::exchange(next_step, caller_step);
    if (number == 0 && kind != Addresses::kKeys) continue;
    const auto [at, is_new] = locations_.try_emplace(address, profile_.locations.size());
    if (is_new) profile_.locations.Add({kNoMapping, RuntimeAddress(address)});
    stack_.push_back(at->second);
  }
  return stack_;
}

size_t Draft::AddSample(absl::Span<const LocationId> stack, absl::Span<const int64_t> values,
                        absl::Span<const Label> labels) {
  const size_t sample = builder_.FindOrAddSample(stack, builder_.AddLabelSet(labels));
  const absl::Span<int64_t> sums = profile_.samples.mutable_values(sample);
  for (size_t i = 0; i < sums.size(); ++i) sums[i] = SaturatingAdd(sums[i], values[i]);
  return sample;
}

Line Draft::MakeLine(absl::string_view name, absl::string_view system_name, absl::string_view file,
                     int64_t line) {
  StringTable& strings = profile_.strings;
  // pprof takes a name that equals its system name for mangled, and erases its brackets.
  const Function function = {strings.Intern(name),
                             system_name == name ? 0 : strings.Intern(system_name),
                             strings.Intern(file)};
  return {builder_.AddFunction(function), line};
}

void Draft::SetPeriod(absl::string_view type, absl::string_view unit, int64_t period) {
  profile_.period_type = {profile_.strings.Intern(type), profile_.strings.Intern(unit)};
  profile_.period = period;
}

void Draft::AddThreadLabels(int64_t id, absl::string_view name, std::vector<Label>& labels) {
  StringTable& strings = profile_.strings;
  const StringId key = strings.Intern("thread");
  labels.push_back({key, 0, id, key});  // pprof drops a label of zero that has no unit.
  if (!name.empty()) labels.push_back({strings.Intern("thread_name"), strings.Intern(name)});
}

void EditStacks(Profile& profile, absl::FunctionRef<void(std::vector<LocationId>&)> edit) {
  const SampleTable old = std::exchange(profile.samples, {});
  std::vector<size_t> columns(old.width());
  std::iota(columns.begin(), columns.end(), 0);
  profile.samples.SelectColumns(columns);

  constexpr LocationId kUnused = UINT32_MAX;
  std::vector<LocationId> new_id(profile.locations.size(), kUnused);
  LocationTable used;
  ProfileBuilder builder(profile);
  std::vector<LocationId> stack;
  for (size_t i = 0; i < old.size(); ++i) {
    stack.assign(old.stack(i).begin(), old.stack(i).end());
    edit(stack);
    for (LocationId& id : stack) {
      if (new_id[id] == kUnused) {
        new_id[id] = used.Add(profile.locations[id], profile.locations.lines(id));
      }
      id = new_id[id];
    }
    builder.AddSample(stack, old.values(i), builder.AddLabelSet(old.labels(i)));
  }
  profile.locations = std::move(used);
}

void DropUnusedLocations(Profile& profile) {
  EditStacks(profile, [](std::vector<LocationId>& /*stack*/) {});
}

void DropRepeatedLeaf(const LocationTable& locations, std::vector<LocationId>& stack) {
  if (stack.size() > 1 && locations[stack[0]].address == locations[stack[1]].address + 1) {
    stack.erase(stack.begin() + 1);
  }
}

}  // namespace profconv::legacy
