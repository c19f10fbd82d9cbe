#include "report/plot.h"

#include <algorithm>
#include <cmath>

#include "util/text.h"

namespace benchaudit::report {
namespace {

constexpr double k_plot_left = 56;
constexpr double k_plot_right = 312;
constexpr double k_plot_top = 10;
constexpr double k_plot_bottom = 82;

struct Scale {
  double least;
  double most;

  /// Halves are subtracted, since the difference of two finite doubles can overflow.
  double y(double value) const {
    const double span = most / 2 - least / 2;
    const double share = span > 0 ? (value / 2 - least / 2) / span : 0.5;
    return k_plot_bottom - share * (k_plot_bottom - k_plot_top);
  }
};

std::optional<double> finite_number(const Scalar& value) {
  const auto* number = std::get_if<double>(&value);
  return number != nullptr && std::isfinite(*number) ? std::optional(*number) : std::nullopt;
}

/// Whether the value can share an axis with the samples. A ratio, or a time in another unit, cannot.
bool is_near(double value, const Scale& samples) {
  const double reach = std::max(std::abs(samples.least), std::abs(samples.most));
  return value >= samples.least - 0.75 * std::abs(samples.least) && value <= samples.most + 3 * reach;
}

void write_plot_line(std::string_view kind, double value, const Scale& scale, Output& out) {
  out.print(R"(<path class="{}" d="M{} {:.1f}H{}"/>)", kind, k_plot_left - 4, scale.y(value),
            k_plot_right + 4);
}

void write_plot_dots(const std::vector<double>& samples, const Scale& scale, Output& out) {
  out.print(R"(<path class="dots{}" d=")", samples.size() > 40 ? " many" : "");
  const double step = (k_plot_right - k_plot_left - 12) / static_cast<double>(samples.size() - 1);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    out.print("M{:.0f} {:.0f}h0", k_plot_left + 6 + step * static_cast<double>(i), scale.y(samples[i]));
  }
  out << "\"/>";
}

}  // namespace

void write_plot(const Finding& finding, Output& out) {
  std::vector<double> samples = finding.samples;
  std::erase_if(samples, [](double sample) { return !std::isfinite(sample); });
  if (samples.size() < 2) return;
  const auto [least, most] = std::minmax_element(samples.begin(), samples.end());
  const Scale of_samples{*least, *most};
  const std::optional<double> stated = finite_number(finding.stated);
  const std::optional<double> computed = finite_number(finding.computed);
  // If the computed value is on the samples' scale, the stated one claims to be, however far off it is.
  const bool plot_computed = computed && is_near(*computed, of_samples);
  const bool plot_stated = stated && (plot_computed || is_near(*stated, of_samples));
  Scale scale = of_samples;
  if (plot_stated) scale = {std::min(scale.least, *stated), std::max(scale.most, *stated)};
  if (plot_computed) scale = {std::min(scale.least, *computed), std::max(scale.most, *computed)};

  out.print(
      R"(<figure><svg viewBox="0 0 320 92" role="img" aria-label="Samples in run order, from {} to {}">)",
      show_number(*least, 4), show_number(*most, 4));
  for (const double value : {scale.least, scale.most}) {
    write_plot_line("grid", value, scale, out);
    out.print(R"(<text x="{}" y="{:.1f}">{:.3g}</text>)", k_plot_left - 9, scale.y(value) + 3, value + 0.0);
  }
  if (plot_computed) write_plot_line("computed", *computed, scale, out);
  if (plot_stated) write_plot_line("stated", *stated, scale, out);
  write_plot_dots(samples, scale, out);
  out << R"(</svg><figcaption><span class="key-dots">samples</span>)";
  if (plot_stated) out.print(R"( <span class="key-stated">stated {}</span>)", show_number(*stated, 4));
  if (plot_computed)
    out.print(R"( <span class="key-computed">computed {}</span>)", show_number(*computed, 4));
  out << "</figcaption></figure>";
}

}  // namespace benchaudit::report
