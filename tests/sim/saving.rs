use crate::lab::*;
use partition_lab::explain::stepping;
use partition_lab::kafka::Random;
use partition_lab::kafka::json::JsonError;
use partition_lab::kafka::pattern::matches;
use partition_lab::scenario::{Address, MAX_BYTES, Run, Scenario, ScenarioError, Session, link};
use partition_lab::sim::{Limit, Refusal, Time};
use serde_json::json;
use wasm_bindgen_test::wasm_bindgen_test;

const FROZEN_FILE: &str = include_str!("../data/frozen/scenario-1.json");

#[wasm_bindgen_test(unsupported = test)]
fn the_frozen_file_and_link_of_version_1_open_whole() {
    let scenario = Scenario::from_json(FROZEN_FILE).unwrap();
    assert_eq!(link::decode(include_str!("../data/frozen/link-1.txt").trim()).unwrap(), scenario);
    let upgraded = FROZEN_FILE.replace(r#""version": 1"#, r#""version": 2"#);
    assert_eq!(serde_json::to_value(&scenario).unwrap(), upgraded.parse::<serde_json::Value>().unwrap());
    let used: std::collections::BTreeSet<&str> = scenario.commands.iter().map(|timed| (&*timed.1).into()).collect();
    assert_eq!(used.len(), 23);
    assert_eq!(Run::until(&scenario, matches, scenario.at_ms).unwrap().sim.live_groups().count(), 1);
}

#[wasm_bindgen_test(unsupported = test)]
fn the_frozen_file_of_version_2_opens_whole() {
    let text = include_str!("../data/frozen/scenario-2.json");
    let scenario = Scenario::from_json(text).unwrap();
    assert_eq!(serde_json::to_value(&scenario).unwrap(), text.parse::<serde_json::Value>().unwrap());
    let sim = Run::until(&scenario, matches, scenario.at_ms).unwrap().sim;
    assert_eq!(sim.live_groups().map(|group| &*group.name).collect::<Vec<_>>(), ["billing-share", "workers"]);
}

#[wasm_bindgen_test(unsupported = test)]
fn undo_and_redo_pass_through_forks_and_replaced_runs() {
    let mut lab = Lab::new(json!({}));
    let mut seen = vec![lab.0.commands().to_vec()];
    for step in 0..8 {
        match step {
            3 => lab.0.replace(Lab::new(json!({"seed": 7, "commands": [[0, {"do": "add-broker"}]]})).0),
            6 => lab.0.run_to(Time::ms(1500)).map(|()| _ = lab.send(Some("fork"))).unwrap(),
            _ => _ = lab.wait(1.0).send(Some(&step.to_string())),
        }
        seen.push(lab.0.commands().to_vec());
    }
    for commands in seen.iter().rev().skip(1) {
        lab.0.undo();
        assert_eq!(lab.0.commands(), commands);
    }
    assert_eq!((lab.0.scenario().seed, lab.0.can_undo()), (1, false));
    for commands in &seen[1..] {
        lab.0.redo();
        assert_eq!(lab.0.commands(), commands);
    }
    assert_eq!(lab.0.scenario().seed, 7);
}

#[wasm_bindgen_test(unsupported = test)]
fn acting_in_the_past_forks_and_undo_brings_the_future_back() {
    let mut lab = Lab::new(json!({}));
    lab.send(Some("user-42")).wait(2.0).send(Some("user-42")).wait(2.0);
    lab.0.run_to(Time::seconds(1)).unwrap();
    assert_eq!(lab.send(Some("")).wait(3.0).sizes(), [0, 0, 0, 1, 1, 0]);
    lab.0.undo();
    lab.0.run_to(lab.0.end()).unwrap();
    assert_eq!(lab.sizes(), [0, 0, 0, 0, 2, 0]);
    lab.0.redo();
    lab.0.replace(Session::new(Scenario::default(), matches).unwrap());
    lab.0.undo();
    lab.0.advance(u64::MAX).unwrap();
    assert_eq!(lab.sizes(), [0, 0, 0, 1, 1, 0]);
}

#[wasm_bindgen_test(unsupported = test)]
fn steps_go_from_moment_to_moment_in_both_directions() {
    let mut lab = Lab::new(json!({}));
    lab.send(Some("a"));
    let mut moments = Vec::new();
    for _ in 0..4 {
        stepping::step(&mut lab.0).unwrap();
        moments.push(lab.sim().now().as_ms());
    }
    assert_eq!(moments, [5.5, 6.0, 405.5, 806.0]);
    stepping::step_back(&mut lab.0);
    assert_eq!(lab.0.target().as_ms(), 405.5);
}

#[wasm_bindgen_test(unsupported = test)]
fn bad_files_and_links_name_their_cause() {
    let error = |text: &str| Scenario::from_json(text).unwrap_err();
    assert_eq!(error(r#"{"version": 3, "later": 1}"#), ScenarioError::Newer { version: 3, supported: 2 });
    assert_eq!(error("{}"), ScenarioError::NoVersion);
    assert!(matches!(error("{"), ScenarioError::NotJson { .. }));
    assert!(
        matches!(error(r#"{"version": 1, "topic": []}"#), ScenarioError::Invalid { json: JsonError::UnknownField { field, .. } } if field == "topic")
    );
    assert_eq!(
        error(r#"{"version": 1, "commands": [[1e300, {"do": "add-broker"}]]}"#),
        ScenarioError::BadTime { number: 1 }
    );
    let good = link::encode(&Scenario::playground());
    assert_eq!(link::decode(&good[..good.len() - 8]), Err(ScenarioError::DamagedLink));
    let bomb = scenario(json!({}));
    let bomb = Scenario { config: [("x".repeat(MAX_BYTES), json!(1))].into_iter().collect(), ..bomb };
    assert_eq!(link::decode(&link::encode(&bomb)), Err(ScenarioError::TooLarge { limit: 8 }));
}

#[wasm_bindgen_test(unsupported = test)]
fn each_limit_holds_just_under_and_refuses_just_over() {
    let named = |count: usize, extra: serde_json::Value| -> Vec<_> {
        let one = |n| {
            extra.as_object().unwrap().clone().into_iter().chain([("name".into(), json!(format!("n{n}")))]).collect()
        };
        (0..count).map(one).map(serde_json::Value::Object).collect()
    };
    for limit in [
        Limit::Brokers,
        Limit::Topics,
        Limit::Partitions,
        Limit::Producers,
        Limit::Groups,
        Limit::Consumers,
        Limit::Rate,
    ] {
        let set_up = |count: usize| {
            let fields = match limit {
                Limit::Brokers => json!({"brokers": count}),
                Limit::Topics => json!({"topics": named(count, json!({"partitions": 1}))}),
                Limit::Partitions => json!({"topics": [{"name": "orders", "partitions": count}]}),
                Limit::Producers => json!({"producers": named(count, json!({}))}),
                Limit::Groups => json!({"groups": named(count, json!({}))}),
                Limit::Consumers => json!({"groups": group(count as u32, json!({}))}),
                _ => json!({"producers": producer(json!({}), count as u32, json!("none"))}),
            };
            Run::until(&scenario(fields), matches, Time::seconds(1)).err()
        };
        assert_eq!(set_up(limit.most()), None);
        let refusal = Refusal::Limit { what: limit, limit: limit.most() };
        assert_eq!(set_up(limit.most() + 1), Some(ScenarioError::BadSetUp { refusal }));
    }
    let mut lab = Lab::new(json!({"groups": group(1, json!({}))}));
    let send = |bytes| json!({"do": "send", "producer": "producer-1", "topic": "orders", "key": "k".repeat(bytes)});
    assert!(lab.try_act(send(65_536)).is_ok() && lab.try_act(send(65_537)).is_err());
    let pattern = |pattern: String| json!({"do": "subscribe", "consumer": "c1", "subscription": {"pattern": pattern}});
    lab.act(json!({"do": "subscribe", "consumer": "c1"}))
        .act(json!({"do": "create-topic", "name": "a".repeat(249), "partitions": 1}));
    assert!(lab.try_act(pattern("a".repeat(1000))).is_ok() && lab.try_act(pattern("a".repeat(1001))).is_err());
    assert!(matches!(lab.try_act(pattern(r"(a+)+\1b".into())), Err(Refusal::BadPattern { .. })));
    let commands = |count| {
        json!({"version": 1, "atMs": 86_400_000, "commands": vec![json!([0, {"do": "add-broker"}]); count]}).to_string()
    };
    assert!(Scenario::from_json(&commands(50_000)).is_ok());
    assert_eq!(Scenario::from_json(&commands(50_001)), Err(ScenarioError::TooManyCommands { limit: 50_000 }));
    assert_eq!(Scenario::from_json(r#"{"version": 1, "atMs": 86400001}"#), Err(ScenarioError::TooLong));
}

#[wasm_bindgen_test(unsupported = test)]
fn mangled_files_and_links_never_panic() {
    let link = link::encode(&Scenario::from_json(FROZEN_FILE).unwrap());
    let mut opened = 0;
    for seed in 0..600 {
        let mut random = Random::new(seed, 4);
        let _ = link::decode(&mangle(&link, &mut random));
        if let Ok(scenario) = Scenario::from_json(&mangle(FROZEN_FILE, &mut random)) {
            opened += 1;
            let _ =
                Run::new(&scenario, matches).map(|mut run| run.advance(&scenario.commands, scenario.at_ms, 100_000));
        }
    }
    assert!(opened > 50);
}

/// Replaces a number with an extreme one, or overwrites a character.
fn mangle(text: &str, random: &mut Random) -> String {
    let at = text.floor_char_boundary(random.below(text.len() as u32) as usize);
    let digit = text[at..].find(|c: char| c.is_ascii_digit()).filter(|_| random.below(3) > 0).map(|offset| at + offset);
    let with = ["0", "-1", "4294967295", "9223372036854775807", "1e99", "255", "\"", "}"][random.below(8) as usize];
    let at = digit.unwrap_or(at);
    format!(
        "{}{with}{}",
        &text[..at],
        text[text.ceil_char_boundary(at + 1)..].trim_start_matches(|c: char| c.is_ascii_digit())
    )
}

#[wasm_bindgen_test(unsupported = test)]
fn a_refused_command_is_dropped_so_that_the_run_can_be_saved() {
    let mut lab = Lab::new(json!({"commands": [[1000, {"do": "delete-topic", "topic": "nope"}]]}));
    assert!(matches!(lab.0.run_to(Time::seconds(2)), Err(ScenarioError::BadCommand { number: 1, .. })));
    let saved = lab.wait(1.0).send(Some("a")).wait(1.0).0.scenario();
    assert_eq!(Run::until(&saved, matches, saved.at_ms).unwrap().sim.world.meter.total.sent, 1);
}

#[wasm_bindgen_test(unsupported = test)]
fn a_link_opens_as_mail_and_chat_tools_pass_it_on() {
    for seed in 0..8 {
        let scenario = Scenario { seed: 10u32.pow(seed), ..Scenario::welcome() };
        let packed = link::encode(&scenario);
        let (head, tail) = packed.split_at(70);
        let endings = [
            "",
            ".",
            ")",
            ").",
            "。",
            "%E3%80%82",
            "，看看",
            "?from=groupmessage&s=1",
            "&utm=x",
            ">",
            "_",
            "=",
            " see you",
        ];
        let wrapped = ["\n", "%0D%0A", "%20", "%0A%3E%20", "\u{200b}"].map(|gap| format!("#s={head}{gap}{tail}"));
        let escaped = ["#s%3D", "#s%3d", "#s%253D"].map(|start| format!("{start}{packed}"));
        for hash in endings.map(|ending| format!("#s={packed}{ending}")).into_iter().chain(wrapped).chain(escaped) {
            assert_eq!(link::decode(&Address::read(&hash).run.unwrap()).as_ref(), Ok(&scenario), "{hash}");
        }
        assert_eq!(link::decode(head), Err(ScenarioError::DamagedLink));
    }
    let lesson = Address { lesson: Some("same-key".into()), step: Some(3), ..Address::default() };
    assert_eq!(lesson.to_string(), "#lesson=same-key&step=3");
    for hash in ["#lesson=same-key&step=3).", "#lesson%3Dsame-key%26step%3D3", "#lesson=same-%0Akey&amp;step=3?s=20"] {
        assert_eq!(Address::read(hash), lesson, "{hash}");
    }
}

#[wasm_bindgen_test(unsupported = test)]
fn a_story_goes_on_whatever_is_done_before_it() {
    let commands = json!([[5000, {"do": "broker", "broker": 1, "fault": "hang"}], [6000, {"do": "consumer", "consumer": "consumer-2", "action": "crash"}]]);
    let scenario = Scenario { commands: serde_json::from_value(commands).unwrap(), ..Scenario::playground() };
    let mut session = Session::new(scenario, matches).unwrap();
    let act = |session: &mut Session, at, command| {
        session.run_to(Time::seconds(at)).unwrap();
        let drops = session.act(&[serde_json::from_value(command).unwrap()]).unwrap();
        (drops, session.commands().iter().map(|timed| timed.0.0 / 1_000_000).collect::<Vec<_>>())
    };
    let send = json!({"do": "send", "producer": "producer-1", "topic": "orders", "key": "a"});
    assert_eq!(act(&mut session, 1, send.clone()), (false, vec![1, 5, 6]));
    assert_eq!(act(&mut session, 9, send.clone()), (false, vec![1, 5, 6, 9]));
    // The user's own future goes, even after the story has been seen.
    assert_eq!(act(&mut session, 2, send), (true, vec![1, 2, 5, 6]));
    let remove = json!({"do": "consumer", "consumer": "consumer-2", "action": "remove"});
    assert_eq!(act(&mut session, 3, remove), (true, vec![1, 2, 3, 5]));
    assert_eq!(session.look_ahead(u64::MAX), Ok(()));
    session.undo();
    assert_eq!(act(&mut session, 4, json!({"do": "add-broker"})), (false, vec![1, 2, 4, 5, 6]));
}
