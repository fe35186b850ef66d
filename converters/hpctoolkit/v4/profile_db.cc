// profile.db is a table of profiles: the summary, and then the threads in any order. Each has pairs
// of a metric and a value, and an index that says at which pair each context starts.

#include "converters/hpctoolkit/v4/profile_db.h"

#include <cmath>
#include <utility>

#include "base/io/byte_reader.h"
#include "base/status.h"
#include "converters/hpctoolkit/v4/db_file.h"

namespace profconv::hpctoolkit {
namespace {

constexpr uint64_t kPairSize = 10;
constexpr uint64_t kIndexEntrySize = 12;
constexpr uint64_t kIdentifierSize = 16;
constexpr uint64_t kTupleOffset = 0x20;
constexpr uint64_t kFlagsOffset = 0x28;
constexpr uint32_t kIsSummary = 1;
constexpr uint16_t kIsPhysical = 1;
constexpr uint32_t kUnwanted = UINT32_MAX;
constexpr uint64_t kBytesBetweenEvictions = uint64_t{4} << 20;

class ProfileDb : public Database {
 public:
  ProfileDb(MetaDb meta, Input input)
      : meta_(std::move(meta)), input_(std::move(input)), columns_(meta_.metrics.size()) {}

  absl::Status Open() {
    ASSIGN_OR_RETURN(const absl::string_view bytes, input_.ReadWhole());
    ASSIGN_OR_RETURN(file_, DbFile::Open(bytes, input_.name(), "prof"));
    const uint64_t at = file_->Section(0);
    profiles_ =
        file_->Check({file_->U64(at), file_->U32(at + 0x08), file_->U8(at + 0x0c)}, kFlagsOffset);
    if (profiles_.count == 0) file_->Fail(at, "there is no profile");
    return file_->status();
  }

  const Tree& tree() const override { return meta_.tree; }
  const std::vector<Metric>& metrics() const override { return meta_.metrics; }

  absl::Status ReadSummary(const std::vector<bool>& wanted, ValueSink& sink) override {
    Choose(meta_.metrics_by_summary_id, wanted);
    return ReadProfile(profiles_[0], sink);
  }

  absl::Status ReadThreads(const std::vector<bool>& wanted, ValueSink& sink) override {
    Choose(meta_.metrics_by_thread_id, wanted);
    for (uint64_t i = 1; i < profiles_.count && file_->ok(); ++i) {
      const uint64_t at = profiles_[i];
      const bool has_flags = profiles_.stride >= kFlagsOffset + 4;
      if (has_flags && (file_->U32(at + kFlagsOffset) & kIsSummary) != 0) continue;
      if (sink.StartThread(ReadIdentity(file_->U64(at + kTupleOffset)))) {
        RETURN_IF_ERROR(ReadProfile(at, sink));
      }
    }
    return file_->status();
  }

 private:
  void Choose(const absl::flat_hash_map<uint16_t, uint32_t>& metrics_by_id,
              const std::vector<bool>& wanted) {
    metric_of_id_.assign(size_t{1} << 16, kUnwanted);
    for (const auto& [id, metric] : metrics_by_id) {
      if (wanted[metric]) metric_of_id_[id] = metric;
    }
    bytes_read_ = 0;
  }

  // A table that belongs to one profile, and is about to be read. Together they cannot exceed the
  // file, which bounds the time. What was read before leaves memory now and then.
  Table Take(uint64_t offset, uint64_t count, uint64_t stride) {
    const Table table = file_->Check({offset, count, stride}, stride);
    const uint64_t before = std::exchange(bytes_read_, bytes_read_ + table.count * stride);
    if (bytes_read_ > file_->bytes().size()) file_->Fail(offset, "the profiles overlap");
    if (before / kBytesBetweenEvictions != bytes_read_ / kBytesBetweenEvictions) {
      input_.Evict(file_->bytes());
    }
    return file_->ok() ? table : Table{};
  }

  Identity ReadIdentity(uint64_t tuple) {
    Identity identity;
    if (tuple == 0) return identity;
    const Table ids = Take(tuple + 0x08, file_->U16(tuple), kIdentifierSize);
    for (uint64_t i = 0; i < ids.count; ++i) {
      const uint8_t kind = file_->U8(ids[i]);
      if (kind >= meta_.labels_by_kind.size() || !meta_.labels_by_kind[kind]) continue;
      const bool physical = (file_->U16(ids[i] + 0x02) & kIsPhysical) != 0;
      identity[*meta_.labels_by_kind[kind]] =
          physical ? file_->U64(ids[i] + 0x08) : file_->U32(ids[i] + 0x04);
    }
    return identity;
  }

  absl::Status ReadProfile(uint64_t at, ValueSink& sink) {
    const Table pairs = Take(file_->U64(at + 0x08), file_->U64(at), kPairSize);
    const Table index = Take(file_->U64(at + 0x18), file_->U32(at + 0x10), kIndexEntrySize);
    const char* const bytes = file_->bytes().data();
    for (uint64_t i = 0; i < index.count && file_->ok(); ++i) {
      const auto first = Load<uint64_t>(bytes + index[i] + 4);
      const auto end = i + 1 < index.count ? Load<uint64_t>(bytes + index[i + 1] + 4) : pairs.count;
      const auto context = meta_.contexts_by_id.find(Load<uint32_t>(bytes + index[i]));
      if (first > end || end > pairs.count) {
        file_->Fail(index[i], "a context's values are out of order");
      } else if (context != meta_.contexts_by_id.end()) {
        Collect(context->second, {pairs[first], end - first, kPairSize});
      }
    }
    RETURN_IF_ERROR(file_->status());
    for (const uint32_t metric : filled_) {
      RETURN_IF_ERROR(sink.Add({metric, columns_[metric]}));
      columns_[metric].clear();
    }
    filled_.clear();
    return absl::OkStatus();
  }

  void Collect(ContextId context, const Table& pairs) {
    for (uint64_t i = 0; i < pairs.count; ++i) {
      ByteReader pair({file_->bytes().data() + pairs[i], kPairSize});
      const uint32_t metric = metric_of_id_[pair.U16()];
      if (metric == kUnwanted) continue;
      const double number = pair.Double();
      if (!std::isfinite(number)) return file_->Fail(pairs[i], "a value is not a number");
      if (columns_[metric].empty()) filled_.push_back(metric);
      columns_[metric].push_back({context, number});
    }
  }

  MetaDb meta_;
  Input input_;
  std::optional<DbFile> file_;
  Table profiles_;
  std::vector<uint32_t> metric_of_id_;
  uint64_t bytes_read_ = 0;
  std::vector<std::vector<Value>> columns_;  // Of the current profile, by metric.
  std::vector<uint32_t> filled_;             // The columns that are not empty.
};

}  // namespace

absl::StatusOr<std::unique_ptr<Database>> OpenProfileDb(MetaDb meta, Input profile_db) {
  auto database = std::make_unique<ProfileDb>(std::move(meta), std::move(profile_db));
  RETURN_IF_ERROR(database->Open());
  return std::unique_ptr<Database>(std::move(database));
}

}  // namespace profconv::hpctoolkit
