//! The types that an option can have, and how each is read from a flag.

use std::fmt;
use std::num::NonZeroU64;
use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use super::Flag;
use super::declare::frozen_object;
use super::words::Given;
use crate::SetupError;
use crate::native::{Context, IntoJs, JsResult, JsValue};
use crate::permission::Endpoint;

/// The type of a field of the options, which says what a repeated flag does.
pub(super) trait Field {
    fn store(&mut self, given: &Given) -> Result<(), SetupError>;
    fn to_js(&self, context: &mut Context) -> JsResult<JsValue>;
}

/// The type of one value of a flag.
pub(super) trait Value: Sized {
    fn parse(text: &str, flag: &Flag) -> Result<Self, SetupError>;
    fn to_js(&self, context: &mut Context) -> JsResult<JsValue>;
}

pub(super) fn invalid(flag: &Flag, problem: &str) -> SetupError {
    SetupError::InvalidOption(format!("invalid value for {}: {problem}", flag.name()))
}

fn value_of<T: Value>(given: &Given) -> Result<Option<T>, SetupError> {
    given.value.as_deref().map(|text| T::parse(text, given.flag)).transpose()
}

/// Whether the flag was given.
impl Field for bool {
    fn store(&mut self, given: &Given) -> Result<(), SetupError> {
        *self = !given.is_negated;
        Ok(())
    }

    fn to_js(&self, _: &mut Context) -> JsResult<JsValue> {
        Ok((*self).into())
    }
}

/// The last value given.
impl<T: Value> Field for Option<T> {
    fn store(&mut self, given: &Given) -> Result<(), SetupError> {
        *self = value_of(given)?.or(self.take());
        Ok(())
    }

    fn to_js(&self, context: &mut Context) -> JsResult<JsValue> {
        self.as_ref().map_or(Ok(JsValue::undefined()), |value| value.to_js(context))
    }
}

/// Every value given, in order.
impl<T: Value> Field for Vec<T> {
    fn store(&mut self, given: &Given) -> Result<(), SetupError> {
        self.extend(value_of(given)?);
        Ok(())
    }

    fn to_js(&self, context: &mut Context) -> JsResult<JsValue> {
        self.iter().map(|value| value.to_js(context)).collect::<JsResult<Vec<_>>>()?.into_js(context)
    }
}

/// A flag that means something with or without a value.
#[derive(Clone, Debug, Default)]
pub struct OptionalValue<T> {
    /// Whether the flag was given at all.
    pub is_given: bool,
    /// The last value given.
    pub value: Option<T>,
}

impl<T: Value> Field for OptionalValue<T> {
    fn store(&mut self, given: &Given) -> Result<(), SetupError> {
        self.is_given = true;
        self.value.store(given)
    }

    fn to_js(&self, context: &mut Context) -> JsResult<JsValue> {
        frozen_object(&[("is_given", self.is_given.into()), ("value", self.value.to_js(context)?)], context)
    }
}

/// What the inspector's flags ask for together. Each may give `port`, `host` or `host:port`.
#[derive(Clone, Debug, Default)]
pub struct Inspector {
    /// Whether it listens from the start.
    pub listens: bool,
    /// Whether the script waits for a client.
    pub waits: bool,
    /// Whether it then pauses at its first statement.
    pub breaks: bool,
    /// The last host given, without the brackets of an IPv6 address.
    pub host: Option<String>,
    /// The last port given. Its range is checked when the inspector opens.
    pub port: Option<u64>,
}

impl Field for Inspector {
    fn store(&mut self, Given { flag, value, .. }: &Given) -> Result<(), SetupError> {
        self.listens |= !flag.name().ends_with("-port");
        self.breaks |= flag.name() == "--inspect-brk";
        self.waits |= self.breaks || flag.name() == "--inspect-wait";
        let mut host = value.as_deref().unwrap_or_default();
        let (before, port) = host.rsplit_once(':').unwrap_or(("", host));
        if !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit()) {
            (host, self.port) = (before, Some(u64::parse(port, flag)?));
        }
        let host = host.trim_start_matches('[').trim_end_matches(']');
        if !host.is_empty() {
            self.host = Some(host.into());
        }
        Ok(())
    }

    fn to_js(&self, context: &mut Context) -> JsResult<JsValue> {
        let fields = [
            ("listens", self.listens.into()),
            ("waits", self.waits.into()),
            ("breaks", self.breaks.into()),
            ("host", self.host.to_js(context)?),
            ("port", self.port.to_js(context)?),
        ];
        frozen_object(&fields, context)
    }
}

/// What every `--allow-net` allows together.
#[derive(Clone, Debug, Default)]
pub struct AllowedHosts {
    /// Whether it was given with no value.
    pub all: bool,
    /// The hosts that were listed.
    pub chosen: Vec<Endpoint>,
}

impl Field for AllowedHosts {
    fn store(&mut self, Given { flag, value, .. }: &Given) -> Result<(), SetupError> {
        self.all |= value.is_none();
        for text in value.iter().flat_map(|list| list.split(',')) {
            let problem =
                |()| invalid(flag, &format!("'{text}' is not like example.com, 10.0.0.1:80 or [::1]:80"));
            self.chosen.push(text.parse().map_err(problem)?);
        }
        Ok(())
    }

    fn to_js(&self, context: &mut Context) -> JsResult<JsValue> {
        let chosen = self.chosen.iter().map(ToString::to_string).collect::<Vec<_>>().into_js(context)?;
        frozen_object(&[("all", self.all.into()), ("chosen", chosen)], context)
    }
}

impl Value for String {
    fn parse(text: &str, _: &Flag) -> Result<Self, SetupError> {
        Ok(text.into())
    }

    fn to_js(&self, context: &mut Context) -> JsResult<JsValue> {
        self.as_str().into_js(context)
    }
}

impl Value for PathBuf {
    fn parse(text: &str, _: &Flag) -> Result<Self, SetupError> {
        Ok(text.into())
    }

    fn to_js(&self, context: &mut Context) -> JsResult<JsValue> {
        self.to_string_lossy().as_ref().into_js(context)
    }
}

fn whole_number<T: TryFrom<u64>>(text: &str, flag: &Flag) -> Result<T, SetupError> {
    let number: u64 =
        text.parse().map_err(|_| invalid(flag, &format!("'{text}' is not a whole number from 0 up")))?;
    number.try_into().map_err(|_| invalid(flag, &format!("'{text}' is out of range")))
}

impl Value for u64 {
    fn parse(text: &str, flag: &Flag) -> Result<Self, SetupError> {
        whole_number(text, flag)
    }

    fn to_js(&self, _: &mut Context) -> JsResult<JsValue> {
        Ok((*self).into())
    }
}

impl Value for NonZeroU64 {
    fn parse(text: &str, flag: &Flag) -> Result<Self, SetupError> {
        whole_number(text, flag)
    }

    fn to_js(&self, _: &mut Context) -> JsResult<JsValue> {
        Ok(self.get().into())
    }
}

/// In milliseconds, unless the flag's value is called `MICROSECONDS`.
impl Value for Duration {
    fn parse(text: &str, flag: &Flag) -> Result<Self, SetupError> {
        let unit =
            if flag.value_name() == Some("MICROSECONDS") { Self::from_micros } else { Self::from_millis };
        whole_number(text, flag).map(unit)
    }

    fn to_js(&self, _: &mut Context) -> JsResult<JsValue> {
        Ok((self.as_micros() as f64 / 1000.0).into())
    }
}

/// A file of environment variables.
#[derive(Clone, Debug)]
pub struct EnvFile {
    /// Its path, as it was given.
    pub path: PathBuf,
    /// Whether the run goes on without it.
    pub may_be_missing: bool,
}

impl Value for EnvFile {
    fn parse(text: &str, flag: &Flag) -> Result<Self, SetupError> {
        Ok(Self { path: text.into(), may_be_missing: flag.name() == "--env-file-if-exists" })
    }

    fn to_js(&self, context: &mut Context) -> JsResult<JsValue> {
        self.path.to_js(context)
    }
}

/// One of several equal shares, written as `2/4`.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    /// From 1 to `total`.
    pub index: u64,
    /// How many shares there are.
    pub total: u64,
}

impl Value for Shard {
    fn parse(text: &str, flag: &Flag) -> Result<Self, SetupError> {
        let numbers =
            text.split_once('/').and_then(|(index, total)| index.parse().ok().zip(total.parse().ok()));
        match numbers {
            Some((index, total)) if (1..=total).contains(&index) => Ok(Self { index, total }),
            _ => Err(invalid(flag, &format!("'{text}' is not like 2/4, with an index from 1 to the total"))),
        }
    }

    fn to_js(&self, context: &mut Context) -> JsResult<JsValue> {
        format!("{}/{}", self.index, self.total).into_js(context)
    }
}

/// The choices of a run that follow its seed, by their numbers. They are written as `1,4-7` or `none`.
#[derive(Clone, Debug)]
pub struct SeedChoices(pub Vec<Range<u64>>);

impl Value for SeedChoices {
    fn parse(text: &str, flag: &Flag) -> Result<Self, SetupError> {
        let range = |text: &str| {
            let (first, last) = text.split_once('-').unwrap_or((text, text));
            Some(first.parse().ok()?..last.parse::<u64>().ok()?.checked_add(1)?)
        };
        let ranges = text.split(',').filter(|part| *part != "none").map(range).collect::<Option<_>>();
        ranges.map(Self).ok_or_else(|| invalid(flag, &format!("'{text}' is not like 1,4-7")))
    }

    fn to_js(&self, context: &mut Context) -> JsResult<JsValue> {
        self.to_string().into_js(context)
    }
}

impl fmt::Display for SeedChoices {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part = |it: &Range<u64>| match it.end - 1 {
            last if last == it.start => last.to_string(),
            last => format!("{}-{last}", it.start),
        };
        let parts: Vec<_> = self.0.iter().map(part).collect();
        formatter.write_str(&if parts.is_empty() { "none".into() } else { parts.join(",") })
    }
}
