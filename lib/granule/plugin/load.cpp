#include <dlfcn.h>
#include <fmt/format.h>

#include <filesystem>
#include <granule/files/file.hpp>
#include <granule/plugin/load.hpp>
#include <granule/stream/engine/collector.hpp>

namespace granule::plugin {
namespace {

namespace engine = stream::engine;
using engine::Kind;
using files::in_quotes;

// Why `reader` cannot follow the stage called `writer`, or "".
std::string misfit(const Items& written, std::string_view writer, const Definition& reader) {
  if (written.type == nullptr) return fmt::format("it follows the sink {}", in_quotes(writer));
  if (reader.kind == Kind::source) return "a source must come first";
  if (written.name != reader.input.name) {
    return fmt::format("it reads {}, but {} writes {}", reader.input.name, in_quotes(writer),
                       written.name);
  }
  if (written.size != reader.input.size) {
    return fmt::format("its {} has {} bytes, but that of {} has {}", written.name,
                       reader.input.size, in_quotes(writer), written.size);
  }
  return "";
}

// Stands in for a stage, and builds it when the engine first uses it on this rank.
engine::Stage deferred(const StageFile& file, Definition definition, Blame blame) {
  struct Maker {
    const engine::Stage& get() {
      if (!built) built = blame.on([&] { return definition.build(blame); });
      return *built;
    }

    Definition definition;
    Blame blame;
    std::optional<engine::Stage> built;
  };
  engine::Stage stage{.kind = definition.kind, .name = file.name, .output = definition.output.type};
  (file.movable ? stage.starting_rank : stage.rank) = file.rank;
  auto maker = std::make_shared<Maker>(Maker{std::move(definition), std::move(blame)});
  auto forward = [&](auto member) {
    stage.*member = [maker, member](auto&&... arguments) {
      return (maker->get().*member)(arguments...);
    };
  };
  if (stage.kind == Kind::map || stage.kind == Kind::filter) {
    forward(&engine::Stage::make);
  } else if (stage.kind == Kind::scan) {
    forward(&engine::Stage::make_scanner);
  } else {
    forward(&engine::Stage::run);
  }
  return stage;
}

engine::Stage drain_on(int rank) {
  auto run = [](engine::Collector* input, engine::Dispatcher* /*output*/) {
    struct Nowhere final : engine::Consumer {
      void accept(void* /*item*/) override {}
      void skip() override {}
    } nowhere;
    input->allow_bypass(nowhere);
    while (input->next()) input->get_into(nowhere);
  };
  return {.kind = Kind::sink, .rank = rank, .run = run};
}

}  // namespace

Definition load(const std::string& path) {
  // It is never closed: items, exceptions and threads may outlive any owner.
  void* object = ::dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (object == nullptr) throw Error(fmt::format("cannot load {}", ::dlerror()));
  const auto* entry = static_cast<const Entry*>(::dlsym(object, "granule_stage"));
  if (entry == nullptr) throw Error("it exports no stage: see GRANULE_EXPORT_STAGE");
  if (std::string_view(entry->version) != GRANULE_PLUGIN_VERSION) {
    throw Error(fmt::format("it was built for Granule {}, and this is {}", entry->version,
                            GRANULE_PLUGIN_VERSION));
  }
  Definition definition = entry->define();
  definition.parameters.check();
  return definition;
}

std::vector<engine::Stage> assemble(std::span<const StageFile> files,
                                    const AssemblyOptions& options) {
  if (files.empty()) throw Error("a pipeline needs stages");
  std::vector<engine::Stage> stages;
  Items written;
  for (const StageFile& file : files) {
    Blame blame{file.name, options.witness};
    blame.on([&] {
      Definition definition = load(file.path);
      if (stages.empty()) {
        if (definition.kind != Kind::source) throw Error("it comes first, but is no source");
      } else if (auto why = misfit(written, stages.back().name, definition); !why.empty()) {
        throw Error(why);
      }
      if (&file == &files.back() && definition.kind != Kind::sink && !definition.may_end) {
        throw Error("it comes last, but is no sink");
      }
      definition.parameters.set(file.values, options.outputs);
      written = definition.output;
      stages.push_back(deferred(file, std::move(definition), blame));
    });
  }
  if (stages.back().kind != Kind::sink) stages.push_back(drain_on(files.back().rank));
  return stages;
}

}  // namespace granule::plugin
