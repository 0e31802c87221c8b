//! What a comparison found, in a few sentences. The first is the one to quote.

use crate::analysis::compare::Group;
use crate::analysis::compare::assignors::{Assignors, Gap, Layout};
use crate::analysis::compare::protocols::{Application, Cost, Protocols, Rebalancing};
use crate::explain::times;
use crate::kafka::assignor::Assignor;
use crate::ui::components::paragraph;
use crate::words::{self, Text, tr};
use yew::prelude::*;

pub fn list(names: impl Iterator<Item = String>) -> String {
    names.collect::<Vec<_>>().join(&tr!("compare-list-separator").plain())
}

/// To a tenth while that matters.
pub fn rate(rate: f64) -> String {
    if rate < 100.0 { ((rate * 10.0).round() / 10.0).to_string() } else { words::number(rate.round() as i64) }
}

pub fn application_name(Application { assignor, is_static, .. }: Application) -> Text {
    let protocol = Rebalancing::of(assignor).map(|protocol| words::named("rebalancing", protocol.name()));
    let name = tr!("variant-name", protocol = protocol.unwrap_or_default(), assignor = assignor.name());
    if is_static { tr!("variant-static", name) } else { name }
}

fn panel(sentences: Vec<Text>) -> Html {
    let Some((first, rest)) = sentences.split_first() else { return Html::default() };
    html! {
        <div class="verdict panel">
            { paragraph("lead", first) }
            { for rest.iter().map(|sentence| paragraph("muted", sentence)) }
        </div>
    }
}

/// The highest and the lowest amount, each with the assignors that have it. The rarer comes first.
fn extremes(found: &[(Assignor, &Layout)], measure: fn(&Layout) -> f64, show: fn(f64) -> Text) -> Text {
    let mut ends = [f64::max, f64::min].map(|pick| {
        let amount = show(found.iter().map(|(_, layout)| measure(layout)).reduce(pick).unwrap_or(0.0));
        let alike = found.iter().filter(|(_, layout)| show(measure(layout)) == amount);
        let assignors: Vec<_> = alike.map(|&(assignor, _)| assignor).collect();
        (amount, assignors)
    });
    let covers_all = ends[0].1.len() + ends[1].1.len() == found.len();
    ends.sort_by_cached_key(|(_, assignors)| assignors.len() as i64);
    let [(amount, few), (other_amount, many)] = ends;
    let others = if covers_all && many.len() > 2 { tr!("other-assignors") } else { any_of(&many) };
    match amount == other_amount {
        true => tr!("amounts-same", amount),
        false => tr!("amounts-differ", amount, names = any_of(&few), other = other_amount, others),
    }
}

fn any_of(assignors: &[Assignor]) -> Text {
    match assignors {
        [rest @ .., last] if !rest.is_empty() => {
            tr!("compare-or", rest = list(rest.iter().map(Assignor::to_string)), last = last.name())
        }
        _ => list(assignors.iter().map(Assignor::to_string)).into(),
    }
}

pub fn of_assignors(Assignors { group, change }: &Assignors, found: &[(Assignor, &Layout)]) -> Html {
    let partitions = |count: f64| tr!("amount-partitions", count);
    let amounts = match group.rate() {
        0 => extremes(found, |layout| layout.most() as f64, partitions),
        _ => extremes(found, Layout::top_load, |load| tr!("amount-records", rate = rate(load))),
    };
    let mut sentences = vec![tr!("busiest-gets", amounts)];
    if change.is_some() {
        sentences.push(tr!("change-moves", amounts = extremes(found, |layout| layout.moved as f64, partitions)));
    }
    let widest = found.iter().rev().max_by_key(|(_, layout)| layout.widest_gap.width());
    if let Some((assignor, layout)) = widest.filter(|(_, layout)| layout.widest_gap.width() > 1) {
        let Gap { topic, least, most } = layout.widest_gap;
        sentences.push(tr!("topic-uneven", assignor = assignor.name(), topic = group.topics[topic].name, least, most));
    }
    panel(sentences)
}

pub fn of_protocols(protocols: &Protocols, found: &[(Application, &Cost)]) -> Html {
    let Some((_, own)) = found.iter().find(|(application, _)| *application == protocols.application) else {
        return Html::default();
    };
    let pause = times::duration(own.pause());
    let mut sentences = vec![match protocols.change {
        _ if own.ends_paused => tr!("cost-unread"),
        Some(_) => tr!("cost-of-change", pause),
        None => tr!("cost-of-deploy", count = protocols.group.members.len(), pause),
    }];
    let lag = tr!("cost-lag", count = own.peak_lag(), repeated = tr!("cost-repeated", count = own.tally.twice));
    let shortest = found
        .iter()
        .filter(|(_, cost)| !cost.ends_paused && cost.failures.is_empty())
        .min_by_key(|(_, cost)| cost.pause());
    sentences.push(match shortest.map(|(application, cost)| (application, times::duration(cost.pause()))) {
        Some((&application, shortest)) if shortest != pause => {
            lag.then(&tr!("cost-shortest", pause = shortest, name = application_name(application)))
        }
        Some(_) => lag.then(&tr!("cost-none-shorter")),
        None => lag,
    });
    if protocols.assumes_rate() {
        sentences.push(tr!("cost-assumed-rate", count = protocols.loaded_group().rate()));
    }
    sentences.extend((protocols.application.processing_ms == 0).then(|| tr!("cost-instant")));
    panel(sentences)
}

/// For a group of which only some topics have a rate.
pub fn missing_rates(group: &Group) -> Option<Text> {
    let missing: Vec<_> = group.topics.iter().filter(|topic| topic.rates.is_empty()).collect();
    let topics = list(missing.iter().map(|topic| topic.name.clone()));
    (1..group.topics.len()).contains(&missing.len()).then(|| tr!("rates-missing", topics))
}
