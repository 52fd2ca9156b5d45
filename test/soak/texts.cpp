// Sorting a file onto itself, often in so little memory that it needs temporary files.

#include <fcntl.h>

#include <algorithm>
#include <filesystem>
#include <granule/files.hpp>
#include <granule/lines.hpp>

#include "soak/trial.hpp"

namespace soak {
namespace {

std::string joined(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text.append(line).push_back('\n');
  return text;
}

std::string take_file(const std::string& path) {
  std::string text(std::filesystem::file_size(path), '\0');
  granule::files::File::open(path, O_RDONLY).read(text);
  std::filesystem::remove(path);
  return text;
}

}  // namespace

void try_text(Trial& trial) {
  namespace lines = granule::lines;
  Dice& dice = trial.dice;
  const std::string path = trial.path + "text";
  const lines::Job job{.inputs = {path},
                       .memory = std::size_t{1} << (16 + dice.below(8)),
                       .threads = 1U + dice.below(3),
                       .progress = [](auto&&...) { pass(); }};
  const lines::Spread spread{dice.one_in(3) ? lines::Algorithm::odd_even : lines::Algorithm::sample,
                             trial.dedicates_host()};
  if (!trial.is_host()) {
    lines::sort_across(trial.comm, job, {}, spread);
    return;
  }

  std::vector<std::string> given(dice.size_up_to(20'000));
  const std::string prefix(dice.size_up_to(60), 'p');
  const int shift = dice.below(64);
  for (std::string& line : given) line = prefix + std::to_string(dice.bits() >> shift);
  granule::files::File::open(path, O_WRONLY | O_CREAT | O_TRUNC).write(joined(given));
  try {
    granule::files::Replacement output(path);
    lines::sort_across(trial.comm, job, {&output.file(), dice.one_in(2)}, spread);
    output.commit();
  } catch (...) {
    require(take_file(path) == joined(given), "a failed sort leaves the old file");
    throw;
  }
  std::ranges::sort(given);
  require(take_file(path) == joined(given), "the file is sorted");
}

}  // namespace soak
