//! Signs that a block's green means less than it seems to.

use crate::diagnostic::code_list;
use crate::hooks::{Dialect, Firing};
use crate::machine::{Machine, RelPath};
use crate::outcome::{Doubt, DoubtKind, Fault, Field, FieldKind, Unreadable};
use crate::plan::profile::{Call, Check};
use crate::plan::{Block, Claim};
use crate::target::Checked;

/// Doubts about the fields that findings lack. If the block relies on one, it is an error.
pub fn about_fields(
    block: &Block,
    call: &Call<Check>,
    checked: &Checked,
) -> Result<Vec<Doubt>, Fault> {
    let is_asked = |field: Field| {
        block.claims().any(|claim| matches!(claim, Claim::Reported(wanted, _) | Claim::Absent(wanted) if wanted.0.contains_key(&field)))
    };
    let doubt = |(field, unreadable): &(Field, Unreadable)| {
        // Without its severity every finding would quietly count as one that does not fail.
        let decides_failing = *field == Field::Severity && call.of.report.fails_on.is_some();
        let is_relied_on = field.kind() != FieldKind::Flag && (is_asked(*field) || decides_failing);
        if is_relied_on { Err(unreadable.clone().into()) } else { Ok(about_mapping(unreadable)) }
    };
    let mut doubts = checked.unmapped.iter().map(doubt).collect::<Result<Vec<_>, Fault>>()?;
    if let Some(misplaced) = &checked.misplaced {
        // A `report` entry simply fails on such a finding, but an `absent` one would pass.
        if block.claims().any(
            |claim| matches!(claim, Claim::Absent(wanted) if wanted.0.contains_key(&Field::Quote)),
        ) {
            return Err(misplaced.clone().into());
        }
        doubts.push(about_mapping(misplaced));
    }
    doubts.extend(checked.column_zero.iter().map(about_mapping));
    Ok(doubts)
}

fn about_mapping(unreadable: &Unreadable) -> Doubt {
    DoubtKind::Mapping.because(&unreadable.message).at(&unreadable.profile)
}

/// An `absent` entry whose `file` is misspelt can never fail.
pub fn about_absent_files(block: &Block, machine: &Machine<'_>) -> Vec<Doubt> {
    let doubt = |claim: &Claim| {
        let Claim::Absent(wanted) = claim else { return None };
        // A placeholder leads out of the project.
        let file = wanted.text(Field::File).filter(|file| !file.starts_with('<'))?;
        let place = RelPath::parse(file).ok()?.under(machine.layout().project());
        let message = format!("`absent` names `{file}`, which the project does not have");
        if place.exists() { None } else { Some(DoubtKind::NoSuchFile.because(message)) }
    };
    block.claims().filter_map(doubt).collect()
}

/// A guard that does not find its key in the input lets anything through.
pub fn about_input(firing: &Firing, dialect: &dyn Dialect) -> Option<Doubt> {
    let call = firing.call.as_ref().filter(|_| !firing.payload.contains_key("tool_input"))?;
    let lacking = dialect.lacking_keys(call);
    if lacking.is_empty() {
        return None;
    }
    let (tool, lacking, agent) = (&call.tool, code_list(lacking), dialect.name());
    Some(
        DoubtKind::PartialCall
            .because(format!("the {tool} call lacks {lacking}, which {agent} always sends")),
    )
}
