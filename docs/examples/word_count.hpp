#pragma once

#include <granule/model.hpp>
#include <sstream>
#include <unordered_map>

namespace word_count {

using Counts = std::unordered_map<std::string, long>;
using Ranking = std::vector<std::pair<std::string, long>>;

inline std::vector<std::string> cut(const std::string& text, int agents) {
  std::vector<std::string> pieces;
  for (std::size_t start = 0; std::ssize(pieces) < agents; start += pieces.back().size()) {
    std::size_t end = text.find_first_of(" \n", start + text.size() / agents + 1);
    pieces.push_back(text.substr(start, end - start));
  }
  return pieces;
}

inline Ranking top_ten(Ranking words) {
  std::ranges::sort(words, [](const auto& a, const auto& b) {
    return std::tie(b.second, a.first) < std::tie(a.second, b.first);
  });
  words.resize(std::min<std::size_t>(words.size(), 10));
  return words;
}

inline Ranking count(granule::Agent& agent, const std::string& piece) {
  std::vector<Counts> by_owner(agent.count());
  std::istringstream words(piece);
  for (std::string word; words >> word;) {
    ++by_owner[std::hash<std::string>{}(word) % by_owner.size()][word];
  }
  granule::platform::charge(30.0 * static_cast<double>(piece.size()));  // For simulations only.
  Counts own;
  for (const Counts& counts : agent.all_to_all(by_owner)) {
    for (const auto& [word, times] : counts) own[word] += times;
  }
  return top_ten({own.begin(), own.end()});
}

inline Ranking join(const std::vector<Ranking>& rankings) {
  Ranking all;
  for (const Ranking& ranking : rankings) all.insert(all.end(), ranking.begin(), ranking.end());
  return top_ten(all);
}

}  // namespace word_count
