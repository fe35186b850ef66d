#include "symbolize/locate/binary.h"

#include <elf.h>

#include <algorithm>
#include <utility>

#include "symbolize/locate/debug_files.h"

namespace profconv {
namespace {

constexpr uint64_t kSmallPage = 4096;
constexpr uint64_t kLargestPage = 65536;

uint64_t RoundDown(uint64_t value, uint64_t page) { return value / page * page; }
uint64_t RoundUp(uint64_t value, uint64_t page) { return RoundDown(value + page - 1, page); }

// The size of the pages that hold a segment.
uint64_t MappedSize(const ElfFile::Segment& segment, uint64_t page) {
  return RoundUp(segment.address.value() % page + segment.memory_size, page);
}

// From the first loaded page to the end of the last.
uint64_t ImageSize(const ElfFile& file, uint64_t page) {
  const ElfFile::Segment* first = file.FindSegment(PT_LOAD);
  uint64_t size = 0;
  for (const ElfFile::Segment& segment : file.segments()) {
    if (segment.type != PT_LOAD) continue;
    size = std::max(size, segment.address.value() + segment.memory_size -
                              RoundDown(first->address.value(), page));
  }
  return RoundUp(size, page);
}

}  // namespace

Binary::Binary(std::shared_ptr<const ElfFile> file, std::string recorded_path,
               DebugFiles& debug_files)
    : file_(std::move(file)), recorded_path_(std::move(recorded_path)), debug_files_(debug_files) {}

uint64_t Binary::page_size() const {
  return machine() == EM_X86_64 || machine() == EM_386 ? kSmallPage : kLargestPage;
}

std::optional<ElfAddress> Binary::ToElfAddress(FileOffset offset) const {
  if (file_->is_debug_only()) return std::nullopt;
  // Sections come first, since `perf inject` writes wrong program headers or none. A program has
  // only a few of code.
  for (const ElfFile::Section& section : file_->sections()) {
    const uint64_t into = offset - section.offset;
    if (section.is_code() && into < section.bytes.size()) return section.address + into;
  }
  for (const ElfFile::Segment& segment : file_->segments()) {
    const uint64_t into = offset - segment.offset;
    if (segment.is_code() && into < segment.file_size) return segment.address + into;
  }
  return std::nullopt;
}

std::optional<ElfAddress> Binary::ToElfAddress(FileOffset offset, FileOffset start,
                                               uint64_t size) const {
  if (!file_->is_debug_only()) return ToElfAddress(offset);
  for (uint64_t page = kSmallPage; page <= page_size(); page *= 4) {
    std::optional<ElfAddress> base;
    int candidates = 0;
    for (const ElfFile::Segment& segment : file_->segments()) {
      // A loader first maps the whole image with the first segment's rights.
      const bool is_image = &segment == file_->FindSegment(PT_LOAD) && start == FileOffset() &&
                            size == ImageSize(*file_, page);
      if (!segment.is_code() || (MappedSize(segment, page) != size && !is_image)) continue;
      base = ElfAddress(RoundDown(segment.address.value(), page));
      ++candidates;
    }
    if (candidates > 0)
      return candidates == 1 ? std::optional(*base + (offset - start)) : std::nullopt;
  }
  return std::nullopt;
}

bool Binary::Fits(FileOffset start, uint64_t size) const {
  if (file_->is_debug_only()) return ToElfAddress(start, start, size).has_value();
  const uint64_t page = page_size();
  const ElfFile::Segment* first = file_->FindSegment(PT_LOAD);
  if (first == nullptr) return ToElfAddress(start).has_value();
  const uint64_t image_size = ImageSize(*file_, page);
  for (const ElfFile::Segment& segment : file_->segments()) {
    if (!segment.is_code()) continue;
    const uint64_t begin = RoundDown(segment.offset.value(), page);
    const uint64_t end = RoundUp(segment.offset.value() + segment.memory_size, page);
    if (start.value() >= end) continue;
    if (start.value() >= begin && size <= end - start.value()) return true;
    // The loader's first mapping is the whole image, and pprof joins a file's mappings.
    const bool covers =
        start.value() <= begin && size >= segment.offset - start + segment.file_size;
    const bool is_joined = start == FileOffset() || start.value() == begin;
    if (covers && is_joined && size + start.value() <= image_size) return true;
  }
  return false;
}

bool Binary::FitsExactly(FileOffset start, uint64_t size) const {
  if (!Fits(start, size)) return false;
  if (file_->is_debug_only()) return true;
  for (uint64_t page = kSmallPage; page <= page_size(); page *= 4) {
    if (start == FileOffset() && size == ImageSize(*file_, page)) return true;
    for (const ElfFile::Segment& segment : file_->segments()) {
      const uint64_t end = RoundUp(segment.offset.value() + segment.file_size, page);
      if (segment.is_code() && start.value() + size == end) return true;
    }
  }
  return false;
}

Binary::Table Binary::eh_frame_hdr() const {
  if (const ElfFile::Section* section = file_->FindSection(".eh_frame_hdr")) {
    return {section->address, section->bytes};
  }
  const ElfFile::Segment* segment = file_->FindSegment(PT_GNU_EH_FRAME);
  if (segment == nullptr) return {};
  return {segment->address, file_->BytesAt(segment->address).substr(0, segment->file_size)};
}

Binary::Table Binary::eh_frame() const {
  if (const ElfFile::Section* section = file_->FindSection(".eh_frame")) {
    return {section->address, section->bytes};
  }
  // The header's fifth byte starts a pointer, which all linkers write as 4 bytes relative to
  // itself.
  constexpr uint8_t kRelativeSigned4 = 0x1b;
  const Table header = eh_frame_hdr();
  ByteReader reader = file_->Reader(header.bytes);
  if (reader.U8() != 1 || reader.U8() != kRelativeSigned4) return {};
  reader.Skip(2);
  const ElfAddress address = header.address + 4 + static_cast<int32_t>(reader.U32());
  return reader.ok() ? Table{address, file_->BytesAt(address)} : Table{};
}

Binary::Table Binary::debug_frame() const {
  std::call_once(debug_frame_once_, [&] {
    const ElfFile* holder = file_->FindSection(".debug_frame") ? file_.get() : debug_file();
    if (holder == nullptr) return;
    absl::StatusOr<SectionData> data =
        SectionData::Read(*holder, holder->FindSection(".debug_frame"));
    if (data.ok()) debug_frame_ = *std::move(data);
  });
  return {ElfAddress(), debug_frame_.bytes()};
}

const ElfFile* Binary::debug_file() const {
  std::call_once(debug_file_once_, [&] {
    debug_file_ = HasDwarf(*file_)
                      ? file_
                      : debug_files_.FindDebugFile(*file_, recorded_path_, debug_file_problem_);
  });
  return debug_file_.get();
}

const std::string& Binary::debug_file_problem() const {
  debug_file();
  return debug_file_problem_;
}

}  // namespace profconv
