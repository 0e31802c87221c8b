//! Text that outlasts the page. `gloo-storage` throws where storage is denied, and the page has to work without.

use gloo::utils::window;
use std::cell::RefCell;

/// Of what the browser would not take, the oldest is forgotten beyond this.
const MOST_HELD_BYTES: usize = 64 << 20;

thread_local! {
    /// What the browser would not take. It lasts as long as the page.
    static HELD: RefCell<Vec<(Storage, String, String)>> = const { RefCell::new(Vec::new()) };
}

#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    Tab,
    Browser,
}

fn key(name: &str) -> String {
    format!("partition-lab.{name}")
}

impl Storage {
    fn open(self) -> Option<web_sys::Storage> {
        match self {
            Self::Tab => window().session_storage().ok()?,
            Self::Browser => window().local_storage().ok()?,
        }
    }

    pub fn get(self, name: &str) -> Option<String> {
        let held = HELD.with_borrow(|held| held.iter().find(|item| item.0 == self && item.1 == name).cloned());
        held.map(|(.., value)| value).or_else(|| self.open()?.get_item(&key(name)).ok()?)
    }

    /// False if the storage is full or denied, so that the value will be gone with the page.
    pub fn set(self, name: &str, value: &str) -> bool {
        self.release(name);
        let is_stored = self.open().is_some_and(|storage| storage.set_item(&key(name), value).is_ok());
        if !is_stored {
            HELD.with_borrow_mut(|held| {
                held.push((self, name.into(), value.into()));
                while held.iter().map(|(.., value)| value.len()).sum::<usize>() > MOST_HELD_BYTES {
                    held.remove(0);
                }
            });
        }
        is_stored
    }

    pub fn remove(self, name: &str) {
        self.release(name);
        self.open().inspect(|storage| _ = storage.remove_item(&key(name)));
    }

    fn release(self, name: &str) {
        HELD.with_borrow_mut(|held| held.retain(|item| item.0 != self || item.1 != name));
    }
}
