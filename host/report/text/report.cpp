#include "proto/report.pb.h"

#include "host/report/text/phrases.hpp"
#include "host/report/text/view.hpp"

namespace pufstation::report {
namespace {

std::string render_report(const api::ReportResult& result) {
  std::string text;
  for (const std::string& paragraph : result.verdict()) text += paragraph + "\n\n";
  text +=
      fmt::format("Wrote {} with {}.\n", result.out(), counted(result.figures_size(), "figure"));
  if (!result.omitted().empty()) text += "Its last section says what the data could not support.\n";
  return text;
}

const TextView kReport(render_report);

}  // namespace
}  // namespace pufstation::report
