// Times the check of large histories against simdjson's parse of the same files. See docs/benchmarks.md.

#include <fmt/core.h>
#include <fmt/os.h>
#include <simdjson.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <filesystem>
#include <numeric>
#include <random>

#include "checker/history/files.hpp"

namespace {

using heddle::Verdict;
using namespace heddle::history;

/// Processes that share a correct container, which fills to various sizes and drains again.
class Generator {
 public:
  Generator(Type type, std::size_t operations, const std::string& file)
      : type_(type), values_(operations), left_(operations), out_(fmt::output_file(file)) {
    std::iota(values_.begin(), values_.end(), 1);
    std::ranges::shuffle(values_, random_);
  }

  void run(bool broken) {
    const std::size_t total = left_;
    for (std::size_t target = 0; left_ > 0 || running_ > 0; step(target > 0 ? 7 : 3)) {
      if (broken && left_ < total / 2) {
        target = 0;
        if (items_.empty()) broken = false, plant_fault();
      } else if (items_.empty() && target == 0 && random_() % 200 == 0) {
        target = std::size_t{1} << random_() % std::bit_width(total / 16);
      } else if (items_.size() >= target) {
        target = 0;
      }
    }
  }

 private:
  struct Call {
    int stage = 0;
    bool inserts = false;
    Value value = 0;  ///< 0 for empty.
    Time time = 0;
  };

  void write(std::size_t process, const Call& call) {
    out_.print(R"({{"process":{},"op":"{}","value":{},"call":{},"return":{}}})"
               "\n",
               process, spellings(type_)[call.inserts ? 0 : 1].word,
               call.value == 0 ? "null" : std::to_string(call.value), call.time, ++clock_);
  }

  /// Two values of their own that leave in the wrong order, or for a pool an empty removal between.
  void plant_fault() {
    const Value first = -2;
    const Value second = -1;
    write(calls_.size(), {0, true, first, ++clock_});
    write(calls_.size(), {0, true, second, ++clock_});
    if (type_ == Type::Pool) write(calls_.size(), {0, false, 0, ++clock_});
    write(calls_.size(), {0, false, type_ == Type::Stack ? first : second, ++clock_});
    write(calls_.size(), {0, false, type_ == Type::Stack ? second : first, ++clock_});
  }

  void step(unsigned insertions_in_ten) {
    const std::size_t process = random_() % calls_.size();
    Call& call = calls_.at(process);
    if (call.stage == 0 && left_ > 0) {
      call = {1, random_() % 10 < insertions_in_ten, values_[--left_], ++clock_};
      ++running_;
    } else if (call.stage == 1) {
      call.stage = 2;
      call.inserts ? insert(call.value) : void(call.value = remove());
    } else if (call.stage == 2) {
      write(process, call);
      call.stage = 0;
      --running_;
    }
  }

  void insert(Value value) {
    items_.push_back(value);
    if (type_ == Type::PriorityQueue) std::ranges::push_heap(items_, std::greater());
  }

  Value remove() {
    if (items_.empty()) return 0;
    if (type_ == Type::PriorityQueue) std::ranges::pop_heap(items_, std::greater());
    if (type_ == Type::Pool) std::swap(items_[random_() % items_.size()], items_.back());
    const Value value = type_ == Type::Queue ? items_.front() : items_.back();
    type_ == Type::Queue ? items_.pop_front() : items_.pop_back();
    return value;
  }

  Type type_;
  std::mt19937_64 random_{1};
  std::vector<Value> values_;
  std::deque<Value> items_;
  std::array<Call, 32> calls_{};
  std::size_t left_;
  std::size_t running_ = 0;
  Time clock_ = 0;
  fmt::ostream out_;
};

struct Cost {
  double seconds = 1e9;
  double processor_seconds = 1e9;
  long megabytes = 0;
};

/// Runs `work` in a process of its own, so that each run starts with cold memory. Keeps the best times.
template <class Work>
void measure(Cost& cost, Work work) {
  const auto start = std::chrono::steady_clock::now();
  const pid_t child = fork();
  if (child == 0) _exit(work() ? 0 : 1);
  int status = 0;
  rusage usage{};
  if (wait4(child, &status, 0, &usage) != child || status != 0)
    throw std::runtime_error("a run gave a wrong result");
  const auto seconds = [](timeval time) {
    return static_cast<double>(time.tv_sec * 1'000'000 + time.tv_usec) / 1e6;
  };
  cost.seconds =
      std::min(cost.seconds, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  cost.processor_seconds =
      std::min(cost.processor_seconds, seconds(usage.ru_utime) + seconds(usage.ru_stime));
  cost.megabytes = std::max(cost.megabytes, usage.ru_maxrss >> 10U);
}

bool parse_only(const std::string& file) {
  simdjson::dom::parser parser;
  simdjson::dom::document_stream documents;
  if (parser.load_many(file).get(documents) != simdjson::SUCCESS) return false;
  for (auto document : documents) {
    if (!document.is_object()) return false;
  }
  return true;
}

bool check(const std::string& file, Type type, Verdict expected) {
  heddle::Watch watch;
  return check_files(std::array{file}, {.reading = {type}}, watch).front().verdict == expected;
}

std::string file_for(const std::filesystem::path& folder, Type type, bool broken, std::size_t operations) {
  const std::string file =
      folder / fmt::format("{}-{}-{}.jsonl", name(type), broken ? "broken" : "legal", operations);
  if (std::filesystem::exists(file)) return file;
  Cost ignored;
  measure(ignored, [&] {
    Generator(type, operations, file).run(broken);
    return true;
  });
  return file;
}

/// Prints one row, and says whether it meets the targets.
bool run_case(const std::filesystem::path& folder, Type type, bool broken) {
  const std::string small = file_for(folder, type, broken, 100'000);
  const std::string large = file_for(folder, type, broken, 1'000'000);
  const Verdict expected = broken ? Verdict::Violated : Verdict::Verified;
  Cost parse, tenth, whole;
  for (int round = 0; round < 7; ++round) {
    measure(parse, [&] { return parse_only(large); });
    measure(tenth, [&] { return check(small, type, expected); });
    measure(whole, [&] { return check(large, type, expected); });
  }
  const double ratio = whole.seconds / parse.seconds;
  const double growth = whole.seconds / tenth.seconds;
  const bool met = ratio <= 3 && growth <= 13 && whole.megabytes < 200;
  fmt::print("| {} | {} | {:.3f} | {:.3f} | {:.1f} | {:.1f} | {:.1f} | {} | {} |\n", name(type),
             broken ? "broken" : "legal", parse.seconds, whole.seconds, ratio,
             whole.processor_seconds / parse.processor_seconds, growth, whole.megabytes,
             met ? "met" : "missed");
  return met;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2)
    throw std::runtime_error("usage: history_benchmark FOLDER (missing histories are generated there)");
  std::filesystem::create_directories(argv[1]);
  fmt::print(
      "| type | history | simdjson, s | heddle, s | ratio | ratio of CPU time | growth | MB | targets |\n");
  fmt::print("|---|---|---|---|---|---|---|---|---|\n");
  bool met = true;
  for (const Type type : {Type::Pool, Type::Queue, Type::Stack, Type::PriorityQueue}) {
    for (const bool broken : {false, true}) met = run_case(argv[1], type, broken) && met;
  }
  return met ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
