//! A builder for Yew's virtual elements. Unlike `html!`, it adds almost no code per element to the download.

use super::lab::{self, Lab};
use super::words::Message;
use std::rc::Rc;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::Event;
use yew::virtual_dom::{Listener, ListenerKind, VTag};
use yew::{AttrValue, Html};

pub struct El(Box<Parts>);

struct Parts {
    tag: VTag,
    class: String,
}

/// What an element can hold.
pub trait Child {
    fn add_to(self, parent: El) -> El;
}

macro_rules! children {
    ($($type:ty),+) => {$(
        impl Child for $type {
            #[inline(never)]
            fn add_to(self, mut parent: El) -> El {
                parent.0.tag.add_child(self.into());
                parent
            }
        }
    )+};
}
children!(El, Html, Message, String, &str);

/// What an attribute can hold.
pub trait Text {
    fn set_on(self, element: El, name: &'static str) -> El;
}

macro_rules! texts {
    ($($type:ty),+) => {$(
        impl Text for $type {
            #[inline(never)]
            fn set_on(self, mut element: El, name: &'static str) -> El {
                element.0.tag.add_attribute(name, String::from(self));
                element
            }
        }
    )+};
}
texts!(Message, String, &String, &str);

/// An element from its tag and classes: `div.card.wide`.
#[inline(never)]
pub fn el(spec: &'static str) -> El {
    let (tag, classes) = spec.split_once('.').unwrap_or((spec, ""));
    El(Box::new(Parts { tag: VTag::new(tag), class: classes.replace('.', " ") }))
}

struct Handler(ListenerKind, Box<dyn Fn(Event)>);

impl Listener for Handler {
    fn kind(&self) -> ListenerKind {
        self.0.clone()
    }

    fn handle(&self, event: Event) {
        (self.1)(event);
    }

    fn passive(&self) -> bool {
        false
    }
}

impl El {
    #[inline(never)]
    pub fn class(mut self, class: &str) -> Self {
        self.0.class.extend([" ", class]);
        self
    }

    #[inline(never)]
    pub fn class_if(self, condition: bool, class: &str) -> Self {
        if condition { self.class(class) } else { self }
    }

    pub fn attr(self, name: &'static str, value: impl Text) -> Self {
        value.set_on(self, name)
    }

    #[inline(never)]
    pub fn flag(self, name: &'static str, present: bool) -> Self {
        if present { self.attr(name, "") } else { self }
    }

    /// An ARIA state.
    #[inline(never)]
    pub fn state(self, name: &'static str, on: bool) -> Self {
        self.attr(name, if on { "true" } else { "false" })
    }

    /// The accessible name, also shown as a tooltip.
    #[inline(never)]
    pub fn named(self, name: String) -> Self {
        self.attr("title", name.clone()).attr("aria-label", name)
    }

    #[inline(never)]
    pub fn property(mut self, name: &'static str, value: JsValue) -> Self {
        self.0.tag.add_property(name, value);
        self
    }

    /// Makes an input show this value, whatever has been typed.
    pub fn value(mut self, value: &str) -> Self {
        self.0.tag.set_value(Some(AttrValue::from(value.to_owned())));
        self
    }

    pub fn checked(mut self, checked: bool) -> Self {
        self.0.tag.set_checked(checked);
        self
    }

    /// An element with a new key is built afresh, which resets the fields in it.
    #[inline(never)]
    pub fn key(mut self, key: usize) -> Self {
        self.0.tag.key = Some(key.into());
        self
    }

    pub fn child(self, child: impl Child) -> Self {
        child.add_to(self)
    }

    /// An absent child keeps its place, so that its siblings keep their focus and text.
    #[inline(never)]
    pub fn maybe(self, child: Option<impl Child>) -> Self {
        if let Some(child) = child { self.child(child) } else { self.child(Html::default()) }
    }

    pub fn children(self, mut children: impl Iterator<Item = El>) -> Self {
        self.list(&mut || children.next())
    }

    #[inline(never)]
    fn list(self, next: &mut dyn FnMut() -> Option<El>) -> Self {
        self.child(std::iter::from_fn(next).map(Html::from).collect::<Html>())
    }

    #[inline(never)]
    pub fn listen(mut self, kind: ListenerKind, handler: Box<dyn Fn(Event)>) -> Self {
        self.0.tag.add_listener(Rc::new(Handler(kind, handler)));
        self
    }

    pub fn click(self, change: impl Fn(&mut Lab) + 'static) -> Self {
        self.on_click(Box::new(change))
    }

    #[inline(never)]
    fn on_click(self, change: Box<dyn Fn(&mut Lab)>) -> Self {
        self.listen(ListenerKind::onclick, Box::new(move |_| lab::update(&mut |lab| change(lab))))
    }

    /// Calls back with the field's text on `oninput` or `onchange`.
    #[inline(never)]
    pub fn on_text(self, kind: ListenerKind, change: Change) -> Self {
        self.listen(kind, Box::new(move |event| lab::update(&mut |lab| change(lab, &field_of(&event).value()))))
    }
}

pub type Change = Box<dyn Fn(&mut Lab, &str)>;

/// Selects and text areas are read as inputs, whose `value` they share.
pub fn field_of(event: &Event) -> web_sys::HtmlInputElement {
    JsValue::from(event.target()).unchecked_into()
}

impl From<El> for Html {
    #[inline(never)]
    fn from(element: El) -> Self {
        let Parts { mut tag, class } = *element.0;
        if !class.is_empty() {
            tag.add_attribute("class", class);
        }
        tag.into()
    }
}
