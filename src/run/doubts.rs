//! Signs that a block's green means less than it seems to.

use crate::hooks::{Dialect, Firing};
use crate::machine::{Machine, RelPath};
use crate::outcome::{Fault, Field, FieldKind, Unreadable, Warning};
use crate::plan::profile::{Call, Check};
use crate::plan::{Block, Claim};
use crate::target::Checked;

/// Warnings about the fields that findings lack. If the block relies on one, it is an error.
pub fn about_fields(
    block: &Block,
    call: &Call<Check>,
    checked: &Checked,
) -> Result<Vec<Warning>, Fault> {
    let is_asked = |field: Field| {
        block.claims().any(|claim| matches!(claim, Claim::Reported(wanted, _) | Claim::Absent(wanted) if wanted.0.contains_key(&field)))
    };
    let doubt = |(field, unreadable): &(Field, Unreadable)| {
        // Without its severity every finding would quietly count as one that does not fail.
        let decides_failing = *field == Field::Severity && call.of.report.fails_on.is_some();
        let is_relied_on = field.kind() != FieldKind::Flag && (is_asked(*field) || decides_failing);
        if is_relied_on { Err(unreadable.clone().into()) } else { Ok(warning(unreadable)) }
    };
    let mut warnings = checked.unmapped.iter().map(doubt).collect::<Result<Vec<_>, Fault>>()?;
    if let Some(misplaced) = &checked.misplaced {
        // A `report` entry simply fails on such a finding, but an `absent` one would pass.
        if block.claims().any(
            |claim| matches!(claim, Claim::Absent(wanted) if wanted.0.contains_key(&Field::Quote)),
        ) {
            return Err(misplaced.clone().into());
        }
        warnings.push(warning(misplaced));
    }
    warnings.extend(checked.column_zero.iter().map(warning));
    Ok(warnings)
}

fn warning(unreadable: &Unreadable) -> Warning {
    Warning::Mapping(unreadable.clone())
}

/// An `absent` entry whose `file` is misspelt can never fail.
pub fn about_absent_files(block: &Block, machine: &Machine<'_>) -> Vec<Warning> {
    let doubt = |claim: &Claim| {
        let Claim::Absent(wanted) = claim else { return None };
        // A placeholder leads out of the project.
        let file = wanted.text(Field::File).filter(|file| !file.starts_with('<'))?;
        let place = RelPath::parse(file).ok()?.under(machine.layout().project());
        if place.exists() { None } else { Some(Warning::AbsentFile(file.to_owned())) }
    };
    block.claims().filter_map(doubt).collect()
}

/// A guard that does not find its key in the input lets anything through.
pub fn about_input(block: &Block, firing: &Firing, dialect: &dyn Dialect) -> Option<Warning> {
    let call = firing.call.as_ref().filter(|_| !firing.payload.contains_key("tool_input"))?;
    let lacking = dialect.lacking_keys(call);
    if lacking.is_empty() {
        return None;
    }
    Some(Warning::PartialCall {
        tool: call.tool.clone(),
        line: block.span.line(),
        lacking,
        agent: dialect.name(),
    })
}
