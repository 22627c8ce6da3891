//! The schema of `expect.yaml`, narrowed to what one suite's profile can do.

use serde_json::{Map, Value, json};

use super::spec::schema;
use crate::gate::Field;
use crate::gate::profile::Profile;

pub fn case_schema(profile: Option<&Profile>) -> Value {
    let mut schema = schema::case();
    let definitions = &mut schema["definitions"];
    definitions["Step"]["additionalProperties"] = false.into();
    let mut retain = |definition: &str, is_kept: &dyn Fn(&str) -> bool| {
        if let Some(properties) = definitions[definition]["properties"].as_object_mut() {
            properties.retain(|key, _| is_kept(key));
        }
    };
    let has_surface = |key: &str| match key {
        "check" => profile.is_some_and(|profile| profile.check.is_some()),
        "fix" => profile.is_some_and(|profile| profile.fix.is_some()),
        "context" => profile.is_some_and(|profile| profile.context.is_some()),
        _ => true,
    };
    retain("File", &has_surface);
    retain("Row", &has_surface);
    let Some(profile) = profile else { return schema };
    let suggests = profile.check.as_ref().is_some_and(|check| check.report.suggestions.is_some());
    retain("Matcher", &|key| key != Field::SUGGESTIONS.name() || suggests);
    retain("Matcher", &|key| {
        Field::named(key)
            .zip(profile.check.as_ref())
            .is_none_or(|(field, check)| check.report.supplies(field))
    });
    retain("Hook", &|key| key != "log" || profile.log.is_some());

    let matcher = &mut definitions["Matcher"];
    let further = std::mem::replace(&mut matcher["additionalProperties"], false.into());
    for field in profile
        .check
        .iter()
        .flat_map(|check| check.report.supplied())
        .filter(|field| matches!(field, Field::Further(_)))
    {
        matcher["properties"][field.name()] = further.clone();
    }
    let step = &mut definitions["Step"]["properties"];
    step[&profile.name] = step["run"].clone();
    step["actor"]["enum"] = profile.actors.iter().map(|(name, _)| name.as_str()).collect();
    for (name, named) in &profile.steps {
        for key in named.option_names().chain([name.as_str()]) {
            step[key] = json!({"type": ["string", "number", "boolean"], "description": format!("For the profile's `{name}` step.")});
        }
    }
    if let Some(log) = &profile.log {
        let values: Map<_, _> = log
            .values
            .keys()
            .map(|name| (name.clone(), json!({"type": "integer", "minimum": 0})))
            .collect();
        definitions["Hook"]["properties"]["log"] =
            json!({"type": "object", "properties": values, "additionalProperties": false});
    }
    schema
}
