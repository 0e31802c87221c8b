//! Every message is there in both languages.

use partition_lab::explain::{close_up::Lens, marks::Colouring, reasons};
use partition_lab::kafka::Worded;
use partition_lab::{analysis, kafka, lessons, scenario, sim, words};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{read_dir, read_to_string};

/// Each message's variables, by id.
fn catalogue(language: &str) -> BTreeMap<String, BTreeSet<String>> {
    let source = read_to_string(format!("static/locales/{language}.ftl")).unwrap();
    assert_eq!(fluent_bundle::FluentResource::try_new(source.clone()).err().map(|(_, errors)| errors), None);
    let source = source.replace("\n    ", " ");
    let variables = |text: &str| text.split('$').skip(1).map(|rest| rest.split(' ').next().unwrap().into()).collect();
    source.lines().filter_map(|line| line.split_once(" = ")).map(|(id, text)| (id.into(), variables(text))).collect()
}

fn sources(folder: &std::path::Path) -> String {
    let read = |path: std::path::PathBuf| if path.is_dir() { sources(&path) } else { read_to_string(path).unwrap() };
    read_dir(folder).unwrap().map(|entry| read(entry.unwrap().path())).collect()
}

#[test]
fn no_message_is_missing_in_either_language() {
    fn of<T: Worded>() -> (&'static str, &'static [&'static str]) {
        (T::PREFIX, T::VARIANTS)
    }
    let english = catalogue("en");
    assert_eq!(english, catalogue("zh-CN"));
    let families = [
        of::<kafka::KeyError>(),
        of::<kafka::names::NameError>(),
        of::<kafka::json::JsonError>(),
        of::<kafka::pattern::PatternError>(),
        of::<kafka::pattern::Problem>(),
        of::<kafka::partitioner::CategoryError>(),
        of::<kafka::assignor::AssignError>(),
        of::<kafka::assignor::Reason>(),
        of::<sim::Refusal>(),
        of::<sim::Note>(),
        of::<sim::producer::SendError>(),
        of::<sim::consumer::ConsumerError>(),
        of::<reasons::BrokerState>(),
        of::<reasons::CoordinatorState>(),
        of::<reasons::PartitionTrouble>(),
        of::<reasons::Blockage>(),
        of::<reasons::Situation>(),
        of::<reasons::Unread>(),
        of::<reasons::Fate>(),
        of::<scenario::ScenarioError>(),
        of::<analysis::KeysError>(),
        of::<analysis::describe::DescribeError>(),
        of::<analysis::diagnosis::PasteError>(),
        of::<analysis::diagnosis::Finding>(),
        of::<analysis::diagnosis::Caveat>(),
        of::<analysis::diagnosis::Remedy>(),
        of::<analysis::Obstacle>(),
        of::<analysis::key_file::Doubt>(),
        of::<lessons::making::Flaw>(),
        ("measure", lessons::Measure::NAMES),
        ("kind", lessons::StepKind::NAMES),
        ("making-kind", lessons::StepKind::NAMES),
        ("making-text", lessons::StepKind::NAMES),
        ("term", words::TERMS),
        ("glossary", words::TERMS),
        ("client", kafka::Client::NAMES),
        ("step", kafka::Sign::NAMES),
        ("partitioner", kafka::partitioner::Partitioner::NAMES),
        ("spread", kafka::partitioner::Spread::NAMES),
        ("assignor", kafka::assignor::Assignor::NAMES),
        ("wait", sim::Timer::NAMES),
        ("timer", sim::Timer::NAMES),
        ("working", kafka::partitioner::Spread::NAMES),
        ("lens", Lens::NAMES),
        ("welcome", Lens::NAMES),
        ("colour", Colouring::NAMES),
        ("departure", reasons::Departure::NAMES),
        ("habits", &kafka::ConsumerClient::NAMES[1..]),
        ("style", reasons::Style::NAMES),
        ("action", sim::Action::NAMES),
        ("order", reasons::OrderCause::NAMES),
        ("protocol", reasons::Style::NAMES),
        ("format", analysis::key_file::Format::NAMES),
        ("read-as", analysis::key_file::Format::NAMES),
        ("skipped-as", analysis::key_file::Skip::NAMES),
        ("serializer-name", kafka::Serializer::NAMES),
    ];
    let named = families
        .iter()
        .flat_map(|(family, names)| names.iter().map(move |name| format!("{family}-{}", name.replace('.', "-"))));
    let quirks = analysis::key_file::Quirk::NAMES.iter();
    let named = named.chain(quirks.flat_map(|quirk| [true, false].map(|is_so| format!("answer-{quirk}-{is_so}"))));
    let traps = kafka::libraries::LIBRARIES.iter().flat_map(|library| library.trap);
    let named = named.chain(traps.map(|trap| format!("trap-{trap}")));
    let source: String = sources("src".as_ref()).replace("include_str!", "").split_whitespace().collect();
    let used =
        source.split("tr!(\"").skip(1).map(|rest| rest.split('"').next().unwrap().to_owned()).filter(|id| id != "id");
    assert_eq!(named.chain(used).filter(|id| !english.contains_key(id)).collect::<Vec<_>>(), [""; 0]);
}
