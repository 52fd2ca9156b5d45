// Each of these must fail to compile, with a message that says why.

#include <granule/model.hpp>

struct Linked {
  int value;
  Linked* next;
};

void send_something([[maybe_unused]] granule::Agent& agent) {
#if defined(POINTER)
  agent.send(0, std::vector<int*>());
#elif defined(MEMBER_POINTER)
  agent.send(0, Linked{});
#elif defined(VIEW)
  agent.receive<std::string_view>(0);
#endif
}
