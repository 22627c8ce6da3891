//! Doubts about a check's findings, and about whether the gate read the file.

use std::collections::HashSet;

use super::output;
use crate::checks::laws::reads::Reads;
use crate::checks::{Block, Claim, Doubt, DoubtKind, Law, Mismatch, Observation, Recheck};
use crate::gate::profile::{Check, Fix, GateCall};
use crate::gate::target::{Checked, Whereabouts};
use crate::gate::{Fault, Field, FieldKind, Finding, Tally, Unreadable};

const UNKNOWN_UNIT: &str = "the log has no `columnKind`, and a finding's line has letters outside ASCII; \
    write what its columns count as `positions.unit`";

/// Doubts about the fields that findings lack. If the block relies on one, it is an error.
pub fn about_fields(
    block: &Block,
    call: &GateCall<Check>,
    checked: &Checked,
    of_check: &[Claim],
) -> Result<Vec<Doubt>, Fault> {
    let is_asked = |field: Field| block.entries().any(|wanted| wanted.0.contains_key(&field));
    let doubt = |(field, unreadable): &(Field, Unreadable)| {
        // Without its severity every finding would quietly count as one that does not fail.
        let decides_failing = *field == Field::Severity && call.of.report.fails_on.is_some();
        let is_relied_on = field.kind() != FieldKind::Flag && (is_asked(*field) || decides_failing);
        if is_relied_on {
            Err(unreadable.clone().into())
        } else {
            Ok(output::about_mapping(unreadable))
        }
    };
    let mut doubts = checked.unmapped.iter().map(doubt).collect::<Result<Vec<_>, Fault>>()?;
    if let Some(misplaced) = &checked.misplaced {
        // A `report` entry simply fails on such a finding, but an `absent` one would pass.
        if block.denied().any(|wanted| wanted.0.contains_key(&Field::Quote)) {
            return Err(misplaced.clone().into());
        }
        doubts.push(output::about_mapping(misplaced));
    }
    let is_placed = [Field::Column, Field::EndColumn, Field::Quote].into_iter().any(is_asked);
    if checked.has_unknown_unit && is_placed {
        doubts.push(DoubtKind::Mapping.because(UNKNOWN_UNIT));
    }
    doubts.extend(checked.oddities.iter().map(output::of_oddity));
    doubts.extend(about_other_files(block.claims().chain(of_check), call, checked));
    // The check after a fix repeats the case's own check, which has answered for these.
    doubts.retain(|doubt| {
        !of_check.iter().any(|claim| matches!(claim, Claim::Doubted(kind) if *kind == doubt.kind))
    });
    Ok(doubts)
}

/// The first finding in another file, and the first in no file, that the case does not name.
fn about_other_files<'c>(
    claims: impl Iterator<Item = &'c Claim>,
    call: &GateCall<Check>,
    checked: &Checked,
) -> Vec<Doubt> {
    let named: HashSet<_> = claims
        .filter_map(|claim| {
            if let Claim::Reported(wanted, _) = claim { wanted.text(Field::File) } else { None }
        })
        .collect();
    let first = |place: Whereabouts| {
        let there = checked.astray.iter().filter(|(_, whereabouts)| *whereabouts == place);
        there
            .filter_map(|(finding, _)| finding.text(Field::File))
            .find(|file| !named.contains(file))
    };
    let elsewhere = first(Whereabouts::Elsewhere).map(|file| {
        DoubtKind::OtherFile
            .because(format!("a finding is in `{file}`, and the case is about `{}`", call.path))
    });
    let nowhere = first(Whereabouts::Nowhere).map(|file| {
        DoubtKind::NoSuchFile.because(format!("a finding is in `{file}`, which does not exist"))
    });
    elsewhere.into_iter().chain(nowhere).collect()
}

/// `failing: 0` holds of a rule that only warns, whatever the rule does.
pub fn about_warnings(block: &Block, rules: &[String], checked: &Checked) -> Option<Doubt> {
    let relies_on_none =
        block.claims().any(|claim| matches!(claim, Claim::Count(Tally::Failing, 0)));
    let sees_them = block.claims().any(|claim| {
        matches!(claim, Claim::Count(Tally::Reporting, _) | Claim::Exact(_) | Claim::Reported(..))
    });
    let finding = checked
        .findings
        .of(Tally::Reporting)
        .next()
        .filter(|_| !rules.is_empty() && relies_on_none && !sees_them)?;
    Some(DoubtKind::OnlyReported.because(format!(
        "the rule under test does fire, with a finding that does not fail: {finding}"
    )))
}

/// Where `reads` is no law, its breach is a doubt.
pub fn about_reading(seen: &Observation) -> Option<Doubt> {
    let Err(Mismatch::Broken(how)) = Reads.judge(seen) else { return None };
    Some(DoubtKind::Unread.because(how.message))
}

/// A syntax error is counted like any finding, and so can stand in for the one that was meant.
pub fn about_syntax(block: &Block, checked: &Checked) -> Option<Doubt> {
    let own = checked.unparsed.iter().filter(|finding| checked.findings.list.contains(finding));
    let finding = first_unnamed(own, &Vec::from_iter(block.claims()))?;
    Some(DoubtKind::Unparsed.because(format!("the file does not parse: {finding}")))
}

/// One syntax error can give several findings. To name one of them speaks for its whole file.
pub fn first_unnamed<'f>(
    mut unparsed: impl Iterator<Item = &'f Finding> + Clone,
    claims: &[&Claim],
) -> Option<&'f Finding> {
    let is_named = |finding: &&Finding| {
        claims.iter().filter_map(|claim| claim.entry()).any(|wanted| finding.meets(wanted))
    };
    let named: HashSet<_> =
        unparsed.clone().filter(is_named).map(|finding| finding.text(Field::File)).collect();
    unparsed.find(|finding| !named.contains(&finding.text(Field::File)))
}

/// A fix that changed nothing may never have had the rule which the check's `args` switch on.
pub fn about_idle_fix(call: &GateCall<Fix>, check: &Recheck) -> Option<Doubt> {
    let GateCall { of, path, launch, .. } = &check.call;
    let usual = of.command.launch(&[("path", &[path.to_string()])]).args;
    let lacking =
        launch.args.iter().find(|arg| !usual.contains(arg) && !call.launch.args.contains(arg))?;
    (!call.has_own_args
        && check.passes.is_none()
        && check.claims.iter().any(Claim::expects_findings))
    .then(|| {
        DoubtKind::FixArgs
            .because(format!("the fix changed nothing, but ran without the check's `{lacking}`"))
    })
}
