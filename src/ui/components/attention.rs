//! What is selected and what a lesson points at, for whichever part of the page stands for it.

use super::Button;
use crate::explain::Subject;
use crate::lessons::Part;
use crate::ui::state::Action;
use crate::words::Text;
use std::rc::Rc;
use yew::prelude::*;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Attention {
    pub selected: Option<Subject>,
    /// A lesson's `focus`, and the subject that it names if it names one.
    pub spot: Option<Rc<str>>,
    pub spotted: Option<Subject>,
    /// The parts and settings that the step shows. `None` for everything.
    pub shown: Option<Vec<String>>,
}

impl Attention {
    pub fn is_on(&self, subject: Subject) -> bool {
        self.selected == Some(subject)
    }

    pub fn class(&self, subject: Subject) -> Classes {
        classes!(self.is_on(subject).then_some("selected"), (self.spotted == Some(subject)).then_some("spot"))
    }

    pub fn shows(&self, part: Part) -> bool {
        part.is_in(self.shown.as_deref())
    }

    /// What the step shows, if Why? is open on the very thing that the step is about.
    pub fn trimmed_to(&self) -> Option<&[String]> {
        self.shown.as_deref().filter(|_| self.selected == self.spotted)
    }

    /// For a control that lessons know by one of these names.
    pub fn spot(&self, names: &[&str]) -> Option<&'static str> {
        self.spot.as_deref().filter(|spot| names.contains(spot)).map(|_| "spot")
    }
}

#[hook]
pub fn use_attention() -> Attention {
    use_context::<Attention>().unwrap_or_default()
}

#[derive(Properties, PartialEq)]
pub struct PickProps {
    pub subject: Subject,
    #[prop_or_default]
    pub class: Classes,
    #[prop_or_default]
    pub label: Option<Text>,
    pub children: Html,
}

/// A button that makes something the subject of Why?.
#[component]
pub fn Pick(PickProps { subject, class, label, children }: &PickProps) -> Html {
    let (action, expanded) = (Action::from(*subject), use_attention().is_on(*subject));
    html! {
        <Button class={classes!("pick", class.clone())} label={label.clone()} {expanded} {action}>
            { children.clone() }
        </Button>
    }
}
