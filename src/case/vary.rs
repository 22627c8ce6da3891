//! Makes a variation of a case, with its expectations changed to match.

use super::{Case, Step, Varied};
use crate::agents::hooks::Installation;
use crate::base::yaml::Node;
use crate::checks::{Action, Channel, Claim, FileTest, TextTest};
use crate::gate::{Field, FieldValue, Finding};
use crate::workspace::{Edit, EditKind, RelPath, Root, TreePath, Variation};

impl Case {
    /// The case in `variation`, or `None` if that would change nothing.
    pub(super) fn into_varied(self, variation: Variation) -> Option<Self> {
        if variation == Variation::Installed {
            return self.installed();
        }
        let suits =
            |path: &RelPath| self.first_text(path).is_some_and(|text| variation.suits(path, &text));
        let varied = Varied {
            files: self.content_paths().filter(suits).collect(),
            ..Varied::new(variation)
        };
        let mut case = self;
        match variation {
            Variation::CLocale => case
                .setup
                .env
                .extend(["LANG", "LC_ALL"].map(|name| (name.to_owned(), "C".to_owned()))),
            Variation::OddPath => {}
            _ if varied.files.is_empty() => return None,
            _ => {}
        }
        for stage in &mut case.stages {
            for step in &mut stage.steps {
                if let Step::Write(edit) = &mut step.value {
                    varied.edit(edit);
                }
            }
            for block in &mut stage.blocks {
                if let Action::Hook(firing) = &mut block.action
                    && let Some(edit) = &mut firing.edit
                {
                    varied.edit(edit);
                }
                block.assertions.retain(|assertion| varied.keeps(&assertion.claim));
                let checked =
                    if let Action::Check(call) = &block.action { Some(&call.path) } else { None };
                for assertion in &mut block.assertions {
                    varied.claim(&mut assertion.claim, checked);
                }
            }
        }
        Some(Self { varied: Some(varied), ..case })
    }

    fn installed(self) -> Option<Self> {
        let plugin = self.suite.plugin.as_ref().filter(|_| self.agent.is_native())?;
        self.blocks().find_map(|block| block.action.firing())?;
        let version =
            plugin.manifest.values("version").first().and_then(Node::string).unwrap_or("unknown");
        let installation = Installation {
            plugin: Some(plugin.as_installed(version)),
            ..self.suite.installation.clone()
        };
        let varied =
            Varied { installation: Some(installation.into()), ..Varied::new(Variation::Installed) };
        Some(Self { varied: Some(varied), ..self })
    }

    /// The files that the gate is asked about. Its config files are left as they are.
    fn content_paths(&self) -> impl Iterator<Item = RelPath> {
        self.blocks().flat_map(|block| {
            let own = match &block.action {
                Action::Check(call) => Some(call.path.clone()),
                Action::Fix(call, _) => Some(call.path.clone()),
                Action::Hook(firing) => firing.edit.as_ref().map(|edit| edit.path.clone()),
                _ => None,
            };
            let reported = block.claims().filter_map(|claim| {
                if let Claim::Reported(wanted, _) = claim {
                    RelPath::parse(wanted.text(Field::File)?).ok()
                } else {
                    None
                }
            });
            own.into_iter().chain(reported)
        })
    }

    /// The text with which a file starts out: the fixture's, or that of the first write.
    fn first_text(&self, path: &RelPath) -> Option<String> {
        let steps =
            self.stages.iter().flat_map(|stage| &stage.steps).filter_map(|step| {
                if let Step::Write(edit) = &step.value { Some(edit) } else { None }
            });
        let edits = self.blocks().filter_map(|block| {
            if let Action::Hook(firing) = &block.action { firing.edit.as_ref() } else { None }
        });
        let mut written = steps.chain(edits).filter_map(|edit| {
            if let EditKind::Content(text) = &edit.kind {
                (edit.path == *path).then(|| text.clone())
            } else {
                None
            }
        });
        self.setup
            .bytes_of(path)
            .and_then(|bytes| String::from_utf8(bytes).ok())
            .filter(|text| !text.contains('\0'))
            .or_else(|| written.next())
    }
}

impl Varied {
    fn has(&self, path: &TreePath) -> bool {
        path.root == Root::Project && self.files.contains(&path.path)
    }

    fn edit(&self, edit: &mut Edit) {
        let variation = self.variation;
        match &mut edit.kind {
            _ if !self.files.contains(&edit.path) => {}
            EditKind::Content(text) => *text = variation.whole(text),
            EditKind::Append(text) => *text = variation.passage(text),
            EditKind::Replace { old, new } => {
                (*old, *new) = (variation.passage(old), variation.passage(new))
            }
        }
    }

    /// Raw reports and whole outputs may rightly differ with the bytes: they hold offsets and quotes.
    fn keeps(&self, claim: &Claim) -> bool {
        let is_raw = matches!(
            claim,
            Claim::Json(..) | Claim::Text(Channel::Stdout | Channel::Stderr, TextTest::Equals(_))
        );
        // A number in a text may be a line's, and a block's name may count the blocks before it.
        let may_shift = match claim {
            Claim::Text(_, TextTest::Names(phrase) | TextTest::Omits(phrase)) => {
                phrase.text.contains(|c: char| c.is_ascii_digit())
            }
            Claim::Text(..) => true,
            Claim::Absent(wanted) => wanted.0.contains_key(&Field::Block),
            _ => false,
        };
        match self.variation {
            Variation::FrontMatter => !is_raw && !may_shift,
            Variation::Crlf | Variation::Bom => !is_raw,
            _ => true,
        }
    }

    fn claim(&self, claim: &mut Claim, checked: Option<&RelPath>) {
        match claim {
            Claim::File(path, test) if self.has(path) => self.test(test),
            Claim::Reported(wanted, _) | Claim::Absent(wanted) => {
                let named = wanted.text(Field::File).and_then(|file| RelPath::parse(file).ok());
                if named.as_ref().or(checked).is_some_and(|file| self.files.contains(file)) {
                    self.finding(wanted);
                }
            }
            Claim::Changes { listed, .. } => {
                for test in listed
                    .iter_mut()
                    .filter(|change| self.has(&change.path))
                    .flat_map(|change| &mut change.tests)
                {
                    self.test(&mut test.value);
                }
            }
            _ => {}
        }
    }

    fn finding(&self, wanted: &mut Finding) {
        if self.variation == Variation::FrontMatter {
            wanted.0.remove(&Field::Block);
        }
        for field in [Field::Line, Field::EndLine] {
            if let Some(FieldValue::Number(line)) = wanted.0.get_mut(&field) {
                *line += self.variation.shift();
            }
        }
        let Some(FieldValue::Suggestions(all)) = wanted.0.get_mut(&Field::SUGGESTIONS) else {
            return;
        };
        for suggestion in all {
            if let Some(FieldValue::Text(after)) = suggestion.0.get_mut(&Field::AFTER) {
                *after = self.variation.whole(after);
            }
        }
    }

    fn test(&self, test: &mut FileTest) {
        match test {
            FileTest::Is(content) => {
                if let Some(text) = content.text() {
                    *content = self.variation.whole(text).into_bytes().into();
                }
            }
            FileTest::Text(TextTest::Names(phrase) | TextTest::Omits(phrase)) => {
                phrase.text = self.variation.passage(&phrase.text)
            }
            FileTest::Text(_) => {}
            FileTest::Mode(mode) => *mode = self.variation.mode(*mode),
        }
    }
}
