#include "remote/commands.hpp"
#include "remote/text.hpp"

namespace app::remote {
namespace {

Option listing(std::string name, std::string value, std::string help,
               std::vector<std::string>& all) {
  return {0, std::move(name), std::move(value), std::move(help),
          [&all](const std::string& one) { all.push_back(one); }};
}

}  // namespace

void hosts(Session& session) {
  bool shows_join = false;
  std::vector<std::string> forgotten;
  CommandLine command{"Usage: granule hosts [OPTION...]\nLists the machines that have joined.",
                      {flag(0, "join", "print the string that machines join with", shows_join),
                       listing("forget", "NAME", "forget a host that is offline", forgotten)}};
  if (!session.parse(command, false)) return;
  for (const std::string& name : forgotten)
    session.ask({"DELETE", "/api/hosts/" + grid::escape(name)});
  Json answer = session.get(shows_join ? "/api/grid" : "/api/hosts");
  session.answer(answer, shows_join ? as_line(answer["join"]) : hosts_text(answer));
}

void stages(Session& session) {
  std::vector<std::string> added;
  std::vector<std::string> removed;
  CommandLine command{
      "Usage: granule stages [OPTION...]\nLists the palette of stages, and the manager's own data.",
      {listing("add", "URL", "add the stage at URL", added),
       listing("remove", "URL", "remove a stage that was added", removed)}};
  if (!session.parse(command, false)) return;
  for (const std::string& url : removed)
    session.ask({"DELETE", "/api/stages?url=" + grid::escape(url)});
  for (const std::string& url : added)
    session.ask({"POST", "/api/stages", grid::to_text({{"url", url}}), std::chrono::seconds(90)});
  Json palette = session.get("/api/stages");
  session.answer(palette, palette_text(palette, session.get("/api/data")));
}

}  // namespace app::remote
