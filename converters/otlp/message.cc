#include "converters/otlp/message.h"

#include <cstdint>
#include <utility>
#include <vector>

namespace profconv::otlp {

void Series::Add(const Sample& sample, bool keep_times) {
  std::vector<Index> key = sample.attributes;
  key.insert(key.end(), {sample.stack, sample.link});
  const auto [entry, is_new] = group_of_key.try_emplace(std::move(key), groups.size());
  if (is_new) groups.push_back({sample.stack, sample.link, sample.attributes});
  // Values are observations of one type. Without any, each time counts once.
  const size_t count = sample.values.empty() ? sample.times.size() : sample.values.size();
  int64_t& untimed = groups[entry->second].untimed;
  for (size_t i = 0; i < count; ++i) {
    const int64_t value = sample.values.empty() ? 1 : sample.values[i];
    if (keep_times && sample.times.size() == count) {
      events.push_back({entry->second, sample.times[i], value});
    } else {
      untimed = SaturatingAdd(untimed, value);
    }
  }
}

}  // namespace profconv::otlp
