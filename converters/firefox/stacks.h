#ifndef PROFCONV_CONVERTERS_FIREFOX_STACKS_H_
#define PROFCONV_CONVERTERS_FIREFOX_STACKS_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "converters/firefox/document.h"
#include "profile/named_builder.h"

namespace profconv::firefox {

// Adds the stacks of a document's tables to a profile.
class StackMaker {
 public:
  explicit StackMaker(NamedBuilder& builder) : builder_(builder) {}

  // Each gives the stack of a sample, for each row of the stack table. The message of an error
  // names no input.
  absl::StatusOr<std::vector<StackId>> OfProcessed(const Tables& tables, const Tables& shared,
                                                   const std::vector<Library>& libraries);
  absl::StatusOr<std::vector<StackId>> OfGecko(const Tables& tables,
                                               const std::vector<Library>& libraries);

 private:
  struct Frame {
    NamedFrame named;  // No name if it is only an address.
    Location place;
  };

  MappingId MappingOf(const Library& library);
  Frame ProcessedFrame(size_t row, const Tables& tables, const Tables& shared,
                       const std::vector<Library>& libraries);
  Frame GeckoFrame(absl::string_view text, const std::vector<const Library*>& by_start);
  LocationId Add(const Frame& frame);

  NamedBuilder& builder_;
  absl::flat_hash_map<std::pair<StringId, StringId>, MappingId> mappings_;
};

// A number of a Gecko table as an index: kNone for null, and past any table if it is no index.
int32_t IndexOf(double cell);

}  // namespace profconv::firefox

#endif  // PROFCONV_CONVERTERS_FIREFOX_STACKS_H_
