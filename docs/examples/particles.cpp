// Particles drift through a periodic box. After each step they are sorted by cell, so that every
// rank holds whole cells and about as many particles as the others.
#include <cmath>
#include <granule/sort.hpp>

constexpr int particle_count = 100'000;
constexpr int cells = 1000;

struct Particle {
  int cell;
  double position;
  double speed;
};

int main(int argc, char** argv) {
  granule::Environment mpi(argc, argv);
  std::vector<Particle> particles;
  for (int i = mpi.rank(); i < particle_count; i += mpi.size()) {
    particles.push_back({0, std::pow(1.0 * i / particle_count, 2), 1 + std::sin(i)});
  }

  granule::KeyOwners<int> owners;
  for (int step = 0; step < 20; ++step) {
    for (Particle& particle : particles) {
      particle.position = std::fmod(particle.position + 0.001 * particle.speed, 1);
      particle.cell = static_cast<int>(particle.position * cells);
    }
    owners = granule::partition_sort(MPI_COMM_WORLD, particles, {}, &Particle::cell);
  }

  constexpr int middle = cells / 2;
  if (mpi.rank() == owners.owner(middle)) {
    auto inside = std::ranges::equal_range(particles, middle, {}, &Particle::cell);
    fmt::print("Cell {} holds {} particles.\n", middle, inside.size());
  }
}
