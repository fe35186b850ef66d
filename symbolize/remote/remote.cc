#include "symbolize/remote/remote.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "base/text.h"
#include "profile/mapping_traits.h"
#include "symbolize/demangle/printed_names.h"
#include "symbolize/remote/identity.h"
#include "symbolize/remote/symbol_page.h"
#include "symbolize/source.h"

namespace profconv::remote {
namespace {

constexpr size_t kWitnessesPerMapping = 32;

bool IsUserAddress(RuntimeAddress address) {
  return address.value() != 0 && address.value() >> 63 == 0;
}

void SortDistinct(std::vector<RuntimeAddress>& addresses) {
  std::sort(addresses.begin(), addresses.end());
  addresses.erase(std::unique(addresses.begin(), addresses.end()), addresses.end());
}

// The work of one Resolve call.
class Inquiry {
 public:
  Inquiry(const Url& url, const RemoteOptions& options, const SourceContext& context)
      : context_(context),
        profile_(context.profile),
        verify_(options.verify),
        page_(url, options, context.diagnostics),
        has_map_(std::any_of(
            profile_.mappings.begin(), profile_.mappings.end(),
            [&](const auto& m) { return KindOf(profile_, m) == MappingKind::kFile; })) {}

  void Run(absl::Span<Batch> all) {
    const std::vector<Batch*> batches = Choose(all);
    std::vector<RuntimeAddress> addresses;
    for (const Batch* batch : batches) {
      std::copy_if(batch->addresses.begin(), batch->addresses.end(), std::back_inserter(addresses),
                   IsUserAddress);
    }
    if (addresses.empty()) return;
    SortDistinct(addresses);

    // Names that are to be redone are no evidence.
    const bool has_witnesses = verify_ && !context_.options.force;
    const std::vector<LocationId> witnesses =
        has_witnesses ? ChooseWitnesses(batches) : std::vector<LocationId>();
    absl::Status status = page_.Ask(AddressesOf(witnesses));
    if (status.ok()) status = page_.Ask(addresses);
    if (!status.ok()) {
      context_.diagnostics.WarningFor({ReasonOf(status)}, Printable(status.message()));
    } else if (!page_.has_names() && 2 * addresses.size() > profile_.locations.size()) {
      Warn("the server knows none of the addresses; is it the process that was profiled?");
    }
    if (page_.has_names()) AnswerAll(batches, witnesses);
    for (Batch* batch : batches) {
      batch->failure = {FailureKind::kNoSymbols, "the server gave no name for them", ""};
    }
  }

 private:
  // Whether the memory can hold code from the process's own symbol tables. Some servers give the
  // nearest name for any address, so the kernel's, generated code's and stray ones are not sent.
  bool IsProgramText(const Mapping* mapping) const {
    if (mapping == nullptr) return !has_map_;
    const absl::string_view file = profile_.strings[mapping->file];
    if (file.empty())
      return !has_map_ || mapping->build_id != 0 || mapping == &profile_.mappings[0];
    return KindOf(profile_, *mapping) == MappingKind::kFile ||
           absl::StartsWith(file, "/anon_hugepage");  // Text that was moved to huge pages.
  }

  bool IsRebased(const Mapping* mapping) const {
    return mapping != nullptr && HasMark(profile_, *mapping, Mark::kRebased);
  }

  std::vector<Batch*> Choose(absl::Span<Batch> all) {
    std::vector<Batch*> chosen;
    std::set<absl::string_view> rebased;
    for (Batch& batch : all) {
      if (!IsProgramText(batch.mapping)) continue;
      if (IsRebased(batch.mapping)) {
        rebased.insert(profile_.strings[batch.mapping->file]);
      } else {
        chosen.push_back(&batch);
      }
    }
    if (!rebased.empty()) {
      Warn(absl::StrCat("not asked about ", *rebased.begin(),
                        rebased.size() > 1 ? " and " + Count(rebased.size() - 1, "more file") : "",
                        ": the addresses were rebased to combine processes"),
           kNeedsProgram);
    }
    return chosen;
  }

  // Named locations, each in another function, of the main program and the mappings asked about.
  std::vector<LocationId> ChooseWitnesses(const std::vector<Batch*>& batches) const {
    std::map<const Mapping*, std::set<FunctionId>> seen;
    for (const Batch* batch : batches) seen.try_emplace(batch->mapping);
    const Mapping* main = profile_.mappings.empty() ? nullptr : &profile_.mappings[0];
    if (IsProgramText(main) && !IsRebased(main)) seen.try_emplace(main);
    std::vector<LocationId> witnesses;
    for (LocationId id = 0; id < profile_.locations.size(); ++id) {
      const absl::Span<const Line> lines = profile_.locations.lines(id);
      if (lines.empty() || !IsUserAddress(profile_.locations[id].address)) continue;
      const Function& function = profile_.functions[lines.back().function];
      const auto functions = seen.find(MappingOf(id));
      if ((function.name != 0 || function.system_name != 0) && functions != seen.end() &&
          functions->second.size() < kWitnessesPerMapping &&
          functions->second.insert(lines.back().function).second) {
        witnesses.push_back(id);
      }
    }
    return witnesses;
  }

  const Mapping* MappingOf(LocationId id) const {
    const MappingId mapping = profile_.locations[id].mapping;
    return mapping == kNoMapping ? nullptr : &profile_.mappings[mapping];
  }

  std::vector<RuntimeAddress> AddressesOf(const std::vector<LocationId>& locations) const {
    std::vector<RuntimeAddress> addresses;
    for (const LocationId id : locations) addresses.push_back(profile_.locations[id].address);
    SortDistinct(addresses);
    return addresses;
  }

  void AnswerAll(const std::vector<Batch*>& batches, const std::vector<LocationId>& witnesses) {
    if (context_.options.force) FindRichLocations();
    std::optional<Identity> identity;
    if (verify_) identity.emplace(profile_, witnesses, page_);
    bool has_warned = false;
    for (Batch* batch : batches) {
      const auto is_named = [&](RuntimeAddress address) { return !page_.NameOf(address).empty(); };
      if (std::none_of(batch->addresses.begin(), batch->addresses.end(), is_named)) continue;
      const std::string objection = identity ? identity->Objection(batch->mapping) : "";
      if (objection.empty()) {
        Answer(*batch);
      } else if (!std::exchange(has_warned, true)) {
        Warn(absl::StrCat("names not taken, since ", objection), kOtherProcess);
      }
    }
  }

  void FindRichLocations() {
    for (LocationId id = 0; id < profile_.locations.size(); ++id) {
      const absl::Span<const Line> lines = profile_.locations.lines(id);
      if (lines.size() > 1 || (!lines.empty() && lines[0].line != 0)) {
        rich_.try_emplace({MappingOf(id), profile_.locations[id].address}, id);
      }
    }
  }

  void Answer(Batch& batch) const {
    for (size_t i = 0; i < batch.addresses.size(); ++i) {
      const absl::string_view name = page_.NameOf(batch.addresses[i]);
      if (name.empty()) continue;
      const auto rich = rich_.find({batch.mapping, batch.addresses[i]});
      if (rich != rich_.end() && AgreesWith(profile_, rich->second, name)) continue;
      std::vector<Frame> frames;  // A server joins inlined functions, the innermost first.
      for (const absl::string_view part : SplitJoinedNames(name)) frames.push_back({part});
      batch.answers.Set(i, frames);
    }
  }

  void Warn(absl::string_view problem, const Reason& reason = {}) {
    context_.diagnostics.WarningFor(reason,
                                    Printable(absl::StrCat(page_.url().Display(), ": ", problem)));
  }

  const SourceContext& context_;
  const Profile& profile_;
  const bool verify_;
  SymbolPage page_;
  const bool has_map_;
  // Locations with lines or inlined frames, which a bare name for the same code must not replace.
  absl::flat_hash_map<std::pair<const Mapping*, RuntimeAddress>, LocationId> rich_;
};

class RemoteSource : public SymbolSource {
 public:
  RemoteSource(Url url, RemoteOptions options)
      : url_(std::move(url)), options_(std::move(options)) {}

  absl::Status Resolve(const SourceContext& context, absl::Span<Batch> batches) override {
    Inquiry(url_, options_, context).Run(batches);
    return absl::OkStatus();
  }

 private:
  const Url url_;
  const RemoteOptions options_;
};

}  // namespace
}  // namespace profconv::remote

namespace profconv {

absl::StatusOr<std::shared_ptr<SymbolSource>> NewRemoteSource(absl::string_view url,
                                                              const RemoteOptions& options) {
  ASSIGN_OR_RETURN(Url parsed, ParseServerUrl(url, options.http));
  return std::make_shared<remote::RemoteSource>(std::move(parsed), options);
}

}  // namespace profconv
