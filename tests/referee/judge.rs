//! The margins, and the comparison of a simulated run with a real one. docs/fidelity.md states the same margins.

use crate::simulated::{Chance, Simulated};
use crate::trace::{Count, Event, Trace, Track};
use std::collections::BTreeSet;

const SECONDS: f64 = 1.0;
/// `broker.heartbeat.interval.ms`.
const BROKER_HEARTBEAT: f64 = 2.0;
/// Of the real count, rounded up to a whole record.
const COUNT_SHARE: f64 = 0.1;

/// One second or, where the phase is chance, one heartbeat or one poll.
fn time_margin(track: &Track, chance: &Chance) -> f64 {
    let brokers = if chance.outage || chance.slow_disk { BROKER_HEARTBEAT } else { SECONDS };
    match track {
        Track::Replicas(_) | Track::FirstFailure => brokers,
        _ if chance.outage => brokers.max(chance.heartbeat).max(chance.poll),
        _ => SECONDS.max(chance.racing_heartbeat).max(chance.poll),
    }
}

pub fn differences(Simulated { trace: ours, chance }: &Simulated, real: &Trace) -> Vec<String> {
    let mut found = Vec::new();
    let mut compare = |what: &str, ours: String, real: String| {
        found.extend((ours != real).then(|| format!("{what}: {ours}, really {real}")));
    };
    compare("refused", format!("{:?}", ours.refused), format!("{:?}", real.refused));
    compare("exceptions", format!("{:?}", ours.exceptions), format!("{:?}", real.exceptions));
    compare("states", format!("{:?}", ours.states), format!("{:?}", real.states));
    compare("owners", owners(ours, chance), owners(real, chance));
    for track in ours.tracks.keys().chain(real.tracks.keys()).collect::<BTreeSet<_>>() {
        let [ours, real] = [ours, real].map(|trace| events(trace, track, chance));
        let alike = |(a, b): (&Event, &Event)| {
            (&a.what, &a.partitions) == (&b.what, &b.partitions)
                && (a.seconds - b.seconds).abs() <= time_margin(track, chance)
        };
        let covers = |some: &[Event], others: &[Event]| some.iter().all(|a| others.iter().any(|b| alike((a, b))));
        let agree = match track {
            // Commits within the margin of each other count as one.
            Track::Commits(_) => covers(&ours, &real) && covers(&real, &ours),
            _ => ours.len() == real.len() && ours.iter().zip(&real).all(alike),
        };
        if !agree {
            found.push(format!("{track:?}:\n    {}\n    really {}", show(&ours), show(&real)));
        }
    }
    let keys: BTreeSet<&Count> = ours.counts.keys().chain(real.counts.keys()).collect();
    for ((count, ours), (_, real)) in counts(ours, &keys, chance).into_iter().zip(counts(real, &keys, chance)) {
        found.extend(
            ((ours - real).abs() > (real * COUNT_SHARE).ceil()).then(|| format!("{count}: {ours}, really {real}")),
        );
    }
    found
}

/// Where Kafka breaks ties by chance, only how many partitions of which topics the members hold.
fn owners(trace: &Trace, chance: &Chance) -> String {
    let mut shares: Vec<String> = Vec::new();
    for (consumer, partitions) in trace.owners.iter().filter(|(_, partitions)| !partitions.is_empty()) {
        let name = if chance.owners { "" } else { consumer };
        shares.push(format!("{name}{:?}", comparable(partitions, chance)));
    }
    shares.sort();
    shares.join(" ")
}

fn comparable(partitions: &[String], chance: &Chance) -> Vec<String> {
    let topic = |partition: &String| partition.rsplit_once('-').unwrap().0.to_owned();
    let mut names: Vec<String> =
        if chance.owners { partitions.iter().map(topic).collect() } else { partitions.to_vec() };
    names.sort();
    names
}

/// The track, less what Kafka leaves to chance.
fn events(trace: &Trace, track: &Track, chance: &Chance) -> Vec<Event> {
    let mut events = trace.tracks.get(track).cloned().unwrap_or_default();
    events.iter_mut().for_each(|event| event.partitions = comparable(&event.partitions, chance));
    match track {
        // Real clients retry while a new coordinator loads, and commit whenever they get through.
        Track::Requests(_) | Track::Commits(_) if chance.outage => events.clear(),
        // Whether a commit moves anything depends on whose partitions have had records.
        Track::Commits(_) if chance.owners || chance.routing => events.clear(),
        // Runs that share a cluster have longer group names, and so other coordinators.
        Track::Coordinators(_) if !chance.outage || chance.slow_disk => events.clear(),
        Track::Replicas(partition) if chance.placed.iter().any(|topic| partition.starts_with(topic)) => {
            events.iter_mut().for_each(|event| event.what = event.what.split_once(" isr").unwrap().1.into());
        }
        _ => {}
    }
    events
}

fn counts(trace: &Trace, keys: &BTreeSet<&Count>, chance: &Chance) -> Vec<(String, f64)> {
    let value = |count: &Count| trace.counts.get(count).copied().unwrap_or(0.0);
    let one_partition = keys.iter().filter(|count| matches!(count, Count::StoredIn(_))).count() == 1;
    let comparable = |count: &&&Count| match count {
        Count::StoredIn(_) => !chance.routing,
        Count::ProcessedBy(_) => !chance.routing && !chance.owners,
        // What repeats depends on which partition moves. It is still part of the processed count.
        Count::Repeated => one_partition || !chance.owners,
        _ => true,
    };
    let mut counts: Vec<_> = keys.iter().filter(comparable).map(|count| (format!("{count:?}"), value(count))).collect();
    // With one partition, chance decides only which member gets which share of the work.
    if one_partition {
        let mut shares: Vec<f64> =
            keys.iter().filter(|count| matches!(count, Count::ProcessedBy(_))).map(|count| value(count)).collect();
        shares.sort_by(f64::total_cmp);
        counts.extend(shares.into_iter().map(|share| ("a member's share".into(), share)));
    }
    counts
}

fn show(events: &[Event]) -> String {
    let one = |event: &Event| format!("{:.2} {} {}", event.seconds, event.what, event.partitions.join(","));
    events.iter().map(one).collect::<Vec<_>>().join("; ")
}
