#include "converters/hpctoolkit/xml/metric_db.h"

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/io/byte_reader.h"
#include "base/status.h"
#include "converters/hpctoolkit/reasons.h"

namespace profconv::hpctoolkit {
namespace {

constexpr size_t kHeaderSize = 24;
constexpr size_t kMergedEntrySize = 16;
constexpr absl::string_view kMergedEndMark = "\xff\xff\xff\xff\xde\xad\xf0\x0d";

absl::Status Damaged(absl::string_view name, absl::string_view problem) {
  return Because(kBadThreadValues, BadInput(name, problem, "; copy the database again"));
}

}  // namespace

absl::StatusOr<Matrix> Matrix::Parse(absl::string_view bytes, absl::string_view name) {
  ByteReader reader(bytes, ByteOrder::kBig);
  if (!absl::StartsWith(reader.Bytes(kHeaderSize), "HPCPROF-metricdb")) {
    return Damaged(name, "a thread's values do not start with their header");
  }
  Matrix matrix;
  matrix.rows_ = reader.U32();
  matrix.columns_ = reader.U32();
  matrix.values_ = reader.Array(uint64_t{matrix.rows_} * matrix.columns_, sizeof(double));
  if (!reader.ok()) return Damaged(name, "a thread's values are cut short");
  return matrix;
}

double Matrix::at(uint32_t row, uint32_t column) const {
  const size_t offset = (size_t{row} * columns_ + column) * sizeof(double);
  return ByteReader({values_.data() + offset, sizeof(double)}, ByteOrder::kBig).Double();
}

Identity IdentityOfMetricDb(absl::string_view file_name) {
  const std::vector<absl::string_view> fields =
      absl::StrSplit(absl::StripSuffix(file_name, ".metric-db"), '-');
  // From the right, since the program's name may have hyphens. The oldest names lack the last
  // field.
  for (const size_t count : {5, 4}) {
    if (fields.size() <= count) continue;
    const absl::string_view* field = &fields[fields.size() - count];
    uint32_t rank = 0;
    uint32_t thread = 0;
    uint64_t host = 0;
    if (field[0].size() < 6 || !absl::SimpleAtoi(field[0], &rank) ||
        !absl::SimpleAtoi(field[1], &thread) || !absl::SimpleHexAtoi(field[2], &host)) {
      continue;
    }
    Identity identity;
    identity[HpctoolkitLabel::kRank] = rank;
    identity[HpctoolkitLabel::kThread] = thread;
    identity[HpctoolkitLabel::kNode] = host;
    return identity;
  }
  return {};
}

absl::StatusOr<std::vector<MergedThread>> SplitMergedFile(absl::string_view bytes,
                                                          absl::string_view name) {
  if (!absl::ConsumeSuffix(&bytes, kMergedEndMark)) return Damaged(name, "is cut short");
  ByteReader header(bytes, ByteOrder::kBig);
  header.U32();  // Whether the run had processes, threads or both.
  ByteReader table(header.Array(header.U32(), kMergedEntrySize), ByteOrder::kBig);
  if (!header.ok()) return Damaged(name, "its table of threads is cut short");
  std::vector<MergedThread> threads;
  for (uint64_t previous = 0; !table.empty();) {
    Identity identity;
    identity[HpctoolkitLabel::kRank] = table.U32();
    identity[HpctoolkitLabel::kThread] = table.U32();
    const uint64_t offset = table.U64();
    if (offset < previous || offset > bytes.size()) {
      return Damaged(name, "its table of threads is out of order");
    }
    if (!threads.empty()) threads.back().bytes = bytes.substr(previous, offset - previous);
    threads.push_back({identity, bytes.substr(offset)});
    previous = offset;
  }
  return threads;
}

}  // namespace profconv::hpctoolkit
