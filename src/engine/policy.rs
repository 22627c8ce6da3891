//! The rows of `policy` tables. Claude Code decides their calls first, many to one process, and each
//! row's own trial is then given its answer.

use super::{Engine, Trial, Warning};
use crate::agents::Answer;
use crate::case::Case;
use crate::checks::BlockId;
use crate::gate::Fault;
use crate::workspace::Sharing;

/// Each job gets an equal share of the rows, within these bounds. A start costs as much as ten rows.
const FEWEST_ROWS: usize = 25;
const MOST_ROWS: usize = 200;

/// A trial for each of `cases`, which are of one suite. It is `None` if the run ended before the row's turn.
pub fn execute(engine: &Engine, cases: &[&Case]) -> Vec<Option<Trial>> {
    let share = cases.len().div_ceil(engine.jobs().max(1)).clamp(FEWEST_ROWS, MOST_ROWS);
    let mut groups = Vec::<Vec<usize>>::new();
    for (index, case) in cases.iter().enumerate() {
        let has_room =
            |group: &&mut Vec<usize>| group.len() < share && can_share(cases[group[0]], case);
        match groups.iter_mut().find(has_room).filter(|_| engine.options.may_batch()) {
            Some(group) => group.push(index),
            None => groups.push(vec![index]),
        }
    }
    let run = |group: &Vec<usize>| {
        together(engine, &Vec::from_iter(group.iter().map(|index| cases[*index])))
    };
    let mut trials = Vec::from_iter(cases.iter().map(|_| None));
    for (group, own) in groups.iter().zip(engine.meanwhile(&groups, run)) {
        for (index, trial) in group.iter().zip(own.into_iter().flatten()) {
            trials[*index] = trial;
        }
    }
    trials
}

fn can_share(a: &Case, b: &Case) -> bool {
    let kind = |case: &Case| {
        let has_steps = case.stages.iter().any(|stage| !stage.steps.is_empty());
        let surroundings = case.variation().filter(|variation| !variation.changes_only_the_call());
        Some((
            case.question().filter(|_| !has_steps)?.session_kind(),
            case.git.is_some(),
            surroundings,
        ))
    };
    kind(a).is_some() && kind(a) == kind(b) && a.setup == b.setup
}

fn together(engine: &Engine, rows: &[&Case]) -> Vec<Option<Trial>> {
    let mut answers = shared_answers(engine, rows);
    // The last row has had the most others before it.
    let sample = answers.iter().enumerate().rfind(|(index, answer)| *index > 0 && answer.is_some());
    let differs = |(index, shared): &(usize, &Option<Answer>)| {
        engine.answer_alone(rows[*index]).ok().map(|alone| alone.decision)
            != shared.as_ref().map(|shared| shared.decision)
    };
    let witness =
        sample.filter(differs).map(|(index, _)| index).filter(|_| engine.interrupt().is_none());
    answers.truncate(if witness.is_some() { 0 } else { rows.len() });
    answers.resize(rows.len(), None);
    let mut trials =
        engine.meanwhile(Vec::from_iter(rows.iter().zip(answers)), |(row, answer)| match answer {
            Some(answer) => {
                Trial { batch: Some(rows.len()), ..engine.execute_given(row, Some(&answer)) }
            }
            None => engine.execute(row),
        });
    if let Some(trial) = witness.and_then(|index| trials[index].as_mut()) {
        trial.warn([Warning::BatchDiffers]);
    }
    trials
}

/// Answers for the first of `rows`. One that is missing is left to its row alone.
fn shared_answers(engine: &Engine, rows: &[&Case]) -> Vec<Option<Answer>> {
    let mut answers = Vec::new();
    while let rest @ [first, _, ..] = &rows[answers.len()..] {
        engine.prepare(first);
        let turn = engine.turn(&first.suite, Sharing::Batch);
        match engine
            .at_block_in(first, &turn, BlockId(0), |executor| engine.ask_agent(executor, rest))
        {
            // What hooks keep in `/tmp` cannot be taken back between rows.
            _ if turn.is_void() || engine.interrupt().is_some() => break,
            Ok(given) => answers.extend(given.into_iter().map(Result::ok)),
            Err(Fault::NoAgent | Fault::Agent(_)) => break,
            Err(_) => answers.push(None),
        }
    }
    answers
}
