//! Makes a tree cheaper to match, mostly by using the limit on a name's length.

use super::tree::{Count, Node, UNBOUNDED};
use crate::kafka::names::MAX_NAME_LENGTH;

pub fn simplify(tree: Node) -> Node {
    let is_referenced =
        |number: &usize| tree.has(&|node| matches!(node, Node::BackReference { group, .. } if group == number));
    let referenced = tree.groups().into_iter().filter(is_referenced).collect();
    Simplifier { referenced }.node(tree, false)
}

struct Simplifier {
    referenced: Vec<usize>,
}

impl Simplifier {
    /// `ordered` says that only the node's first match counts, so the order in which it tries them must be kept.
    fn node(&self, node: Node, ordered: bool) -> Node {
        let simple = match node {
            Node::Sequence(parts) => sequence(self.each(parts, ordered), ordered),
            Node::Choice(options) => choice(self.each(options, ordered)),
            Node::Repeat(body, count) => repeat(self.node(*body, ordered), count, ordered),
            Node::Group(body, Some(number)) if self.referenced.contains(&number) => {
                Node::Group(Box::new(self.node(*body, ordered)), Some(number))
            }
            Node::Group(body, _) => self.node(*body, ordered),
            Node::Atomic(body) => match self.node(*body, true) {
                simple @ (Node::Set(_) | Node::Atomic(_)) => simple,
                simple => Node::Atomic(Box::new(simple)),
            },
            Node::Look { body, behind, negated } => {
                let captures = body.groups().iter().any(|number| self.referenced.contains(number));
                Node::Look { body: Box::new(self.node(*body, captures)), behind, negated }
            }
            Node::Set(_) | Node::Anchor(_) | Node::BackReference { .. } => node,
        };
        if simple.shortest() > MAX_NAME_LENGTH { Node::NEVER } else { simple }
    }

    fn each(&self, nodes: Vec<Node>, ordered: bool) -> Vec<Node> {
        nodes.into_iter().map(|node| self.node(node, ordered)).collect()
    }
}

fn sequence(parts: Vec<Node>, ordered: bool) -> Node {
    let mut joined = Vec::new();
    for part in parts {
        match (joined.last_mut(), part) {
            (_, Node::Sequence(inner)) => joined.extend(inner),
            (Some(Node::Repeat(previous, before)), Node::Repeat(body, count)) if !ordered && *previous == body => {
                let sum = Count { min: before.min + count.min, max: before.max.saturating_add(count.max), ..*before };
                joined.pop();
                joined.push(repeat(*body, sum, ordered));
            }
            (_, part) => joined.push(part),
        }
    }
    Node::sequence(joined)
}

fn choice(options: Vec<Node>) -> Node {
    let mut joined = Vec::new();
    for option in options {
        match (joined.last_mut(), option) {
            (Some(Node::Set(previous)), Node::Set(set)) => *previous = *previous | set,
            (_, option) => joined.push(option),
        }
    }
    Node::choice(joined)
}

fn repeat(body: Node, mut count: Count, ordered: bool) -> Node {
    if body.longest() == 0 {
        return if count.min == 0 { Node::EMPTY } else { body };
    }
    // Any further round either matches nothing or runs past the end of the name.
    let most_rounds = MAX_NAME_LENGTH / body.shortest().max(1);
    count.min = count.min.min(most_rounds + 1);
    if count.max > most_rounds {
        count.max = UNBOUNDED;
        if !ordered && body.is_optional() {
            count.min = count.min.min(1);
        }
    }
    match body {
        _ if count.max == 0 => Node::EMPTY,
        _ if (count.min, count.max) == (1, 1) => body,
        Node::Repeat(inner, each) if !ordered && leaves_no_gap(each, count) => {
            let product = Count { min: each.min * count.min, max: each.max.saturating_mul(count.max), ..each };
            repeat(*inner, product, ordered)
        }
        _ => Node::Repeat(Box::new(body), count),
    }
}

/// Whether a repeat of a repeat allows every total between its least and its most. `(a{2})*` does not.
fn leaves_no_gap(each: Count, rounds: Count) -> bool {
    rounds.min == rounds.max || each.min * (rounds.min + 1) <= each.max.saturating_mul(rounds.min).saturating_add(1)
}
