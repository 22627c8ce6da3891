//! Places in the user's files, and problems that point at them.

mod note;
mod path;
mod problem;
mod source;
mod wording;

pub use note::{Label, Note};
pub use path::{parent_of, relative, shortest, tidy};
pub use problem::{Diagnostic, Diagnostics, Excerpt};
pub use source::{Placed, Source, Span, Spanned};
pub use wording::{clip, code_list, count, is_near_miss, nearest, printable, quoted, suggestion};
