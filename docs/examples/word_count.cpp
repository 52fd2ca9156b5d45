// Prints the ten commonest words of a file. The host cuts the text between words, each agent adds
// up the counts of the words that hash to it, and the host joins their favourites. Usage:
// word_count FILE

#include <fstream>
#include <granule/model.hpp>
#include <sstream>
#include <unordered_map>

using Counts = std::unordered_map<std::string, long>;
using Ranking = std::vector<std::pair<std::string, long>>;

std::vector<std::string> read_and_cut(const std::string& path, int agents) {
  std::ifstream file(path);
  if (!file) throw std::runtime_error("cannot open " + path);
  const std::string text(std::istreambuf_iterator<char>(file), {});
  std::vector<std::string> pieces;
  for (std::size_t start = 0; std::ssize(pieces) < agents; start += pieces.back().size()) {
    std::size_t end = text.find_first_of(" \n", start + text.size() / agents + 1);
    pieces.push_back(text.substr(start, end - start));
  }
  return pieces;
}

Ranking top_ten(Ranking words) {
  std::ranges::sort(words, [](const auto& a, const auto& b) {
    return std::tie(b.second, a.first) < std::tie(a.second, b.first);
  });
  words.resize(std::min<std::size_t>(words.size(), 10));
  return words;
}

Ranking count_words(granule::Agent& agent, const std::string& piece) {
  std::vector<Counts> by_owner(agent.count());
  std::istringstream words(piece);
  for (std::string word; words >> word;) {
    ++by_owner[std::hash<std::string>{}(word) % by_owner.size()][word];
  }
  Counts own;
  for (const Counts& counts : agent.all_to_all(by_owner)) {
    for (const auto& [word, count] : counts) own[word] += count;
  }
  return top_ten({own.begin(), own.end()});
}

Ranking join(const std::vector<Ranking>& rankings) {
  Ranking all;
  for (const Ranking& ranking : rankings) all.insert(all.end(), ranking.begin(), ranking.end());
  return top_ten(all);
}

int main(int argc, char** argv) {
  granule::Environment mpi(argc, argv);
  try {
    if (argc != 2) throw std::runtime_error("usage: word_count FILE");
    auto [ranking, report] = granule::run(MPI_COMM_WORLD, argv[1], read_and_cut, count_words, join);
    for (const auto& [word, count] : ranking) fmt::print("{} {}\n", count, word);
    if (mpi.rank() == 0) fmt::print(stderr, "{}\n", report);
  } catch (const std::exception& error) {
    if (mpi.rank() == 0) fmt::print(stderr, "word_count: {}\n", error.what());
    return 2;
  }
}
