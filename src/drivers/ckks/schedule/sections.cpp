#include <algorithm>
#include <map>
#include <utility>
#include <variant>

#include "drivers/ckks/schedule/schedule.h"

namespace hetool::ckks {
namespace {

template <typename Operation>
bool is(const Step& step) {
  return std::holds_alternative<Operation>(step.operation);
}

class Arranger {
 public:
  Arranger(const std::vector<Step>& steps, bool is_summary, bool has_one_batch)
      : steps_(steps), has_one_batch_(has_one_batch), facts_(steps.size()) {
    for (std::size_t index = 0; index < steps.size(); ++index) {
      const Step& step = steps[index];
      Facts& own = facts_[index];
      own.each_batch = is<op::Load>(step) || is<op::Encode>(step) || (is<op::Store>(step) && !is_summary);
      for (const std::size_t input : step.inputs) {
        const bool is_whole = is<op::Accumulate>(steps[input]);
        own.each_batch = own.each_batch || (facts_[input].each_batch && !is_whole);
        own.stage = std::max(own.stage, facts_[input].stage + (is_whole ? 1 : 0));
      }
      stages_ = std::max(stages_, own.stage + 1);
    }
  }

  Schedule run() && {
    for (std::size_t stage = 0; stage < stages_; ++stage) {
      begin_section(false);
      place_averages(stage);
      std::vector<std::size_t> ends;
      for (std::size_t index = 0; index < steps_.size(); ++index)
        if (facts_[index].stage == stage && (is<op::Store>(steps_[index]) || steps_[index].accumulates()))
          ends.push_back(index);
      for (const std::size_t end : ends) place(end, false);
      begin_section(true);
      for (const std::size_t end : ends) place(end, true);
      for (std::size_t index = 0; index < steps_.size(); ++index) {
        facts_[index].seen = false;
        if (facts_[index].each_batch && !is<op::Accumulate>(steps_[index])) facts_[index].place.reset();
      }
    }
    std::erase_if(schedule_.sections,
                  [](const schedule::Section& section) { return section.first == section.last; });
    return std::move(schedule_);
  }

 private:
  struct Facts {
    bool each_batch = false;
    /// How many passes over the batches come before it.
    std::size_t stage = 0;
    std::optional<std::size_t> place;
    /// What it needs that is the same for all batches has a place.
    bool seen = false;
  };

  void begin_section(bool each_batch) {
    schedule_.sections.push_back({schedule_.steps.size(), schedule_.steps.size(), each_batch});
  }

  std::size_t add(Step step) {
    schedule_.steps.push_back(std::move(step));
    return schedule_.sections.back().last++;
  }

  /// After all that it needs. Without `each_batch`, it leaves out what is done for each batch.
  void place(std::size_t index, bool each_batch) {
    Facts& own = facts_[index];
    if (own.place || (!each_batch && std::exchange(own.seen, true))) return;
    Step step = steps_[index];
    const bool delays_keys = has_one_batch_ && own.each_batch && !each_batch;
    for (const std::size_t input : step.inputs)
      if (!delays_keys || !steps_[input].prepares_key()) place(input, each_batch);
    if (own.each_batch && !each_batch) return;
    for (std::size_t& input : step.inputs) input = facts_[input].place.value();
    own.place = add(std::move(step));
  }

  void place_averages(std::size_t stage) {
    std::map<KeySwitch, std::vector<std::size_t>> by_method;
    for (std::size_t index = 0; index < steps_.size(); ++index)
      if (facts_[index].stage == stage && is<op::Average>(steps_[index]))
        by_method[std::get<op::Average>(steps_[index].operation).method].push_back(index);
    for (const auto& [method, members] : by_method) {
      Step packed{op::Average{method}};
      for (const std::size_t member : members) {
        place(steps_[member].inputs[0], false);
        packed.inputs.push_back(facts_[steps_[member].inputs[0]].place.value());
      }
      const std::size_t all = add(std::move(packed));
      for (std::size_t at = 0; at < members.size(); ++at)
        facts_[members[at]].place = add({op::Pick{at, method.level}, {all}});
    }
  }

  const std::vector<Step>& steps_;
  bool has_one_batch_;
  std::vector<Facts> facts_;
  std::size_t stages_ = 0;
  Schedule schedule_;
};

}  // namespace

Schedule arrange(const std::vector<Step>& steps, bool is_summary, bool has_one_batch) {
  return Arranger(steps, is_summary, has_one_batch).run();
}

}  // namespace hetool::ckks
