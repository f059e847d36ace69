#include "host/report/page/html.hpp"

#include <fmt/core.h>
#include <sodium/utils.h>

#include <set>

#include "host/base/text.hpp"
#include "host/report/page/summary_tables.hpp"
#include "host/report/page/verdict.hpp"

namespace pufstation::report {
namespace {

constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<style>
body { font: 16px/1.5 system-ui, sans-serif; color: #1c1c1c; background: #fff;
       max-width: 76rem; margin: 2rem auto; padding: 0 1.25rem; overflow-wrap: anywhere; }
h1 { font-size: 1.7rem; margin-bottom: .4rem; }
h2 { font-size: 1.15rem; margin: 2rem 0 .6rem; border-bottom: 1px solid #ddd; }
p, li { max-width: 52rem; }
.origin { background: #fbeccb; border-radius: .3rem; padding: .15rem .6rem; margin-right: .4rem;
          font-weight: 600; }
.tables { display: flex; flex-wrap: wrap; gap: 0 2.5rem; }
.tables section { flex: 1 1 auto; max-width: 100%; overflow-x: auto; }
table { border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums; }
th, td { text-align: left; vertical-align: top; padding: .15rem 1.2rem .15rem 0; }
th { color: #555; font-weight: 600; overflow-wrap: normal; }
.figures { display: grid; gap: 2rem 2.5rem;
           grid-template-columns: repeat(auto-fill, minmax(min(100%, 30rem), 1fr)); }
figure { margin: 0; break-inside: avoid; }
figure svg { display: block; width: 100%; image-rendering: pixelated; }
figcaption { font-size: .9rem; color: #444; }
figcaption a { color: #0072b2; margin-left: .4rem; white-space: nowrap; }
@media print { figcaption a { display: none; } }
</style>
)";

std::string escaped(std::string_view text) {
  std::string html;
  for (const char letter : printable(text)) {
    const bool is_markup = std::string_view("<>&\"'").find(letter) != std::string_view::npos;
    html += is_markup ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
  }
  return html;
}

std::string download(const Figure& figure, std::string_view label, std::string_view extension,
                     std::string_view type, std::string_view content) {
  constexpr int kVariant = sodium_base64_VARIANT_ORIGINAL;
  std::string base64(sodium_base64_encoded_len(content.size(), kVariant), '\0');
  sodium_bin2base64(base64.data(), base64.size(),
                    reinterpret_cast<const unsigned char*>(content.data()), content.size(),
                    kVariant);
  base64.pop_back();
  return fmt::format("<a download=\"{}.{}\" href=\"data:{};base64,{}\">{}</a>\n", figure.name,
                     extension, type, base64, label);
}

std::string figure_html(const Drawing& drawing, std::size_t number) {
  const Figure& figure = drawing.figure;
  return fmt::format(
      "<figure id=\"{}\">\n{}<figcaption><b>Figure {}. {}.</b> "
      "{}\n{}{}{}</figcaption>\n</figure>\n",
      figure.name, std::string_view(drawing.svg).substr(drawing.svg.find("<svg")), number,
      escaped(figure.title), escaped(figure.caption),
      download(figure, "SVG", "svg", "image/svg+xml", drawing.svg),
      download(figure, "PDF", "pdf", "application/pdf", drawing.pdf),
      download(figure, "CSV", "csv", "text/csv", drawing.csv));
}

std::string table_html(std::string_view heading, const TextTable& table) {
  std::string html = fmt::format("<section>\n<h2>{}</h2>\n<table>\n", heading);
  // One subject needs no heading.
  for (std::size_t row = table.front().size() == 2 ? 1 : 0; row < table.size(); ++row) {
    html += "<tr>";
    for (std::size_t column = 0; column < table[row].size(); ++column) {
      html += fmt::format("<{0}>{1}</{0}>", row == 0 || column == 0 ? "th" : "td",
                          escaped(table[row][column]));
    }
    html += "</tr>\n";
  }
  return html + "</table>\n</section>\n";
}

std::string limits_html(const Findings& findings) {
  std::string items;
  for (const Subject& subject : findings.subjects) {
    const std::string owner = findings.subjects.size() > 1 ? escaped(subject.name) + ": " : "";
    for (const Omission& omission : subject.omissions) {
      items += fmt::format("<li>{}<b>{}</b> not shown: {}.</li>\n", owner, omission.topic,
                           escaped(omission.reason));
    }
    for (const std::string& caution : subject.cautions) {
      items += fmt::format("<li>{}<b>Caution:</b> {}</li>\n", owner, escaped(caution));
    }
  }
  return items.empty() ? "" : "<h2>What the data cannot show</h2>\n<ul>\n" + items + "</ul>\n";
}

}  // namespace

std::string render_html(const Findings& findings, const std::vector<Drawing>& drawings) {
  std::string html = fmt::format("{0}<title>{1}</title>\n</head>\n<body>\n<h1>{1}</h1>\n<p>", kHead,
                                 escaped(findings.title));
  std::set<std::string> origins;
  for (const Subject& subject : findings.subjects) origins.insert(escaped(subject.origin));
  for (const std::string& origin : origins) html += "<span class=\"origin\">" + origin + "</span>";
  html += "</p>\n";
  for (const std::string& paragraph : verdict_of(findings))
    html += "<p>" + escaped(paragraph) + "</p>\n";
  html += fmt::format("<div class=\"tables\">\n{}{}</div>\n",
                      table_html("Provenance", provenance_table(findings)),
                      table_html("Results, with 95 % intervals", results_table(findings)));
  if (!drawings.empty()) html += "<h2>Figures</h2>\n";
  html += "<div class=\"figures\">\n";
  for (std::size_t index = 0; index < drawings.size(); ++index) {
    html += figure_html(drawings[index], index + 1);
  }
  return html + "</div>\n" + limits_html(findings) + "</body>\n</html>\n";
}

}  // namespace pufstation::report
