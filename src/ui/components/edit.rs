//! A form's own state. It outlasts the form's component, so that nothing typed is lost by looking elsewhere.

use crate::words::tr;
use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use yew::prelude::*;

/// The state of every form, by the form's name.
#[derive(Clone, Default)]
pub struct KeptForms(Rc<RefCell<BTreeMap<String, Rc<dyn Any>>>>);

impl PartialEq for KeptForms {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(Clone)]
struct Slot {
    forms: KeptForms,
    name: String,
    render: UseForceUpdateHandle,
}

impl Slot {
    fn get(&self) -> Option<Rc<dyn Any>> {
        self.forms.0.borrow().get(&self.name).cloned()
    }

    fn clear(&self) {
        self.forms.0.borrow_mut().remove(&self.name);
    }

    fn set(&self, state: Rc<dyn Any>) {
        self.forms.0.borrow_mut().insert(self.name.clone(), state);
        self.render.force_update();
    }
}

#[hook]
fn use_slot(name: String) -> Slot {
    let own = use_memo((), |()| KeptForms::default());
    let shared = use_context::<KeptForms>();
    Slot { forms: shared.unwrap_or_else(|| (*own).clone()), name, render: use_force_update() }
}

/// What a form shows: what is in force, or what has been typed over it.
#[derive(Clone)]
pub struct Edit<T> {
    value: Rc<T>,
    in_force: Rc<T>,
    slot: Slot,
}

/// An edit lasts only while what it was typed over stays in force. Applying it, an undo or a rewind ends it.
#[hook]
pub fn use_edit<T: PartialEq + 'static>(name: String, in_force: Rc<T>) -> Edit<T> {
    let slot = use_slot(name);
    let typed = slot.get().and_then(|kept| kept.downcast::<[Rc<T>; 2]>().ok()).filter(|kept| kept[0] == in_force);
    if typed.is_none() {
        slot.clear();
    }
    Edit { value: typed.map_or_else(|| in_force.clone(), |kept| kept[1].clone()), in_force, slot }
}

/// For a form that stands for nothing in the run.
#[hook]
pub fn use_kept<T: Default + PartialEq + 'static>(name: &'static str) -> Edit<T> {
    use_edit(name.into(), Rc::default())
}

impl<T> std::ops::Deref for Edit<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: Clone + PartialEq + 'static> Edit<T> {
    /// A handler that changes the form.
    pub fn change<V>(&self, change: impl Fn(&mut T, V) + 'static) -> Callback<V> {
        let edit = self.clone();
        Callback::from(move |input| {
            let mut value = (*edit.value).clone();
            change(&mut value, input);
            edit.set(value);
        })
    }

    pub fn set(&self, value: T) {
        self.slot.set(Rc::new([self.in_force.clone(), Rc::new(value)]));
    }

    /// A handler for one of its text fields.
    pub fn text(&self, field: fn(&mut T) -> &mut String) -> Callback<String> {
        self.change(move |form, text| *field(form) = text)
    }

    /// What it shows, for a handler to keep.
    pub fn shown(&self) -> Rc<T> {
        self.value.clone()
    }

    /// Goes back to what is in force. `None` while the form already shows that.
    pub fn discard(&self) -> Option<Callback<()>> {
        let slot = self.slot.clone();
        (self.value != self.in_force).then(|| Callback::from(move |()| slot.set(Rc::new(()))))
    }
}

#[derive(Properties, PartialEq)]
pub struct UnappliedProps {
    pub discard: Option<Callback<()>>,
}

/// Says that a form shows something that is not in force.
#[component]
pub fn Unapplied(UnappliedProps { discard }: &UnappliedProps) -> Html {
    let Some(discard) = discard else { return Html::default() };
    html! {
        <p class="unapplied">
            { tr!("unapplied") }
            { " " }
            <button type="button" class="link" onclick={discard.reform(drop)}>{ tr!("discard") }</button>
        </p>
    }
}
