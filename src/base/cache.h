#pragma once

#include <map>
#include <mutex>
#include <optional>

namespace hetool {

/// Values made on first use and kept. Threads may share it, and make different values at the same time.
template <typename Key, typename Value>
class Cache {
 public:
  template <typename Make>
  const Value& get(const Key& key, Make make) const {
    Entry& entry = find(key);
    const std::scoped_lock lock(entry.mutex);
    return entry.value ? *entry.value : entry.value.emplace(make());
  }

 private:
  struct Entry {
    std::mutex mutex;
    std::optional<Value> value;
  };

  Entry& find(const Key& key) const {
    const std::scoped_lock lock(mutex_);
    return entries_[key];
  }

  mutable std::mutex mutex_;
  mutable std::map<Key, Entry> entries_;
};

}  // namespace hetool
