//! JSONPath queries and regular expressions, checked when they are compiled.

use serde_json::Value;
use serde_json_path::JsonPath;

use crate::base::diagnostic::{Diagnostics, Span};
use crate::base::yaml::Text;

/// The parser recurses, and backtracks, at each bracket.
const MOST_NESTING: usize = 8;

/// An RFC 9535 JSONPath and where it is written.
#[derive(Clone, Debug)]
pub struct Query {
    pub path: JsonPath,
    pub text: String,
    pub span: Span,
}

impl Query {
    pub fn compile(text: &str, span: &Span, problems: &mut Diagnostics) -> Option<Self> {
        let depths = text.chars().scan(0_usize, |depth, c| {
            *depth = depth.saturating_add_signed(
                isize::from("[(".contains(c)) - isize::from("])".contains(c)),
            );
            Some(*depth)
        });
        let parsed = match depths.max() {
            Some(depth) if depth > MOST_NESTING => {
                Err(format!("its brackets nest more than {MOST_NESTING} deep"))
            }
            _ => JsonPath::parse(text).map_err(|error| error.to_string()),
        };
        match parsed {
            Ok(path) => Some(Self { path, text: text.to_owned(), span: span.clone() }),
            Err(error) => {
                problems.error(
                    span,
                    format!("invalid JSONPath: {error}"),
                    "write one such as `$.findings[*]`, in quotes if it stands inside `{}` or `[]`",
                );
                None
            }
        }
    }

    pub fn of(text: &Text, problems: &mut Diagnostics) -> Option<Self> {
        Self::compile(text, &text.span, problems)
    }

    pub fn select<'a>(&self, value: &'a Value) -> Vec<&'a Value> {
        self.path.query(value).all()
    }
}
