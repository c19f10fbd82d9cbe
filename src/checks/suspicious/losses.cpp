// Training losses that show that a row did not do the same work as the others.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "checks/failure/words.h"
#include "checks/suspicious/checks.h"
#include "checks/suspicious/words.h"
#include "claims/cases.h"
#include "claims/offenders.h"
#include "claims/phrases.h"
#include "claims/statistics.h"
#include "util/text.h"

namespace benchaudit::suspicious {
namespace {

const Threshold k_loss_factor("loss_factor", 4,
                              "The factor by which a loss may differ from those of the same workload");

const BuiltinRule k_degenerate_loss({
    .id = "suspicious/degenerate-loss",
    .severity = Severity::warning,
    .summary = "A loss is exactly zero or not finite",
    .explanation = "`\"final_loss\": NaN` means that training diverged, and `0.0` that the task is trivial "
                   "or nothing was computed. "
                   "Neither shows that the timed code does the right work.",
    .remedy = "Use a task whose loss stays finite and above zero, and check it against a reference.",
});

const BuiltinRule k_outlying_loss({
    .id = "suspicious/outlying-loss",
    .severity = Severity::warning,
    .summary = "A loss is far from the other rows of its workload",
    .explanation = "Most rows of a workload agree on the loss and one is `loss_factor` away, as in "
                   "`{\"cpu\": {\"loss\": 2.31}, "
                   "\"gpu\": {\"loss\": 2.30}, \"gpu_fp16\": {\"loss\": 48.0}}`. It ran another computation, "
                   "so its time is not comparable.",
    .remedy = "Give every row the same data and seed, and find why this one differs.",
});

constexpr double k_agreeing_factor = 1.5;
constexpr std::size_t k_most_tags = 12;

/// Not a loss of packets or of money.
bool names_training_loss(const Name& key) {
  if (!key.ends_with(words::k_loss) || key.unit.dimension != Dimension::none) return false;
  const bool is_spread = key.statistic != Statistic::none && key.statistic != Statistic::mean &&
                         key.statistic != Statistic::median;
  return !is_spread && !key.has(words::k_error) && !key.has(words::k_not_training) &&
         !key.has(words::k_incidental);
}

bool is_non_finite(Value loss) {
  if (loss.is_number()) return !std::isfinite(loss.number());
  return equals_ignoring_case(loss.text(), "nan") || equals_ignoring_case(loss.text(), "inf") ||
         equals_ignoring_case(loss.text(), "infinity");
}

void check_degenerate(Receipt& receipt, const std::vector<Value>& fields) {
  Offenders degenerate(k_degenerate_loss);
  for (const Value field : fields) {
    // Of a curve, the end counts.
    const Value loss = field.is_array() ? field.at(field.size() - 1) : field;
    // "losses: 0" beside "wins" is a count.
    const bool is_zero = loss.number() == 0 && !(field.is_integer() && field.key().ends_with("es"));
    if (!is_zero && !is_non_finite(loss)) continue;
    degenerate.add(loss, is_zero ? 0 : 1, [&] {
      return Detail{.message = fmt::format("{} is {}", case_label(receipt, loss),
                                           is_zero ? "exactly zero" : loss.text())};
    });
  }
  degenerate.report(receipt.ledger);
}

/// The names under which rows may share this loss's workload: its stated workload, or else every word of its
/// keys and tags. Each is prefixed with its section and key, so that only like figures meet.
std::vector<std::string> workloads_of(const Receipt& receipt, Value loss) {
  const Value row = loss.parent();
  const auto is_step = [&](Value field) {
    return field.is_integer() && receipt.name(field).is(failure::words::k_repetition) &&
           !is_phrase(field.key(), "word.seed");
  };
  if (!row.parent() || Fields(row).find(is_step)) return {};
  std::vector<std::string> tags{""};
  const auto add_words = [&](const Name& name) {
    for (const std::string& word : name.words) {
      if (tags.size() < k_most_tags && std::find(tags.begin(), tags.end(), word) == tags.end())
        tags.push_back(word);
    }
  };
  Value section = row;
  for (; section.parent().parent(); section = section.parent()) add_words(receipt.name(section));
  if (section == row) add_words(receipt.name(row));
  if (const Value stated = Fields(row).find(
          [&](Value field) { return field.is_string() && receipt.name(field).is(words::k_workload); })) {
    tags = {std::string(stated.text())};
  } else if (const Value name = case_name(receipt, row)) {
    add_words(receipt.name(name.text().substr(0, 64)));
  }
  const Name& key = receipt.name(loss);
  const std::string kind = key.words.size() > 1 ? key.words[key.words.size() - 2] : "";
  for (std::string& tag : tags) tag = fmt::format("{} {} {}", section == row ? 0 : section.id(), kind, tag);
  return tags;
}

/// The losses that share a name.
struct Peers {
  std::vector<double> losses;
  double usual = 0;
  std::size_t agreeing = 0;

  /// Only a name whose rows mostly agree is that of a workload.
  bool is_workload() const { return agreeing >= 2 && 3 * agreeing >= 2 * losses.size() - 1; }
  double distance(double loss) const { return std::max(loss / usual, usual / loss); }
};

struct Stray {
  Value loss;
  const Peers* peers;
  double factor;
};

void report_strays(Receipt& receipt, std::vector<Stray> strays) {
  if (strays.empty()) return;
  std::stable_sort(strays.begin(), strays.end(),
                   [](const Stray& a, const Stray& b) { return a.factor > b.factor; });
  const Stray& worst = strays[0];
  Detail detail{.message = fmt::format("{} is {}, {} from the {} on which {} rows of its workload agree",
                                       case_label(receipt, worst.loss), show_number(worst.loss.number(), 4),
                                       show_factor(worst.factor), show_number(worst.peers->usual, 4),
                                       worst.peers->agreeing),
                .count = strays.size(),
                .samples = worst.peers->losses};
  if (strays.size() > 1)
    detail.message += fmt::format("; next is {} at {}", show_number(strays[1].loss.number(), 4),
                                  case_label(receipt, strays[1].loss.parent()));
  for (std::size_t i = 1; i < strays.size(); ++i) detail.related.push_back(strays[i].loss);
  detail.members = detail.related;
  std::sort(detail.members.begin(), detail.members.end(),
            [](Value a, Value b) { return a.offset() < b.offset(); });
  receipt.ledger.report(k_outlying_loss, worst.loss, std::move(detail));
}

void check_outlying(Receipt& receipt, const std::vector<Value>& fields) {
  std::map<std::string, Peers> by_name;
  std::vector<std::pair<Value, std::vector<const Peers*>>> rows;
  for (const Value loss : fields) {
    if (!(loss.number() > 0) || !std::isfinite(loss.number()) || loss.key().ends_with("es")) continue;
    rows.emplace_back(loss, std::vector<const Peers*>());
    for (const std::string& name : workloads_of(receipt, loss)) {
      Peers& peers = by_name[name];
      peers.losses.push_back(loss.number());
      rows.back().second.push_back(&peers);
    }
  }
  for (auto& entry : by_name) {
    Peers& peers = entry.second;
    peers.usual = median(peers.losses);
    peers.agreeing =
        static_cast<std::size_t>(std::count_if(peers.losses.begin(), peers.losses.end(), [&](double loss) {
          return peers.distance(loss) <= k_agreeing_factor;
        }));
  }
  std::vector<Stray> strays;
  for (const auto& [loss, groups] : rows) {
    std::optional<Stray> nearest;
    for (const Peers* peers : groups) {
      const double factor = peers->distance(loss.number());
      if (peers->is_workload() && (!nearest || factor < nearest->factor))
        nearest = Stray{loss, peers, factor};
    }
    if (nearest && nearest->factor >= receipt.settings[k_loss_factor]) strays.push_back(*nearest);
  }
  report_strays(receipt, std::move(strays));
}

}  // namespace

void check_losses(Receipt& receipt) {
  const std::vector<Value> fields = receipt.members([](const Name& key) { return names_training_loss(key); });
  check_degenerate(receipt, fields);
  check_outlying(receipt, fields);
}

}  // namespace benchaudit::suspicious
