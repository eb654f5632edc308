//! A package's `exports` and `imports`, which map specifiers to URLs without looking at any file.

use std::path::Path;

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value};
use url::Url;

use super::super::failure::Failure;
use super::manifest::Manifest;
use super::{Resolver, file_url};

const INVALID_TARGET: &str = "ERR_INVALID_PACKAGE_TARGET";

/// The maps of one package, as one importer sees them.
pub(super) struct PackageMap<'a> {
    pub(crate) resolver: &'a Resolver,
    pub(crate) manifest: &'a Manifest,
    pub(crate) conditions: &'a [String],
    pub(crate) importer: Option<&'a Path>,
}

/// The key of a map that a request matches.
#[derive(Clone, Copy)]
struct Match<'a> {
    key: &'a str,
    /// What the key's `*` stands for, if it has one.
    star: Option<&'a str>,
}

impl Match<'_> {
    fn field(self) -> &'static str {
        if self.key.starts_with('#') { "imports" } else { "exports" }
    }

    fn fill(self, pattern: &str) -> String {
        self.star.map_or_else(|| pattern.to_owned(), |star| pattern.replace('*', star))
    }
}

enum Mapping {
    To(Url),
    /// A `null`, which ends the search.
    Withheld,
    /// No condition holds, so the search goes on.
    Inapplicable,
}

impl PackageMap<'_> {
    /// Looks up in `exports` what follows the package's name: nothing, or a path that starts with a slash.
    pub fn export(&self, subpath: &str) -> Result<Url, Failure> {
        let request = format!(".{subpath}");
        let entry = match &self.manifest.exports {
            Some(Value::Object(map)) if map.keys().any(|key| key.starts_with('.')) => {
                if !map.keys().all(|key| key.starts_with('.')) {
                    return Err(self.invalid_config(
                        "\"exports\" cannot contain some keys starting with '.' and some not. The exports \
                         object must either be an object of package subpath keys or an object of main entry \
                         condition name keys only",
                    ));
                }
                let entry = best_entry(map, &request);
                if entry.is_some() && request.ends_with('/') {
                    let message = format!(
                        "Use of deprecated trailing slash pattern mapping \"{request}\" in the \"exports\" field \
                         module resolution of the package at {}. Mapping specifiers ending in \"/\" is no longer \
                         supported.",
                        self.place()
                    );
                    let topic = format!("{}{subpath}", self.manifest.path.display());
                    self.resolver.warnings.add_once(topic, "DEP0155", message);
                }
                entry
            }
            Some(main) if subpath.is_empty() => Some((Match { key: ".", star: None }, main)),
            _ => None,
        };
        self.url_of(entry)?.ok_or_else(|| {
            let problem = match subpath {
                "" => "No \"exports\" main defined".to_owned(),
                _ => format!("Package subpath '{request}' is not defined by \"exports\""),
            };
            Failure::error("ERR_PACKAGE_PATH_NOT_EXPORTED", format!("{problem} in {}", self.place()))
        })
    }

    /// Looks up a `#name` in `imports`.
    pub fn import(&self, request: &str) -> Result<Url, Failure> {
        if request == "#" || request.ends_with('/') {
            let reason = format!("is not a valid internal imports specifier name{}", self.origin());
            return Err(Failure::invalid_specifier(request, reason));
        }
        let map = self.manifest.imports.as_ref().and_then(Value::as_object);
        self.url_of(map.and_then(|map| best_entry(map, request)))?.ok_or_else(|| {
            let message =
                format!("Package import specifier \"{request}\" is not defined in package {}", self.place());
            Failure::type_error("ERR_PACKAGE_IMPORT_NOT_DEFINED", message)
        })
    }

    fn url_of(&self, entry: Option<(Match<'_>, &Value)>) -> Result<Option<Url>, Failure> {
        Ok(match entry.map(|(found, target)| self.follow(target, found)).transpose()? {
            Some(Mapping::To(url)) => Some(url),
            _ => None,
        })
    }

    /// The JSON parser's limit on nesting bounds this recursion.
    fn follow(&self, target: &Value, found: Match<'_>) -> Result<Mapping, Failure> {
        match target {
            Value::String(text) => self.follow_text(text, found).map(Mapping::To),
            Value::Null => Ok(Mapping::Withheld),
            Value::Array(fallbacks) if fallbacks.is_empty() => Ok(Mapping::Withheld),
            Value::Array(fallbacks) => self.follow_fallbacks(fallbacks, found),
            Value::Object(branches) => self.follow_conditions(branches, found),
            other => Err(self.invalid_target(&other.to_string(), found)),
        }
    }

    fn follow_fallbacks(&self, fallbacks: &[Value], found: Match<'_>) -> Result<Mapping, Failure> {
        let mut last = Ok(Mapping::Inapplicable);
        for fallback in fallbacks {
            match self.follow(fallback, found) {
                Ok(Mapping::Inapplicable) => {}
                Ok(Mapping::Withheld) => last = Ok(Mapping::Withheld),
                Err(failure) if failure.code() == INVALID_TARGET => last = Err(failure),
                decisive => return decisive,
            }
        }
        last
    }

    fn follow_conditions(&self, branches: &Map<String, Value>, found: Match<'_>) -> Result<Mapping, Failure> {
        if branches.keys().any(|key| key.parse::<u32>().is_ok_and(|index| index.to_string() == *key)) {
            return Err(self.invalid_config("\"exports\" cannot contain numeric property keys"));
        }
        let holding =
            branches.iter().filter(|(name, _)| *name == "default" || self.conditions.contains(name));
        let mut outcomes = holding.map(|(_, branch)| self.follow(branch, found));
        outcomes
            .find(|outcome| !matches!(outcome, Ok(Mapping::Inapplicable)))
            .unwrap_or(Ok(Mapping::Inapplicable))
    }

    fn follow_text(&self, target: &str, found: Match<'_>) -> Result<Url, Failure> {
        let invalid = || self.invalid_target(target, found);
        let Some(inside) = target.strip_prefix("./") else {
            let names_package =
                !target.starts_with("../") && !target.starts_with('/') && Url::parse(target).is_err();
            if found.field() == "imports" && names_package {
                return self.resolver.locate_in_package(
                    &found.fill(target),
                    &self.manifest.path,
                    self.conditions,
                );
            }
            return Err(invalid());
        };
        if has_forbidden_segment(inside) {
            return Err(invalid());
        }
        if found.star.is_some_and(has_forbidden_segment) {
            let reason = format!(
                "request is not a valid match in pattern \"{}\" for the \"{}\" resolution of {}",
                found.key,
                found.field(),
                self.place()
            );
            return Err(Failure::invalid_specifier(&found.fill(found.key), reason));
        }
        self.warn_of_empty_segment(target, found);
        // The URL parser drops tabs and line breaks, so a `..` can form that no segment showed.
        let package = file_url(&self.manifest.path.with_file_name(""))?;
        let url = package.join(&found.fill(target)).ok();
        url.filter(|url| url.path().starts_with(package.path())).ok_or_else(invalid)
    }

    fn warn_of_empty_segment(&self, target: &str, found: Match<'_>) {
        let has_empty = |path: &str| path.split(['/', '\\']).any(str::is_empty);
        let is_in_target = has_empty(target);
        // DEP0155 is the warning for a request that ends in a slash.
        let is_in_request =
            found.star.is_some_and(|star| has_empty(star) && !found.fill(found.key).ends_with('/'));
        if !is_in_target && !is_in_request {
            return;
        }
        let (request, target) = (found.fill(found.key), found.fill(target));
        let is_double = if is_in_target { &target } else { &request }.replace('\\', "/").contains("//");
        let what = if is_double { "double slash" } else { "leading or trailing slash matching" };
        let matched = found.star.map(|_| format!("matched to \"{}\" ", found.key)).unwrap_or_default();
        let message = format!(
            "Use of deprecated {what} resolving \"{target}\" for module request \"{request}\" {matched}in the \
             \"{}\" field module resolution of the package at {}.",
            found.field(),
            self.place()
        );
        self.resolver.warnings.add("DEP0166", message);
    }

    fn origin(&self) -> String {
        self.importer.map(|path| format!(" imported from {}", path.display())).unwrap_or_default()
    }

    fn place(&self) -> String {
        format!("{}{}", self.manifest.path.display(), self.origin())
    }

    fn invalid_config(&self, reason: &str) -> Failure {
        Failure::invalid_package_config(&self.manifest.path, reason)
    }

    fn invalid_target(&self, target: &str, found: Match<'_>) -> Failure {
        let (field, quoted) = (found.field(), Value::from(target));
        let problem = match found.key {
            "." => format!("main target {quoted} defined"),
            key => format!("target {quoted} defined for '{key}'"),
        };
        let lacks_dot = field == "exports" && !target.is_empty() && !target.starts_with("./");
        let hint = if lacks_dot { "; targets must start with \"./\"" } else { "" };
        let message = format!("Invalid \"{field}\" {problem} in the package config {}{hint}", self.place());
        Failure::error(INVALID_TARGET, message)
    }
}

/// The entry for exactly `request`, or else the pattern that spells out most of its start, and then of its end.
fn best_entry<'a>(map: &'a Map<String, Value>, request: &'a str) -> Option<(Match<'a>, &'a Value)> {
    if let Some(target) = map.get(request).filter(|_| !request.contains('*') && !request.ends_with('/')) {
        return Some((Match { key: request, star: None }, target));
    }
    let matches = map.iter().filter_map(|(key, target)| {
        let (start, end) = key.split_once('*').filter(|(_, end)| !end.contains('*'))?;
        let star = request.strip_prefix(start)?.strip_suffix(end).filter(|star| !star.is_empty())?;
        Some(((start.len(), end.len()), (Match { key, star: Some(star) }, target)))
    });
    matches.max_by_key(|(rank, _)| *rank).map(|(_, entry)| entry)
}

fn has_forbidden_segment(path: &str) -> bool {
    path.split(['/', '\\']).any(|segment| {
        let decoded = percent_decode_str(segment).decode_utf8_lossy();
        [".", "..", "node_modules"].iter().any(|forbidden| decoded.eq_ignore_ascii_case(forbidden))
    })
}
