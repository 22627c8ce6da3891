//! How the numbers of a hook's `log` are read.

use std::collections::BTreeMap;

use super::template::Templates;
use super::{Mapping, Reader, Records};
use crate::base::diagnostic::Diagnostics;
use crate::gate::spec::profile as spec;
use crate::workspace::Launch;

/// How one number comes from many records.
#[derive(Clone, Copy, Debug)]
pub enum Fold {
    First,
    Last,
    Sum,
}

#[derive(Debug)]
pub struct Log {
    pub launch: Launch,
    pub reader: Reader,
    pub values: BTreeMap<String, (Fold, Mapping)>,
}

impl Log {
    pub(super) fn compile(
        spec: &spec::Log,
        templates: &mut Templates<'_, '_>,
        problems: &mut Diagnostics,
    ) -> Option<Self> {
        let launch = templates.command(&spec.command, &[], problems).launch(&[]);
        let mut values = BTreeMap::new();
        for (name, value) in spec.values.iter() {
            let (fold, mapping) = match (&value.first, &value.last, &value.sum) {
                (Some(mapping), None, None) => (Fold::First, mapping),
                (None, Some(mapping), None) => (Fold::Last, mapping),
                (None, None, Some(mapping)) => (Fold::Sum, mapping),
                _ => {
                    problems.lacking(
                        value,
                        "a log value has one of `first`, `last` and `sum`",
                        "write it like {sum: $.caught}",
                    );
                    continue;
                }
            };
            values.extend(
                Mapping::compile(&mapping.0, problems)
                    .map(|mapping| (name.value.clone(), (fold, mapping))),
            );
        }
        let records = Records::compile(&spec.records, spec.require.as_ref(), problems)?;
        Some(Self { launch, reader: Reader::json(&spec.command.span, records), values })
    }
}
