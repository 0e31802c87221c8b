//! The comparison or a part of it, with the way to change it.

use std::rc::Rc;
use yew::Callback;

#[derive(Clone, PartialEq)]
pub struct Part<T> {
    pub value: Rc<T>,
    pub onchange: Callback<T>,
}

impl<T> std::ops::Deref for Part<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: Clone + 'static> Part<T> {
    /// A handler that changes it.
    pub fn change<V>(&self, change: impl Fn(&mut T, V) + 'static) -> Callback<V> {
        let value = self.value.clone();
        self.onchange.reform(move |input| {
            let mut changed = T::clone(&value);
            change(&mut changed, input);
            changed
        })
    }

    /// A handler for one of its text fields.
    pub fn text(&self, field: fn(&mut T) -> &mut String) -> Callback<String> {
        self.change(move |value, text| *field(value) = text)
    }

    pub fn part<P: Clone + 'static>(&self, field: fn(&mut T) -> &mut P) -> Part<P> {
        let value = Rc::new(field(&mut T::clone(self)).clone());
        Part { value, onchange: self.change(move |whole, part| *field(whole) = part) }
    }
}
