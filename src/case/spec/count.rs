//! How many findings an entry of `report` wants.

use schemars::json_schema;

use crate::base::diagnostic::Diagnostics;
use crate::base::yaml::{Decode, Node, mismatch, named_schema};
use crate::checks::Count;

#[derive(Debug)]
pub struct WrittenCount(pub Count);

impl Decode for WrittenCount {
    fn decode(node: &Node, problems: &mut Diagnostics) -> Option<Self> {
        let Some(range) =
            node.text().filter(|text| text.contains(['<', '>']) || text.contains(".."))
        else {
            return usize::decode(node, problems).map(|number| Self(Count::exactly(number)));
        };
        let count = range.split(',').try_fold(Count::SOME, |so_far, part| {
            let part = bound(part.trim())?;
            Some(Count { least: so_far.least.max(part.least), most: so_far.most.min(part.most) })
        });
        let count = count.filter(|count| count.least <= count.most).map(Self);
        count.or_else(|| {
            mismatch(
                node,
                "a number, or a range with room for a finding, such as \">=1\" or 2..4",
                problems,
            )
        })
    }
}

fn bound(text: &str) -> Option<Count> {
    let number = |text: &str| text.trim().parse::<usize>().ok();
    if let Some((least, most)) = text.split_once("..") {
        return Some(Count {
            least: number(least).filter(|least| *least > 0)?,
            most: number(most)?,
        });
    }
    let (sign, limit) = text.split_at(text.find(|c| !"<>=".contains(c))?);
    let limit = number(limit)?;
    Some(match sign {
        ">=" if limit > 0 => Count { least: limit, ..Count::SOME },
        ">" => Count { least: limit.checked_add(1)?, ..Count::SOME },
        "<=" => Count { most: limit, ..Count::SOME },
        "<" => Count { most: limit.checked_sub(1)?, ..Count::SOME },
        _ => return None,
    })
}

named_schema!("Count" for WrittenCount, |_| {
    json_schema!({"type": ["integer", "string"], "minimum": 1, "pattern": "^ *([<>]|[0-9]+ *[.][.])", "examples": [2, ">=1", "2..4"]})
});
