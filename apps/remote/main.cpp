// The commands that drive a manager. `granule` passes the command's name as the first argument.

#include <map>

#include "common/command.hpp"
#include "remote/commands.hpp"

int main(int argc, char** argv) {
  using namespace app::remote;
  const std::map<std::string, void (*)(Session&)> commands{
      {"submit", submit}, {"status", status}, {"logs", logs},   {"stop", stop},
      {"fetch", fetch},   {"forget", forget}, {"hosts", hosts}, {"stages", stages}};
  std::string name = argc > 1 ? argv[1] : "";
  return app::run_command("granule " + name, [&] {
    if (!commands.contains(name)) throw app::UsageError("unknown command");
    Session session(argc - 1, argv + 1);
    commands.at(name)(session);
    return 0;
  });
}
