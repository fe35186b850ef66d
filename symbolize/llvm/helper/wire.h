#ifndef PROFCONV_SYMBOLIZE_LLVM_HELPER_WIRE_H_
#define PROFCONV_SYMBOLIZE_LLVM_HELPER_WIRE_H_

// What the library and its LLVM helper send each other: fields, each a size of 8 bytes in this
// machine's order and then that many bytes. A number is a field of 8 bytes.
//
//   request   "frames" BINARY DEBUG_FILE, then addresses to the end
//             where a file is: PATH OFFSET SIZE BYTES, with BYTES empty if the path has them
//   reply     for each address: START LIMIT, the count and names of the symbols there, and the
//             count of frames, each QUALIFIED NAME FILE START_LINE LINE COLUMN, innermost first
//
//   request   "disassemble" TRIPLE ADDRESS BYTES
//   reply     for each instruction: SIZE TEXT

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace profconv::wire {

inline void Put(std::string& out, std::string_view text) {
  const uint64_t size = text.size();
  out.append(reinterpret_cast<const char*>(&size), sizeof size).append(text);
}

inline void Put(std::string& out, uint64_t number) {
  Put(out, {reinterpret_cast<const char*>(&number), sizeof number});
}

// Gives nothing and zeros past the end.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  bool empty() const { return rest_.empty(); }
  std::string_view Text() { return Take(AsNumber(Take(sizeof(uint64_t)))); }
  uint64_t Number() { return AsNumber(Text()); }

 private:
  static uint64_t AsNumber(std::string_view bytes) {
    uint64_t number = 0;
    if (bytes.size() == sizeof number) std::memcpy(&number, bytes.data(), sizeof number);
    return number;
  }

  std::string_view Take(uint64_t size) {
    const std::string_view part = rest_.substr(0, size);
    rest_.remove_prefix(part.size());
    return part;
  }

  std::string_view rest_;
};

}  // namespace profconv::wire

#endif  // PROFCONV_SYMBOLIZE_LLVM_HELPER_WIRE_H_
