#ifndef PROFCONV_CONVERTERS_JFR_CHUNK_H_
#define PROFCONV_CONVERTERS_JFR_CHUNK_H_

// A recording is a run of chunks. Each is a header and records, and stands alone: it declares its
// own types, and has its own pools of the constants that its events refer to by key.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "base/input.h"
#include "converters/jfr/cursor.h"
#include "converters/jfr/types.h"

namespace profconv::jfr {

inline constexpr absl::string_view kMagic("FLR\0", 4);

// Errors in this folder complete the sentence "the chunk at byte N ...".
struct ChunkHeader {
  static constexpr size_t kSize = 68;

  // `rest` runs from the chunk's start to the input's end. Fails unless it holds the whole chunk.
  static absl::StatusOr<ChunkHeader> Parse(absl::string_view rest);

  // A span of ticks in nanoseconds, and a moment in nanoseconds since 1970.
  int64_t Nanos(int64_t ticks) const;
  int64_t Time(uint64_t ticks) const;

  absl::string_view bytes;  // Of the whole chunk.
  uint64_t metadata_offset = 0;
  int64_t start_nanos = 0;
  int64_t duration_nanos = 0;
  uint64_t start_ticks = 0;
  double nanos_per_tick = 1;
};

class Chunk;

// A value in a chunk, read by its fields' names. That is slow, and suits what a chunk has few of.
// What is missing is a null value, whose fields are null, whose number is 0 and whose text is
// empty.
class Value {
 public:
  Value() = default;
  Value(const Chunk& chunk, const Type& type, const char* at)
      : chunk_(&chunk), type_(&type), at_(at) {}

  // Follows a key into its pool. Null for an array.
  Value operator[](absl::string_view name) const;

  int64_t Number() const;

  // Of a string, or of a type that wraps one in its only field, as a symbol does.
  std::string Text() const;

  // A field that is a span of time, in nanoseconds.
  int64_t Nanos(absl::string_view name) const;

  // Stands before the field, of which `field` is then the description. That is null if there is
  // no such field.
  Cursor Seek(absl::string_view name, const Field*& field) const;

 private:
  const Chunk* chunk_ = nullptr;
  const Type* type_ = nullptr;
  const char* at_ = nullptr;
};

class Chunk {
 public:
  // The chunk lies in what the input's ReadWhole gave.
  Chunk(const ChunkHeader& header, const Input& input) : header_(header), input_(input) {}

  // Reads the types.
  absl::Status ReadMetadata();

  // Reads the pools, and on the way gives `visit` every event. Pools mostly follow the events that
  // use them, so keys can be followed only after this.
  absl::Status ReadPools(absl::FunctionRef<void(const Type&, const char*)> visit);

  // Gives `visit` every event again, and fails where that gives false.
  absl::Status ForEachEvent(absl::FunctionRef<bool(const Type&, absl::string_view)> visit) const;

  const ChunkHeader& header() const { return header_; }
  const Types& types() const { return types_; }

  Value Constant(const Type* type, uint64_t key) const;

  // From `at` to the chunk's end.
  Cursor CursorAt(const char* at) const {
    return Cursor(header_.bytes.substr(at - header_.bytes.data()));
  }

 private:
  template <typename VisitPools, typename VisitEvent>
  absl::Status ForEachRecord(const VisitPools& pools, const VisitEvent& event) const;
  bool AddPools(Cursor record);

  ChunkHeader header_;
  const Input& input_;
  Types types_;
  std::vector<absl::flat_hash_map<uint64_t, const char*>> pools_;  // By a type's index, and key.
};

}  // namespace profconv::jfr

#endif  // PROFCONV_CONVERTERS_JFR_CHUNK_H_
