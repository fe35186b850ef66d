#include "report/flame/data/tracks.h"

#include <map>
#include <string>

#include "absl/strings/string_view.h"
#include "profile/sample_types.h"

namespace profconv::flame {
namespace {

template <typename Item>
uint32_t IndexOf(const Item& item, std::vector<Item>& items,
                 absl::flat_hash_map<Item, uint32_t>& indexes) {
  const auto [entry, is_new] = indexes.try_emplace(item, items.size());
  if (is_new) items.push_back(item);
  return entry->second;
}

}  // namespace

Tracks::Tracks(const Profile& profile)
    : profile_(profile), texts_(profile), recent_(profile.timeline.threads().size()) {}

uint32_t Tracks::FindOrAdd(const Key& key) {
  const auto [entry, is_new] = by_key_.try_emplace(key, size());
  if (!is_new) return entry->second;
  const auto [set, thread, signs] = key;
  column_.Add(IndexOf(thread, threads_, by_thread_));
  column_.Add(HasBaseLabel(profile_, profile_.samples.label_set(set)) ? 1 : 0);
  std::map<absl::string_view, std::string> texts = texts_.Of(set);
  texts.erase(kBaseLabelKey);
  column_.Add(texts.size());
  for (const auto& [name, text] : texts) {
    column_.Add(IndexOf(Pair{strings_.Intern(name), strings_.Intern(text)}, labels_, by_label_));
  }
  return entry->second;
}

}  // namespace profconv::flame
