#include <granule/measure/any_report.hpp>
#include <granule/measure/json.hpp>

namespace granule {
namespace {

template <class Kind>
Kind expect_kind(AnyReport report, std::string_view kind) {
  if (auto* wanted = std::get_if<Kind>(&report)) return std::move(*wanted);
  throw Error(fmt::format("the report is not of kind '{}'", kind));
}

}  // namespace

AnyReport any_report_from_json(std::string_view json) {
  try {
    const auto parsed = measure::Parsed::parse(json);
    int format = 0;
    measure::loading_from(parsed)("format", format);
    if (format != measure::report_format) {
      throw Error(fmt::format("the report has format {}, {} this Granule reads ({})", format,
                              format > measure::report_format ? "newer than" : "not one that",
                              measure::report_format));
    }
    const auto kind = parsed.at("kind").get<std::string>();
    if (kind == measure::run_kind) return measure::load_run_report(parsed);
    if (kind == measure::stream_kind) return measure::load_stream_report(parsed);
    throw Error(fmt::format("the report is of kind {}, which this Granule does not know",
                            parsed["kind"].dump()));
  } catch (const measure::Parsed::exception& error) {
    throw Error(fmt::format("this is not a Granule report, or it is damaged: {}", error.what()));
  }
}

Report report_from_json(std::string_view json) {
  return expect_kind<Report>(any_report_from_json(json), measure::run_kind);
}

StreamReport stream_report_from_json(std::string_view json) {
  return expect_kind<StreamReport>(any_report_from_json(json), measure::stream_kind);
}

}  // namespace granule
