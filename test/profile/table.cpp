// The table of functions agrees with the prototypes in mpi.h.

#include <granule/profile/interposer/arguments.hpp>
#include <map>
#include <typeindex>
#include <vector>

#include "support/catch.hpp"

using namespace granule::profile;

namespace {

using Types = std::vector<std::type_index>;

template <class... Parameters>
Types parameters_of(int (* /*function*/)(Parameters...)) {
  return {typeid(Parameters)...};
}

const std::map<Role, std::type_index> role_types{
    {Role::to, typeid(int)},
    {Role::from, typeid(int)},
    {Role::root, typeid(int)},
    {Role::comm, typeid(MPI_Comm)},
    {Role::window, typeid(MPI_Win)},
    {Role::op, typeid(MPI_Op)},
    {Role::request, typeid(MPI_Request*)},
    {Role::persistent, typeid(MPI_Request*)},
    {Role::message, typeid(MPI_Message*)},
    {Role::matched, typeid(MPI_Message*)},
    {Role::length, typeid(int)},
    {Role::requests, typeid(MPI_Request*)},
    {Role::flag, typeid(int*)},
    {Role::completed, typeid(int*)},
    {Role::indices, typeid(int*)},
    {Role::status, typeid(MPI_Status*)},
    {Role::statuses, typeid(MPI_Status*)},
};

void check(const Buffer& buffer, const Types& types) {
  if (buffer.address == absent) return;
  CHECK((types[buffer.address] == typeid(void*) || types[buffer.address] == typeid(const void*)));
  CHECK(types.at(buffer.type) ==
        (buffer.has_types ? typeid(const MPI_Datatype*) : typeid(MPI_Datatype)));
  if (buffer.count == absent) return;
  CHECK(types[buffer.count] == (buffer.has_counts ? typeid(const int*) : typeid(int)));
}

void check(const Function& function, const Types& types) {
  CAPTURE(function.name);
  REQUIRE(function.arity == std::ssize(types));
  CHECK(types.size() <= Words().size());
  for (auto [role, type] : role_types) {
    if (function.position(role) != absent) CHECK(types[function.position(role)] == type);
  }
  check(function.out, types);
  check(function.in, types);
}

}  // namespace

TEST_CASE("each role in the table is on a parameter of its type") {
  REQUIRE(role_types.size() == role_words.size());
#define GRANULE_PARAMETERS(name, kind, roles) parameters_of(decltype(&MPI_##name){}),
  const std::vector<Types> prototypes{GRANULE_MPI_FUNCTIONS(GRANULE_PARAMETERS)};
  for (std::size_t index = 0; index < functions.size(); ++index) {
    check(functions[index], prototypes[index]);
  }
}
