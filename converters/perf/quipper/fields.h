#ifndef PROFCONV_CONVERTERS_PERF_QUIPPER_FIELDS_H_
#define PROFCONV_CONVERTERS_PERF_QUIPPER_FIELDS_H_

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "base/protobuf/field_reader.h"

namespace profconv::quipper {

// The fields of one small message, by number. Those that it lacks are zero or empty, and of a
// repeated one this has the last.
class Fields {
 public:
  // Clears `ok` if the message is damaged, and so do the messages inside it.
  Fields(absl::string_view message, bool& ok) : message_(message), ok_(ok) {
    const bool is_whole = protobuf::ForEachField(message, [&](const protobuf::Field& field) {
      if (field.number >= kCount) return;
      values_[field.number] = field.value;
      bytes_[field.number] = field.bytes;
    });
    if (!is_whole) ok_ = false;
  }

  uint64_t operator[](size_t number) const { return values_[number]; }
  absl::string_view Text(size_t number) const { return bytes_[number]; }
  Fields Message(size_t number) const { return {bytes_[number], ok_}; }

  std::vector<uint64_t> Numbers(size_t number) const {
    std::vector<uint64_t> numbers;
    protobuf::ForEachField(message_, [&](const protobuf::Field& field) {
      if (field.number == number && !protobuf::AppendNumbers(field, numbers)) ok_ = false;
    });
    return numbers;
  }

  std::vector<absl::string_view> Texts(size_t number) const {
    std::vector<absl::string_view> texts;
    protobuf::ForEachField(message_, [&](const protobuf::Field& field) {
      if (field.number == number) texts.push_back(field.bytes);
    });
    return texts;
  }

  Fields Of(absl::string_view inner) const { return {inner, ok_}; }

  // A name, or where it was hidden the start of its MD5, which the next field has.
  std::string Name(size_t number) const {
    if (!Text(number).empty() || values_[number + 1] == 0) return std::string(Text(number));
    return absl::StrCat(absl::Hex(values_[number + 1]));
  }

 private:
  static constexpr size_t kCount = 48;

  absl::string_view message_;
  bool& ok_;
  std::array<uint64_t, kCount> values_ = {};
  std::array<absl::string_view, kCount> bytes_;
};

}  // namespace profconv::quipper

#endif  // PROFCONV_CONVERTERS_PERF_QUIPPER_FIELDS_H_
