#include "engine/executor.h"

#include <algorithm>
#include <atomic>

#include "base/parallel.h"
#include "drivers/exact/schedule/schedule.h"
#include "support/catch.h"
#include "support/polys.h"
#include "support/refusal.h"

using namespace hetool;

TEST_CASE("a step runs after its inputs and before they are released") {
  test::Random random(1);
  std::vector<exact::Step> steps(3000);
  for (std::size_t step = 1; step < steps.size(); ++step)
    for (std::size_t count = random() % 4; count > 0; --count)
      steps[step].inputs.push_back(step - 1 - random() % std::min<std::size_t>(step, 20));
  const std::vector<std::size_t> readers = schedule::count_readers(steps);

  const schedule::Section all{.first = 0, .last = steps.size()};

  with_threads(GENERATE(1, 2, 16), [&] {
    enum State { waiting, done, released };
    std::vector<std::atomic<State>> states(steps.size());
    std::atomic<int> faults = 0;
    const auto run = [&](std::size_t step) {
      for (const std::size_t input : steps[step].inputs) faults += states[input] == done ? 0 : 1;
      faults += states[step].exchange(done) == waiting ? 0 : 1;
    };
    engine::execute(steps, all, run,
                    [&](std::size_t step) { faults += states[step].exchange(released) == done ? 0 : 1; });
    for (std::size_t step = 0; step < steps.size(); ++step)
      faults += states[step] == (readers[step] > 0 ? released : done) ? 0 : 1;
    CHECK(faults == 0);

    const auto fail = [](std::size_t step) {
      if (step == 1500) throw Error(ExitCode::bad_input, "damaged");
    };
    CHECK(
        test::refusal_of([&] { engine::execute(steps, all, fail, [](std::size_t) {}); }).mentions("damaged"));
  });
}
