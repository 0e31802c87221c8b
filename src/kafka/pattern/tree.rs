//! What a pattern means, whichever dialect it was written in.

use super::CharSet;

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Set(CharSet),
    Anchor(Anchor),
    Sequence(Vec<Node>),
    Choice(Vec<Node>),
    Repeat(Box<Node>, Count),
    /// Brackets, and the group's number if a back-reference could name it.
    Group(Box<Node>, Option<usize>),
    Atomic(Box<Node>),
    Look {
        body: Box<Node>,
        behind: bool,
        negated: bool,
    },
    BackReference {
        group: usize,
        ignore_case: bool,
    },
}

/// A name has one line, so every dialect's many anchors come down to these.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Anchor {
    Start,
    End,
    Boundary,
    NotBoundary,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Count {
    pub min: usize,
    pub max: usize,
    pub lazy: bool,
}

pub const UNBOUNDED: usize = usize::MAX;

impl Node {
    pub const EMPTY: Self = Self::Sequence(Vec::new());
    pub const NEVER: Self = Self::Set(CharSet::NONE);

    pub fn sequence(parts: Vec<Self>) -> Self {
        <[Self; 1]>::try_from(parts).map_or_else(Self::Sequence, |[only]| only)
    }

    pub fn choice(options: Vec<Self>) -> Self {
        <[Self; 1]>::try_from(options).map_or_else(Self::Choice, |[only]| only)
    }

    pub fn children(&self) -> &[Self] {
        match self {
            Self::Set(_) | Self::Anchor(_) | Self::BackReference { .. } => &[],
            Self::Sequence(children) | Self::Choice(children) => children,
            Self::Repeat(body, _) | Self::Group(body, _) | Self::Atomic(body) | Self::Look { body, .. } => {
                std::slice::from_ref(body)
            }
        }
    }

    /// Whether it or anything in it passes the test.
    pub fn has(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        test(self) || self.children().iter().any(|child| child.has(test))
    }

    /// The numbers of its capturing groups, in the order that they open.
    pub fn groups(&self) -> Vec<usize> {
        let mut groups = Vec::new();
        if let Self::Group(_, Some(number)) = self {
            groups.push(*number);
        }
        groups.extend(self.children().iter().flat_map(Self::groups));
        groups
    }

    /// No match is shorter than this.
    pub fn shortest(&self) -> usize {
        match self {
            Self::Set(_) => 1,
            Self::Anchor(_) | Self::Look { .. } | Self::BackReference { .. } => 0,
            Self::Sequence(parts) => parts.iter().map(Self::shortest).fold(0, usize::saturating_add),
            Self::Choice(options) => options.iter().map(Self::shortest).min().unwrap_or(0),
            Self::Repeat(body, count) => body.shortest().saturating_mul(count.min),
            Self::Group(body, _) | Self::Atomic(body) => body.shortest(),
        }
    }

    /// No match is longer than this.
    pub fn longest(&self) -> usize {
        match self {
            Self::Set(_) => 1,
            Self::Anchor(_) | Self::Look { .. } => 0,
            Self::BackReference { .. } => UNBOUNDED,
            Self::Sequence(parts) => parts.iter().map(Self::longest).fold(0, usize::saturating_add),
            Self::Choice(options) => options.iter().map(Self::longest).max().unwrap_or(0),
            Self::Repeat(body, count) => body.longest().saturating_mul(count.max),
            Self::Group(body, _) | Self::Atomic(body) => body.longest(),
        }
    }

    /// Whether it is sure to match the empty string, wherever it stands.
    pub fn is_optional(&self) -> bool {
        match self {
            Self::Sequence(parts) => parts.iter().all(Self::is_optional),
            Self::Choice(options) => options.iter().any(Self::is_optional),
            Self::Repeat(body, count) => count.min == 0 || body.is_optional(),
            Self::Group(body, _) => body.is_optional(),
            _ => false,
        }
    }
}
