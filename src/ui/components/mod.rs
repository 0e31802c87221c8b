//! Small parts that show their props and emit actions. None of them reads the state.

mod attention;
mod button;
mod code_block;
mod edit;
mod fields;
mod figures;
mod icon;
mod marks;
mod serializer;
mod settings;
mod table;
mod text;

pub use attention::{Attention, Pick, use_attention};
pub use button::{Button, FileButton, Tabs};
pub use code_block::CodeBlock;
pub use edit::{Edit, KeptForms, Unapplied, use_edit, use_kept};
pub use fields::{Checkbox, Fold, Form, Options, Select, TextField, whole_number};
pub use figures::{BarChart, SpanRow, percent, ticks};
pub use icon::{Glyph, icon};
pub use marks::{RecordChip, WaitButton, badge, key_class, owner_class, remark};
pub use serializer::SerializerField;
pub use settings::{Setting, SettingsForm};
pub use table::{DataTable, Scroller, facts};
pub use text::{hint, paragraph};
