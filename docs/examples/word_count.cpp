// Prints the ten commonest words of a file. The host cuts the text between words, each agent adds
// up the counts of the words that hash to it, and the host joins their favourites. Usage:
// word_count FILE

#include "word_count.hpp"

#include <fstream>

// Runs on the host only. What it throws is thrown on every rank.
std::vector<std::string> read_and_cut(const std::string& path, int agents) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot open " + path);
  return word_count::cut({std::istreambuf_iterator<char>(file), {}}, agents);
}

int main(int argc, char** argv) {
  granule::Environment mpi(argc, argv);
  try {
    if (argc != 2) throw std::runtime_error("usage: word_count FILE");
    auto [ranking, report] =
        granule::run(MPI_COMM_WORLD, argv[1], read_and_cut, word_count::count, word_count::join);
    for (const auto& [word, count] : ranking) fmt::print("{} {}\n", count, word);
    if (mpi.rank() == 0) fmt::print(stderr, "{}\n", report);
  } catch (const std::exception& error) {
    if (mpi.rank() == 0) fmt::print(stderr, "word_count: {}\n", error.what());
    return 2;
  }
}
