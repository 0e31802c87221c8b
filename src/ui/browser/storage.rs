//! Text that outlasts the page. `gloo-storage` throws where storage is denied, and the page has to work without.

use gloo::utils::window;

/// A storage that cannot take even this much counts as absent, not as full.
const SMALL: usize = 10_000;

#[derive(Clone, Copy)]
pub enum Storage {
    Tab,
    Browser,
}

impl Storage {
    fn open(self) -> Option<web_sys::Storage> {
        match self {
            Self::Tab => window().session_storage().ok()?,
            Self::Browser => window().local_storage().ok()?,
        }
    }

    pub fn get(self, name: &str) -> Option<String> {
        self.open()?.get_item(&format!("partition-lab.{name}")).ok()?
    }

    /// False if the value is too large.
    pub fn set(self, name: &str, value: &str) -> bool {
        self.open().is_none_or(|storage| {
            storage.set_item(&format!("partition-lab.{name}"), value).is_ok() || value.len() < SMALL
        })
    }
}
