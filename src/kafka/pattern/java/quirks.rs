//! Corners where Java's answer comes from how its matcher is built. They are refused, as the engine would differ.

use crate::kafka::pattern::tree::{Anchor, Count, Node, UNBOUNDED};
use crate::kafka::pattern::{PatternError, unsupported};

pub fn check(tree: &Node) -> Result<(), PatternError> {
    if tree.has(&is_unreliable_look_behind) {
        return Err(unsupported("(?<=…*…*)"));
    }
    if tree.has(&stops_short_of_its_count) {
        return Err(unsupported("(^|…){2}"));
    }
    if tree.has(&commits_to_an_empty_round) {
        return Err(unsupported("(?>(|…)*)"));
    }
    let leaky = leaky_groups(tree);
    if reads_stale_capture(tree, &leaky, &mut Vec::new()) { Err(unsupported(r"(?>(…))?\1")) } else { Ok(()) }
}

/// Java demands this of a look-behind.
pub fn has_known_length(node: &Node) -> bool {
    match node {
        Node::Look { .. } => true,
        Node::BackReference { .. } => false,
        // A possessive repeat may have any body.
        Node::Atomic(inner) if matches!(**inner, Node::Repeat(..)) => inner.children().iter().all(has_known_length),
        Node::Repeat(body, count) if matches!(**body, Node::Group(..)) && !is_question(*count) && !is_rigid(body) => {
            false
        }
        _ => node.children().iter().all(has_known_length),
    }
}

fn is_question(count: Count) -> bool {
    (count.min, count.max) == (0, 1)
}

/// Whether it has only one way to match.
fn is_rigid(node: &Node) -> bool {
    match node {
        Node::Look { .. } => true,
        Node::Choice(_) => false,
        Node::Repeat(_, count) if count.min != count.max => false,
        _ => node.children().iter().all(is_rigid),
    }
}

/// Java adds up a look-behind's length in an `int`, which an open-ended repeat overflows, and counts `\X` as nothing.
fn is_unreliable_look_behind(node: &Node) -> bool {
    let Node::Look { body, behind: true, .. } = node else { return false };
    let is_grapheme = |node: &Node| matches!(node, Node::Choice(options) if options.len() == 1);
    let is_vast = |node: &Node| node.longest() > i32::MAX as usize / 2;
    // Java measures even what is repeated no times.
    let hides_vast = |node: &Node| matches!(node, Node::Repeat(each, Count { max: 0, .. }) if is_vast(each));
    let may_overflow = is_vast(body) || body.has(&hides_vast);
    body.has(&is_grapheme) || (may_overflow && !overflows_harmlessly(body))
}

/// One greedy `*` or `+` among single characters, as in `(?<!internal.*)`.
fn overflows_harmlessly(body: &Node) -> bool {
    let parts = if let Node::Sequence(parts) = body { parts } else { std::slice::from_ref(body) };
    let mut others = parts.iter().filter(|part| !matches!(part, Node::Set(_) | Node::Anchor(_)));
    match (others.next(), others.next()) {
        (Some(Node::Repeat(each, Count { max: UNBOUNDED, lazy: false, .. })), None) => matches!(**each, Node::Set(_)),
        _ => false,
    }
}

/// Java leaves a loop after a round that matched nothing, even below the minimum count. That shows only if the body
/// can be empty in some places but not in later ones.
fn stops_short_of_its_count(node: &Node) -> bool {
    let Node::Repeat(body, count) = node else { return false };
    let depends_on_place = |node: &Node| match node {
        Node::Anchor(anchor) => *anchor != Anchor::End,
        Node::Look { .. } | Node::Atomic(_) | Node::BackReference { .. } => true,
        _ => false,
    };
    let is_sometimes_empty = body.shortest() == 0 && body.longest() > 0 && !body.is_optional();
    count.min > 1 && is_sometimes_empty && !is_rigid(body) && body.has(&depends_on_place)
}

/// Where only the first match counts, engines disagree on a loop whose body tries nothing before something.
fn commits_to_an_empty_round(node: &Node) -> bool {
    let prefers_nothing = |node: &Node| match node {
        Node::Choice(options) => options.iter().rev().skip(1).any(|option| option.shortest() == 0),
        Node::Repeat(_, count) => count.lazy,
        _ => false,
    };
    let is_doubtful_loop = |node: &Node| match node {
        Node::Repeat(body, count) => count.max > 1 && body.shortest() == 0 && body.has(&prefers_nothing),
        _ => false,
    };
    let commits = match node {
        Node::Atomic(_) => true,
        Node::Look { body, .. } => !body.groups().is_empty(),
        _ => false,
    };
    commits && node.has(&is_doubtful_loop)
}

/// The groups in this very construct that keep their text when Java backtracks out of it.
fn leaked_by(node: &Node) -> Vec<usize> {
    match node {
        Node::Atomic(body) | Node::Look { body, .. } => body.groups(),
        Node::Repeat(body, _) if body.shortest() == 0 && body.longest() == 0 => body.groups(),
        Node::Repeat(body, count) if count.max > 1 && body.shortest() == 0 => body.groups(),
        Node::Repeat(body, count) if !is_question(*count) && is_rigid(body) => {
            body.children().iter().flat_map(Node::groups).collect()
        }
        _ => Vec::new(),
    }
}

fn leaky_groups(node: &Node) -> Vec<usize> {
    leaked_by(node).into_iter().chain(node.children().iter().flat_map(leaky_groups)).collect()
}

/// Whether a back-reference can reach a leaky group that is not `fresh`: sure to have just captured.
fn reads_stale_capture(node: &Node, leaky: &[usize], fresh: &mut Vec<usize>) -> bool {
    let fresh_before = fresh.len();
    let is_skippable = match node {
        Node::BackReference { group, .. } => return leaky.contains(group) && !fresh.contains(group),
        Node::Repeat(_, count) => (count.min, count.max) != (1, 1),
        Node::Look { behind, negated, .. } => *behind || *negated,
        Node::Choice(_) => true,
        _ => false,
    };
    for child in node.children() {
        if reads_stale_capture(child, leaky, fresh) {
            return true;
        }
        if is_skippable {
            fresh.truncate(fresh_before);
        }
    }
    if let Node::Group(_, Some(number)) = node {
        fresh.push(*number);
    }
    false
}
