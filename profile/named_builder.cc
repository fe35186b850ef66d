#include "profile/named_builder.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "base/containers/chunked_list.h"
#include "profile/builder.h"
#include "profile/mapping_traits.h"
#include "profile/threads.h"

namespace profconv {
namespace {

constexpr uint32_t kNoSample = UINT32_MAX;

uint64_t Pair(uint32_t first, uint32_t second) { return uint64_t{first} << 32 | second; }

}  // namespace

class NamedBuilder::State {
 public:
  State() { nodes_.Add({}); }

  Profile& profile() { return profile_; }

  MappingId AddModule(absl::string_view file, absl::string_view build_id) {
    Mapping mapping;
    mapping.limit = RuntimeAddress(UINT64_MAX);
    mapping.file = Intern(file);
    mapping.build_id = Intern(build_id);
    const auto [entry, is_new] =
        modules_.try_emplace(Pair(mapping.file, mapping.build_id), profile_.mappings.size());
    if (is_new) profile_.mappings.push_back(mapping);
    return entry->second;
  }

  LocationId AddFrames(absl::Span<const NamedFrame> frames, const Location& place) {
    lines_.clear();
    for (const NamedFrame& frame : frames) {
      // pprof takes a name that equals its system name for mangled, and erases "<module>".
      const StringId system_name = frame.system_name == frame.name ? 0 : Intern(frame.system_name);
      const FunctionId function = builder_.AddFunction(
          {Intern(frame.name), system_name, Intern(frame.file), frame.start_line});
      lines_.push_back({function, frame.line, frame.column});
    }
    return builder_.AddLocation(place, lines_);
  }

  StackId AddStack(StackId parent, LocationId frame) {
    // Most stacks lead to only a few others, which are listed and so need no place in the index.
    constexpr int kMaxListed = 4;
    const auto next = static_cast<StackId>(nodes_.size());
    StackId* link = &nodes_[parent].first_child;
    int listed = 0;
    for (; *link != kEmptyStack; link = &nodes_[*link].next_sibling, ++listed) {
      if (nodes_[*link].frame == frame) return *link;
    }
    StackId id = next;
    if (listed < kMaxListed) {
      *link = next;
    } else {
      id = node_index_.FindOrAdd(HashWord(0, Pair(parent, frame)), next, [&](StackId other) {
        return nodes_[other].parent == parent && nodes_[other].frame == frame;
      });
    }
    if (id == next) nodes_.Add({parent, frame, nodes_[parent].depth + 1});
    return id;
  }

  LabelSetId AddLabels(absl::Span<const NamedLabel> labels) {
    labels_.clear();
    for (const NamedLabel& label : labels) {
      labels_.push_back({Intern(label.key), Intern(label.text), label.number, Intern(label.unit)});
    }
    return builder_.AddLabelSet(labels_);
  }

  // Gives the sample, or kNoSample past the limit.
  uint32_t Add(StackId stack, LabelSetId labels, absl::Span<const TypedValue> values) {
    if (frames_ > kMaxFrames) return kNoSample;
    const auto next = static_cast<uint32_t>(profile_.samples.size());
    uint32_t& first = nodes_[stack].first_sample;
    if (first == kNoSample) first = next;
    const uint32_t sample = first == next || profile_.samples.label_set_of(first) == labels
                                ? first
                                : samples_.try_emplace(Pair(stack, labels), next).first->second;
    if (sample == next) {
      frames_ += nodes_[stack].depth;
      profile_.samples.Add({}, labels);
    }
    for (const TypedValue& value : values) builder_.AddValue(sample, value.type, value.value);
    return sample;
  }

  // The stacks are spelled out only now, so that too many frames cost no memory.
  absl::StatusOr<Profile> Finish() {
    if (frames_ > kMaxFrames) {
      return absl::InvalidArgumentError(
          absl::StrCat("its distinct stacks have more than the limit of ", kMaxFrames, " frames"));
    }
    node_index_ = {};
    std::vector<std::pair<uint32_t, uint32_t>> twins;  // A sample, and the first with its stack.
    for (const auto& [key, sample] : std::exchange(samples_, {})) {
      twins.emplace_back(sample, nodes_[key >> 32].first_sample);
    }
    for (StackId id = 0; id < nodes_.size(); ++id) nodes_[id].first_child = kNoSample;
    // From the last node down, since no earlier one needs it, and its memory can hold the stacks.
    for (; nodes_.size() > 1; nodes_.RemoveLast()) {
      const auto id = static_cast<StackId>(nodes_.size() - 1);
      PrefetchBelow(id);
      if (nodes_[id].first_sample != kNoSample) Spell(id, nodes_[id].first_sample);
    }
    std::sort(twins.begin(), twins.end());
    for (const auto& [sample, first] : twins) {
      const absl::Span<const LocationId> stack = profile_.samples.stack(first);
      stack_.assign(stack.begin(), stack.end());
      profile_.samples.SetStack(sample, stack_);
    }
    profile_.timeline.Sort();
    DescribeMappings(profile_);
    return std::move(profile_);
  }

 private:
  struct Node {
    StackId parent = kEmptyStack;
    LocationId frame = 0;
    uint32_t depth = 0;
    uint32_t first_child = kEmptyStack;  // In Finish: a sample whose stack has this one in it.
    StackId next_sibling = kEmptyStack;
    uint32_t first_sample = kNoSample;
  };

  // Starts to load what spelling the nodes below this one will read.
  void PrefetchBelow(StackId id) {
    constexpr StackId kLookAhead = 8;
    if (id < 2 * kLookAhead) return;
    Prefetch(&nodes_[nodes_[id - 2 * kLookAhead].parent]);
    const Node& own = nodes_[id - kLookAhead];
    const Node& known = own.first_child != kNoSample ? own : nodes_[own.parent];
    if (own.first_sample == kNoSample || known.first_child == kNoSample) return;
    const absl::Span<const LocationId> rest =
        profile_.samples.stack(known.first_child).last(known.depth);
    Prefetch(rest.begin());
    Prefetch(rest.end());
  }

  // Where a stack was spelled out before, the rest is copied, which is far quicker than walking.
  void Spell(StackId id, uint32_t sample) {
    stack_.clear();
    for (; id != kEmptyStack && nodes_[id].first_child == kNoSample; id = nodes_[id].parent) {
      stack_.push_back(nodes_[id].frame);
      nodes_[id].first_child = sample;
    }
    if (id != kEmptyStack) {
      const absl::Span<const LocationId> rest =
          profile_.samples.stack(nodes_[id].first_child).last(nodes_[id].depth);
      stack_.insert(stack_.end(), rest.begin(), rest.end());
    }
    profile_.samples.SetStack(sample, stack_);
  }

  StringId Intern(absl::string_view text) {
    return text.empty() ? 0 : profile_.strings.Intern(text);
  }

  Profile profile_;
  ProfileBuilder builder_{profile_};
  ChunkedList<Node> nodes_;
  HashIndex node_index_;
  absl::flat_hash_map<uint64_t, MappingId> modules_;
  absl::flat_hash_map<uint64_t, uint32_t> samples_;  // Those that are not the first of their stack.
  size_t frames_ = 0;

  // Scratch, kept for its memory.
  std::vector<Line> lines_;
  std::vector<Label> labels_;
  std::vector<LocationId> stack_;
};

NamedBuilder::NamedBuilder() : state_(std::make_unique<State>()) {}
NamedBuilder::~NamedBuilder() = default;

Profile& NamedBuilder::profile() { return state_->profile(); }

uint32_t NamedBuilder::AddSampleType(absl::string_view type, absl::string_view unit) {
  const size_t index = profile().AddSampleType(type, unit);
  if (index == 0) profile().default_sample_type = profile().sample_types[0].type;
  return static_cast<uint32_t>(index);
}

MappingId NamedBuilder::AddModule(absl::string_view file, absl::string_view build_id) {
  return state_->AddModule(file, build_id);
}

LocationId NamedBuilder::AddFrame(const NamedFrame& frame, const Location& place) {
  return state_->AddFrames({&frame, 1}, place);
}

LocationId NamedBuilder::AddFrames(absl::Span<const NamedFrame> frames, const Location& place) {
  return state_->AddFrames(frames, place);
}

StackId NamedBuilder::AddStack(StackId parent, LocationId frame) {
  return state_->AddStack(parent, frame);
}

LabelSetId NamedBuilder::AddLabels(absl::Span<const NamedLabel> labels) {
  return state_->AddLabels(labels);
}

LabelSetId NamedBuilder::AddLabels(const Thread& thread, absl::Span<const NamedLabel> more) {
  // profile.proto keeps a label of 0 only if it has a unit.
  std::vector<NamedLabel> labels;
  if (thread.pid) labels.push_back({kPidLabel, "", *thread.pid, kPidLabel});
  if (thread.tid) labels.push_back({kTidLabel, "", *thread.tid, kTidLabel});
  if (!thread.name.empty()) labels.push_back({kThreadNameLabel, thread.name});
  labels.insert(labels.end(), more.begin(), more.end());
  return state_->AddLabels(labels);
}

ThreadId NamedBuilder::AddThread(const Thread& thread) {
  return profile().timeline.AddThread(thread);
}

void NamedBuilder::Add(StackId stack, LabelSetId labels, absl::Span<const TypedValue> values) {
  state_->Add(stack, labels, values);
}

void NamedBuilder::AddAt(int64_t time, ThreadId thread, StackId stack, LabelSetId labels,
                         absl::Span<const TypedValue> values) {
  const uint32_t sample = state_->Add(stack, labels, values);
  if (sample != kNoSample) profile().timeline.Add(time, sample, thread, values);
}

absl::StatusOr<Profile> NamedBuilder::Finish() && { return state_->Finish(); }

}  // namespace profconv
