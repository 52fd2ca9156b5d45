#include "lines/trials.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <random>

#include "sort/arguments.hpp"

namespace test {
namespace {

using namespace std::string_literals;

const std::vector<Words> vocabularies{
    {"a",
     "A",
     "b",
     "B",
     "z",
     "ab",
     "_",
     "\0"s,
     "\1",
     "\2",
     "\x7f",
     "\x80",
     "\xff",
     "\r",
     "{",
     "`",
     "@",
     "[",
     "\xe1",
     "\0\0\0\0\0\0\0\0\0"s,
     "aaaaaaaaaaaaaaaa",
     "\n"},
    {"0",
     "1",
     "5",
     "9",
     "00",
     "-",
     "+",
     ".",
     "-0",
     "\x80",
     "18446744073709551616",
     "K",
     "k",
     "M",
     "m",
     "G",
     "Y",
     "Q",
     "1.50",
     std::string(130, '7')},
    {"1", "0", "-", "+", ".", "e", "e-4950", "e4932", "E+5", "0x", "p3", "f", "inf", "-INFINITY",
     "\v", "2.0000000000000000001", "2.0000000000000000003"},
    {".", ".", "..", "~", "a", "B", "0", "1", "10", "007", "-", ".tar", ".gz", "rc", "\xc3", "\0"s,
     std::string(260, '1')},
    {"JAN", "jan", "Feb", "may", "MAR", "DEC", "december", "de", "x", "1", "Oct"},
};

class Dice {
 public:
  explicit Dice(unsigned seed) : random_(seed) {}

  std::size_t below(std::size_t bound) { return random_() % bound; }
  bool one_in(std::size_t odds) { return below(odds) == 0; }
  std::string pick(const Words& words) { return words[below(words.size())]; }

 private:
  std::mt19937 random_;
};

std::string random_modifiers(Dice& dice) {
  std::string letters = dice.pick({"", "", "d", "i", "di", "n", "g", "h", "M", "V", "Vd", "Vi"});
  for (char letter : {'b', 'f', 'r'}) {
    if (dice.one_in(4)) letters += letter;
  }
  return letters;
}

std::string random_key(Dice& dice) {
  std::string key = std::to_string(1 + dice.below(3));
  if (dice.one_in(3)) key += fmt::format(".{}", 1 + dice.below(4));
  if (!dice.one_in(3)) key += random_modifiers(dice);
  if (dice.one_in(4)) return key;
  key += fmt::format(",{}", 1 + dice.below(4));
  if (dice.one_in(3)) key += fmt::format(".{}", dice.below(5));
  return key + dice.pick({"", "", "", "b", "r"});
}

Words random_options(Dice& dice) {
  Words options;
  if (!dice.one_in(4)) {
    std::string letters = random_modifiers(dice);
    if (!letters.empty()) options.push_back("-" + letters);
    for (std::size_t keys = dice.below(4); keys > 0; --keys) {
      options.push_back("-k" + random_key(dice));
    }
    if (dice.one_in(2)) options.push_back("-t" + dice.pick({",", ",", " ", ".", "\\0", "\xff"}));
  }
  for (const char* option : {"-s", "-u", "-z", "-r"}) {
    if (dice.one_in(4)) options.emplace_back(option);
  }
  return options;
}

std::vector<char*> pointers_to(Words& words) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

Words Trial::write_in(const Folder& folder) const {
  Words arguments = options;
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    arguments.push_back(folder.write(fmt::format("input{}", index), inputs[index]));
  }
  return arguments;
}

Trial random_trial(unsigned seed, std::size_t most_lines) {
  Dice dice(seed);
  Trial trial{random_options(dice), Words(1 + dice.below(3))};
  char delimiter = std::ranges::count(trial.options, "-z") > 0 ? '\0' : '\n';
  Words vocabulary = vocabularies[dice.below(vocabularies.size())];
  if (dice.one_in(2)) vocabulary.resize(3 + dice.below(6));
  for (const std::string& word : vocabularies[dice.below(vocabularies.size())]) {
    if (dice.one_in(3)) vocabulary.push_back(word);
  }
  vocabulary.insert(vocabulary.end(), {" ", " ", ",", ",", "\t"});
  std::string prefix(dice.one_in(6) ? dice.below(1500) : 0, 'p');
  std::size_t most_words = 2 + dice.below(12);

  for (std::size_t lines = dice.below(most_lines + 1); lines > 0; --lines) {
    std::string& input = trial.inputs[dice.below(trial.inputs.size())];
    if (!dice.one_in(20)) input += prefix;
    for (std::size_t words = dice.below(dice.one_in(200) ? 2000 : most_words); words > 0; --words) {
      input += dice.pick(vocabulary);
    }
    input += delimiter;
  }
  for (std::string& input : trial.inputs) {
    if (!input.empty() && dice.one_in(3)) input.pop_back();
  }
  return trial;
}

Verdict gnu_sort(const Words& arguments) {
  Folder folder;
  Words words{"sort"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  Words environment{"LC_ALL=C"};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, 1, (folder / "1").c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, 2, (folder / "2").c_str(), O_WRONLY | O_CREAT, 0600);
  pid_t child = 0;
  int error = ::posix_spawnp(&child, "sort", &actions, nullptr, pointers_to(words).data(),
                             pointers_to(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  int status = 0;
  if (error != 0 || ::waitpid(child, &status, 0) < 0) throw std::runtime_error("cannot run sort");
  return {WEXITSTATUS(status), contents(folder / "1"), contents(folder / "2")};
}

granule::lines::Job job_for(Words arguments) {
  arguments.insert(arguments.begin(), "sort");
  auto count = static_cast<int>(arguments.size());
  return app::parse_sort_arguments(count, pointers_to(arguments).data())->job;
}

std::string output_of(const granule::lines::Job& job, const Action& action) {
  Folder folder;
  action(job, granule::files::File::open(folder / "output", O_WRONLY | O_CREAT));
  return contents(folder / "output");
}

std::string difference(std::string_view ours, std::string_view theirs) {
  if (ours == theirs) return "none";
  std::size_t place = std::ranges::mismatch(ours, theirs).in1 - ours.begin();
  std::size_t from = place - std::min<std::size_t>(place, 40);
  return fmt::format("at byte {}, ours has {} and GNU's {}", place,
                     granule::files::in_quotes(ours.substr(from, 100)),
                     granule::files::in_quotes(theirs.substr(from, 100)));
}

}  // namespace test
