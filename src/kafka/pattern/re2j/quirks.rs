//! RE2/J takes a common first letter out of a choice's options, and in doing so mistakes `A` for `[Aa]` or `(?i:a)`.
//! Which of the two it keeps depends on its optimizer, so a choice that could meet this is refused.

use crate::kafka::pattern::tree::Node;
use crate::kafka::pattern::{CharSet, PatternError, unsupported};

pub fn check(tree: &Node) -> Result<(), PatternError> {
    let is_confused = |node: &Node| matches!(node, Node::Choice(_)) && confuses_case(&options(&[node]));
    if tree.has(&is_confused) { Err(unsupported("[Aa]…|A…")) } else { Ok(()) }
}

/// The ways through these parts, each as a flat list. Only a choice that is the whole of them is opened.
fn options<'a>(parts: &[&'a Node]) -> Vec<Vec<&'a Node>> {
    match parts {
        [Node::Choice(inner)] => inner.iter().flat_map(|option| options(&flatten(option))).collect(),
        _ => vec![parts.to_vec()],
    }
}

fn flatten(node: &Node) -> Vec<&Node> {
    if let Node::Sequence(parts) = node { parts.iter().flat_map(flatten).collect() } else { vec![node] }
}

fn confuses_case(all: &[Vec<&Node>]) -> bool {
    let heads: Vec<Option<CharSet>> = all.iter().map(|option| option.first().and_then(|first| head(first))).collect();
    for (index, option) in all.iter().enumerate() {
        let Some(first) = heads[index].filter(|first| !heads[..index].contains(&Some(*first))) else { continue };
        let alike = all.iter().zip(&heads).filter(|(_, head)| **head == Some(first));
        let tails: Vec<_> = alike.flat_map(|(option, _)| options(&option[1..])).collect();
        let is_shared = heads[index + 1..].contains(&Some(first));
        let is_capital = first.only().is_some_and(|letter| letter.is_ascii_uppercase());
        if is_capital && heads.contains(&Some(first.in_either_case())) && (is_shared || !starts_with_word(option)) {
            return true;
        }
        if is_shared && confuses_case(&tails) {
            return true;
        }
    }
    false
}

/// Plain characters in a row are one piece to RE2/J, which it does not mistake for a letter.
fn starts_with_word(option: &[&Node]) -> bool {
    let [Node::Set(_), Node::Set(second), ..] = option else { return false };
    second.only().is_some_and(|next| next.is_ascii_alphabetic())
}

/// The characters of the first piece that RE2/J could take out of the node.
fn head(node: &Node) -> Option<CharSet> {
    match node {
        Node::Set(set) => Some(*set),
        Node::Repeat(body, count) if count.min == count.max => head(body),
        Node::Sequence(parts) => parts.iter().find(|part| **part != Node::EMPTY).and_then(head),
        Node::Choice(options) => options.iter().try_fold(CharSet::NONE, |set, option| Some(set | head(option)?)),
        _ => None,
    }
}
