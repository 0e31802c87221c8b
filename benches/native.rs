//! The crate's own interface, on small and large inputs. Each row gives the cost per item at both sizes, so their
//! ratio shows how the work scales.

use partition_lab::analysis::key_file;
use partition_lab::kafka::assignor::{Assignor, Member, Request, assign};
use partition_lab::kafka::{Client, pattern};
use partition_lab::scenario::{Run, Scenario};
use partition_lab::sim::{KeySource, Time, Traffic};
use std::hint::black_box;
use std::time::Instant;

/// `prepare` makes an input of that many items, and returns the work to time.
fn row<Work: Fn()>(name: &str, small: u32, prepare: impl Fn(u32) -> Work) {
    let [at_small, at_large] = [small, 10 * small].map(|items| {
        let work = prepare(items);
        let once = |_| {
            let started = Instant::now();
            work();
            started.elapsed()
        };
        (0..5).map(once).min().unwrap_or_default().as_secs_f64() * 1e9 / f64::from(items)
    });
    let ratio = at_large / at_small;
    println!(
        "| Crate: {name}, of {} | {at_large:.0} ns | {at_small:.0} ns at a tenth the size | {ratio:.2}× | about 1× |",
        10 * small
    );
}

fn main() {
    let keys = |count: u32| (0..count).map(|index| format!("user-{}\n", u64::from(index) * 7919)).collect::<String>();
    row("routing a key", 100_000, |count| {
        let keys = keys(count);
        move || keys.lines().for_each(|key| _ = black_box(Client::Java.partition(key.as_bytes(), 12)))
    });
    row("reading a key", 100_000, |count| {
        let keys = keys(count);
        move || {
            _ = black_box(key_file::read(
                keys.as_bytes().chunks(key_file::HEAD_BYTES).map(Ok),
                "utf-8",
                &Default::default(),
                &mut Default::default(),
            ))
        }
    });
    row("assigning a partition with sticky", 5000, |partitions| {
        let members = (0..partitions / 10).map(|member| Member::new(&format!("c{member}"), &["a", "b"])).collect();
        let request = Request { topics: [("a".into(), partitions / 2), ("b".into(), partitions / 2)].into(), members };
        move || _ = black_box(assign(Assignor::Sticky, &request))
    });
    row("simulating a record", 200_000, |records| {
        let mut scenario = Scenario::playground();
        let traffic = Traffic { topic: "orders".into(), rate: 1000, value_bytes: 100, keys: KeySource::Users(1000) };
        scenario.producers[0].traffic = vec![traffic];
        move || _ = black_box(Run::until(&scenario, pattern::matches, Time::ms(records.into())))
    });
}
