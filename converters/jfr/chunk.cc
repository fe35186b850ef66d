#include "converters/jfr/chunk.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/io/byte_reader.h"
#include "profile/builder.h"
#include "profile/units.h"

namespace profconv::jfr {
namespace {

constexpr uint64_t kMetadataRecord = 0;
constexpr uint64_t kPoolsRecord = 1;

struct Record {
  size_t size = 0;  // 0 if it is damaged.
  uint64_t type = 0;
  absl::string_view body;
};

// A record is its size, which counts itself, its type and its body.
inline Record ReadRecord(absl::string_view rest) {
  Cursor cursor(rest);
  const uint64_t size = cursor.Varint();
  const uint64_t type = cursor.Varint();
  const size_t head = cursor.at() - rest.data();
  if (!cursor.ok() || size < head || size > rest.size()) return {};
  return {size, type, {cursor.at(), size - head}};
}

absl::Status Damaged(absl::string_view what, size_t offset) {
  return absl::InvalidArgumentError(absl::StrCat("has ", what, " at its byte ", offset));
}

}  // namespace

absl::StatusOr<ChunkHeader> ChunkHeader::Parse(absl::string_view rest) {
  ByteReader reader(rest, ByteOrder::kBig);
  if (rest.substr(0, kMagic.size()) != kMagic.substr(0, rest.size())) {
    return absl::InvalidArgumentError("does not start with FLR");
  }
  reader.Skip(kMagic.size());
  const uint16_t major = reader.U16();
  const uint16_t minor = reader.U16();
  // Version 1, of JDK 9 and 10, has the same layout.
  if (reader.ok() && major != 1 && major != 2) {
    return absl::InvalidArgumentError(absl::StrCat(
        "has version ", major, ".", minor, " of the format, which is not supported",
        major == 0 ? ": that is the layout of Oracle's JDK 7 and 8; record with OpenJDK" : ""));
  }
  ChunkHeader header;
  const uint64_t size = reader.U64();
  const uint64_t pools_offset = reader.U64();
  header.metadata_offset = reader.U64();
  header.start_nanos = static_cast<int64_t>(reader.U64());
  header.duration_nanos = static_cast<int64_t>(reader.U64());
  header.start_ticks = reader.U64();
  const auto ticks_per_second = static_cast<int64_t>(reader.U64());
  const bool has_varints = (reader.U32() & 1) != 0;
  if (reader.ok() && (pools_offset == 0 || header.metadata_offset == 0)) {
    return absl::InvalidArgumentError("was still being written, and has no stacks yet");
  }
  if (!reader.ok() || size > rest.size()) return absl::InvalidArgumentError("is cut short");
  if (header.metadata_offset < kSize || header.metadata_offset >= size || ticks_per_second <= 0) {
    return absl::InvalidArgumentError("has a damaged header");
  }
  if (!has_varints) {
    return absl::InvalidArgumentError("has integers of fixed size, which are not supported");
  }
  header.bytes = rest.substr(0, size);
  header.nanos_per_tick = 1e9 / static_cast<double>(ticks_per_second);
  return header;
}

int64_t ChunkHeader::Nanos(int64_t ticks) const {
  return std::llround(std::clamp(static_cast<double>(ticks) * nanos_per_tick, -9e18, 9e18));
}

int64_t ChunkHeader::Time(uint64_t ticks) const {
  return SaturatingAdd(start_nanos, Nanos(static_cast<int64_t>(ticks - start_ticks)));
}

Cursor Value::Seek(absl::string_view name, const Field*& field) const {
  field = nullptr;
  if (type_ == nullptr) return Cursor("");
  Cursor cursor = chunk_->CursorAt(at_);
  for (const Field& next : type_->fields) {
    if (next.name == name) {
      field = &next;
      break;
    }
    Skip(next, cursor);
  }
  return cursor;
}

Value Value::operator[](absl::string_view name) const {
  const Field* field = nullptr;
  Cursor cursor = Seek(name, field);
  if (field == nullptr || field->is_array) return {};
  if (field->is_key) return chunk_->Constant(field->type, cursor.Varint());
  return {*chunk_, *field->type, cursor.at()};
}

int64_t Value::Number() const {
  if (type_ == nullptr) return 0;
  Cursor cursor = chunk_->CursorAt(at_);
  if (type_->encoding == Encoding::kByte) return cursor.Byte();
  return type_->encoding == Encoding::kVarint ? static_cast<int64_t>(cursor.Varint()) : 0;
}

std::string Value::Text() const {
  std::string text;
  Value value = *this;
  // A symbol, its string, and the pool's string make three steps. Damage could make a loop.
  for (int step = 0; step < 4 && value.type_ != nullptr; ++step) {
    const Type& type = *value.type_;
    if (type.encoding == Encoding::kString) {
      const std::optional<uint64_t> key = chunk_->CursorAt(value.at_).String(&text);
      value = key ? chunk_->Constant(&type, *key) : Value();
    } else {
      value = type.fields.size() == 1 ? value[type.fields[0].name] : Value();
    }
  }
  return text;
}

int64_t Value::Nanos(absl::string_view name) const {
  const Field* field = nullptr;
  Seek(name, field);
  if (field == nullptr) return 0;
  const int64_t span = (*this)[name].Number();
  return field->unit_nanos != 0 ? SaturatingMultiply(span, field->unit_nanos)
                                : chunk_->header().Nanos(span);
}

absl::Status Chunk::ReadMetadata() {
  const Record record = ReadRecord(header_.bytes.substr(header_.metadata_offset));
  std::optional<Types> types;
  if (record.type == kMetadataRecord) types = Types::Parse(record.body);
  if (!types) return Damaged("damaged metadata", header_.metadata_offset);
  types_ = *std::move(types);
  pools_.resize(types_.all().size());
  return absl::OkStatus();
}

template <typename VisitPools, typename VisitEvent>
absl::Status Chunk::ForEachRecord(const VisitPools& pools, const VisitEvent& event) const {
  // The JDK's chunks are smaller than this, but async-profiler's reach 100 MB and more.
  constexpr size_t kMaxResident = size_t{16} << 20;
  const absl::string_view bytes = header_.bytes;
  const Type* type = nullptr;
  size_t evicted = 0;
  for (size_t offset = ChunkHeader::kSize; offset < bytes.size();) {
    const Record record = ReadRecord({bytes.data() + offset, bytes.size() - offset});
    if (record.size == 0) return Damaged("a record of impossible size", offset);
    if (record.type == kPoolsRecord) {
      if (!pools(Cursor(record.body))) return Damaged("damaged constants", offset);
    } else if (record.type != kMetadataRecord) {
      // As in the JDK's reader, an event of an undeclared type is stepped over.
      if (type == nullptr || type->id != record.type) type = types_.Find(record.type);
      if (type != nullptr && !event(*type, record.body)) {
        return Damaged("a damaged event", offset);
      }
    }
    offset += record.size;
    if (offset - evicted > kMaxResident) {
      input_.Evict(bytes.substr(evicted, offset - evicted));
      evicted = offset;
    }
  }
  return absl::OkStatus();
}

bool Chunk::AddPools(Cursor record) {
  for (int i = 0; i < 3; ++i) record.Varint();  // The time, the duration and the previous record.
  record.Byte();                                // Why it was written.
  for (uint64_t pools = record.Count(); pools > 0 && record.ok(); --pools) {
    const Type* const type = types_.Find(record.Varint());
    uint64_t left = record.Count();
    if (type == nullptr && left > 0) return false;
    for (; left > 0 && record.ok(); --left) {
      const uint64_t key = record.Varint();
      pools_[type->index].try_emplace(key, record.at());
      Skip(*type, record);
    }
  }
  return record.ok();
}

absl::Status Chunk::ReadPools(absl::FunctionRef<void(const Type&, const char*)> visit) {
  return ForEachRecord([&](Cursor record) { return AddPools(record); },
                       [&](const Type& type, absl::string_view body) {
                         visit(type, body.data());
                         return true;
                       });
}

absl::Status Chunk::ForEachEvent(
    absl::FunctionRef<bool(const Type&, absl::string_view)> visit) const {
  return ForEachRecord([](Cursor) { return true; }, visit);
}

Value Chunk::Constant(const Type* type, uint64_t key) const {
  if (type == nullptr) return {};
  const auto found = pools_[type->index].find(key);
  return found == pools_[type->index].end() ? Value() : Value(*this, *type, found->second);
}

}  // namespace profconv::jfr
