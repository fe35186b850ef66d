#ifndef PROFCONV_CONVERTERS_JFR_STACKS_H_
#define PROFCONV_CONVERTERS_JFR_STACKS_H_

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "converters/jfr/chunk.h"
#include "profile/named_builder.h"

namespace profconv::jfr {

// "java/util/Map$Entry" as "java.util.Map$Entry", and "[[B" as "byte[][]". A hidden class, as of a
// lambda, loses its address, which differs in each run.
std::string ClassName(absl::string_view internal_name);

// The stacks that one chunk's events use, with their names. They outlive the chunk, so chunks can
// be read in parallel and then added to the profile in order.
class ChunkStacks {
 public:
  // Reads the stack trace with this key, unless it has, and gives its number. A key that the chunk
  // lacks is an empty stack.
  uint32_t Add(const Chunk& chunk, uint64_t key);

  // Gives the id of each stack, by its number.
  std::vector<StackId> AddTo(NamedBuilder& builder) const;

 private:
  struct Method {
    std::string name;  // Empty if unknown.
    std::string system_name;
    std::string library;
  };
  // A frame, after those that are inlined into it.
  struct Place {
    uint32_t inner = 0;  // A place, or 0.
    uint32_t method = 0;
    int32_t line = 0;
    bool is_inlined = false;
    absl::string_view module;  // What stands for the frame's kind, if anything does.
  };

  void ReadFrames(const Chunk& chunk, const Value& trace);
  uint32_t AddMethod(const Value& method, uint64_t key);
  LocationId AddLocation(NamedBuilder& builder, uint32_t place) const;

  const Type* trace_type_ = nullptr;
  std::vector<Method> methods_;
  std::vector<Place> places_ = {Place()};  // The first stands for the lost root of a deep stack.
  std::vector<uint32_t> frames_;           // The places of all stacks, each leaf first.
  std::vector<size_t> stack_ends_;         // In frames_.

  absl::flat_hash_map<uint64_t, uint32_t> stack_numbers_;
  absl::flat_hash_map<uint64_t, uint32_t> method_numbers_;
  // By the method's key, the kind's key, and the inner place with the line.
  absl::flat_hash_map<std::tuple<uint64_t, uint64_t, uint64_t>, uint32_t> place_numbers_;
  std::vector<uint64_t> numbers_;  // Scratch, kept for its memory.
};

}  // namespace profconv::jfr

#endif  // PROFCONV_CONVERTERS_JFR_STACKS_H_
