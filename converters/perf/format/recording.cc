#include "converters/perf/format/recording.h"

#include <bitset>
#include <optional>
#include <utility>

#include "absl/strings/match.h"
#include "base/io/file.h"
#include "base/path.h"
#include "base/status.h"
#include "converters/reader.h"

namespace profconv::perf {
namespace {

constexpr size_t kStreamHeaderSize = 16;
constexpr size_t kSectionSize = 16;  // An offset and a size.
constexpr size_t kFirstAttrSize = 64;
constexpr size_t kFeatureCount = 256;
constexpr char kWhat[] = "a perf recording";
constexpr char kDamagedPacking[] = "has damaged compressed data";

// The bytes that the next offset and size stand for, if the file has them all.
std::optional<absl::string_view> ReadSection(ByteReader& reader, absl::string_view file) {
  ByteReader content(file);
  content.Seek(reader.U64());
  const absl::string_view bytes = content.Bytes(reader.U64());
  return reader.ok() && content.ok() ? std::optional(bytes) : std::nullopt;
}

template <typename Word>
std::bitset<kFeatureCount> ReadBits(absl::string_view bytes, ByteOrder order) {
  std::bitset<kFeatureCount> bits;
  for (size_t at = 0; at < bytes.size(); at += sizeof(Word)) {
    bits |= std::bitset<kFeatureCount>(Load<Word>(bytes.data() + at, order)) << 8 * at;
  }
  return bits;
}

// The bits are in the writer's `unsigned long`s, whose size matters in big-endian files and is not
// recorded. The wrong size shows in that the host name seems absent.
std::bitset<kFeatureCount> ReadFeatureBits(absl::string_view bytes, ByteOrder order) {
  const std::bitset<kFeatureCount> narrow = ReadBits<uint32_t>(bytes, order);
  return narrow[kFeatureHostname] ? narrow : ReadBits<uint64_t>(bytes, order);
}

bool AddEvents(absl::string_view attrs, uint64_t entry_size, absl::string_view file,
               Header& header) {
  if (entry_size < kFirstAttrSize + kSectionSize || attrs.size() < entry_size) return false;
  // In a sound file no two events share the bytes of their ids, which bounds the work.
  size_t id_bytes = 0;
  for (ByteReader reader(attrs, header.order); reader.remaining() >= entry_size;) {
    const absl::string_view attr = reader.Bytes(entry_size - kSectionSize);
    const std::optional<absl::string_view> ids = ReadSection(reader, file);
    id_bytes += ids.value_or("").size();
    if (!ids || id_bytes > file.size()) return false;
    header.events.Add(attr, *ids, header.order);
  }
  return true;
}

// Gives false if a feature is missing.
bool AddFeatures(const std::bitset<kFeatureCount>& features, absl::string_view table,
                 absl::string_view file, Header& header) {
  ByteReader reader(table, header.order);
  bool whole = true;
  for (size_t feature = 0; feature < kFeatureCount; ++feature) {
    if (!features[feature]) continue;
    const std::optional<absl::string_view> bytes = ReadSection(reader, file);
    if (bytes) header.AddFeature(feature, *bytes);
    whole = whole && bytes;
  }
  return whole;
}

// Whether the first record comes from the kernel's buffers.
bool StartsWithData(ByteReader records) {
  const uint32_t type = records.U32();
  return records.ok() &&
         (type < kRecordAttr || type == kRecordCompressed || type == kRecordCompressed2);
}

}  // namespace

std::optional<ByteOrder> ByteOrderOfMagic(absl::string_view start) {
  if (absl::StartsWith(start, "PERFILE2")) return ByteOrder::kLittle;
  if (absl::StartsWith(start, "2ELIFREP")) return ByteOrder::kBig;
  return std::nullopt;
}

absl::StatusOr<Input> OpenMember(const std::string& path) {
  RETURN_IF_ERROR(OpenRegularFile(path).status());
  return Input::Open(path);
}

absl::Status Recording::Open(Input& input) {
  if (input.is_directory()) {
    absl::StatusOr<Input> first = OpenMember(input.path() + "/data");
    if (absl::IsNotFound(first.status())) return NotThisFormat(input, kWhat);
    RETURN_IF_ERROR(first.status());
    RETURN_IF_ERROR(OpenFirstFile(members_.emplace_back(*std::move(first))));
    return is_stream_ ? absl::OkStatus() : OpenMembers(input.path() + "/");
  }
  RETURN_IF_ERROR(OpenFirstFile(input));
  if (!header_.is_directory || is_stream_) return absl::OkStatus();
  RETURN_IF_ERROR(OpenMembers(std::string(FolderPrefix(input.path()))));
  if (input.path().empty() || parts_.size() == 1) {
    return BadInput(input.name(), "is only the first file of a recording made with --threads; ",
                    "give the path of the directory");
  }
  return absl::OkStatus();
}

absl::Status Recording::OpenFirstFile(Input& input) {
  ASSIGN_OR_RETURN(const absl::string_view start,
                   input.Peek(kStreamHeaderSize + kRecordHeaderSize));
  if (absl::StartsWith(start, kOldMagic)) {
    return BadInput(input.name(), "is in the format of perf before 2010, which is not read");
  }
  const std::optional<ByteOrder> order = ByteOrderOfMagic(start);
  if (!order) return NotThisFormat(input, kWhat);
  header_.order = *order;
  ByteReader reader(start, header_.order);
  reader.Skip(8);
  is_stream_ = reader.U64() == kStreamHeaderSize;
  if (!is_stream_) return ReadSections(input);
  const bool is_described_last = StartsWithData(reader);
  input.Consume(kStreamHeaderSize);
  parts_.push_back({&input, {}, kStreamHeaderSize});
  return is_described_last ? ReadAhead(parts_.back()) : absl::OkStatus();
}

// With --overwrite or --tail-synthesize, a stream ends with the attributes that its records need.
absl::Status Recording::ReadAhead(Part& part) {
  absl::Status packing_fault;
  ASSIGN_OR_RETURN(part.records, part.input->ReadWhole(&packing_fault));
  if (!packing_fault.ok()) part.damage = kDamagedPacking;
  is_stream_ = false;
  RecordStream stream = Read(part);
  for (Record record; header_.events.size() <= kMaxEvents && stream.Next(record);) {
    header_.AddRecord(record);
  }
  has_read_ahead_ = true;
  return stream.status();
}

absl::Status Recording::ReadSections(Input& input) {
  absl::Status packing_fault;
  ASSIGN_OR_RETURN(const absl::string_view file, input.ReadWhole(&packing_fault));
  ByteReader reader(file, header_.order);
  reader.Skip(8);
  const uint64_t header_size = reader.U64();
  const uint64_t attr_entry_size = reader.U64();
  const std::optional<absl::string_view> attrs = ReadSection(reader, file);
  const uint64_t offset = reader.U64();
  const uint64_t size = reader.U64();
  reader.Skip(kSectionSize);  // Event types, which perf no longer writes.
  const absl::string_view feature_bits =
      header_size > reader.position() ? reader.Bytes(kFeatureCount / 8) : "";
  if (!reader.ok() || !attrs || offset > file.size() ||
      !AddEvents(*attrs, attr_entry_size, file, header_)) {
    RETURN_IF_ERROR(packing_fault);
    return BadInput(input.name(), "the recording's header is damaged or cut short (the file has ",
                    file.size(), " bytes); copy it again, or record again");
  }

  Part part = {&input, file.substr(offset, size == 0 ? file.size() : size), offset};
  if (size == 0) {
    part.damage = "is unfinished, as perf record was killed or still runs";
  } else if (part.records.size() < size ||
             !AddFeatures(ReadFeatureBits(feature_bits, header_.order), file.substr(offset + size),
                          file, header_)) {
    part.damage = absl::StrCat("is cut short at byte ", file.size());
  } else if (!packing_fault.ok()) {
    part.damage = kDamagedPacking;
  }
  parts_.push_back(std::move(part));
  return absl::OkStatus();
}

absl::Status Recording::OpenMembers(const std::string& folder) {
  for (int number = 0;; ++number) {
    absl::StatusOr<Input> member = OpenMember(absl::StrCat(folder, "data.", number));
    if (absl::IsNotFound(member.status())) return absl::OkStatus();
    RETURN_IF_ERROR(member.status());
    Input& input = members_.emplace_back(*std::move(member));
    ASSIGN_OR_RETURN(const absl::string_view records, input.ReadWhole());
    parts_.push_back({&input, records});
  }
}

RecordStream Recording::Read(const Part& part) const {
  return RecordStream(
      *part.input,
      is_stream_ ? StreamedBlocks(*part.input) : MappedBlocks(*part.input, part.records),
      header_.order, part.offset);
}

uint64_t Recording::size() const {
  if (is_stream_) return parts_.front().input->size_hint();
  uint64_t size = 0;
  for (const Part& part : parts_) size += part.records.size();
  return size;
}

}  // namespace profconv::perf
