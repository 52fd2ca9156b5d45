// Compares the engine with the installed GNU sort.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <random>
#include <set>

#include "lines/trials.hpp"
#include "support/catch.hpp"

namespace {

namespace lines = granule::lines;
using namespace std::string_literals;
using test::Trial;
using test::Words;

/// Sorts with the default memory, and with so little that buckets spill and are split again.
void compare_sorts(const Trial& trial, std::size_t little_memory) {
  test::Folder folder;
  Words arguments = trial.write_in(folder);
  INFO(fmt::format("sort {}", fmt::join(trial.options, " ")));
  test::Verdict theirs = test::gnu_sort(arguments);
  REQUIRE(theirs.errors.empty());
  lines::Job job = test::job_for(arguments);
  for (std::size_t memory : {std::size_t{0}, little_memory}) {
    CAPTURE(memory);
    job.memory = memory;
    REQUIRE(test::difference(test::output_of(job), theirs.output) == "none");
  }
}

void compare_random_sorts(unsigned first_seed, unsigned count) {
  for (unsigned seed = first_seed; seed < first_seed + count; ++seed) {
    CAPTURE(seed);
    bool large = seed % 25 == 0;
    compare_sorts(test::random_trial(seed, large ? 30000 : 300), large ? 1 << 20 : 32 << 10);
  }
}

std::string repeated(std::size_t count, const std::function<std::string(std::size_t)>& line) {
  std::string text;
  for (std::size_t index = 0; index < count; ++index) text += line(index * 7919 % count) + "\n";
  return text;
}

}  // namespace

TEST_CASE("Random options sort random lines as GNU sort does") { compare_random_sorts(0, 500); }

TEST_CASE("Many more random options and lines", "[.long]") { compare_random_sorts(1000, 20000); }

TEST_CASE("Lines that other sorts get wrong") {
  const std::vector<Trial> trials{
      {{}, {"caf\xe9\n\xc0\xaf\ncafe\ncaf\n"}},
      {{}, {"x\0\0\nx\nx\0b\nx\0\n"s}},
      {{}, {"unended", "", "also unended"}},
      {{"-u"}, {"dos\r\ndos\n\r\n\ndos\r\n"}},
      {{"-n"}, {"+3\n-1\n1\n+20\n-\n-0\n.5\n"}},
      {{"-nu"}, {"7.0 first\n007 second\n-0 zero\nword\n"}},
      {{"-n", "-k1.3"}, {"1090\n9920\n55-1\n"}},
      {{"-nu"},
       {std::string(400, '9') + "\n" + std::string(399, '9') + "8\n-" + std::string(300, '1')}},
      {{"-gs"}, {"1e-4940\n-1e-4940\n0\n1e4933\n1e4932\n0x1p-3\n"}},
      {{"-gs"}, {"-inf\nnan(7)\n-nan\nword\nnan\nnan(256)\n"}},
      {{"-h"}, {"1M\n4096k\n-1G\n-3K\n0T\n1.5\n2m\n"}},
      {{"-hf"}, {"1M\n4096k\n2m\n"}},
      {{"-V"}, {"a-1.10.tar\na-1.9.tar\na-1.9~rc1.tar\n.hidden\n..\n.\n\n.1\n"}},
      {{"-k2,1"}, {"b 1\na 2\n"}},
      {{"-k99999999999999999999999"}, {"b\na\n"}},
      {{"-z", "-k2"}, {"a\nz\0b\ny\0"s}},
  };
  for (const Trial& trial : trials) compare_sorts(trial, 1024);
}

TEST_CASE("Skewed inputs sort in little memory") {
  const std::string wide(20000, 'w');
  auto number = [](std::size_t index) { return std::to_string(index); };
  const Words inputs{
      repeated(50000, [](std::size_t) { return "same"; }),
      repeated(200000, [](std::size_t) { return ""; }),
      repeated(30000, [&](std::size_t index) { return index % 9 > 0 ? "15" : number(index); }),
      repeated(40, [&](std::size_t index) { return wide + number(index % 30); }),
      repeated(2000, [&](std::size_t index) { return number(index) + (index % 400 ? "" : wide); }),
      repeated(700, [](std::size_t index) { return std::string(index, 'a'); }),
      repeated(700, [](std::size_t index) { return std::string(index, '\0'); }),
      std::string(5 << 20, 'x') + "b\n" + std::string(5 << 20, 'X') + "a\n",
  };
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    CAPTURE(index);
    for (const Words& options : {Words{}, {"-ru"}, {"-fs"}, {"-V"}}) {
      compare_sorts({options, {inputs[index]}}, 64 << 10);
    }
  }
}

TEST_CASE("Merging matches GNU sort, whether or not the inputs are sorted") {
  for (unsigned seed = 0; seed < 120; ++seed) {
    CAPTURE(seed);
    test::Folder folder;
    Trial trial = test::random_trial(seed, 200);
    for (std::string& input : trial.inputs) {
      if (seed % 4 > 0)
        input = test::gnu_sort(Trial{trial.options, {input}}.write_in(folder)).output;
    }
    trial.options.emplace_back("-m");
    Words arguments = trial.write_in(folder);
    lines::Job job = test::job_for(arguments);
    job.memory = 1024;
    std::string ours = test::output_of(job, lines::merge_files);
    REQUIRE(test::difference(ours, test::gnu_sort(arguments).output) == "none");
  }
}

TEST_CASE("Checking finds the line that GNU sort finds") {
  for (unsigned seed = 0; seed < 120; ++seed) {
    CAPTURE(seed);
    test::Folder folder;
    Trial trial = test::random_trial(seed, 200);
    std::string sorted = test::gnu_sort(trial.write_in(folder)).output;
    trial.inputs = {seed % 3 == 0 ? sorted : sorted + trial.inputs[0]};
    trial.options.emplace_back("-c");
    Words arguments = trial.write_in(folder);
    test::Verdict theirs = test::gnu_sort(arguments);
    auto disorder = lines::find_disorder(arguments.back(), test::job_for(arguments).ordering);
    REQUIRE(theirs.status == (disorder ? 1 : 0));
    if (!disorder) continue;
    CHECK_THAT(theirs.errors,
               test::contains(fmt::format(":{}: disorder: {}", disorder->number, disorder->line)));
  }
}

TEST_CASE("The key parser accepts just what GNU sort accepts, with the same meaning") {
  const Words pieces{"1", "1", "2", "3", "0", "12", ".",    ".",
                     ",", ",", "b", "n", "r", "f",  "V",    "d",
                     "M", "g", "x", "+", "-", " ",  "\xff", "99999999999999999999,"};
  test::Folder folder;
  std::string input = folder.write("input", "b 10 Mar\n a  9 feb\nB 9.5 x\nab 1e1\n");
  std::mt19937 random(7);
  std::set<std::string> tried;
  int accepted = 0;
  for (int round = 0; round < 1500; ++round) {
    std::string key = round % 5 > 0 ? "2" : "";
    for (std::size_t count = random() % 6; count > 0; --count)
      key += pieces[random() % pieces.size()];
    // A huge character offset overflows a pointer in GNU sort.
    if (key.find('.') < key.rfind('9') && key.find('9') != std::string::npos) continue;
    if (!tried.insert(key).second) continue;
    CAPTURE(key);
    Words arguments{"-k", key, input};
    test::Verdict theirs = test::gnu_sort(arguments);
    if (theirs.status != 0) {
      REQUIRE_THROWS_AS(test::output_of(test::job_for(arguments)), std::invalid_argument);
    } else {
      REQUIRE(test::output_of(test::job_for(arguments)) == theirs.output);
      ++accepted;
    }
  }
  CHECK(accepted > 80);
}
