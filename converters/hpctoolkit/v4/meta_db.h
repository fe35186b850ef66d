#ifndef PROFCONV_CONVERTERS_HPCTOOLKIT_V4_META_DB_H_
#define PROFCONV_CONVERTERS_HPCTOOLKIT_V4_META_DB_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "converters/hpctoolkit/database.h"
#include "converters/hpctoolkit/tree.h"

namespace profconv::hpctoolkit {

// What meta.db says: everything but the values, and the ids by which profile.db refers to it.
struct MetaDb {
  Tree tree;
  std::vector<Metric> metrics;

  // profile.db also has values for ids that are not here. Their cost is in their ancestors' too.
  absl::flat_hash_map<uint32_t, ContextId> contexts_by_id;

  // The indices of the metrics by the ids of their inclusive values. The summary has its own ids.
  absl::flat_hash_map<uint16_t, uint32_t> metrics_by_thread_id;
  absl::flat_hash_map<uint16_t, uint32_t> metrics_by_summary_id;

  // What each kind of identifier in a thread's tuple is, if we know it.
  std::vector<std::optional<HpctoolkitLabel>> labels_by_kind;
};

// `name` is for messages.
absl::StatusOr<MetaDb> ParseMetaDb(absl::string_view bytes, const std::string& name);

}  // namespace profconv::hpctoolkit

#endif  // PROFCONV_CONVERTERS_HPCTOOLKIT_V4_META_DB_H_
