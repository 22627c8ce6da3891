//! The tool call of a `hook` or a `policy` block.

use serde_json::Map;

use super::Compiler;
use crate::agents::claude_code;
use crate::agents::claude_code::plugin::mcp_servers_in;
use crate::agents::hooks::ToolRequest;
use crate::agents::replay::mcp_parts;
use crate::base::diagnostic::{Source, Spanned};
use crate::base::yaml;
use crate::base::yaml::{Entries, Json, Text};
use crate::workspace::RelPath;

impl Compiler<'_> {
    pub(super) fn call(
        &mut self,
        tool: &str,
        argument: Option<&Text>,
        written: Option<&Spanned<Entries<Json>>>,
    ) -> ToolRequest {
        let (mut input, own) =
            (Map::new(), written.map(|keys| self.object(keys)).unwrap_or_default());
        if let Some(argument) = argument {
            match claude_code::input_for(tool, argument) {
                Some(filled) => input = filled,
                None => self.error(
                    argument,
                    format!("what `{tool}` is called with is not known"),
                    "write its whole `input`",
                ),
            }
            if input
                .iter()
                .any(|(key, value)| value.as_str() == Some(argument) && own.contains_key(key))
            {
                self.error(
                    argument,
                    "`input` takes the place of this",
                    "write the value in one of the two",
                );
            }
        }
        input.extend(own);
        ToolRequest {
            tool: self.real_name(tool).unwrap_or_else(|| tool.to_owned()),
            input: input.into(),
        }
    }

    /// The name that a tool of the plugin's own server really has, unless the project has such a server too.
    fn real_name(&self, tool: &str) -> Option<String> {
        let (server, name) = mcp_parts(tool)?;
        let (_, real) =
            self.suite.plugin.as_ref()?.mcp_servers().into_iter().find(|(own, _)| own == server)?;
        let bytes = RelPath::parse(".mcp.json").ok().and_then(|path| self.setup.bytes_of(&path));
        let file = bytes
            .and_then(|bytes| yaml::parse_json(&Source::new("", yaml::decode_lossy(&bytes))).ok());
        let is_the_projects =
            file.is_some_and(|file| mcp_servers_in(&file).any(|own| own == server));
        (!is_the_projects).then(|| format!("mcp__{real}__{name}"))
    }
}
