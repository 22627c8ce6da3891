//! An `expect.yaml` that holds many cases. Each row is turned into the document of an ordinary case.

mod calls;
mod each;
mod native;
mod row;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use row::Row;

use crate::base::diagnostic::{Diagnostic, Diagnostics, Source, Span, Spanned};
use crate::base::yaml;
use crate::base::yaml::{Decode, Fields, Node, mismatch};
use crate::case::SuiteResult;
use crate::case::spec::table::{CASE_KEYS, GUARD, POLICY, TABLE_KEYS};
use crate::case::spec::{CASE_FILE, case};
use crate::checks::Doubt;
use crate::workspace::{Fixture, RelPath};

/// What the rows of one file share.
#[derive(Debug)]
struct Table {
    folder: PathBuf,
    /// Its keys of a case, with `defaults` over them.
    base: Node,
    /// Tags are added to a row's, where another list is replaced.
    tags: Vec<Node>,
    /// The directory, without the files that belong to single rows.
    fixture: Fixture,
    /// The folders that hold its native tests.
    origins: Vec<PathBuf>,
}

/// A row before it knows its table.
struct Listed {
    name: String,
    /// Where it is written.
    span: Span,
    keys: Written,
    /// Its own file, for `each`.
    file: Fixture,
}

#[derive(Debug)]
enum Written {
    Row(Node),
    Call(calls::ListedCall),
    Native(Box<native::NativeRow>),
}

/// The rows of the case file `text` in `folder`, or `None` if that is no table.
pub fn rows(
    folder: &Path,
    text: &Arc<Source>,
    suite: &SuiteResult,
    doubts: &mut Vec<Doubt>,
) -> Option<Result<Vec<Row>, Vec<Diagnostic>>> {
    let mut problems = Diagnostics::default();
    let root = parse(text, &mut problems)?;
    let rows = read(folder, &root, suite, doubts, &mut problems);
    Some(problems.finish(rows))
}

fn parse(text: &Arc<Source>, problems: &mut Diagnostics) -> Option<Node> {
    // Most files are no tables, and are not parsed twice.
    TABLE_KEYS.iter().find(|key| text.text().contains(**key))?;
    yaml::parse(text, problems).filter(|root| TABLE_KEYS.iter().any(|key| root.get(key).is_some()))
}

fn read(
    folder: &Path,
    root: &Node,
    suite: &SuiteResult,
    doubts: &mut Vec<Doubt>,
    problems: &mut Diagnostics,
) -> Option<Vec<Row>> {
    case::Case::decode(root, problems)?;
    let kind = kind_of(root, problems)?;
    let mut base = Node::implied_map(&root.span, root.picked(&CASE_KEYS));
    if let Some(defaults) = root.get("defaults") {
        row::check_keys(defaults, problems)?;
        base = defaults.over(&base);
    }
    let own_file = Vec::from_iter(RelPath::parse(CASE_FILE));
    let unreadable = |error| Diagnostic::at(&root.span.source().span(0..0), format!("{error}"));
    let mut fixture = problems.keep(Fixture::scan(folder, &own_file).map_err(unreadable))?;
    let tests = match root.get("native") {
        Some(globs) => Some(native::TestFiles::find(globs, problems)?),
        None => None,
    };
    let of_calls = [&GUARD, &POLICY].into_iter().find(|calls| root.get(calls.key).is_some());
    let listed = match (root.get("each"), of_calls, &tests) {
        (Some(glob), ..) => each::rows(glob, root.get("rows"), &base, &mut fixture, problems)?,
        (_, Some(of_calls), _) => calls::rows(of_calls, kind, problems)?,
        (.., Some(tests)) => native::rows(tests, root.get("rows"), suite, doubts, problems)?,
        _ => named_rows(kind, problems)?,
    };
    if listed.is_empty() {
        problems.error(kind, "the table has no row", "add one, or remove the file");
    }
    refuse_repeats(&listed, problems);

    // No row sees the answers of another.
    for answer in listed.iter().filter_map(|row| row.answer_file(&base)) {
        fixture.remove(&answer);
    }
    let tags = root.get("tags").and_then(Node::items).unwrap_or_default().to_vec();
    let origins = tests.map(|tests| tests.folders).unwrap_or_default();
    let table = Arc::new(Table { folder: folder.to_owned(), base, tags, fixture, origins });
    Some(listed.into_iter().map(|listed| Row::new(&table, listed)).collect())
}

/// The value of the one key that makes the rows. Only `each` and `native` take `rows` beside it.
fn kind_of<'a>(root: &'a Node, problems: &mut Diagnostics) -> Option<&'a Node> {
    let is_kind = |key: &str| {
        let lists_its_own = root.get("each").or(root.get("native")).is_some();
        matches!(key, "stages" | "each" | "native" | "guard" | "policy")
            || (key == "rows" && !lists_its_own)
    };
    let mut kinds = root.entries()?.iter().filter(|(key, _)| is_kind(key));
    match (kinds.next(), kinds.next()) {
        (Some((first, _)), Some((second, _))) => {
            let message = format!("`{}` cannot stand beside `{}`", second.value, first.value);
            problems.error(
                second,
                message,
                "keep one, and move the other to a directory of its own",
            );
        }
        (Some((key, value)), None) if key.value != "stages" => return Some(value),
        _ => problems.error(
            &root.get("defaults")?.span,
            "`defaults` has no rows to apply to",
            "add `rows`, `each`, `native`, `guard` or `policy`, in place of any `stages`",
        ),
    }
    None
}

fn named_rows(rows: &Node, problems: &mut Diagnostics) -> Option<Vec<Listed>> {
    let entries =
        rows.entries().or_else(|| mismatch(rows, "a map of rows by their names", problems))?;
    for (name, _) in entries
        .iter()
        .filter(|(name, _)| name.split('/').any(|part| matches!(part.trim(), "" | "." | "..")))
    {
        problems.error(
            name,
            "this cannot be a row's name",
            "write words, with `/` only between them",
        );
    }
    let listed = |(name, keys): &(Spanned<String>, Node)| Listed {
        name: name.value.clone(),
        span: name.span.clone(),
        keys: Written::Row(keys.clone()),
        file: Fixture::default(),
    };
    Some(entries.iter().map(listed).collect())
}

fn refuse_repeats(rows: &[Listed], problems: &mut Diagnostics) {
    let mut names = HashSet::new();
    for row in rows.iter().filter(|row| !names.insert(&row.name)) {
        let help = "remove one of the two, or give it a `name`";
        problems.error(&row.span, format!("an earlier row is also called `{}`", row.name), help);
    }
}

impl Listed {
    fn answer_file(&self, base: &Node) -> Option<RelPath> {
        let Written::Row(keys) = &self.keys else { return None };
        let answer = |keys: &Node| RelPath::parse(keys.get("fix")?.get("after_file")?.text()?).ok();
        answer(keys).or_else(|| answer(base))
    }
}

/// Reports the keys of `map` that are not among `known`.
fn only_keys(map: &Node, known: &[&[&'static str]], problems: &mut Diagnostics) -> Option<()> {
    let mut fields = Fields::of(map, problems)?;
    fields.pass_over(&known.concat());
    let is_sound = fields.rest().is_empty();
    fields.finish();
    is_sound.then_some(())
}

/// Whether the `expect.yaml` in `folder` holds rows.
pub fn is_table(folder: &Path) -> bool {
    yaml::read_source(&folder.join(CASE_FILE))
        .is_ok_and(|text| parse(&text, &mut Diagnostics::default()).is_some())
}
