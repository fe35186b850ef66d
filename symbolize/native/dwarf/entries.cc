#include "symbolize/native/dwarf/entries.h"

#include <algorithm>

#include "symbolize/native/dwarf/constants.h"

namespace profconv::dwarf {
namespace {

constexpr int kVariable = -1;

// Real entries have a few dozen. Without a limit, a byte of input could cost any amount of work.
constexpr size_t kMaxAttributes = 256;

int FixedSize(uint16_t form, const Encoding& encoding) {
  switch (form) {
      // clang-format off
    case kFormFlagPresent: case kFormImplicitConst:
      return 0;
    case kFormData1: case kFormFlag: case kFormRef1: case kFormStrx1: case kFormAddrx1:
      return 1;
    case kFormData2: case kFormRef2: case kFormStrx2: case kFormAddrx2:
      return 2;
    case kFormStrx3: case kFormAddrx3:
      return 3;
    case kFormData4: case kFormRef4: case kFormRefSup4: case kFormStrx4: case kFormAddrx4:
      return 4;
    case kFormData8: case kFormRef8: case kFormRefSig8: case kFormRefSup8:
      return 8;
    case kFormStrp: case kFormSecOffset: case kFormStrpSup: case kFormLineStrp:
    case kFormGnuRefAlt: case kFormGnuStrpAlt:
      return encoding.offset_size;
    // clang-format on
    case kFormData16:
      return 16;
    case kFormAddr:
      return encoding.address_size;
    case kFormRefAddr:
      return encoding.version == 2 ? encoding.address_size : encoding.offset_size;
    default:
      return kVariable;
  }
}

Field FieldOf(uint64_t attribute) {
  switch (attribute) {
      // clang-format off
    case 0x01: return kSibling;
    case 0x03: return kName;
    case 0x10: return kStmtList;
    case 0x11: return kLowPc;
    case 0x12: return kHighPc;
    case 0x13: return kLanguage;
    case 0x1b: return kCompDir;
    case 0x31: return kAbstractOrigin;
    case 0x3b: return kDeclLine;
    case 0x47: return kSpecification;
    case 0x55: return kRanges;
    case 0x57: return kCallColumn;
    case 0x58: return kCallFile;
    case 0x59: return kCallLine;
    case 0x72: return kStrOffsetsBase;
    case 0x74: return kRnglistsBase;
    // The second of each pair is from before the standard had it.
    case 0x6e: case 0x2007: return kLinkageName;
    case 0x73: case 0x2133: return kAddrBase;
    case 0x76: case 0x2130: return kDwoName;
    case 0x2131: return kDwoId;
    case 0x2132: return kGnuRangesBase;
    default: return kFieldCount;
      // clang-format on
  }
}

bool KeepsAllFields(uint16_t tag) {
  return tag == kTagSubprogram || tag == kTagInlinedSubroutine || tag == kTagCompileUnit ||
         tag == kTagPartialUnit || tag == kTagSkeletonUnit;
}

}  // namespace

uint64_t ReadSized(ByteReader& reader, size_t size) {
  if (size == 4) return reader.U32();
  if (size == 8) return reader.U64();
  const absl::string_view bytes = reader.Bytes(size);
  if (bytes.size() > 8) return 0;
  uint64_t value = 0;
  for (size_t i = 0; i < bytes.size(); ++i) {
    const size_t at = reader.order() == ByteOrder::kBig ? i : bytes.size() - 1 - i;
    value = value << 8 | static_cast<uint8_t>(bytes[at]);
  }
  return value;
}

absl::string_view ReadLengthAndBody(ByteReader& reader, uint8_t& offset_size) {
  const uint32_t length = reader.U32();
  offset_size = length == UINT32_MAX ? 8 : 4;
  return reader.Bytes(offset_size == 8 ? reader.U64() : length);
}

Value ReadValue(ByteReader& reader, uint16_t form, const Encoding& encoding) {
  if (form == kFormIndirect) form = reader.Uleb128();
  if (const int size = FixedSize(form, encoding); size != kVariable) {
    return {form, ReadSized(reader, size)};
  }
  const uint64_t position = reader.position();
  switch (form) {
      // clang-format off
    case kFormUdata: case kFormRefUdata: case kFormStrx: case kFormAddrx: case kFormLoclistx:
    case kFormRnglistx: case kFormGnuAddrIndex: case kFormGnuStrIndex:
      return {form, reader.Uleb128()};
    case kFormSdata: return {form, static_cast<uint64_t>(reader.Sleb128())};
    case kFormLlvmAddrxOffset: reader.Uleb128(); reader.U32(); break;
    case kFormString: reader.CString(); break;
    case kFormBlock1: reader.Skip(reader.U8()); break;
    case kFormBlock2: reader.Skip(reader.U16()); break;
    case kFormBlock4: reader.Skip(reader.U32()); break;
    case kFormBlock: case kFormExprloc: reader.Skip(reader.Uleb128()); break;
    default: reader.Skip(UINT64_MAX);
      // clang-format on
  }
  return {form, position};
}

Abbreviations::Abbreviations(absl::string_view table, const Encoding& encoding, uint64_t last_code)
    : encoding_(encoding) {
  ByteReader reader(table);
  for (uint64_t code = reader.Uleb128(); code != 0; code = reader.Uleb128()) {
    if (!Compile(reader, code) || code == last_code) break;
  }
  const auto by_code = [](const Shape& a, const Shape& b) { return a.code < b.code; };
  if (!std::is_sorted(shapes_.begin(), shapes_.end(), by_code)) {
    std::stable_sort(shapes_.begin(), shapes_.end(), by_code);
  }
}

bool Abbreviations::Compile(ByteReader& reader, uint64_t code) {
  Shape shape = {code};
  shape.tag = reader.Uleb128();
  shape.has_children = reader.U8() != 0;
  shape.first_step = steps_.size();
  uint32_t skip = 0;
  for (size_t count = 0;; ++count) {
    const uint64_t attribute = reader.Uleb128();
    const auto form = static_cast<uint16_t>(reader.Uleb128());
    if (!reader.ok() || count > kMaxAttributes || shape.tag == 0) return false;
    if (attribute == 0 && form == 0) break;
    const int64_t constant = form == kFormImplicitConst ? reader.Sleb128() : 0;
    Field field = FieldOf(attribute);
    const bool names_scope = (field == kName || field == kDeclLine) && IsNamedScope(shape.tag);
    if (field != kSibling && !names_scope && !KeepsAllFields(shape.tag)) field = kFieldCount;
    const int size = FixedSize(form, encoding_);
    if (field == kFieldCount && size != kVariable) {
      skip += size;
    } else {
      steps_.push_back({skip, form, field, static_cast<int8_t>(size), constant});
      skip = 0;
    }
  }
  shape.end_step = steps_.size();
  shape.skip_after = skip;
  shapes_.push_back(shape);
  return true;
}

inline const Abbreviations::Shape* Abbreviations::Find(uint64_t code) const {
  // Compilers number them from 1 without gaps.
  if (code <= shapes_.size() && shapes_[code - 1].code == code) return &shapes_[code - 1];
  const auto found = std::lower_bound(shapes_.begin(), shapes_.end(), code,
                                      [](const Shape& a, uint64_t b) { return a.code < b; });
  return found != shapes_.end() && found->code == code ? &*found : nullptr;
}

bool Abbreviations::Read(ByteReader& reader, Entry& entry) const {
  const uint64_t code = reader.Uleb128();
  entry.tag = 0;
  entry.has_children = false;
  entry.present = 0;
  if (code == 0) return reader.ok();
  const Shape* shape = Find(code);
  if (shape == nullptr) return false;
  entry.tag = shape->tag;
  entry.has_children = shape->has_children;
  for (uint32_t i = shape->first_step; i < shape->end_step; ++i) {
    const Step& step = steps_[i];
    reader.Skip(step.skip_before);
    Value value = {step.form, static_cast<uint64_t>(step.constant)};
    // The usual sizes are spared a second look at the form.
    if (step.size == 4) {
      value.number = reader.U32();
    } else if (step.size == 1) {
      value.number = reader.U8();
    } else if (step.size == 2) {
      value.number = reader.U16();
    } else if (step.size != 0) {
      value = ReadValue(reader, step.form, encoding_);
    }
    if (step.field == kFieldCount) continue;
    entry.values[step.field] = value;
    entry.present |= uint32_t{1} << step.field;
  }
  reader.Skip(shape->skip_after);
  return reader.ok();
}

}  // namespace profconv::dwarf
