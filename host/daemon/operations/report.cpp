#include "host/daemon/flags.hpp"
#include "host/daemon/operation.hpp"
#include "host/daemon/output_path.hpp"
#include "host/daemon/run_findings.hpp"
#include "host/exchange/write/staged_output.hpp"
#include "host/report/page/figure_list.hpp"
#include "host/report/page/html.hpp"
#include "host/report/page/verdict.hpp"

namespace pufstation::daemon {
namespace {

using Paths = std::vector<std::filesystem::path>;

void check_subject(const api::ReportRequest& request) {
  if (request.run().empty()) {
    if (!request.study().puf().has_puf()) {
      throw BadInput("there is nothing to report on; give --run NAME, or --puf NAME for a study");
    }
    if (request.without().empty() && request.symbols().ByteSizeLong() == 0) return;
    throw BadInput("--without and the entropy flags are for stored runs; leave them out");
  }
  if (static_cast<std::size_t>(request.run_size()) > report::kMostDrawnSubjects) {
    throw BadInput("a report compares at most {} runs; split them", report::kMostDrawnSubjects);
  }
  api::StudyRequest only_for_studies = request.study();
  only_for_studies.clear_delay();
  only_for_studies.clear_options();
  for (const FlagField& flag : FlagField::all_of(*api::StudyRequest::descriptor())) {
    if (!flag.is_set(only_for_studies)) continue;
    throw BadInput("{} is for a study, not for a stored run; leave it or --run out", flag.name());
  }
}

report::Findings examine_study(api::StudyRequest request, Call& call) {
  const auto study = invoke<api::StudyResult>(request, call);
  fill_defaults(request);
  return report::findings_of(request, study);
}

std::optional<bool> is_simulated(const report::Findings& findings) {
  std::optional<bool> simulated = false;
  for (const report::Subject& subject : findings.subjects) {
    if (!subject.provenance || subject.provenance->simulated()) return true;
    if (!subject.provenance->has_simulated()) simulated.reset();
  }
  return simulated;
}

void write_all(const exchange::StagedOutput& output,
               const std::vector<std::string_view>& contents) {
  for (std::size_t index = 0; index < contents.size(); ++index) {
    exchange::OutputFile file(output.draft(index));
    file.write(contents[index]);
    file.close();
  }
}

void save_figures(const std::vector<report::Drawing>& drawings, const api::ReportRequest& request) {
  Paths paths;
  std::vector<std::string_view> contents;
  for (const report::Drawing& drawing : drawings) {
    const std::string stem = std::filesystem::path(request.figures()) / drawing.figure.name;
    paths.insert(paths.end(), {stem + ".svg", stem + ".pdf", stem + ".csv"});
    contents.insert(contents.end(), {drawing.svg, drawing.pdf, drawing.csv});
  }
  if (paths.empty()) return;
  exchange::StagedOutput output(paths, request.force());
  write_all(output, contents);
  output.publish();
}

api::ReportResult result_of(const report::Findings& findings,
                            const std::vector<report::Drawing>& drawings) {
  api::ReportResult result;
  if (const std::optional<bool> simulated = is_simulated(findings))
    result.set_simulated(*simulated);
  for (const std::string& paragraph : report::verdict_of(findings)) result.add_verdict(paragraph);
  for (const report::Drawing& drawing : drawings) {
    api::ReportedFigure& figure = *result.add_figures();
    figure.set_name(drawing.figure.name);
    figure.set_title(drawing.figure.title);
  }
  for (const report::Subject& subject : findings.subjects) {
    for (const report::Omission& omission : subject.omissions) {
      api::ReportOmission& omitted = *result.add_omitted();
      omitted.set_run(subject.name);
      omitted.set_topic(omission.topic);
      omitted.set_reason(omission.reason);
    }
  }
  return result;
}

api::ReportResult handle(const api::ReportRequest& request, Call& call) {
  check_subject(request);
  if (request.out().ends_with(".pdf") || request.out().ends_with(".svg")) {
    throw BadInput("--out is an HTML page; for figures as SVG and PDF, add --figures FOLDER");
  }
  require_apart_from_database({request.out()}, call);
  exchange::StagedOutput output({request.out()}, request.force());
  const report::Findings findings =
      request.run().empty() ? examine_study(request.study(), call) : examine_runs(request, call);

  call.progress.begin("reports drawn", 1);
  const std::vector<report::Drawing> drawings =
      report::draw(report::make_figures(findings), call.progress);
  call.progress.advance();
  write_all(output, {report::render_html(findings, drawings)});
  if (request.has_figures()) save_figures(drawings, request);
  api::ReportResult result = result_of(findings, drawings);
  result.set_bytes(output.publish());
  result.set_out(request.out());
  return result;
}

const Operation kOperation(handle, Defaults::kLeftOut);

}  // namespace
}  // namespace pufstation::daemon
