#pragma once

#include <granule/model.hpp>

namespace heat {

struct Parameters {
  std::size_t width = 512;
  std::size_t height = 512;
  int steps = 500;
};

inline std::vector<double> plate_with_hot_stripe(const Parameters& parameters) {
  std::vector<double> plate(parameters.width * parameters.height);
  std::fill(plate.data() + plate.size() / 3, plate.data() + plate.size() / 2, 100);
  return plate;
}

// An agent's rows, between two halo rows that mirror its neighbours' edges.
class Strip {
 public:
  Strip(std::span<const double> rows, std::size_t width)
      : width_(width), cells_(rows.size() + 2 * width) {
    std::ranges::copy(rows, row(1).data());
  }

  std::size_t rows() const { return cells_.size() / width_ - 2; }
  std::span<double> row(std::size_t y) { return std::span(cells_).subspan(y * width_, width_); }
  std::vector<double> without_halos() { return {row(1).begin(), row(rows() + 1).begin()}; }

 private:
  std::size_t width_;
  std::vector<double> cells_;
};

inline void diffuse_row(Strip& from, Strip& to, std::size_t y) {
  auto above = from.row(y - 1);
  auto row = from.row(y);
  auto below = from.row(y + 1);
  auto out = to.row(y);
  for (std::size_t x = 0; x < row.size(); ++x) {
    double beside = (x > 0 ? row[x - 1] : 0) + (x + 1 < row.size() ? row[x + 1] : 0);
    out[x] = 0.2 * (row[x] + above[x] + below[x] + beside);
  }
  granule::platform::charge(10.0 * static_cast<double>(row.size()));  // For simulations only.
}

inline std::vector<double> diffuse(granule::Agent& agent, std::span<const double> block,
                                   const Parameters& parameters) {
  if (block.empty()) return {};
  Strip now(block, parameters.width);
  Strip next = now;
  std::size_t last = now.rows();
  for (int step = 0; step < parameters.steps; ++step) {
    auto down = agent.start_shift(agent.next(), now.row(last), agent.previous(), now.row(0));
    auto up = agent.start_shift(agent.previous(), now.row(1), agent.next(), now.row(last + 1));
    {
      auto timer = agent.region("interior");
      for (std::size_t y = 2; y < last; ++y) diffuse_row(now, next, y);
    }
    auto timer = agent.region("edges");
    down.wait();
    up.wait();
    for (std::size_t y : {std::size_t{1}, last}) diffuse_row(now, next, y);
    std::swap(now, next);
  }
  return now.without_halos();
}

}  // namespace heat
